//! Copies of a file that is about to be overwritten: `FILE.1.bak`, `FILE.2.bak` and so on.
//!
//! They are in the file's directory or, if that is read-only, in the state directory.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, ErrorKind, Seek},
    path::{Path, PathBuf},
};

use super::{
    paths::get_state_directory,
    temp_file::{TempFile, is_write_method_unsupported},
};

/// Returns an existing backup with the same bytes as `original`, the open file at `path`, or else a new one.
pub(super) fn ensure_backup(path: &Path, original: &File) -> io::Result<PathBuf> {
    try_backup_locations(path, |base_path| {
        match find_backup(path, original, base_path) {
            Some(backup_path) => Ok(backup_path),
            None => copy_to_unused_path(original, base_path),
        }
    })
}

/// Always makes a new backup, so the caller may delete it.
pub(super) fn create_backup(path: &Path, original: &File) -> io::Result<PathBuf> {
    try_backup_locations(path, |base_path| copy_to_unused_path(original, base_path))
}

/// Calls `back_up` with the path to which `.N.bak` is appended.
fn try_backup_locations(
    path: &Path,
    back_up: impl Fn(&Path) -> io::Result<PathBuf>,
) -> io::Result<PathBuf> {
    match back_up(path) {
        Err(error) if is_write_method_unsupported(&error) => {
            back_up(&get_state_directory().join(path.file_name().unwrap_or_default()))
        }
        result => result,
    }
}

fn generate_backup_paths(base_path: &Path) -> impl Iterator<Item = PathBuf> {
    (1_u32..).map(|number| base_path.with_added_extension(format!("{number}.bak")))
}

fn find_backup(path: &Path, original: &File, base_path: &Path) -> Option<PathBuf> {
    generate_backup_paths(base_path)
        .take_while(|backup_path| backup_path.symlink_metadata().is_ok())
        .find(|backup_path| is_separate_copy(path, original, backup_path).unwrap_or(false))
}

fn is_separate_copy(path: &Path, mut original: &File, backup_path: &Path) -> io::Result<bool> {
    // A link to `path` has the same bytes, but overwriting `path` would change the link's contents too.
    if !backup_path.is_file() || same_file::is_same_file(path, backup_path)? {
        return Ok(false);
    }
    original.rewind()?;
    let mut original = BufReader::new(original);
    let mut backup = BufReader::new(File::open(backup_path)?);
    loop {
        let (original_chunk, backup_chunk) = (original.fill_buf()?, backup.fill_buf()?);
        let length = original_chunk.len().min(backup_chunk.len());
        if length == 0 || original_chunk[..length] != backup_chunk[..length] {
            return Ok(original_chunk.is_empty() && backup_chunk.is_empty());
        }
        original.consume(length);
        backup.consume(length);
    }
}

fn copy_to_unused_path(mut original: &File, base_path: &Path) -> io::Result<PathBuf> {
    let mut backup_paths = generate_backup_paths(base_path);
    loop {
        let backup_path = backup_paths
            .find(|backup_path| backup_path.symlink_metadata().is_err())
            .expect("the sequence is unbounded");
        original.rewind()?;
        let temp_file = TempFile::create_for(&backup_path)?;
        // This may fail on a file system without modes, where `original` has no permissions to copy.
        let _ = temp_file
            .as_file()
            .set_permissions(original.metadata()?.permissions());
        io::copy(&mut original, &mut temp_file.as_file())?;
        match temp_file.rename_to_new(&backup_path) {
            // Another process took the name during the copy.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            result => return result.map(|()| backup_path),
        }
    }
}

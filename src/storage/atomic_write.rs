//! Replaces a file so that its old bytes survive a failure or a kill, and its metadata is preserved.
//!
//! The preferred method renames a temporary file over the original. That makes a new inode, which
//! has none of the original's hard links and may lack its owner or extended attributes. If a rename
//! would lose any of these, or is forbidden, the file is backed up and written in place.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Seek, Write},
    path::Path,
};

use super::{
    backup::create_backup,
    paths::follow_symlinks,
    temp_file::{TempFile, is_write_method_unsupported, sync_file},
};
use crate::grid::file::Contents;
use crate::storage::format_path;

impl Contents {
    /// Writes a file. If this fails or is killed, the old bytes are in the file or in a backup named
    /// `FILE.N.bak`. A symbolic link is followed, and the file keeps its hard links, owner,
    /// permissions and extended attributes.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let bytes = self.as_bytes();
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            // A device or a pipe is written to, never replaced.
            return fs::write(path, bytes);
        }
        // Opening `path` for writing fails on a write-protected file, which a rename would replace.
        match File::options().read(true).write(true).open(path) {
            Ok(original) => replace_contents(bytes, path, &original),
            Err(error) if error.kind() == ErrorKind::NotFound => write_and_rename(
                bytes,
                &follow_symlinks(path).last().unwrap_or_default(),
                None,
            ),
            Err(error) => Err(error),
        }
    }
}

/// `original` is the file at `path`, open for reading and writing. No other descriptor of it is used.
pub(super) fn replace_contents(bytes: &[u8], path: &Path, original: &File) -> io::Result<()> {
    let target = follow_symlinks(path).last().unwrap_or_default();
    match write_and_rename(bytes, &target, Some(original)) {
        Err(error) if is_write_method_unsupported(&error) => {
            write_in_place(bytes, &target, original)
        }
        result => result,
    }
}

/// Fails with `Unsupported` if the new file cannot have the metadata of `original`.
pub(super) fn write_and_rename(
    bytes: &[u8],
    path: &Path,
    original: Option<&File>,
) -> io::Result<()> {
    let temp_file = TempFile::create_for(path)?;
    if let Some(original) = original {
        copy_metadata(original, temp_file.as_file())?;
    }
    temp_file.as_file().write_all(bytes)?;
    temp_file.rename_to(path)
}

cfg_select! {
    unix => {
        use std::{
            collections::BTreeMap,
            ffi::OsString,
            os::unix::fs::{MetadataExt, fchown},
        };

        use xattr::FileExt;

        fn copy_metadata(original: &File, replacement: &File) -> io::Result<()> {
            let metadata = original.metadata()?;
            let is_equivalent = metadata.nlink() <= 1
                && fchown(replacement, Some(metadata.uid()), Some(metadata.gid())).is_ok()
                && replacement.set_permissions(metadata.permissions()).is_ok()
                && read_extended_attributes(replacement) == read_extended_attributes(original);
            if is_equivalent {
                Ok(())
            } else {
                Err(ErrorKind::Unsupported.into())
            }
        }

        /// On Linux the extended attributes include the access control list. Some file systems have no attributes.
        fn read_extended_attributes(file: &File) -> BTreeMap<OsString, Option<Vec<u8>>> {
            let mut attributes = BTreeMap::new();
            for name in file.list_xattr().into_iter().flatten() {
                let value = file.get_xattr(&name).unwrap_or_default();
                attributes.insert(name, value);
            }
            attributes
        }
    }
    _ => {
        /// The standard library cannot count hard links or copy an access control list here.
        fn copy_metadata(_original: &File, _replacement: &File) -> io::Result<()> {
            Err(ErrorKind::Unsupported.into())
        }
    }
}

fn write_in_place(bytes: &[u8], path: &Path, file: &File) -> io::Result<()> {
    let backup_path = create_backup(path, file)?;
    let result = overwrite_bytes(bytes, file);
    if let Err(error) = &result {
        let rollback = fs::read(&backup_path).and_then(|backup| overwrite_bytes(&backup, file));
        if rollback.is_err() {
            let backup_name = format_path(&backup_path);
            let message = format!("{error}; the previous contents are in {backup_name}");
            return Err(io::Error::new(error.kind(), message));
        }
    }
    // The file is intact, so a backup that cannot be removed is harmless.
    let _ = fs::remove_file(backup_path);
    result
}

/// Truncates last, so that a rollback needs no new blocks on a full disk.
fn overwrite_bytes(bytes: &[u8], mut file: &File) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    sync_file(file)
}

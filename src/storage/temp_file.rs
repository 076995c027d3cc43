//! A temporary file that gets its final name only when it is complete and synced.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use rand::distr::{Alphanumeric, SampleString};

use super::{
    lock::{FileLock, probe_lock_file},
    paths::get_parent_directory,
};

const PREFIX: &str = ".digitwalk-";
const SUFFIX_LENGTH: usize = 16;

/// Has the default permissions, and is deleted on drop unless it was renamed. Its `lock`
/// distinguishes it from a stale file that a killed process left.
pub(super) struct TempFile {
    path: PathBuf,
    lock: FileLock,
}

impl TempFile {
    /// Creates an empty file in the directory of `destination`, so that the rename is atomic.
    pub fn create_for(destination: &Path) -> io::Result<Self> {
        let directory = get_parent_directory(destination);
        delete_stale_files(directory);
        let suffix = Alphanumeric.sample_string(&mut rand::rng(), SUFFIX_LENGTH);
        let path = directory.join(format!("{PREFIX}{suffix}"));
        let lock = FileLock::acquire_exclusive(&path)?;
        Ok(Self { path, lock })
    }

    pub fn as_file(&self) -> &File {
        self.lock.as_file()
    }

    /// Replaces any file at `destination`.
    pub fn rename_to(self, destination: &Path) -> io::Result<()> {
        sync_file(self.as_file())?;
        fs::rename(&self.path, destination)?;
        drop(self);
        sync_directory(get_parent_directory(destination));
        Ok(())
    }

    /// Fails with `AlreadyExists` if anything is at `destination`.
    pub fn rename_to_new(self, destination: &Path) -> io::Result<()> {
        sync_file(self.as_file())?;
        // An empty file reserves the name, because some file systems have no exclusive rename.
        File::create_new(destination)?;
        let result = self.rename_to(destination);
        if result.is_err() {
            let _ = fs::remove_file(destination);
        }
        result
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        // After a rename, `self.path` no longer exists.
        let _ = fs::remove_file(&self.path);
    }
}

/// Deletes the temporary files in `directory` that no process has locked.
fn delete_stale_files(directory: &Path) {
    // Version 0.2 used six-character suffixes. A lowercase suffix, as in `.digitwalk-backup`, marks a user's file.
    let is_random = |suffix: &str| {
        matches!(suffix.len(), 6 | SUFFIX_LENGTH)
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !suffix.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let suffix = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        if suffix.is_some_and(is_random) && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            probe_lock_file(&entry.path());
        }
    }
}

/// Writes a file that must not exist yet. A failure leaves no partial file.
pub fn create_new_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temp_file = TempFile::create_for(path)?;
    temp_file.as_file().write_all(bytes)?;
    temp_file.rename_to_new(path)
}

/// Returns `true` if `path` is a regular file that holds exactly `text`.
pub fn has_contents(path: &Path, text: &str) -> bool {
    // Reading a pipe would block, and reading a huge file is needless.
    fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() == text.len() as u64)
        && fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

/// Flushes `file` to disk, if its file system supports that.
pub(super) fn sync_file(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_sync_unsupported(&error) => Ok(()),
        result => result,
    }
}

fn is_sync_unsupported(error: &io::Error) -> bool {
    // SMB shares on macOS return ENOTSUP, which differs from EOPNOTSUPP there.
    #[cfg(unix)]
    if error.raw_os_error() == Some(libc::ENOTSUP) {
        return true;
    }
    matches!(
        error.kind(),
        ErrorKind::Unsupported | ErrorKind::InvalidInput
    )
}

/// Makes a rename survive a power failure, on the systems that can open and sync a directory.
fn sync_directory(directory: &Path) {
    if let Ok(directory) = File::open(directory) {
        let _ = directory.sync_all();
    }
}

/// Whether the system forbids a method of writing, as opposed to failing at it as a full disk does.
/// A rename over a mount point, which is common in containers, gives `ResourceBusy`.
pub(super) fn is_write_method_unsupported(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy
            | ErrorKind::Unsupported
    )
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_an_unsupported_sync_is_ignored() {
        let is_ignored = |errno| is_sync_unsupported(&io::Error::from_raw_os_error(errno));
        assert!(is_ignored(libc::ENOTSUP) && is_ignored(libc::EINVAL));
        assert!(!is_ignored(libc::EIO) && !is_ignored(libc::ENOSPC));
    }
}

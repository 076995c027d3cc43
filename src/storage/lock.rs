//! File locks, which the system releases however the process ends.
//!
//! On a file system without locks, every file counts as unlocked.

use crate::storage::format_path;
use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use same_file::Handle;

/// A write holds its lock for milliseconds, so a process that holds one this long is probably suspended.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(5);

/// An exclusive lock, released on drop.
#[derive(Debug)]
pub(super) struct FileLock {
    path: PathBuf,
    handle: Handle,
}

impl FileLock {
    /// Waits up to `LOCK_TIMEOUT`. If `path` does not exist, it is created empty.
    pub fn acquire_exclusive(path: &Path) -> io::Result<Self> {
        let deadline = Instant::now() + LOCK_TIMEOUT;
        while Instant::now() < deadline {
            // NFS grants an exclusive lock only on a file that is open for writing.
            let mut options = File::options();
            let file = options.read(true).write(true).create(true).open(path)?;
            let is_contended = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            let lock = Self {
                path: path.to_owned(),
                handle: Handle::from_file(file)?,
            };
            if !is_contended && lock.is_valid() {
                return Ok(lock);
            }
            drop(lock);
            thread::sleep(RETRY_INTERVAL);
        }
        let message = format!(
            "timed out after {} s waiting for the lock on {}",
            LOCK_TIMEOUT.as_secs(),
            format_path(path)
        );
        Err(io::Error::new(ErrorKind::TimedOut, message))
    }

    /// On Windows and on SMB mounts locks are mandatory, so only this descriptor can read and write.
    pub fn as_file(&self) -> &File {
        self.handle.as_file()
    }

    /// Whether the path still refers to the locked file, which a rename or a deletion ends.
    pub fn is_valid(&self) -> bool {
        let file = File::options().write(true).open(&self.path);
        file.and_then(Handle::from_file)
            .is_ok_and(|current| current == self.handle)
    }

    /// Deletes the file and then releases the lock.
    pub fn delete_file(self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Whether a process holds a [`FileLock`] on `path`. Deletes the file at `path` if no process does.
pub(super) fn probe_lock_file(path: &Path) -> bool {
    // The lock is shared, so that two probes do not mistake each other for the owner.
    // NFS grants a shared lock on a file that is open for reading.
    let Ok(file) = File::open(path) else {
        return false;
    };
    match file.try_lock_shared() {
        Err(TryLockError::WouldBlock) => return true,
        Err(TryLockError::Error(_)) => {}
        Ok(()) => {
            let _ = fs::remove_file(path);
        }
    }
    false
}

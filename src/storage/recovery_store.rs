//! The recovery files in one directory, and which process owns each.
//!
//! | File name | Meaning |
//! |---|---|
//! | `session-SESSION.lock` | Locked for as long as the session's process runs |
//! | `unsaved-SESSION-ID.txt` | Owned by that session while its lock is held, and recoverable afterward |
//! | `unsaved-ID.txt` | Recoverable |
//!
//! Ownership changes by a rename, so of two processes that claim one file, only one succeeds.
//! The lock is the only file that stays open.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    atomic_write::write_and_rename,
    lock::{FileLock, probe_lock_file},
    paths::create_private_directory,
    recovery_data::RecoveryData,
};
use crate::storage::format_path;

const RECOVERY_PREFIX: &str = "unsaved-";
const LOCK_PREFIX: &str = "session-";
const LOCK_SUFFIX: &str = ".lock";

/// One session. Dropping it makes the files that it still owns recoverable.
#[derive(Debug)]
pub struct RecoveryStore {
    directory: PathBuf,
    session_id: String,
    /// `None` until the session first owns a file.
    session_lock: Mutex<Option<FileLock>>,
}

impl RecoveryStore {
    /// Does no I/O, and `directory` need not exist.
    pub fn new(directory: PathBuf) -> Self {
        Self {
            directory,
            session_id: generate_id(),
            session_lock: Mutex::new(None),
        }
    }

    /// The directory that was passed to [`Self::new`].
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Atomically replaces this session's file `existing`, or writes a new one. Returns its path.
    pub fn write_file(&self, existing: Option<&Path>, data: &RecoveryData) -> Result<PathBuf> {
        let path = existing.map_or_else(|| self.generate_owned_path(), Path::to_owned);
        let write = || -> Result<()> {
            let text = data.format_text()?;
            self.ensure_session_lock()?;
            Ok(write_and_rename(text.as_bytes(), &path, None)?)
        };
        write().with_context(|| self.format_failure())?;
        Ok(path)
    }

    /// Succeeds also if the file is already absent.
    pub fn delete_file(&self, path: &Path) -> io::Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    /// Returns the files that no running session owns, newest first. Deletes stale lock files.
    pub fn list_recoverable_files(&self) -> Vec<PathBuf> {
        self.delete_stale_locks();
        let mut paths = self.list_files(RECOVERY_PREFIX);
        paths.retain(|path| !self.has_running_owner(path));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        paths.reverse();
        paths
    }

    /// Moves a recoverable file into this session, and returns its new path.
    pub fn claim_file(&self, path: &Path) -> Result<PathBuf> {
        let name = format_path(path);
        ensure!(
            !self.has_running_owner(path),
            "recovery file {name} is in use by a running digitwalk process"
        );
        self.ensure_session_lock()
            .with_context(|| self.format_failure())?;
        let claimed_path = self.generate_owned_path();
        match fs::rename(path, &claimed_path) {
            Ok(()) => Ok(claimed_path),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                bail!("recovery file {name} was claimed or deleted by another process")
            }
            Err(error) => Err(error).context(format!("cannot claim recovery file {name}")),
        }
    }

    /// Makes one of this session's files recoverable by any process, and returns its new path.
    pub fn release_file(&self, path: &Path) -> Result<PathBuf> {
        let file_name = format!("{RECOVERY_PREFIX}{}.txt", generate_id());
        let released_path = self.directory.join(file_name);
        fs::rename(path, &released_path)
            .with_context(|| format!("cannot release recovery file {}", format_path(path)))?;
        Ok(released_path)
    }

    /// Acquires the lock on first use, and again if its file was deleted since.
    fn ensure_session_lock(&self) -> io::Result<()> {
        let session_lock = self.session_lock.lock();
        let mut session_lock = session_lock.unwrap_or_else(PoisonError::into_inner);
        if !session_lock.as_ref().is_some_and(FileLock::is_valid) {
            create_private_directory(&self.directory)?;
            self.delete_stale_locks();
            *session_lock = Some(FileLock::acquire_exclusive(
                &self.get_lock_path(&self.session_id),
            )?);
        }
        Ok(())
    }

    fn delete_stale_locks(&self) {
        let own_lock_path = self.get_lock_path(&self.session_id);
        for path in self.list_files(LOCK_PREFIX) {
            if path != own_lock_path && get_file_name(&path).ends_with(LOCK_SUFFIX) {
                probe_lock_file(&path);
            }
        }
    }

    fn has_running_owner(&self, path: &Path) -> bool {
        let ids = get_file_name(path).strip_prefix(RECOVERY_PREFIX);
        let Some((session_id, _)) = ids.and_then(|ids| ids.split_once('-')) else {
            return false;
        };
        session_id == self.session_id || probe_lock_file(&self.get_lock_path(session_id))
    }

    /// An unreadable or absent directory counts as empty.
    fn list_files(&self, prefix: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.directory).into_iter().flatten();
        entries
            .filter_map(|entry| Some(entry.ok()?.path()))
            .filter(|path| get_file_name(path).starts_with(prefix) && path.is_file())
            .collect()
    }

    fn get_lock_path(&self, session_id: &str) -> PathBuf {
        let file_name = format!("{LOCK_PREFIX}{session_id}{LOCK_SUFFIX}");
        self.directory.join(file_name)
    }

    fn generate_owned_path(&self) -> PathBuf {
        let file_name = format!("{RECOVERY_PREFIX}{}-{}.txt", self.session_id, generate_id());
        self.directory.join(file_name)
    }

    fn format_failure(&self) -> String {
        let directory = format_path(&self.directory);
        format!("cannot keep unsaved work in {directory}")
    }
}

impl Drop for RecoveryStore {
    fn drop(&mut self) {
        let session_lock = self.session_lock.get_mut();
        if let Some(lock) = session_lock.unwrap_or_else(PoisonError::into_inner).take() {
            lock.delete_file();
        }
    }
}

fn generate_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}

/// Returns the empty string for a name that is not Unicode, which the store never creates.
fn get_file_name(path: &Path) -> &str {
    let file_name = path.file_name().and_then(|name| name.to_str());
    file_name.unwrap_or_default()
}

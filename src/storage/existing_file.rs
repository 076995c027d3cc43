//! The file that a write replaces, and the rule that decides whether it is backed up first.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{
    atomic_write::replace_contents, backup::ensure_backup, lock::FileLock, paths::canonicalize_path,
};
use crate::grid::file::{Contents, ReadError};

/// What a path held when it was read.
#[derive(Debug, PartialEq, Eq)]
pub enum ExistingFile {
    /// There is no file.
    Absent,
    /// The file exceeds the input limit.
    TooLarge,
    /// The whole file.
    Loaded(Contents),
}

/// What a write does to the text that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteKind {
    /// Changes only a grid that the caller is entitled to change, and keeps all other text.
    Patch,
    /// May drop text that digitwalk did not write.
    Replacement,
}

impl ExistingFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        ensure_regular_file(path)?;
        Self::from_read_result(Contents::open(path))
    }

    fn from_read_result(result: Result<Contents, ReadError>) -> Result<Self> {
        match result {
            Ok(contents) => Ok(Self::Loaded(contents)),
            Err(ReadError::TooLong) => Ok(Self::TooLarge),
            Err(ReadError::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(Self::Absent),
            Err(error) => Err(error.into()),
        }
    }

    /// Returns `None` for a file that is absent or too large.
    pub const fn contents(&self) -> Option<&Contents> {
        match self {
            Self::Loaded(contents) => Some(contents),
            Self::Absent | Self::TooLarge => None,
        }
    }

    pub(super) fn needs_backup(&self, new_contents: &Contents, kind: WriteKind) -> bool {
        match self {
            Self::Absent => false,
            Self::TooLarge => true,
            Self::Loaded(contents) => {
                kind == WriteKind::Replacement && !contents.is_empty() && contents != new_contents
            }
        }
    }
}

/// Opening a pipe could block forever, and a device keeps nothing that is written to it.
fn ensure_regular_file(path: &Path) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "it is not a regular file");
    Ok(())
}

/// A file that no other digitwalk process can write between this read and the write that follows.
#[derive(Debug)]
pub struct LockedFile {
    path: PathBuf,
    existing: ExistingFile,
    lock: FileLock,
    /// Whether locking created the file.
    is_new: bool,
}

impl LockedFile {
    /// Waits for the lock. A file that does not exist is created empty in order to lock it.
    pub fn lock_and_read(path: &Path) -> Result<Self> {
        ensure_regular_file(path)?;
        let is_new = !path.exists();
        let lock = FileLock::acquire_exclusive(path)?;
        Ok(Self {
            existing: ExistingFile::from_read_result(Contents::read(lock.as_file()))?,
            lock,
            path: path.to_owned(),
            is_new,
        })
    }

    /// What the file held once the lock was acquired.
    pub const fn existing(&self) -> &ExistingFile {
        &self.existing
    }

    /// Writes `contents`, and returns the path of the backup if one was required.
    pub fn write_contents(self, contents: &Contents, kind: WriteKind) -> Result<Option<PathBuf>> {
        let mut backup_path = None;
        if self.existing.needs_backup(contents, kind) {
            backup_path = Some(
                ensure_backup(&self.path, self.lock.as_file()).context("cannot create a backup")?,
            );
        }
        let result = replace_contents(contents.as_bytes(), &self.path, self.lock.as_file());
        let is_empty = self.existing.contents().is_some_and(Contents::is_empty);
        if result.is_err() && self.is_new && is_empty {
            let _ = fs::remove_file(canonicalize_path(&self.path));
        }
        result?;
        Ok(backup_path)
    }
}

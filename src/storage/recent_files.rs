//! The files that were last opened or saved, kept in the state directory.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::state_file::{read_state_file, write_state_file};

const FILE_NAME: &str = "recent-files.json";
const MAX_RECENT_FILES: usize = 5;

/// Returns the recent files that still exist, newest first. An unreadable list counts as empty.
pub fn read_recent_files(state_directory: &Path) -> Vec<PathBuf> {
    let paths: Vec<PathBuf> = read_state_file(state_directory, FILE_NAME);
    paths.into_iter().filter(|path| path.is_file()).collect()
}

/// Moves `path` to the front of the list.
///
/// # Errors
/// If the list cannot be written, or `path` is not Unicode.
pub fn add_recent_file(state_directory: &Path, path: &Path) -> io::Result<()> {
    let mut paths = read_recent_files(state_directory);
    paths.retain(|other| other != path);
    paths.insert(0, path.to_owned());
    paths.truncate(MAX_RECENT_FILES);
    write_state_file(state_directory, FILE_NAME, &paths)
}

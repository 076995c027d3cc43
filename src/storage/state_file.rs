//! Small JSON files in the state directory, whose loss costs the user no work.

use std::{fs, io, path::Path};

use serde::{Serialize, de::DeserializeOwned};

use super::paths::create_private_directory;
use crate::grid::file::Contents;

/// Returns the default value if the file is missing or unreadable.
pub(super) fn read_state_file<T: DeserializeOwned + Default>(directory: &Path, name: &str) -> T {
    let bytes = fs::read(directory.join(name)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// Creates `directory` if it does not exist.
pub(super) fn write_state_file(
    directory: &Path,
    name: &str,
    value: &impl Serialize,
) -> io::Result<()> {
    create_private_directory(directory)?;
    Contents::from(serde_json::to_vec(value)?).save(&directory.join(name))
}

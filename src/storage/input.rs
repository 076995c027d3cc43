//! Reads the bytes of a file or a stream, up to [`MAX_INPUT_BYTES`].

use std::{fs::File, io::Read, path::Path};

use crate::grid::file::{Contents, MAX_INPUT_BYTES, ReadError};

impl Contents {
    /// Reads `reader` to its end.
    ///
    /// # Errors
    /// If reading fails, or there are more than [`MAX_INPUT_BYTES`].
    pub fn read(reader: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(ReadError::TooLong);
        }
        Ok(bytes.into())
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    /// As for [`Self::read`].
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::read(File::open(path)?)
    }
}

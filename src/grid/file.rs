//! The bytes of a grid file: decoding, parsing and patching.

use std::{borrow::Cow, io};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{
    Grid, Rules, Size, SizeError,
    text::{self, ParseError, ParseErrorKind, ParsedGrid},
};

#[doc(hidden)]
pub(crate) use super::text::PatchError;

/// The maximum input length, which allows 16 bytes for each cell of the largest grid.
pub const MAX_INPUT_BYTES: u64 = 64 << 20;

/// An input with more invalid UTF-8 sequences than this is binary data.
const MAX_INVALID_SEQUENCES: usize = 1_000_000;

const COMPRESSION_SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "gzip"),
    (b"PK\x03\x04", "zip, or a workbook such as xlsx"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"BZh", "bzip2"),
];

/// The error of reading grids from a file or a stream.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// An I/O operation failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input is longer than [`MAX_INPUT_BYTES`].
    #[error("the input is too large: the limit is {} MiB, and {} cells", MAX_INPUT_BYTES >> 20, super::MAX_CELLS)]
    TooLong,
    /// The text is not a grid.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// The grid exceeds the cell limit of its rules.
    #[error(transparent)]
    Size(#[from] SizeError),
}

/// The bytes of a file or a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents(Vec<u8>);

impl Contents {
    /// Parses all grids. The bytes are UTF-8, or UTF-16 with a byte-order mark. `size` is the size of
    /// each grid, or `None` to infer it.
    ///
    /// # Errors
    /// If the bytes are binary data, or [`text::read`] fails.
    pub fn grids(&self, size: Option<Size>) -> Result<Vec<ParsedGrid>, ReadError> {
        self.check_is_text()?;
        Ok(text::read(&self.decode_text(), size)?)
    }

    /// Parses a single grid.
    ///
    /// # Errors
    /// If the bytes do not contain exactly one grid.
    pub fn grid(&self) -> Result<Grid, ReadError> {
        Ok(self.decode_text().parse()?)
    }

    /// Returns `true` if there are no bytes.
    pub const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the bytes as they were read, with any byte-order mark.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Returns `true` if the word answer, score or points occurs near a number.
    pub(crate) fn mentions_score(&self) -> bool {
        let text = self.decode_text().to_ascii_lowercase();
        text.lines().any(|line| {
            ["answer", "score", "points"]
                .iter()
                .any(|word| line.contains(word))
                && line.contains(|character: char| character.is_ascii_digit())
        })
    }

    /// Replaces the only grid with `grid`. Only the bytes of the cells, the size line and the rules
    /// line change. `size` is the size that the user gave for reading, if any.
    ///
    /// `rules: None` leaves any rules line unchanged. `Some` updates or removes an existing one, and
    /// adds one only to a plain grid file.
    ///
    /// # Errors
    /// If the result would be invalid in its syntax, lose other text, or not read back as `grid`.
    #[doc(hidden)]
    pub fn patch_grid(
        &self,
        size: Option<Size>,
        grid: &Grid,
        rules: Option<Rules>,
    ) -> Result<PatchedContents, PatchError> {
        self.check_is_text()?;
        let original = self.decode_text();
        if self.encode_text(&original) != *self {
            return Err(PatchError("it is not valid UTF-16".into()));
        }
        let patched = text::patch_text(&original, size, grid, rules)?;
        Ok(PatchedContents {
            contents: self.encode_text(&patched.text),
            omits_rules: patched.omits_rules,
        })
    }

    /// Replaces the only grid with `grid`, and changes only the bytes of the cells, the size line and
    /// the rules line. Returns `None` if the result would be invalid or could not express `rules`.
    pub fn with_grid(&self, grid: &Grid, rules: Rules) -> Option<Self> {
        let size = self.grids(None).is_err().then_some(grid.size());
        let patched = self.patch_grid(size, grid, Some(rules)).ok()?;
        (!patched.omits_rules).then_some(patched.contents)
    }

    /// Rejects compressed and binary data, which would triple in size when decoded.
    fn check_is_text(&self) -> Result<(), ParseError> {
        let compression = COMPRESSION_SIGNATURES
            .iter()
            .find(|(signature, _)| self.0.starts_with(signature));
        if let Some(&(_, format)) = compression {
            Err(ParseErrorKind::Compressed { format }.into_unlocated_error())
        } else if Encoding::for_bom(&self.0).is_none()
            && !self.0.is_ascii()
            && self.0.utf8_chunks().nth(MAX_INVALID_SEQUENCES).is_some()
        {
            Err(ParseErrorKind::NotUtf8.into_unlocated_error())
        } else {
            Ok(())
        }
    }

    /// Returns the text without its byte-order mark. Invalid sequences become U+FFFD.
    pub(crate) fn decode_text(&self) -> Cow<'_, str> {
        UTF_8.decode(&self.0).0
    }

    /// Encodes `text` with the same encoding and byte-order mark as `self`.
    fn encode_text(&self, text: &str) -> Self {
        let (encoding, mark_length) = Encoding::for_bom(&self.0).unwrap_or((UTF_8, 0));
        let mut bytes = self.0[..mark_length].to_vec();
        // encoding_rs has no encoder for UTF-16.
        if encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(restore_invalid_bytes(text, &self.0));
        }
        Self(bytes)
    }
}

/// Reverses lossy decoding. A patch neither adds nor removes U+FFFD, so the nth one in `text` stands
/// for the nth invalid sequence, or literal U+FFFD, in `original`.
fn restore_invalid_bytes(text: &str, original: &[u8]) -> Vec<u8> {
    let mut sequences = original.utf8_chunks().flat_map(|chunk| {
        let literals = chunk.valid().matches(char::REPLACEMENT_CHARACTER);
        literals.map(str::as_bytes).chain([chunk.invalid()])
    });
    let mut bytes = Vec::with_capacity(text.len());
    for (index, part) in text.split(char::REPLACEMENT_CHARACTER).enumerate() {
        if index > 0 {
            bytes.extend_from_slice(sequences.next().unwrap_or_default());
        }
        bytes.extend_from_slice(part.as_bytes());
    }
    bytes
}

/// The result of [`Contents::patch_grid`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct PatchedContents {
    /// The patched bytes.
    pub contents: Contents,
    /// Whether the rules need a rules line that was not added, because the text is not a plain grid file.
    pub omits_rules: bool,
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<String> for Contents {
    fn from(text: String) -> Self {
        Self(text.into_bytes())
    }
}

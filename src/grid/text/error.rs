//! Parse errors.

use super::fields::is_line_break;
use crate::grid::{Size, SizeError};

/// Why a text is not a grid, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{kind}", line.map_or_default(|line| format!("line {line}: ")))]
pub struct ParseError {
    /// The line of the error, counted from 1.
    pub line: Option<usize>,
    kind: ParseErrorKind,
}

impl ParseError {
    /// Returns the cause, without the line number.
    pub const fn kind(&self) -> &ParseErrorKind {
        &self.kind
    }

    /// Returns `true` if reading again with a size, or with another size, could succeed.
    pub const fn is_resolved_by_size(&self) -> bool {
        matches!(
            self.kind,
            ParseErrorKind::AmbiguousLine { .. }
                | ParseErrorKind::AmbiguousSize { .. }
                | ParseErrorKind::SizeMismatch { .. }
        )
    }
}

/// The cause of a [`ParseError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "the message of each variant documents it and its fields"
)]
pub enum ParseErrorKind {
    #[error("no grid: the input is empty")]
    Empty,
    #[error("no grid: no line is a row of digits")]
    NoRows,
    #[error("no grid: the input is compressed ({format}); extract it, or export it as text")]
    Compressed { format: &'static str },
    #[error("this is not UTF-8 text; save the file as UTF-8")]
    NotUtf8,
    #[error("the input is too large: the limit is {limit} {unit}")]
    InputTooLarge { limit: usize, unit: &'static str },
    #[error(
        "\"{field}\" is not a digit from 0 to 9; if this line is a note and not a row, start it with \"# \""
    )]
    InvalidCell { field: String },
    #[error(
        "\"{excerpt}\" may be a malformed row or a note; correct the row, start a note with \"# note:\", or give --size"
    )]
    AmbiguousLine { excerpt: String },
    #[error("{reason}; give --size")]
    AmbiguousSize { reason: String },
    #[error("this row is {actual} wide, but line {reference_line} is {expected}")]
    WidthMismatch {
        actual: usize,
        expected: usize,
        reference_line: usize,
    },
    #[error(
        "this line separates its cells unlike line {reference_line}; use the same separator, or start a note with \"# \""
    )]
    InconsistentSeparator { reference_line: usize },
    #[error("the size line gives a height of {expected}, but the grid's is {actual}")]
    HeightMismatch { actual: usize, expected: usize },
    #[error(
        "{expected} is neither the size of the grid below nor the count of cases, which is {actual}; if it is a note, start it with \"# \""
    )]
    CaseCountMismatch { actual: usize, expected: usize },
    #[error("the grid that starts here is {actual}, but --size is {expected}")]
    SizeMismatch { actual: Size, expected: Size },
    #[error("the bracket \"{0}\" is never closed; the text may be truncated")]
    UnclosedBracket(String),
    #[error("the second of {count} grids starts here, and only one can be read")]
    MultipleGrids { count: usize },
    #[error("{reason}")]
    InvalidRules { reason: String },
    #[error(transparent)]
    InvalidSize(#[from] SizeError),
}

impl ParseErrorKind {
    /// Returns the error for the line that contains `byte_offset` of `text`.
    pub(in crate::grid) fn into_error(self, text: &str, byte_offset: usize) -> ParseError {
        let line = Some(get_line_number(text, byte_offset));
        ParseError { line, kind: self }
    }

    pub(in crate::grid) const fn into_unlocated_error(self) -> ParseError {
        ParseError {
            line: None,
            kind: self,
        }
    }
}

pub(super) fn get_line_number(text: &str, byte_offset: usize) -> usize {
    let before = &text[..byte_offset];
    1 + before.matches(is_line_break).count() - before.matches("\r\n").count()
}

//! Parse errors, and the escaping of foreign text in messages.

use std::fmt;

use super::fields::{FILLER, is_line_break};
use crate::grid::{Size, SizeError};

/// Why a text is not a grid, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    /// The line of the error, counted from 1.
    pub line: Option<usize>,
    kind: ParseErrorKind,
}

impl ParseError {
    /// Returns the cause, without the line number.
    pub const fn get_kind(&self) -> &ParseErrorKind {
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
    #[error("the bracket \"{bracket}\" is never closed; the text may be truncated")]
    UnclosedBracket { bracket: &'static str },
    #[error("the second of {count} grids starts here, and only one can be read")]
    MultipleGrids { count: usize },
    #[error("{reason}")]
    InvalidRules { reason: String },
    #[error(transparent)]
    InvalidSize(#[from] SizeError),
}

impl ParseErrorKind {
    /// Returns the error for the line that contains `byte_offset` of `text`.
    pub(super) fn into_error(self, text: &str, byte_offset: usize) -> ParseError {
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

/// Returns the start of `text`, escaped for use in a message.
pub(super) fn format_excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 24;
    let mut characters = text.trim().chars().filter(|&character| character != FILLER);
    let start: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    let ellipsis = if characters.next().is_some() {
        "…"
    } else {
        ""
    };
    escape_control_characters(&start) + ellipsis
}

/// Escapes control characters and direction overrides, so that text from a file or its name
/// cannot send commands to a terminal.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

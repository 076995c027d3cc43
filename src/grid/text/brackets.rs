//! What brackets say about rows: where a wrapped row ends, which rows are one list, and truncation.

use std::ops::Range;

use super::{
    code::trim_commas,
    error::{ParseError, ParseErrorKind},
    fields::{is_cell, is_digit, is_quote, split_fields},
};
use crate::grid::MAX_CELLS;

pub(super) const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

fn is_bracket(character: char) -> bool {
    matches!(character, '[' | '{' | '(' | ']' | '}' | ')')
}

/// Returns the offset of the bracket that closes a row which is still open at the end of `line`,
/// as in formatted JSON. `line` is a byte range of `text`.
pub(super) fn find_wrapped_row_end(text: &str, line: Range<usize>) -> Option<usize> {
    let open = line.start + text[line.clone()].rfind(is_bracket)?;
    let content = text[open..].strip_prefix(OPENING)?;
    let close = open + 1 + content.find(is_bracket)?;
    let after = text[close..].strip_prefix(CLOSING)?;
    let is_gap = |character: char| character == ',' || character.is_whitespace();
    // A list with no sibling holds the whole grid, with a row on each line.
    let has_sibling = text[..open].trim_end_matches(is_gap).ends_with(CLOSING)
        || after.trim_start_matches(is_gap).starts_with(OPENING);
    let row = &text[open..close];
    (has_sibling && !row.contains(';') && split_fields(row).take(MAX_CELLS).all(is_cell))
        .then_some(close)
}

/// Returns `true` if the row at `byte_offset` is the first of a nested list, as after `[[` or `{ {`.
pub(super) fn is_nested_list_start(text: &str, byte_offset: usize) -> bool {
    let before = text[..byte_offset].trim_end();
    ['[', '{'].into_iter().any(|bracket| {
        let outer = before.strip_suffix(bracket).unwrap_or_default();
        outer.trim_end_matches("vec!").trim_end().ends_with(bracket)
    })
}

/// Returns `true` if the row that ends at `byte_offset` is the last of a nested list.
pub(super) fn is_nested_list_end(text: &str, byte_offset: usize) -> bool {
    let outer = trim_commas(&text[byte_offset..]).strip_prefix(CLOSING);
    outer.is_some_and(|outer| trim_commas(outer).starts_with(CLOSING))
}

/// Rejects a bracket that opens before `rows_end`, the end of the last row, and is never closed.
pub(super) fn check_brackets(text: &str, rows_end: usize) -> Result<(), ParseError> {
    let create_error =
        |bracket, offset| Err(ParseErrorKind::UnclosedBracket { bracket }.into_error(text, offset));
    for (bracket, closing) in [("[", b']'), ("{", b'}'), ("(", b')')] {
        let mut depth = 0_usize;
        let mut outermost = 0;
        for offset in memchr::memchr2_iter(bracket.as_bytes()[0], closing, text.as_bytes()) {
            if text.as_bytes()[offset] == closing {
                depth = depth.saturating_sub(1);
            } else if depth > 0 {
                depth += usize::from(!is_literal(text, offset));
            } else if offset < rows_end
                && starts_data(&text[offset + 1..])
                && !is_literal(text, offset)
            {
                (depth, outermost) = (1, offset);
            }
        }
        if depth > 0 {
            return create_error(bracket, outermost);
        }
    }
    match memchr::memmem::find_iter(&text.as_bytes()[..rows_end], "\\begin{").last() {
        Some(offset) if !text[offset..].contains("\\end{") => create_error("\\begin", offset),
        _ => Ok(()),
    }
}

fn starts_data(text: &str) -> bool {
    let is_data =
        |character| OPENING.contains(&character) || is_quote(character) || is_digit(character);
    text.trim_start().starts_with(is_data)
}

/// Returns `true` for a bracket that needs no partner: in `'['`, `"\033[0m"` or `:(`.
fn is_literal(text: &str, byte_offset: usize) -> bool {
    let (before, rest) = text.split_at(byte_offset);
    let is_quoted = ['\'', '"']
        .into_iter()
        .any(|quote| before.ends_with(quote) && rest[1..].starts_with(quote));
    let is_color_code = ["\\033", "\\x1b", "\\x1B", "\\e"]
        .iter()
        .any(|escape| before.ends_with(escape));
    is_quoted || is_color_code || (before.ends_with(':') && rest.starts_with('('))
}

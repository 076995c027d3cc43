//! What brackets say about rows: where a wrapped row ends, which rows are one list, and truncation.

use std::ops::Range;

use super::{
    code::trim_commas,
    error::{ParseError, ParseErrorKind},
    fields::{get_span, is_cell, is_quote, split_fields},
    segments::SegmentedText,
};
use crate::grid::MAX_CELLS;

pub(super) const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];
const BRACKETS: [char; 6] = ['[', '{', '(', ']', '}', ')'];

/// Returns the offset of the bracket that closes a row which is still open at the end of `line`,
/// as in formatted JSON. `line` is a byte range of `text`.
pub(super) fn find_wrapped_row_end(text: &str, line: Range<usize>) -> Option<usize> {
    let open = line.start + text[line.clone()].rfind(BRACKETS)?;
    let content = text[open..].strip_prefix(OPENING)?;
    let close = open + 1 + content.find(BRACKETS)?;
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

/// Returns `true` if the segments in `rows` are all the rows of a nested list.
pub(super) fn is_nested_list(source: SegmentedText<'_>, rows: &Range<usize>) -> bool {
    let after = &source.text[source.segments[rows.end - 1].span().end..];
    let outer = trim_commas(after).strip_prefix(CLOSING);
    source.segments[rows.start].is_in_code
        && is_nested_list_start(source.text, source.get_offset(rows.start))
        && outer.is_some_and(|outer| trim_commas(outer).starts_with(CLOSING))
}

/// Rejects a truncated text: one that has more brackets or LaTeX environments directly before the
/// byte range of its `rows` than it closes after them.
pub(super) fn check_brackets(text: &str, rows: Range<usize>) -> Result<(), ParseError> {
    let (before, after) = (&text[..rows.start], &text[rows.end..]);
    let is_lead_in = |sign: char| OPENING.contains(&sign) || is_quote(sign) || sign.is_whitespace();
    let (head, lead_in) = before.split_at(before.trim_end_matches(is_lead_in).len());
    let is_emoticon = head.ends_with(':') && lead_in.starts_with('(');
    let closed_count = after.matches(CLOSING).count() + usize::from(is_emoticon);
    let unclosed = match before.rfind("\\begin{") {
        Some(offset) if !text[offset..].contains("\\end{") => Some(&before[offset..][..6]),
        _ => lead_in.rmatches(OPENING).nth(closed_count),
    };
    unclosed.map_or(Ok(()), |bracket| {
        let kind = ParseErrorKind::UnclosedBracket(bracket.into());
        Err(kind.into_error(text, get_span(text, bracket).start))
    })
}

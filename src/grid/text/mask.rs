//! Masks what is not content: comments, color codes and mail quote marks.
//!
//! Each is replaced byte for byte, so an offset in the masked text is valid in the original.

use std::{borrow::Cow, ops::Range};

use super::{
    error::{ParseError, ParseErrorKind},
    fields::{FILLER, is_line_break},
};

pub(super) const HEADING: &str = "rules:";
const MAX_COMMENTS: usize = 1_000_000;

/// What spreadsheets write in a cell that has no value.
const SPREADSHEET_ERRORS: &[&str] = &[
    "#N/A", "#DIV/0", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
];

/// Replaces each byte of `span` with a space, except for line breaks.
pub(in crate::grid) fn mask_span(text: &mut String, span: Range<usize>) {
    let mask_byte = |byte| {
        char::from(if matches!(byte, b'\n'..=b'\r') {
            byte
        } else {
            b' '
        })
    };
    let spaces: String = text[span.clone()].bytes().map(mask_byte).collect();
    text.replace_range(span, &spaces);
}

/// Masks `text`, and returns the spans of its comments.
pub(super) fn mask_text(text: &mut Cow<'_, str>) -> Result<Vec<Range<usize>>, ParseError> {
    let comments = find_comments(text)?;
    for span in &comments {
        mask_span(text.to_mut(), span.clone());
    }
    if memchr::memchr2(b'\x1b', b'>', text.as_bytes()).is_none() {
        return Ok(comments);
    }
    let mut masked = text.as_bytes().to_vec();
    let mut start = 0;
    while let Some(distance) = memchr::memchr2(b'\x1b', b'>', &masked[start..]) {
        start += distance;
        let is_line_start = start == 0 || matches!(masked[start - 1], b'\n' | b'\r');
        let rest = &mut masked[start..];
        let marks = rest.iter().take_while(|byte| matches!(byte, b'>' | b' '));
        let marks_length = marks.count();
        if let Some(length) = measure_color_code(rest) {
            rest[..length].fill(FILLER as u8);
        } else if is_line_start {
            rest[..marks_length].fill(b' ');
        }
        start += marks_length.max(1);
    }
    *text.to_mut() = String::from_utf8(masked).expect("whole characters were replaced, by ASCII");
    Ok(comments)
}

/// Returns the length of the code that `bytes` starts with, such as `ESC[1;32m` or grep's `ESC[K`.
fn measure_color_code(bytes: &[u8]) -> Option<usize> {
    let parameters = bytes.strip_prefix(b"\x1b[")?;
    let length = parameters
        .iter()
        .position(|byte| !matches!(byte, b'0'..=b';'))?;
    matches!(parameters[length], b'm' | b'K').then_some(length + 3)
}

pub(super) fn find_comments(text: &str) -> Result<Vec<Range<usize>>, ParseError> {
    let mut comments = Vec::new();
    let mut start = 0;
    let mut has_block_terminator = true;
    while let Some(distance) = memchr::memchr3(b'#', b'/', b'%', &text.as_bytes()[start..]) {
        start += distance;
        let (before, rest) = text.split_at(start);
        let length = if starts_line_comment(rest) && !is_raw_string_delimiter(before, rest) {
            Some(rest.find(is_line_break).unwrap_or(rest.len()))
        } else if has_block_terminator && let Some(body) = rest.strip_prefix("/*") {
            // An unclosed comment would hide every row after it, so it remains text.
            let body_length = body.find("*/");
            has_block_terminator = body_length.is_some();
            body_length.map(|length| length + "/**/".len())
        } else {
            None
        };
        comments.extend(length.map(|length| start..start + length));
        if comments.len() > MAX_COMMENTS {
            let kind = ParseErrorKind::InputTooLarge {
                limit: MAX_COMMENTS,
                unit: "comments",
            };
            return Err(kind.into_unlocated_error());
        }
        let hash_count = rest.len() - rest.trim_start_matches('#').len();
        start += length.unwrap_or(hash_count.max(1));
    }
    Ok(comments)
}

/// Returns `true` if `rest` starts with a `#` of a raw string, as in `r#"123"#;`.
fn is_raw_string_delimiter(before: &str, rest: &str) -> bool {
    let after = rest.trim_start_matches('#');
    let is_opening = before.ends_with('r') && after.starts_with('"');
    let is_closing = before.ends_with('"') && after.starts_with([',', ';', ')', ']']);
    is_opening || is_closing
}

fn starts_line_comment(rest: &str) -> bool {
    if rest.starts_with('#') {
        let is_error = SPREADSHEET_ERRORS.iter().any(|name| rest.starts_with(name));
        // A spreadsheet shows `###` in a cell that is too narrow for its value.
        let is_overflow =
            rest.starts_with("##") && rest.trim_start_matches('#').starts_with([',', ';', '\t']);
        return !is_error && !is_overflow;
    }
    // In LaTeX `%` starts a comment, but elsewhere it may be a typo for 5.
    rest.starts_with("//") || (rest.starts_with('%') && strip_heading(rest).is_some())
}

/// Returns what follows `rules:`, if `line` starts with it after an optional comment sign.
pub(super) fn strip_heading(line: &str) -> Option<&str> {
    let content = line.strip_prefix(['#', '%']).unwrap_or(line);
    let content = content.trim_start_matches(['/', ' ', '\t']);
    let (heading, words) = content.split_at_checked(HEADING.len())?;
    heading.eq_ignore_ascii_case(HEADING).then_some(words)
}

//! Extracts the rows from a line of source code, in any language.
//!
//! The line is split at every quote, bracket and escaped line break, and each token between two
//! boundaries is classified by itself, so no language's grammar is needed:
//!
//! ```text
//! int g[2][3] = {{1,2,3},{4,5,6}};      print("123\n456")
//! ----- - - ---  ======= =======        -----  ===  ===      (= data, - syntax)
//! ```

use super::{
    fields::{
        count_digits, get_span, is_cell, is_digit, is_placeholder, is_quote, is_word, split_fields,
    },
    row::{LineKind, classify_line},
};

/// The tests that decide whether a token is data inspect only this many bytes.
const MAX_INSPECTED_BYTES: usize = 4096;

/// What is at one end of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Boundary {
    LineEdge,
    Quote,
    Open,
    Close,
    /// `\n` in a string.
    Newline,
    /// `;` within brackets, or LaTeX's `\\`.
    EndOfRow,
}

#[derive(Debug)]
pub(super) struct CodeToken<'a> {
    pub text: &'a str,
    pub before: Boundary,
    pub after: Boundary,
    /// The kind of data in `text`, or `None` for syntax.
    pub kind: Option<LineKind>,
}

pub(super) fn get_prefix(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_INSPECTED_BYTES)]
}

pub(super) fn has_boundaries(line: &str) -> bool {
    // R labels the rows of a matrix `[1,]` and its columns `[,1]`.
    let first = get_prefix(line)
        .split_whitespace()
        .next()
        .unwrap_or_default();
    let is_r_label =
        (first.starts_with("[,") || first.ends_with(",]")) && split_fields(first).count() == 1;
    let is_boundary = |character| {
        is_quote(character) || matches!(character, '[' | ']' | '{' | '}' | '(' | ')' | '\\')
    };
    !is_r_label && line.contains(is_boundary)
}

/// An iterator over the tokens of one line.
pub(super) struct Tokenizer<'a> {
    /// `None` after the last token.
    rest: Option<&'a str>,
    previous_boundary: Boundary,
    depth: usize,
    line: &'a str,
    splits_at_quotes: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(line: &'a str) -> Self {
        Self {
            rest: Some(line),
            previous_boundary: Boundary::LineEdge,
            depth: 0,
            line,
            splits_at_quotes: !has_quoted_cells(get_prefix(line)),
        }
    }

    /// Returns the byte offset, the kind and the length of the first boundary in `text`.
    fn find_boundary(&self, text: &str) -> (usize, Boundary, usize) {
        for (offset, character) in text.char_indices() {
            let boundary = match character {
                '[' | '{' | '(' => Some((Boundary::Open, 1)),
                ']' | '}' | ')' => Some((Boundary::Close, 1)),
                ';' if self.depth > 0 => Some((Boundary::EndOfRow, 1)),
                '\\' => parse_escape(&text[offset..]),
                _ if self.splits_at_quotes && is_quote(character) => {
                    Some((Boundary::Quote, character.len_utf8()))
                }
                _ => None,
            };
            if let Some((boundary, length)) = boundary {
                return (offset, boundary, length);
            }
        }
        (text.len(), Boundary::LineEdge, 0)
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = CodeToken<'a>;

    fn next(&mut self) -> Option<CodeToken<'a>> {
        let rest = self.rest?;
        let before = self.previous_boundary;
        let (offset, after, length) = self.find_boundary(rest);
        let (text, rest) = (&rest[..offset], &rest[offset + length..]);
        let is_bracketed = (before, after) == (Boundary::Open, Boundary::Close);
        let head = &self.line[..get_span(self.line, text).start];
        let is_subscript = is_bracketed && is_subscript(head, get_prefix(text), rest);
        let is_key = after == Boundary::Quote && rest.trim_start().starts_with(':');
        let is_syntax = text.is_empty() || is_subscript || is_key;
        let kind = if is_syntax {
            None
        } else {
            classify_token(text, before, after)
        };

        match after {
            Boundary::Open => self.depth += 1,
            Boundary::Close => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.previous_boundary = after;
        self.rest = (after != Boundary::LineEdge).then_some(rest);
        Some(CodeToken {
            text,
            before,
            after,
            kind,
        })
    }
}

/// Returns `true` if the quotes of `line` enclose single cells, as in `"1","2","3"`, and not rows.
fn has_quoted_cells(line: &str) -> bool {
    let mut quoted = line.split(is_quote).skip(1).step_by(2);
    let cells = split_fields(line).filter(|field| is_cell(field) || is_placeholder(field));
    line.contains(is_quote)
        && quoted.all(|content| split_fields(content).count() <= 1)
        && 2 * cells.count() >= split_fields(line).count()
}

/// Accepts an index or a length, as in `g[4][4]`, `[4][4]int` or `range(0, 8)`. `head` ends with
/// the opening bracket, and `tail` follows the closing one.
fn is_subscript(head: &str, content: &str, tail: &str) -> bool {
    let name = head.strip_suffix(['[', '(', '{']).unwrap_or_default();
    let is_chained = name.ends_with(']') || tail.starts_with('[');
    let max_count = match name.trim_end().ends_with(char::is_alphanumeric) {
        true => 2,
        false => usize::from(is_chained),
    };
    split_fields(content).nth(max_count).is_none()
        && count_digits(content) <= 4
        && !content.contains(is_quote)
}

/// Returns the kind and the length of the escape or LaTeX command that `text` starts with.
fn parse_escape(text: &str) -> Option<(Boundary, usize)> {
    const ROW_TERMINATORS: &[&str] =
        &["\\", "hline", "cr", "r", "toprule", "midrule", "bottomrule"];
    let name = text.strip_prefix('\\')?;
    if name.starts_with("begin{") || name.starts_with("end{") {
        // The environment's name, and the columns of `array` or `tabular`, are part of the command.
        let mut length = text.find('{')?;
        length += find_argument(&text[length..])?.len();
        let columns = find_argument(&text[length..]).filter(|columns| !columns.contains(is_digit));
        length += columns.map_or(0, str::len);
        let boundary = if name.starts_with('b') {
            Boundary::Open
        } else {
            Boundary::Close
        };
        return Some((boundary, length));
    }
    if name.starts_with('n') {
        return Some((Boundary::Newline, 2));
    }
    let terminator = ROW_TERMINATORS
        .iter()
        .copied()
        .find(|terminator| name.starts_with(terminator));
    let line_continuation = name.trim_start().is_empty().then_some("");
    Some((
        Boundary::EndOfRow,
        1 + terminator.or(line_continuation)?.len(),
    ))
}

/// Returns the `{…}` that `text` starts with, if no other brace opens within it.
fn find_argument(text: &str) -> Option<&str> {
    let end = 1 + text.strip_prefix('{')?.find(['{', '}'])?;
    text[end..].starts_with('}').then(|| &text[..=end])
}

fn classify_token(text: &str, before: Boundary, after: Boundary) -> Option<LineKind> {
    let is_string_end = |boundary| matches!(boundary, Boundary::Quote | Boundary::Newline);
    let is_enclosed = (is_string_end(before) && is_string_end(after))
        || (before, after) == (Boundary::Open, Boundary::Close);
    // The code between two strings, as in `"12" << endl << "34"`, starts with a space or a sign.
    let is_whole_value = is_enclosed && text.starts_with(char::is_alphanumeric);
    let kind = classify_line(trim_commas(text));
    let mut fields = split_fields(get_prefix(text));
    let is_data = match kind {
        LineKind::Blank => false,
        LineKind::Numbers => true,
        // A lone `.` is a method call.
        LineKind::Row(_) => is_enclosed || text.trim() != ".",
        LineKind::Text if is_whole_value => true,
        LineKind::Text if fields.clone().any(is_word) => text.starts_with(is_digit),
        LineKind::Text => {
            text.contains(is_digit) || fields.clone().count() > 2 || fields.any(is_placeholder)
        }
    };
    is_data.then_some(kind)
}

/// In code, a comma at either end of a row separates it from another row, and is not a blank field.
pub(super) fn trim_commas(text: &str) -> &str {
    text.trim_matches(|character: char| character == ',' || character.is_whitespace())
}

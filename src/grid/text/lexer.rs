//! Splits a masked text into segments, and enforces the limits on their count.

use super::{
    brackets,
    code::{self, Boundary, CodeToken, Tokenizer},
    error::{ParseError, ParseErrorKind},
    fields::{DELIMITERS, get_span, is_cell, is_digit, is_line_break, is_word, split_fields},
    row::{LineKind, Spacing, classify_line, parse_delimited_row, parse_plain_row},
    segments::{Segment, Separation},
};
use crate::grid::{MAX_CELLS, Size};

/// One segment for each row of the tallest grid, plus 10,000 for notes.
const MAX_SEGMENTS: usize = MAX_CELLS + 10_000;
/// A section is a note, a size line, or consecutive rows of one shape.
const MAX_SECTIONS: usize = 1_000_000;
/// By how many bytes the text outside rows may exceed the rows read so far. This bounds the time that it
/// takes to reject a large input with no grid.
const MAX_EXCESS_NOTE_BYTES: usize = 4 << 20;

/// Returns the segments of a masked text in order, and whether any line has both words and code.
/// Blank lines become the `separation` of a segment.
pub(super) fn split_segments(text: &str) -> Result<(Vec<Segment>, bool), ParseError> {
    let mut lexer = Lexer {
        text,
        ..Lexer::default()
    };
    let mut start = 0;
    while start < text.len() {
        let end = lexer
            .read_line(start)
            .map_err(ParseErrorKind::into_unlocated_error)?;
        let line_break_length = match &text[end..] {
            rest if rest.starts_with("\r\n") => 2,
            rest => rest.chars().next().map_or(1, char::len_utf8),
        };
        start = end + line_break_length;
    }
    Ok((lexer.segments, lexer.has_words_in_code))
}

#[derive(Default)]
struct Lexer<'a> {
    text: &'a str,
    segments: Vec<Segment>,
    /// What has been seen since the last segment.
    separation: Separation,
    section_count: usize,
    row_bytes: usize,
    has_words_in_code: bool,
}

impl Lexer<'_> {
    fn find_line_end(&self, start: usize) -> usize {
        const CHUNK_BYTES: usize = 64;
        let is_inline_ascii = |byte: u8| (byte.is_ascii() & (byte > b'\r')) | (byte == b'\t');
        // `fold` has no early exit, so the compiler vectorizes it.
        let has_no_break = |chunk: &&[u8; CHUNK_BYTES]| {
            chunk
                .iter()
                .fold(true, |result, &byte| result & is_inline_ascii(byte))
        };
        let (chunks, _) = self.text.as_bytes()[start..].as_chunks();
        let offset = start + CHUNK_BYTES * chunks.iter().take_while(has_no_break).count();
        let length = self.text[offset..].find(is_line_break);
        length.map_or(self.text.len(), |length| offset + length)
    }

    /// Checks the limits, with the text read up to `byte_offset`.
    fn check_limits(&self, byte_offset: usize) -> Result<(), ParseErrorKind> {
        let last_shape = self.segments.last().and_then(Segment::shape);
        let (limit, unit) = if byte_offset > 2 * self.row_bytes + MAX_EXCESS_NOTE_BYTES {
            (
                MAX_EXCESS_NOTE_BYTES >> 20,
                "MiB more of other text than of rows of digits",
            )
        } else if self.section_count > MAX_SECTIONS {
            (MAX_SECTIONS, "notes and blocks of rows")
        } else if self.segments.len() > MAX_SEGMENTS || self.text.len() > u32::MAX as usize {
            (MAX_CELLS, "rows")
        } else if last_shape.is_some_and(|shape| shape.width() > MAX_CELLS + 1) {
            // One more field is allowed, for a size on the same line as the cells.
            (MAX_CELLS, "cells")
        } else {
            return Ok(());
        };
        Err(ParseErrorKind::InputTooLarge { limit, unit })
    }

    /// Reads the line at `start`, with the continuation of any wrapped row, and returns its end.
    fn read_line(&mut self, start: usize) -> Result<usize, ParseErrorKind> {
        let text = self.text;
        let mut end = self.find_line_end(start);
        let line = &text[start..end];
        if line.is_empty() {
            self.count_blank_line();
        } else if let Some(shape) = parse_plain_row(line) {
            self.push_segment(line, LineKind::Row(shape), false);
        } else if code::has_boundaries(line) {
            let mut last_line_start = start;
            while let Some(close) = brackets::find_wrapped_row_end(text, last_line_start..end) {
                (last_line_start, end) = (close, self.find_line_end(close));
            }
            self.read_code(&text[start..end])?;
        } else {
            self.read_whole_line(line);
        }
        self.check_limits(end)?;
        Ok(end)
    }

    fn read_whole_line(&mut self, line: &str) {
        let is_size =
            || line.len() < 32 && line.contains(['x', 'X', '×']) && line.parse::<Size>().is_ok();
        match classify_line(line) {
            // The rule under the first row of a Markdown table separates nothing.
            LineKind::Blank if line.contains('|') && line.contains('-') => {}
            // `table` decides whether `,,,` is padding or a row of empty cells.
            LineKind::Blank if line.contains(DELIMITERS) && parse_delimited_row(line).is_some() => {
                self.push_segment(line, LineKind::Blank, false);
            }
            LineKind::Blank => self.count_blank_line(),
            LineKind::Text if is_line_break_statement(line) => self.count_blank_line(),
            LineKind::Text if is_size() => self.push_segment(line, LineKind::Numbers, false),
            kind => self.push_segment(line, kind, false),
        }
    }

    /// Reads the tokens of `line`. If it is prose, with or without quotes, reads it whole.
    fn read_code(&mut self, line: &str) -> Result<(), ParseErrorKind> {
        let (initial_count, initial_separation) = (self.segments.len(), self.separation);
        for token in Tokenizer::new(line).take_while(|token| token.text.len() < line.len()) {
            self.read_token(&token);
            self.check_limits(get_span(self.text, token.text).end)?;
        }
        let mut fields = split_fields(code::get_prefix(line)).peekable();
        let is_data = |it: &Segment| it.kind != LineKind::Text || line.contains(brackets::OPENING);
        if !self.segments[initial_count..].iter().any(is_data) && fields.peek().is_some() {
            self.segments.truncate(initial_count);
            self.separation = initial_separation;
            self.read_whole_line(line);
        }
        self.has_words_in_code |=
            code::get_prefix(line).contains(char::is_alphabetic) && fields.any(is_word);
        Ok(())
    }

    fn read_token(&mut self, token: &CodeToken<'_>) {
        match token.kind {
            Some(LineKind::Numbers) if is_list_of_rows(token.text) => {
                self.count_blank_line();
                for row in split_fields(token.text).take(MAX_SEGMENTS) {
                    self.push_segment(row, classify_line(row), true);
                }
                self.count_blank_line();
            }
            Some(kind) => {
                let offset = get_span(self.text, token.text).start;
                self.separation.ends_grid = token.before == Boundary::Open
                    && brackets::is_nested_list_start(self.text, offset);
                self.push_segment(code::trim_commas(token.text), kind, true);
            }
            None => {}
        }
        match (token.before, token.after) {
            (_, Boundary::Open | Boundary::Close) => {
                self.separation.brackets = self.separation.brackets.saturating_add(1);
            }
            (Boundary::Newline, Boundary::Newline) if token.text.is_empty() => {
                self.count_blank_line()
            }
            _ => {}
        }
    }

    const fn count_blank_line(&mut self) {
        self.separation.blank_lines = self.separation.blank_lines.saturating_add(1);
    }

    fn push_segment(&mut self, slice: &str, mut kind: LineKind, is_in_code: bool) {
        /// The quotes, brackets and indentation that count as part of a row in code.
        const ROW_SYNTAX_BYTES: usize = 16;
        let span = get_span(self.text, slice);
        // `null` is an empty cell in a JSON list, and a placeholder anywhere else.
        let is_in_list = is_in_code && self.text[..span.start].trim_end().ends_with('[');
        let is_separated =
            matches!(kind, LineKind::Row(shape) if shape.spacing == Spacing::Separated);
        if is_separated && !is_in_list && memchr::memchr(b'n', slice.as_bytes()).is_some() {
            kind = LineKind::Text;
        }
        let separation = std::mem::take(&mut self.separation);
        let is_row = matches!(kind, LineKind::Row(_));
        let is_like =
            |previous: &Segment| (previous.kind, previous.separation) == (kind, separation);
        if !(is_row && self.segments.last().is_some_and(is_like)) {
            self.section_count += 1;
        }
        if is_row || is_labeled_row(slice) {
            self.row_bytes += slice.len() + if is_in_code { ROW_SYNTAX_BYTES } else { 1 };
        }
        self.segments
            .push(Segment::new(self.text, slice, kind, separation, is_in_code));
    }
}

/// Accepts statements such as `out.newLine();` and `cout << endl;`, which may follow every row.
fn is_line_break_statement(line: &str) -> bool {
    let line = line.trim_end();
    (line.ends_with("();") || line.ends_with("endl;")) && !line.contains(is_digit)
}

/// Returns `true` if the numbers of a token are bare rows, as in `%w[… … …]` or `"… … …".split()`.
fn is_list_of_rows(numbers: &str) -> bool {
    const MIN_ROW_COUNT: usize = 4;
    const MIN_WIDTH: usize = 10;
    let mut rows = split_fields(numbers);
    let width = rows.clone().next().map_or(0, str::len);
    width >= MIN_WIDTH
        && rows.clone().count() >= MIN_ROW_COUNT
        && rows.all(|row| row.len() == width)
}

/// Accepts a row after a label such as `12` or `"r12"`, before `labels` has removed it.
fn is_labeled_row(line: &str) -> bool {
    const INSPECTED_CELL_COUNT: usize = 8;
    let cells = split_fields(line).skip(1).take(INSPECTED_CELL_COUNT);
    line.len() < 1 << 16 && cells.take_while(|field| is_cell(field)).count() == INSPECTED_CELL_COUNT
}

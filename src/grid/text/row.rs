//! The grammar of one row: bare (`1_3`), delimited (`1,,3`) or separated by spaces (`1 _ 3`).

use std::ops::Range;

use super::fields::{
    DELIMITERS, FILLER, get_span, is_cell, is_digit, is_separator, parse_cell, parse_integer,
    split_fields,
};
use crate::grid::{Digit, EMPTY, MAX_CELLS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// `1 2 3` or `1,2,3`
    Separated,
    /// `123`
    Bare,
}

/// What the rows of one grid have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RowShape {
    pub spacing: Spacing,
    width: u32,
}

impl RowShape {
    pub const fn new(spacing: Spacing, width: usize) -> Self {
        let width = width as u32;
        Self { spacing, width }
    }

    pub const fn width(self) -> usize {
        self.width as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    /// Nothing, or a horizontal rule.
    Blank,
    /// Cells and nothing else.
    Row(RowShape),
    /// Integers that are not all digits: a size, labels, or a malformed row.
    Numbers,
    Text,
}

/// The fields of a delimited row. For `,1,,3,`, `field_count` is 5 and `content` is `1..4`.
pub(super) struct DelimitedRow {
    pub delimiter: char,
    pub field_count: usize,
    /// The indexes from the first non-blank field to the last, if there is one.
    pub content: Option<Range<usize>>,
}

/// Splits at `delimiter` only. The outer bars of a Markdown row are borders, not delimiters.
fn split_delimited(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let without_borders = line.trim().strip_circumfix(delimiter, delimiter);
    let has_borders = matches!(delimiter, '|' | '│');
    without_borders
        .filter(|_| has_borders)
        .unwrap_or(line)
        .split(delimiter)
}

fn trim_field(field: &str) -> &str {
    field.trim_matches(|character| is_separator(character) || character == FILLER)
}

/// Parses a line in which one delimiter separates fields that are each a cell or blank.
pub(super) fn parse_delimited_row(line: &str) -> Option<DelimitedRow> {
    let mut delimiters = DELIMITERS
        .into_iter()
        .filter(|&delimiter| line.contains(delimiter));
    delimiters.find_map(|delimiter| {
        let mut row = DelimitedRow {
            delimiter,
            field_count: 0,
            content: None,
        };
        for (index, field) in split_delimited(line, delimiter)
            .take(MAX_CELLS + 1)
            .enumerate()
        {
            row.field_count += 1;
            let field = trim_field(field);
            if is_cell(field) {
                row.content.get_or_insert(index..index).end = index + 1;
            } else if !field.is_empty() {
                return None;
            }
        }
        // In `\t1,0` the tab is indentation, and the comma is not a decimal comma.
        let is_one_field = row
            .content
            .as_ref()
            .is_some_and(|content| content.len() == 1);
        let has_inner_comma = is_one_field && trim_field(line).contains(',');
        (!has_inner_comma).then_some(row)
    })
}

/// The fast path for rows as programs write them: `123`, `1 2 3` or `1,2,3`.
pub(super) fn parse_plain_row(line: &str) -> Option<RowShape> {
    let is_plain_cell = |byte: u8| byte.is_ascii_digit() | (byte == EMPTY as u8);
    let (pairs, remainder) = line.as_bytes().as_chunks::<2>();
    let separator = pairs.first().map_or(b' ', |pair| pair[1]);
    if let (&[last], b' ' | b',' | b'\t') = (remainder, separator) {
        // A `fold` over 16-bit words has no early exit and no stride, so the compiler vectorizes it.
        let zero = u16::from_le_bytes([b'0', separator]);
        let empty = u16::from_le_bytes([EMPTY as u8, separator]);
        let words = pairs.iter().copied().map(u16::from_le_bytes);
        let is_valid = words.fold(is_plain_cell(last), |is_valid, word| {
            is_valid & ((word.wrapping_sub(zero) < 10) | (word == empty))
        });
        return is_valid.then_some(RowShape::new(Spacing::Separated, pairs.len() + 1));
    }
    let is_bare = line.len() > 1 && line.bytes().all(is_plain_cell);
    is_bare.then_some(RowShape::new(Spacing::Bare, line.len()))
}

fn is_bare_cell(character: char) -> bool {
    is_digit(character) || character == EMPTY || character == '.'
}

pub(super) fn classify_line(line: &str) -> LineKind {
    /// A line of numbers is classified by its first fields, which bounds the time for a long one.
    const MAX_INSPECTED_NUMBERS: usize = 4096;
    if let Some(shape) = parse_plain_row(line) {
        return LineKind::Row(shape);
    }
    let fields = split_fields(line);
    let Some(first) = fields.clone().next() else {
        return LineKind::Blank;
    };
    let is_one_field = || fields.clone().nth(1).is_none();
    let is_rule = |field: &str| {
        field
            .chars()
            .all(|sign| matches!(sign, '-' | '+' | '=' | ':'))
    };
    if fields.clone().all(is_rule)
        && (line.contains(['|', '+']) || (first.len() > 2 && is_one_field()))
    {
        return LineKind::Blank;
    }
    if is_cell(first) {
        if let Some(row) = parse_delimited_row(line) {
            return LineKind::Row(RowShape::new(Spacing::Separated, row.field_count));
        }
        // `1,5;2,5` holds decimal fractions.
        if line.contains(';') && trim_field(line).contains(';') && trim_field(line).contains(',') {
            return LineKind::Text;
        }
        let mut cells = fields.clone().take(MAX_CELLS + 1);
        if let Some(width) = cells.try_fold(0, |count, field| is_cell(field).then_some(count + 1)) {
            return LineKind::Row(RowShape::new(Spacing::Separated, width));
        }
    }
    let is_bare = first
        .chars()
        .all(|character| is_bare_cell(character) || character == FILLER);
    if is_bare && first != "..." && is_one_field() {
        LineKind::Row(RowShape::new(
            Spacing::Bare,
            first.matches(is_bare_cell).count(),
        ))
    } else if fields
        .take(MAX_INSPECTED_NUMBERS)
        .all(|field| parse_integer(field).is_some())
    {
        LineKind::Numbers
    } else {
        LineKind::Text
    }
}

/// Calls `on_cell` with each cell in `columns` of `row`, and its byte range in `row`.
pub(super) fn for_each_cell(
    row: &str,
    spacing: Spacing,
    columns: Range<usize>,
    mut on_cell: impl FnMut(Option<Digit>, Range<usize>),
) {
    if parse_plain_row(row).is_some() {
        let stride = if spacing == Spacing::Bare { 1 } else { 2 };
        for offset in columns.map(|column| column * stride) {
            on_cell(
                Digit::new(row.as_bytes()[offset] - b'0'),
                offset..offset + 1,
            );
        }
        return;
    }
    let cells: Box<dyn Iterator<Item = &str>> = if spacing == Spacing::Bare {
        Box::new(row.matches(is_bare_cell))
    } else if let Some(DelimitedRow { delimiter, .. }) = parse_delimited_row(row) {
        Box::new(split_delimited(row, delimiter).map(find_cell))
    } else {
        Box::new(split_fields(row))
    };
    for cell in cells.take(columns.end).skip(columns.start) {
        on_cell(parse_cell(cell).flatten(), get_span(row, cell));
    }
}

/// Returns the slice of `field` that a digit replaces. In a blank field that is the middle space of
/// `|   |`, the position between the quotes of `""`, or else the start.
fn find_cell(field: &str) -> &str {
    let cell = trim_field(field);
    if !cell.is_empty() {
        return cell;
    }
    if field.starts_with("   ") {
        return &field[1..2];
    }
    let offset = field.find('"').map_or(0, |quote| quote + 1);
    &field[offset..offset]
}

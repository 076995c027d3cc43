//! Segments: the lines of a text and the data in its lines of code, each of which may be a row.

use std::ops::Range;

use super::{
    SizeSource,
    error::{ParseError, ParseErrorKind, get_line_number},
    fields::{get_span, split_fields},
    row::{LineKind, RowShape, classify_line},
};
use crate::grid::Size;

/// What lies between a segment and the previous one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Separation {
    pub blank_lines: u8,
    pub brackets: u8,
    /// A rules line or the start of a nested list, which no grid continues across.
    pub ends_grid: bool,
}

impl Separation {
    pub const fn is_wider_than(self, other: Self) -> bool {
        self.ends_grid || self.blank_lines > other.blank_lines || self.brackets > other.brackets
    }

    pub fn get_minimum(self, other: Self) -> Self {
        Self {
            blank_lines: self.blank_lines.min(other.blank_lines),
            brackets: self.brackets.min(other.brackets),
            ends_grid: false,
        }
    }
}

/// A row, a size line or a note. It is compact, as there may be millions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    start: u32,
    end: u32,
    pub kind: LineKind,
    pub separation: Separation,
    /// How many blank fields precede the first cell.
    pub padding: u16,
    /// Whether it is a token of a line of code.
    pub is_in_code: bool,
    pub labels: Labels,
}

impl Segment {
    /// `slice` must be borrowed from `text`.
    pub fn new(
        text: &str,
        slice: &str,
        kind: LineKind,
        separation: Separation,
        is_in_code: bool,
    ) -> Self {
        let span = get_span(text, slice);
        Self {
            start: span.start as u32,
            end: span.end as u32,
            kind,
            separation,
            padding: 0,
            is_in_code,
            labels: Labels::Absent,
        }
    }

    /// Returns this segment reduced to `slice`, and classified again.
    pub fn narrow_to(self, text: &str, slice: &str) -> Self {
        Self::new(
            text,
            slice,
            classify_line(slice),
            self.separation,
            self.is_in_code,
        )
    }

    pub const fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn get_text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span()]
    }

    pub fn is_note(&self) -> bool {
        self.kind == LineKind::Text && !self.is_in_code
    }

    /// Returns `None` unless the segment is a row.
    pub const fn shape(&self) -> Option<RowShape> {
        match self.kind {
            LineKind::Row(shape) => Some(shape),
            _ => None,
        }
    }
}

/// A masked text and its segments. The other modules refer to a segment by its index.
#[derive(Clone, Copy)]
pub(super) struct SegmentedText<'a> {
    pub text: &'a str,
    pub segments: &'a [Segment],
}

impl<'a> SegmentedText<'a> {
    pub fn get_text(self, index: usize) -> &'a str {
        self.segments[index].get_text(self.text)
    }

    /// Returns `None` if the segment does not exist or is not a row.
    pub fn get_shape(self, index: usize) -> Option<RowShape> {
        self.segments.get(index)?.shape()
    }

    pub fn get_offset(self, index: usize) -> usize {
        self.segments[index].span().start
    }

    /// Returns the text between the segment at `index`, or the end, and the previous segment.
    pub fn get_gap(self, index: usize) -> &'a str {
        let previous = self.segments[..index].last();
        let end = self
            .segments
            .get(index)
            .map_or(self.text.len(), |it| it.span().start);
        &self.text[previous.map_or(0, |it| it.span().end)..end]
    }

    /// Returns the cell count of the segment at `index`, or the count that it would have if it were a row.
    pub fn measure_width(self, index: usize) -> usize {
        let text = self.get_text(index);
        match self.get_shape(index) {
            Some(shape) => shape.width(),
            None if split_fields(text).count() == 1 => text.len(),
            None => split_fields(text).count(),
        }
    }

    pub fn get_line_number(self, index: usize) -> usize {
        get_line_number(self.text, self.get_offset(index))
    }

    /// Counts the consecutive rows of one shape from `start`, up to `max_count`.
    pub fn count_rows(self, start: usize, max_count: usize) -> usize {
        let first = self.segments[start];
        let continues_grid =
            |next: &&Segment| next.kind == first.kind && !next.separation.ends_grid;
        1 + self.segments[start + 1..]
            .iter()
            .take(max_count - 1)
            .take_while(continues_grid)
            .count()
    }

    pub fn create_error(self, index: usize, kind: impl Into<ParseErrorKind>) -> ParseError {
        kind.into().into_error(self.text, self.get_offset(index))
    }
}

/// Whether labels were removed from a row or from above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Labels {
    Absent,
    Certain,
    /// The removed labels could have been cells, so an undeclared size is an inference.
    Ambiguous,
}

/// The segments that hold the cells of one grid. All `usize` fields are segment indexes.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub rows: Range<usize>,
    pub shape: RowShape,
    pub declared_size: Option<Size>,
    pub size_source: SizeSource,
    pub size_line: Option<usize>,
    /// An adjacent note that could be part of a row.
    pub similar_note: Option<usize>,
}

impl Block {
    pub fn new(rows: Range<usize>, shape: RowShape, declared_size: Option<Size>) -> Self {
        Self {
            rows,
            shape,
            declared_size,
            size_source: declared_size.map_or(SizeSource::Inferred, |_| SizeSource::Declared),
            size_line: None,
            similar_note: None,
        }
    }

    /// Returns the row count and the column count, which may exceed the limit of a [`Size`].
    pub fn dimensions(&self) -> (usize, usize) {
        match self.declared_size {
            Some(size) => (size.rows(), size.columns()),
            None => (self.rows.len(), self.shape.width()),
        }
    }

    /// Returns the index of the size line, or else of the first row.
    pub fn start(&self) -> usize {
        self.size_line.unwrap_or(self.rows.start)
    }
}

//! Size lines: `N`, `ROWS COLUMNS` or `ROWSxCOLUMNS`, above the rows that they describe.

use super::{
    SizeSource, brackets,
    error::{ParseError, ParseErrorKind},
    fields::{get_span, parse_integer, split_fields},
    line_classifier,
    row::{self, LineKind, RowShape, Spacing},
    segments::{Block, Segment, SegmentedText},
};
use crate::grid::Size;

/// Returns the one or two positive integers of a segment that could be a size line or a count of cases.
pub(super) fn parse_numbers(
    source: SegmentedText<'_>,
    index: usize,
) -> Option<(usize, Option<usize>)> {
    let segment = source
        .segments
        .get(index)
        .filter(|segment| segment.kind != LineKind::Text)?;
    let line = source.get_text(index);
    let parts = split_fields(line).flat_map(|field| field.split(['x', 'X', '×']));
    let mut numbers = parts
        .filter(|part| !part.is_empty())
        .map(|part| parse_integer(part).filter(|_| !part.starts_with('0')));
    let result = match (numbers.next()??, numbers.next(), numbers.next()) {
        (first, None, _) => (first, None),
        (first, Some(second), None) => (first, Some(second?)),
        _ => return None,
    };
    // A spreadsheet pads a size line on the right only, so `,,5,6` is a row.
    let starts_with_blank = segment.shape().is_some()
        && row::parse_delimited_row(line)
            .and_then(|row| row.content)
            .is_some_and(|content| content.start > segment.padding.into());
    let starts_list =
        segment.is_in_code && brackets::is_nested_list_start(source.text, source.get_offset(index));
    (!starts_with_blank && !starts_list).then_some(result)
}

/// Returns the rows and columns that the segment at `index` gives as a size line.
fn parse_size(source: SegmentedText<'_>, index: usize) -> Option<(usize, usize)> {
    let (rows, columns) = parse_numbers(source, index)?;
    Some((rows, columns.unwrap_or(rows)))
}

/// Returns the dimensions that `size`, or else a size line above the segment at `index`, declares.
pub(super) fn find_declared_size(
    source: SegmentedText<'_>,
    index: usize,
    size: Option<Size>,
) -> Option<(usize, usize)> {
    match size {
        Some(size) => Some((size.rows(), size.columns())),
        None => parse_size(source, index.checked_sub(1)?),
    }
}

/// Like [`parse_size`], but only if the next segment is a row of that width.
pub(super) fn parse_matching_size(
    source: SegmentedText<'_>,
    index: usize,
) -> Option<(usize, usize)> {
    let width = source.get_shape(index + 1)?.width();
    parse_size(source, index).filter(|&(_, columns)| columns == width)
}

/// Returns the block whose size line is the segment at `index`, or `None` if that segment is not a size line.
pub(super) fn parse_sized_block(
    source: SegmentedText<'_>,
    index: usize,
) -> Result<Option<Block>, ParseError> {
    let Some((rows, second_number)) = parse_numbers(source, index) else {
        return Ok(None);
    };
    let columns = second_number.unwrap_or(rows);
    let line = &source.segments[index];
    // One note may intervene, such as the headers of the columns.
    let has_note = source
        .segments
        .get(index + 1)
        .is_some_and(|next| next.kind == LineKind::Text);
    let start = index + 1 + usize::from(has_note);
    let Some(shape) = source.get_shape(start) else {
        return Ok(None);
    };
    let could_be_row = line.shape() == Some(shape);
    if could_be_row && (line.is_in_code || has_note) {
        return Ok(None);
    }

    let segment_count = if shape.width() == columns {
        let count = source.count_rows(start, rows.saturating_add(1));
        if count == rows || (count > rows && starts_next_grid(source, start, start + rows)) {
            Some(rows)
        } else if could_be_row {
            None
        } else {
            return Err(create_height_error(source, index, start, rows));
        }
    } else {
        // The cells may be on one line, and the contest's format lets them wrap anywhere.
        let area = rows.saturating_mul(columns);
        let is_flat = shape.width() == area && columns > 1 && !line.is_in_code;
        let may_wrap =
            second_number.is_none() && shape.spacing == Spacing::Separated && !could_be_row;
        if !has_note && (is_flat || may_wrap) {
            count_wrapped_lines(source, start, area)
        } else {
            None
        }
    };
    let Some(segment_count) = segment_count else {
        return Ok(None);
    };
    let size = Size::new(rows, columns).map_err(|error| source.create_error(index, error))?;
    let shares_line = line.span().end == source.get_offset(start);
    let mut block = Block::new(start..start + segment_count, shape, Some(size));
    block.size_line = Some(index);
    if could_be_row || shares_line {
        block.size_source = SizeSource::Inferred;
    }
    Ok(Some(block))
}

/// Counts the lines from `start` that hold exactly `area` cells. Only the last may be shorter.
fn count_wrapped_lines(source: SegmentedText<'_>, start: usize, area: usize) -> Option<usize> {
    let width = source.get_shape(start)?.width();
    let full_count = source.count_rows(start, (area / width).saturating_add(1));
    let remainder = RowShape::new(Spacing::Separated, area % width);
    let has_remainder = source.get_shape(start + full_count) == Some(remainder);
    let is_complete = full_count == area / width && (has_remainder || area.is_multiple_of(width));
    is_complete.then_some(full_count + usize::from(has_remainder))
}

/// Returns `true` if the row at `next` does not continue the rows from `start`: it is separated from
/// them, or is itself the size line of a narrow grid.
fn starts_next_grid(source: SegmentedText<'_>, start: usize, next: usize) -> bool {
    let separation = source.segments[next].separation;
    let is_closer = |row: &Segment| separation.is_wider_than(row.separation);
    let is_separated = next > start + 1 && source.segments[start + 1..next].iter().all(is_closer);
    is_separated
        || parse_matching_size(source, next)
            .is_some_and(|(rows, _)| source.count_rows(next + 1, rows) == rows)
}

fn create_height_error(
    source: SegmentedText<'_>,
    size_line: usize,
    start: usize,
    expected: usize,
) -> ParseError {
    let actual = source.count_rows(start, usize::MAX);
    let kind = ParseErrorKind::HeightMismatch { actual, expected };
    if actual > expected {
        return source.create_error(start + expected, kind);
    }
    // A malformed row is the cause of a wrong height, so it is reported instead.
    let mut neighbors = (size_line + 1..start).chain([start + actual]);
    match neighbors.find(|&index| line_classifier::could_be_row(source, index, start)) {
        Some(index) => line_classifier::create_row_error(source, index, start),
        None => source.create_error(size_line, kind),
    }
}

/// Splits the only numeric line of a text if it holds N and then N×N cells, as the contest allows.
pub(super) fn split_single_line(text: &str, segments: &mut Vec<Segment>) {
    let mut numeric = (0..segments.len()).filter(|&index| segments[index].kind != LineKind::Text);
    let (Some(index), None) = (numeric.next(), numeric.next()) else {
        return;
    };
    let segment = segments[index];
    let line = segment.get_text(text);
    let first = split_fields(line).next().unwrap_or(line);
    let Some(side) = parse_integer(first).filter(|&side| side > 0 && !segment.is_in_code) else {
        return;
    };
    let cells = &line[get_span(line, first).end..];
    let row = segment.narrow_to(text, cells);
    if row.shape() == Some(RowShape::new(Spacing::Separated, side.saturating_mul(side)))
        && !cells.starts_with(['\t', ',', ';'])
    {
        segments.splice(index..=index, [segment.narrow_to(text, first), row]);
    }
}

//! The labels of a table's rows and columns, which are sequences: `0 1 2`, `V1 V2 V3` or `A B C`.
//!
//! Sequential digits may also be cells. They are removed only if the declared size excludes them, or
//! if both axes are sequential and the corner is blank, which is [`Labels::Ambiguous`].

use std::ops::Range;

use super::{
    fields::{
        DELIMITERS, get_span, is_cell, is_digit, is_quote, is_separator, parse_integer,
        split_fields,
    },
    row::{RowShape, Spacing, parse_delimited_row},
    segments::{Labels, Segment, SegmentedText},
    size_line,
};
use crate::grid::Size;

/// Bare digits after a label, as in `1: 4498`, are a score unless there are this many.
const MIN_LABELED_BARE_WIDTH: usize = 8;

/// `V12:` has the index 12 and the affixes `V` and `:`. A single letter has no affixes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Label<'a> {
    index: usize,
    affixes: Option<(&'a str, &'a str)>,
}

fn parse_label(field: &str) -> Option<Label<'_>> {
    if let &[letter] = field.as_bytes()
        && letter.is_ascii_alphabetic()
    {
        let index = usize::from(letter.to_ascii_lowercase() - b'a');
        return Some(Label {
            index,
            affixes: None,
        });
    }
    let (prefix, rest) = field.split_at(field.find(is_digit)?);
    let suffix = rest.trim_start_matches(is_digit);
    let index = parse_integer(rest.strip_suffix(suffix)?)?;
    Some(Label {
        index,
        affixes: Some((prefix, suffix)),
    })
}

/// Counts the leading `fields` that form a sequence from 0, 1 or A.
fn count_sequential_labels<'a>(fields: impl Iterator<Item = &'a str>) -> usize {
    let mut labels = fields.map_while(parse_label).peekable();
    let Some(&first) = labels.peek().filter(|first| first.index <= 1) else {
        return 0;
    };
    let expected_labels = (first.index..).map(|index| Label { index, ..first });
    labels
        .zip(expected_labels)
        .take_while(|(actual, expected)| actual == expected)
        .count()
}

/// Returns the field count of `line`, if it is a sequence of several labels and nothing else.
fn count_header_labels(line: &str) -> Option<usize> {
    let count = count_sequential_labels(split_fields(line));
    (count > 1 && split_fields(line).count() == count).then_some(count)
}

/// Counts the leading `rows` whose first fields form a sequence.
fn count_labeled_rows(text: &str, rows: &[Segment]) -> usize {
    let has_several_fields = |row: &&Segment| {
        row.shape()
            .is_none_or(|shape| shape.spacing == Spacing::Separated && shape.width() > 1)
    };
    let rows = rows.iter().take_while(has_several_fields);
    count_sequential_labels(rows.map_while(|row| split_fields(row.get_text(text)).next()))
}

/// Returns whether the first row, and the first column, of a delimited table are sequences.
pub(super) fn find_sequential_axes(text: &str, rows: &[Segment], width: usize) -> (bool, bool) {
    let first_row = rows[0].get_text(text);
    let is_table = !rows[0].is_in_code && rows.len() > 1 && first_row.contains(DELIMITERS);
    (
        is_table && count_header_labels(first_row) == Some(width),
        is_table && count_labeled_rows(text, rows) == rows.len(),
    )
}

/// Removes the labels of every table in `segments`. A header becomes a blank line.
pub(super) fn remove_labels(text: &str, segments: &mut [Segment], size: Option<Size>) {
    let mut index = 0;
    while index < segments.len() {
        let source = SegmentedText { text, segments };
        let Some((rows, has_header)) = find_labeled_table(source, index, size) else {
            index += 1;
            continue;
        };
        segments[index..index + rows.len()].copy_from_slice(&rows);
        if has_header {
            let header = segments[index - 1];
            segments[index].separation.brackets = header.separation.brackets;
            segments[index - 1] = header.narrow_to(text, &header.get_text(text)[..0]);
        }
        index += rows.len();
    }
}

/// If a table with labels starts at `start`, returns its leading rows without their labels, and whether the
/// segment above is its header.
fn find_labeled_table(
    source: SegmentedText<'_>,
    start: usize,
    size: Option<Size>,
) -> Option<(Vec<Segment>, bool)> {
    let SegmentedText { text, segments } = source;
    let above = segments[..start].last();
    let mut rows = strip_row_labels(text, &segments[start..]);
    let mut labels = Labels::Absent;
    let mut has_header = false;
    if !rows.is_empty() {
        has_header = above.is_some_and(|above| is_header(text, above, &rows));
        labels = classify_row_labels(source, start..start + rows.len(), has_header, size);
    }
    if labels == Labels::Absent {
        // With no row labels, a header is either not a row, or one row more than `size` has.
        let is_extra_row = |size: Size| {
            let below = (start..).take_while(|&index| continues_table(segments, index));
            !continues_table(segments, start - 1) && below.count() == size.rows()
        };
        let header =
            above.filter(|above| above.shape().is_none() || size.is_some_and(is_extra_row))?;
        if !is_header(text, header, &segments[start..=start]) {
            return None;
        }
        (rows, labels, has_header) = (vec![segments[start]], Labels::Certain, true);
    }
    for row in &mut rows {
        row.labels = labels;
    }
    Some((rows, has_header))
}

/// Decides whether the sequential first fields of the segments in `rows` are labels or cells.
fn classify_row_labels(
    source: SegmentedText<'_>,
    rows: Range<usize>,
    has_header: bool,
    size: Option<Size>,
) -> Labels {
    let mut width = 0;
    for index in rows.clone() {
        match find_content_columns(source, index) {
            Some(columns) => width = width.max(columns.len()),
            None => return Labels::Certain,
        }
    }
    if size.is_some_and(|size| (size.rows(), size.columns() + 1) == (rows.len(), width)) {
        return Labels::Certain;
    }
    if !has_header || continues_table(source.segments, rows.end) {
        return Labels::Absent;
    }
    let header = rows.start - 1;
    let Some(header_columns) = find_content_columns(source, header) else {
        return Labels::Certain;
    };
    let declared = size_line::find_declared_size(source, header, size);
    // `1,2,3,` ends with an empty cell, whereas `,1,2,3` starts with a blank corner.
    let has_corner_cell = continues_table(source.segments, rows.start)
        && find_content_columns(source, rows.start)
            .is_some_and(|first| first.start == header_columns.start);
    if has_corner_cell
        || continues_table(source.segments, header)
        || declared.is_some_and(|(_, columns)| columns >= width)
    {
        Labels::Absent
    } else {
        Labels::Ambiguous
    }
}

/// Returns the columns from the first non-blank field to the last, or `None` for a segment that is not a row.
fn find_content_columns(source: SegmentedText<'_>, index: usize) -> Option<Range<usize>> {
    let width = source.get_shape(index)?.width();
    parse_delimited_row(source.get_text(index)).map_or(Some(0..width), |row| row.content)
}

/// Returns `true` if the segment at `index` is a row like the previous one, and directly below it.
fn continues_table(segments: &[Segment], index: usize) -> bool {
    let (Some(previous), Some(row)) = (segments[..index].last(), segments.get(index)) else {
        return false;
    };
    row.shape().is_some() && row.kind == previous.kind && row.separation.blank_lines == 0
}

/// Returns `true` if `segment` labels the columns of `rows`, perhaps after a word in the corner.
fn is_header(text: &str, segment: &Segment, rows: &[Segment]) -> bool {
    let Some(width) = rows[0].shape().map(RowShape::width) else {
        return false;
    };
    let line = segment.get_text(text);
    let corner = split_fields(line)
        .next()
        .filter(|corner| !corner.contains(is_digit) && !is_cell(corner));
    let after_corner = corner.map_or(line, |corner| &line[get_span(line, corner).end..]);
    // Blank fields after the last label are padding.
    let field_counts = rows
        .iter()
        .map(|row| split_fields(row.get_text(text)).count());
    [line, after_corner].into_iter().any(|labels| {
        count_header_labels(labels)
            .is_some_and(|count| count == width || Some(count) == field_counts.clone().max())
    })
}

/// Returns the leading `segments` whose first fields form a sequence, without those fields.
fn strip_row_labels(text: &str, segments: &[Segment]) -> Vec<Segment> {
    let sequence = &segments[..count_labeled_rows(text, segments)];
    let [first, _, ..] = sequence else {
        return Vec::new();
    };
    let Some(shape) = strip_label(text, first).shape() else {
        return Vec::new();
    };
    // The first comma of `1,0;2,0` is a decimal comma, and does not end a label.
    let line = first.get_text(text).trim_matches(is_separator);
    if line.trim_start_matches(is_digit).starts_with(',') && line.contains([';', '\t', '|']) {
        return Vec::new();
    }
    let stripped = sequence.iter().map(|row| strip_label(text, row));
    let rows: Vec<_> = stripped
        .take_while(|row| row.shape() == Some(shape))
        .collect();
    let width = shape.width();
    let is_score_list =
        shape.spacing == Spacing::Bare && width < MIN_LABELED_BARE_WIDTH && width != rows.len();
    if rows.len() < 2 || width < 2 || is_score_list {
        return Vec::new();
    }
    rows
}

/// Removes the first field of `row`, with its closing quote and delimiter.
fn strip_label(text: &str, row: &Segment) -> Segment {
    let line = row.get_text(text);
    let label = split_fields(line).next().unwrap_or(line);
    let rest = line[get_span(line, label).end..]
        .trim_start_matches(|character| character == ' ' || is_quote(character));
    // A bar remains, as the left border of the row.
    let cells = if rest.starts_with(['|', '│']) && line.trim_end().ends_with(['|', '│']) {
        rest
    } else {
        rest.strip_prefix(DELIMITERS).unwrap_or(rest)
    };
    row.narrow_to(text, cells)
}

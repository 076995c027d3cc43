//! Separates the padding of a delimited table from its empty cells.
//!
//! A blank field is an empty cell. Rows and columns at the edge that are entirely blank are padding,
//! unless the declared size includes them:
//!
//! ```text
//! ,,,,
//! ,1,,3,     is     1 _ 3
//! ,,5,,             _ 5 _
//! ```

use super::{
    row::{DelimitedRow, LineKind, RowShape, Spacing, parse_delimited_row, parse_plain_row},
    segments::{Segment, SegmentedText},
    size_line,
};
use crate::grid::Size;

/// Sets the width and padding of delimited rows, and removes blank rows that are padding.
pub(super) fn remove_padding(text: &str, segments: &mut Vec<Segment>, size: Option<Size>) {
    let mut start = 0;
    while start < segments.len() {
        let mut rows = segments[start..]
            .iter()
            .map_while(|segment| measure_row(text, segment));
        let Some(mut extent) = rows.next() else {
            start += 1;
            continue;
        };
        let (delimiter, mut end) = (extent.delimiter, start + 1);
        for row in rows.take_while(|row| row.delimiter == delimiter) {
            extent.field_count = extent.field_count.max(row.field_count);
            extent.content = match (extent.content, row.content) {
                (Some(old), Some(new)) => Some(old.start.min(new.start)..old.end.max(new.end)),
                (old, new) => old.or(new),
            };
            end += 1;
        }
        let source = SegmentedText { text, segments };
        let declared = size_line::find_declared_size(source, start, size);
        align_rows(text, &mut segments[start..end], &extent, declared);
        start = end;
    }

    let mut blank_count = 0_u8;
    segments.retain_mut(|segment| {
        if segment.kind == LineKind::Blank {
            blank_count = blank_count
                .saturating_add(segment.separation.blank_lines)
                .saturating_add(1);
            return false;
        }
        let separation = &mut segment.separation;
        separation.blank_lines = separation
            .blank_lines
            .saturating_add(std::mem::take(&mut blank_count));
        true
    });
}

fn measure_row(text: &str, segment: &Segment) -> Option<DelimitedRow> {
    let line = segment.get_text(text);
    match segment.kind {
        LineKind::Row(shape) if shape.spacing == Spacing::Bare => None,
        LineKind::Row(shape) if parse_plain_row(line).is_some() => {
            let delimiter = char::from(*line.as_bytes().get(1).filter(|&&byte| byte != b' ')?);
            let field_count = shape.width();
            Some(DelimitedRow {
                delimiter,
                field_count,
                content: Some(0..field_count),
            })
        }
        // Rows in code have no outer commas, so only LaTeX can have a blank field at the edge.
        LineKind::Row(_) if segment.is_in_code && !line.contains('&') => None,
        LineKind::Row(_) | LineKind::Blank => parse_delimited_row(line),
        LineKind::Numbers | LineKind::Text => None,
    }
}

/// Gives `rows` a common width. `extent` covers the fields of them all.
fn align_rows(
    text: &str,
    rows: &mut [Segment],
    extent: &DelimitedRow,
    declared: Option<(usize, usize)>,
) {
    let has_declared_width = declared.is_some_and(|(_, width)| width == extent.field_count);
    let columns = match extent.content.clone() {
        _ if has_declared_width => 0..extent.field_count,
        Some(columns) => columns,
        None => return,
    };
    let has_content = |row: &Segment| row.kind != LineKind::Blank;
    let content_rows = match (
        rows.iter().position(has_content),
        rows.iter().rposition(has_content),
    ) {
        _ if declared == Some((rows.len(), columns.len())) => 0..rows.len(),
        (Some(first), Some(last)) => first..last + 1,
        _ => return,
    };
    let Ok(padding) = u16::try_from(columns.start) else {
        return;
    };
    for row in &mut rows[content_rows] {
        let field_count = match row.shape() {
            Some(shape) => shape.width(),
            None => measure_row(text, row).map_or(0, |row| row.field_count),
        };
        // A short row keeps its width, and is reported later.
        if field_count >= columns.end {
            row.kind = LineKind::Row(RowShape::new(Spacing::Separated, columns.len()));
            row.padding = padding;
        }
    }
}

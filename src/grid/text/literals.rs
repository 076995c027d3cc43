//! Selects the literals that can be grids in source code and on lines with words. Every other
//! number there, such as a type, a table size or a direction table, is removed from the segments.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use super::{
    brackets,
    error::{ParseError, ParseErrorKind::AmbiguousSize},
    fields::is_word,
    segments::{Segment, SegmentedText},
    size_line,
};
use crate::grid::Size;

/// In order of precedence. A text without a `Role::Grid` is read from the largest literal of its first role.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// The literal has two or more rows and columns, or a declared size, or is not code.
    Grid,
    /// The literal has an invalid cell or uneven rows, which cause an error if it is read.
    Malformed,
    /// A nested list of one row or one column.
    Vector,
    Other,
}

struct Literal {
    indexes: Range<usize>,
    height: usize,
    width: usize,
    role: Role,
}

pub(super) fn remove_other_literals(
    text: &str,
    segments: &mut Vec<Segment>,
    size: Option<Size>,
) -> Result<(), ParseError> {
    let source = SegmentedText { text, segments };
    let (mut literals, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..segments.len()).find(|&index| !segments[index].is_note()) {
        end = start + 1;
        while end < segments.len() && continues_literal(source, end) {
            end += 1;
        }
        literals.push(classify_literal(source, start..end, size));
    }
    let rank = |it: &Literal| (it.role, Reverse(it.height * it.width));
    let Some(best) = literals.iter().min_by_key(|literal| rank(literal)) else {
        return Ok(());
    };
    if best.role == Role::Other {
        let reason = "no literal has two or more rows and columns".into();
        return Err(source.create_error(best.indexes.start, AmbiguousSize { reason }));
    }
    let is_read = |it: &&Literal| it.role == Role::Grid || rank(it) == rank(best);
    let grids = literals.iter().filter(is_read);
    let heights_by_width: HashMap<_, _> = grids.map(|grid| (grid.width, grid.height)).collect();
    // A bracket in place of a digit splits its row, so a malformed grid may seem to have more rows.
    let has_grid_shape = |it: &Literal| {
        let height = heights_by_width.get(&it.width).unwrap_or(&usize::MAX);
        it.height == *height || it.width > 2 && it.height > *height
    };
    let mut kept = Vec::new();
    let mut start = 0;
    for literal in literals.iter().filter(|literal| !is_read(literal)) {
        if literal.role != Role::Malformed || !has_grid_shape(literal) {
            kept.extend_from_slice(&segments[start..literal.indexes.start]);
            start = literal.indexes.end;
            if let Some(next) = segments.get_mut(start) {
                next.separation.ends_grid = true;
            }
        }
    }
    segments.splice(..start, kept);
    Ok(())
}

fn classify_literal(
    source: SegmentedText<'_>,
    indexes: Range<usize>,
    size: Option<Size>,
) -> Literal {
    let (start, height) = (indexes.start, indexes.len());
    // The median, which one malformed row does not change.
    let mut widths = Vec::from_iter(indexes.clone().map(|index| source.measure_width(index)));
    let width = *widths.select_nth_unstable(height / 2).1;
    let is_even = source.get_shape(start).is_some() && source.count_rows(start, height) == height;
    let has_size = |size: Size| size.cell_count() == width || Size::new(height, width) == Ok(size);
    let has_size_line = height > 1 && size_line::parse_matching_size(source, start).is_some();
    let is_declared = if is_even {
        size.is_some_and(has_size)
    } else {
        has_size_line
    };
    let is_code = source.segments[indexes.clone()]
        .iter()
        .all(|it| it.is_in_code);
    let role = match (height > 1 && width > 1, is_even) {
        _ if is_declared || !is_code => Role::Grid,
        (true, true) => Role::Grid,
        (true, false) => Role::Malformed,
        (false, true) if brackets::is_nested_list(source, &indexes) => Role::Vector,
        (false, _) => Role::Other,
    };
    Literal {
        indexes,
        height,
        width,
        role,
    }
}

/// Returns `true` if only punctuation separates the segment at `index` from the previous one, or
/// else a statement that is repeated for each row, such as `print(`, or `row2 = [` after `row1 = [`.
fn continues_literal(source: SegmentedText<'_>, index: usize) -> bool {
    let [previous, segment] = [index - 1, index].map(|index| source.segments[index]);
    let brackets = segment.separation.brackets;
    let letters = |index| source.get_gap(index).matches(char::is_alphabetic);
    let has_same_letters = |other| letters(other).eq(letters(index));
    let is_repeated = || {
        segment.kind == previous.kind && brackets.is_multiple_of(2)
            || [index - 1, index + 1].into_iter().any(has_same_letters)
    };
    !(segment.is_note() || segment.separation.ends_grid)
        && (segment.is_in_code == previous.is_in_code || brackets == 0)
        && (!is_word(source.get_gap(index)) || is_repeated())
}

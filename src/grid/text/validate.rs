//! Rejects blocks that contradict each other, `--size`, or their most likely reading.

use std::collections::HashMap;

use super::{
    blocks::{BlockParser, FLATTENED_WIDTH, is_conventional_size},
    error::{ParseError, ParseErrorKind},
    fields::{is_line_break, split_fields},
    labels, line_classifier,
    row::Spacing,
    segments::{Block, SegmentedText, Separation},
};
use crate::grid::Size;

pub(super) fn check_blocks(
    parser: BlockParser<'_>,
    blocks: &[Block],
    allows_null_rows: bool,
) -> Result<(), ParseError> {
    let source = parser.source;
    let mut first_block_by_width = HashMap::new();
    for (index, block) in blocks.iter().enumerate() {
        let create_error = |kind| source.create_error(block.start(), kind);
        let (height, width) = block.dimensions();
        let actual = Size::new(height, width).map_err(|error| create_error(error.into()))?;
        if let Some(expected) = parser.size {
            if block.declared_size != Some(expected) {
                return Err(create_error(ParseErrorKind::SizeMismatch {
                    actual,
                    expected,
                }));
            }
            continue;
        }
        if let Some(previous) = blocks[..index]
            .last()
            .filter(|previous| is_contiguous(source, previous, block))
        {
            return Err(line_classifier::create_row_error(
                source,
                block.start(),
                previous.rows.start,
            ));
        }
        let first = *first_block_by_width.entry(width).or_insert(block);
        let reason = describe_uneven_height(source, block, first)
            .or_else(|| describe_flattened_grid(source, block))
            .or_else(|| describe_possible_labels(source, block))
            .or_else(|| describe_null_row(source, block).filter(|_| !allows_null_rows));
        if let Some(reason) = reason {
            return Err(create_error(ParseErrorKind::AmbiguousSize { reason }));
        }
    }
    Ok(())
}

/// Returns `true` if nothing separates two blocks, so that they are one grid with unequal rows.
fn is_contiguous(source: SegmentedText<'_>, previous: &Block, block: &Block) -> bool {
    let separation = source.segments[block.start()].separation;
    let matches_row_separation = |block: &Block| {
        let second_row = source.segments[block.rows.clone()].get(1);
        !separation.is_wider_than(second_row.map_or(Separation::default(), |row| row.separation))
    };
    let are_declared = previous.declared_size.is_some() && block.declared_size.is_some();
    previous.rows.end == block.start()
        && !are_declared
        && (matches_row_separation(previous) || matches_row_separation(block))
}

/// Blocks of one width and different heights suggest a log that has lost a blank line.
fn describe_uneven_height(
    source: SegmentedText<'_>,
    block: &Block,
    first: &Block,
) -> Option<String> {
    let (actual, expected) = (block.dimensions().0, first.dimensions().0);
    let are_declared = block.declared_size.is_some() && first.declared_size.is_some();
    (actual != expected && !are_declared).then(|| {
        let line = source.get_line_number(first.rows.start);
        format!("the block of rows that starts here is {actual} high, but the one on line {line} is {expected}")
    })
}

/// A line of 16, 25, 36... or 112 cells is probably a whole grid. `gen --bare` writes such lines as
/// rows, so bare lines are accepted, except for a single line of 112.
fn describe_flattened_grid(source: SegmentedText<'_>, block: &Block) -> Option<String> {
    const MIN_SIDE: usize = 4;
    let (height, width) = block.dimensions();
    let side = width.isqrt();
    let is_bare =
        block.shape.spacing == Spacing::Bare && !source.segments[block.rows.start].is_in_code;
    let size = if block.declared_size.is_some() || height == width {
        return None;
    } else if width == FLATTENED_WIDTH && (height == 1 || !is_bare) {
        "8×14".to_owned()
    } else if height == 1 && !is_bare && side >= MIN_SIDE && side * side == width {
        format!("{side}×{side}")
    } else {
        return None;
    };
    Some(format!(
        "these {width} cells may be one row or a whole grid of {size}"
    ))
}

/// A table probably has labels if its size is conventional without a sequential first row or column.
fn describe_possible_labels(source: SegmentedText<'_>, block: &Block) -> Option<String> {
    let (height, width) = block.dimensions();
    let rows = &source.segments[block.rows.clone()];
    let axis = match labels::find_sequential_axes(source.text, rows, width) {
        _ if block.declared_size.is_some() => return None,
        (true, _) if is_conventional_size(height - 1, width) => "row",
        (_, true) if is_conventional_size(height, width - 1) => "column",
        _ => return None,
    };
    Some(format!(
        "the first {axis} is sequential, so it may hold labels and not cells"
    ))
}

/// A JSON row of only `null` is often missing data. It is accepted on a line of its own, as
/// `convert` writes it.
fn describe_null_row(source: SegmentedText<'_>, block: &Block) -> Option<String> {
    let is_inline_null_row = |&index: &usize| {
        source.segments[index].is_in_code
            && split_fields(source.get_text(index)).all(|field| field == "null")
            && !source.get_gap(index).contains(is_line_break)
    };
    let index = block.rows.clone().find(is_inline_null_row)?;
    let row_number = index - block.rows.start + 1;
    Some(format!(
        "row {row_number} holds only null, which may be missing data or empty cells"
    ))
}

//! Checks that no line outside the grids is a malformed row, as skipping one would shrink a grid.

use std::ops::Range;

use super::{
    SizeSource,
    error::{ParseError, ParseErrorKind},
    fields::{
        FILLER, count_digits, format_excerpt, is_cell, is_digit, is_placeholder, is_word,
        split_fields,
    },
    row::{LineKind, RowShape, Spacing, classify_line},
    rules_line,
    segments::{Block, SegmentedText},
};

/// Notes often contain shorter numbers, but one of this many digits is seldom a coincidence.
const LONG_NUMBER_DIGITS: usize = 8;

/// How much a line resembles a row. The examples are beside rows such as `94904198139536`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RowSimilarity {
    /// `Points: 66` is a note.
    None,
    /// `4498` is a note, but makes an undeclared size an inference.
    Partial,
    /// `9490419x13x536` or `...` is an error unless the size is declared.
    Full,
    /// `Best: 94904198139536` is always an error.
    Malformed,
}

fn measure_similarity(line: &str, shape: RowShape) -> RowSimilarity {
    let similarity = match shape.spacing {
        Spacing::Separated => compare_to_separated_row(line, shape.width()),
        Spacing::Bare => compare_to_bare_row(line, shape.width()),
    };
    let is_garbled = line.contains(char::REPLACEMENT_CHARACTER);
    // Full-width digits in a two-byte encoding decode to two replacement characters each.
    let is_garbled_row = is_garbled
        && line.matches(char::REPLACEMENT_CHARACTER).count() == 2 * shape.width()
        && !line.contains(char::is_alphanumeric);
    if is_garbled && similarity >= RowSimilarity::Full {
        RowSimilarity::Malformed
    } else if is_garbled_row || split_fields(line).all(is_placeholder) {
        similarity.max(RowSimilarity::Full)
    } else if !split_fields(line).any(is_word) && line.contains(is_digit) {
        similarity.max(RowSimilarity::Partial)
    } else {
        similarity
    }
}

fn compare_to_separated_row(line: &str, width: usize) -> RowSimilarity {
    let field_count = split_fields(line).count();
    let has_words = split_fields(line).any(is_word);
    // Digits are counted whatever separates them.
    let numbers = line.split(|character| !is_digit(character) && character != '.');
    let digit_count = numbers
        .filter(|&number| number != "." && is_cell(number))
        .count();
    let cell_count = digit_count
        + split_fields(line)
            .filter(|field| is_placeholder(field))
            .count();
    let is_mostly_cells = 2 * cell_count > width;
    let has_row_width = field_count == width && width > 1;
    let exact_cell_count = split_fields(line).filter(|field| is_cell(field)).count();
    let starts_with_cell = split_fields(line).next().is_some_and(is_cell);

    if !has_words && field_count > 1 && field_count.abs_diff(width) <= 1 && is_mostly_cells {
        RowSimilarity::Malformed
    } else if digit_count >= width.max(2)
        || (!has_words && width > 2 && count_digits(line) == width)
        || (has_row_width && (!has_words || starts_with_cell || exact_cell_count > 1))
    {
        RowSimilarity::Full
    } else if (cell_count >= 2 && is_mostly_cells) || (has_row_width && exact_cell_count > 0) {
        RowSimilarity::Partial
    } else {
        RowSimilarity::None
    }
}

fn compare_to_bare_row(line: &str, width: usize) -> RowSimilarity {
    let mut run_lengths = line
        .split(|character| !is_digit(character))
        .map(|run| run.chars().count());
    let is_near_width = |length: usize| length.abs_diff(width) <= 1;
    let is_mixed = |field: &&str| (1..field.chars().count()).contains(&count_digits(field));
    let mut mixed_fields = split_fields(line).filter(|field| is_mixed(field) && !is_date(field));
    let has_typo = |field: &str| {
        let (length, digit_count) = (field.chars().count(), count_digits(field));
        2 * digit_count >= length && (is_near_width(length) || is_near_width(digit_count))
    };
    // Most of a row, with words instead of some cells.
    let is_fragment = |field: &str| {
        let has_most_digits = (width / 2 + 1..=width).contains(&count_digits(field));
        let has_row_length = field.chars().count() == width || count_digits(line) == width;
        has_row_length || (has_most_digits && !field.contains(['=', ':']))
    };
    let is_long = width >= LONG_NUMBER_DIGITS;
    let has_whole_row = run_lengths.clone().any(|length| length == width);
    let is_one_number = split_fields(line).count() == 1 && !split_fields(line).any(is_word);
    let is_almost_row = is_one_number && is_near_width(count_digits(line));
    let starts_with_typo = split_fields(line)
        .next()
        .is_some_and(|field| is_mixed(&field) && !is_date(field) && has_typo(field));

    if is_long && (has_whole_row || is_almost_row) {
        RowSimilarity::Malformed
    } else if has_whole_row || starts_with_typo || (is_almost_row && count_digits(line) > 2) {
        RowSimilarity::Full
    } else if mixed_fields.any(|field| has_typo(field) || is_fragment(field))
        || (is_long && run_lengths.clone().any(is_near_width))
        || run_lengths.next().is_some_and(|length| 2 * length > width)
    {
        RowSimilarity::Partial
    } else {
        RowSimilarity::None
    }
}

/// Returns `true` if `field` starts with a date, as `2024-03-11T12:03:44Z` does.
fn is_date(field: &str) -> bool {
    matches!(
        field.as_bytes(),
        [b'2', b'0', _, _, b'-' | b'/', _, _, b'-' | b'/', ..]
    )
}

/// Compares the segment at `index` with the row at `row_index`.
fn compare_segment(source: SegmentedText<'_>, index: usize, row_index: usize) -> RowSimilarity {
    let (Some(note), Some(shape)) = (source.segments.get(index), source.get_shape(row_index))
    else {
        return RowSimilarity::None;
    };
    match note.shape() {
        Some(own) if own.spacing == Spacing::Separated && own.width() > 1 => {
            RowSimilarity::Malformed
        }
        _ => measure_similarity(&source.get_text(index).replace(FILLER, ""), shape),
    }
}

pub(super) fn could_be_row(source: SegmentedText<'_>, index: usize, row_index: usize) -> bool {
    compare_segment(source, index, row_index) > RowSimilarity::None
}

/// Returns the error for the segment at `index`, which should be a row like the one at `row_index`.
pub(super) fn create_row_error(
    source: SegmentedText<'_>,
    index: usize,
    row_index: usize,
) -> ParseError {
    let line = source.get_text(index);
    let shape = source
        .get_shape(row_index)
        .unwrap_or(RowShape::new(Spacing::Separated, 1));
    let reference_line = source.get_line_number(row_index);
    let invalid_field = split_fields(line).find(|&field| match shape.spacing {
        Spacing::Separated => !is_cell(field) || field == "null",
        Spacing::Bare => !field.chars().all(is_digit),
    });
    let kind = match (source.get_shape(index), invalid_field) {
        _ if line.contains(char::REPLACEMENT_CHARACTER) => ParseErrorKind::NotUtf8,
        (Some(own), _) if own.width() != shape.width() => ParseErrorKind::WidthMismatch {
            actual: own.width(),
            expected: shape.width(),
            reference_line,
        },
        (None, Some(field)) => ParseErrorKind::InvalidCell {
            field: format_excerpt(field),
        },
        _ => ParseErrorKind::InconsistentSeparator { reference_line },
    };
    source.create_error(index, kind)
}

pub(super) fn create_ambiguity_error(source: SegmentedText<'_>, index: usize) -> ParseError {
    let excerpt = format_excerpt(source.get_text(index));
    source.create_error(index, ParseErrorKind::AmbiguousLine { excerpt })
}

/// Returns the indexes of the blocks just before and just after `byte_offset`.
fn find_adjacent_blocks(
    source: SegmentedText<'_>,
    blocks: &[Block],
    byte_offset: usize,
) -> Range<usize> {
    let next = blocks.partition_point(|block| source.get_offset(block.rows.start) < byte_offset);
    next.saturating_sub(1)..blocks.len().min(next + 1)
}

/// Checks each segment from `start` that is outside `blocks`, and marks the sizes that a note makes
/// uncertain.
pub(super) fn check_notes(
    source: SegmentedText<'_>,
    blocks: &mut [Block],
    start: usize,
) -> Result<(), ParseError> {
    for index in start..source.segments.len() {
        let adjacent = find_adjacent_blocks(source, blocks, source.get_offset(index));
        let contains_segment =
            |block: &Block| block.rows.contains(&index) || block.size_line == Some(index);
        if blocks[adjacent.clone()].iter().any(contains_segment) {
            continue;
        }
        let line = source.get_text(index);
        if let Ok(Some(_)) = rules_line::parse_rules(line) {
            let reason = "a rules line must be a comment; start it with \"# \"".into();
            return Err(source.create_error(index, ParseErrorKind::InvalidRules { reason }));
        }
        for block in &mut blocks[adjacent] {
            let touches_rows = index + 1 == block.rows.start || index == block.rows.end;
            let similarity = compare_segment(source, index, block.rows.start);
            if similarity == RowSimilarity::Malformed {
                return Err(create_row_error(source, index, block.rows.start));
            }
            if block.declared_size.is_some() {
                continue;
            }
            if touches_rows && similarity == RowSimilarity::Full {
                return Err(match source.get_shape(index) {
                    Some(_) => create_row_error(source, index, block.rows.start),
                    None => create_ambiguity_error(source, index),
                });
            }
            if touches_rows && similarity == RowSimilarity::Partial {
                block.similar_note = Some(index);
                block.size_source = SizeSource::Inferred;
            }
            if could_hold_grid(line, block) {
                block.size_source = SizeSource::Inferred;
            }
        }
    }
    Ok(())
}

/// Returns `true` if `note` contains a number with as many digits as `block` has cells.
fn could_hold_grid(note: &str, block: &Block) -> bool {
    /// Timestamps and seeds have up to this many digits.
    const MAX_NUMBER_DIGITS: usize = 20;
    let (height, width) = block.dimensions();
    let mut numbers = note.split(|character| !is_digit(character));
    height * width > MAX_NUMBER_DIGITS && numbers.any(|number| number.len() == height * width)
}

/// Rejects a comment that would be a row if each `#` were a cell, such as `# 2 3` or `##384##`.
pub(super) fn check_comments(
    source: SegmentedText<'_>,
    blocks: &[Block],
    original: &str,
    comments: &[Range<usize>],
) -> Result<(), ParseError> {
    for span in comments {
        let comment = &original[span.clone()];
        if !comment.starts_with('#') || !comment.contains(is_digit) {
            continue;
        }
        let kind = classify_line(&comment.replace('#', "_"));
        let has_same_shape = |block: &Block| {
            block.declared_size.is_none()
                && block.shape.width() > 2
                && kind == LineKind::Row(block.shape)
        };
        if blocks[find_adjacent_blocks(source, blocks, span.start)]
            .iter()
            .any(has_same_shape)
        {
            let excerpt = format_excerpt(comment);
            return Err(ParseErrorKind::AmbiguousLine { excerpt }.into_error(original, span.start));
        }
    }
    Ok(())
}

//! Groups rows into blocks, one for each grid, and records how each size was determined.

use std::ops::Range;

use super::{
    SizeSource, brackets,
    error::{ParseError, ParseErrorKind},
    labels,
    row::{LineKind, RowShape, Spacing},
    segments::{Block, Labels, SegmentedText, Separation},
    size_line,
};
use crate::grid::Size;

/// Programs store an 8×14 grid on one line, so a line of this many digits may not be a row.
pub(super) const FLATTENED_WIDTH: usize = 8 * 14;

/// Returns `true` for a square, or for 8×14, which is the size of Baekjoon 18789.
pub(super) fn is_conventional_size(height: usize, width: usize) -> bool {
    height == width || (height, width) == (8, 14)
}

#[derive(Clone, Copy)]
pub(super) struct BlockParser<'a> {
    pub source: SegmentedText<'a>,
    /// The size that the user gave.
    pub size: Option<Size>,
}

impl BlockParser<'_> {
    /// Returns the index of the first segment after the count of cases, or 0, and the blocks.
    pub fn parse_text(self) -> Result<(usize, Vec<Block>), ParseError> {
        let source = self.source;
        let first = source
            .segments
            .iter()
            .position(|segment| segment.kind != LineKind::Text)
            .unwrap_or(0);
        let Some((expected, None)) = size_line::parse_numbers(source, first) else {
            return Ok((0, self.parse_blocks(0)?));
        };
        // `2` above a row of two cells is that grid's size, but `1` above `1` may be either.
        if expected == 1 || size_line::parse_matching_size(source, first).is_none() {
            let cases = self.parse_blocks(first + 1).unwrap_or_default();
            let actual = cases.len();
            if self.is_contest_input(&cases, first + 1) {
                if actual == expected {
                    return Ok((first + 1, cases));
                }
                if size_line::parse_sized_block(source, first)?.is_none() {
                    return Err(source.create_error(
                        first,
                        ParseErrorKind::CaseCountMismatch { actual, expected },
                    ));
                }
            }
        }
        let blocks = self.parse_blocks(0)?;
        let is_count = expected > 1 && blocks.len() == expected && blocks[0].start() > first;
        Ok((if is_count { first + 1 } else { 0 }, blocks))
    }

    /// Returns `true` if each of `cases` has a size line, and no other number follows `start`.
    fn is_contest_input(self, cases: &[Block], start: usize) -> bool {
        let numeric = self.source.segments[start..]
            .iter()
            .filter(|segment| segment.kind != LineKind::Text);
        let used_count: Option<usize> = cases
            .iter()
            .map(|case| case.size_line.map(|_| 1 + case.rows.len()))
            .sum();
        !cases.is_empty() && used_count == Some(numeric.count())
    }

    fn parse_blocks(self, mut index: usize) -> Result<Vec<Block>, ParseError> {
        let mut blocks = Vec::new();
        while index < self.source.segments.len() {
            if let Some(block) = self.parse_sized_block(index)? {
                index = block.rows.end;
                blocks.push(block);
            } else if let Some(shape) = self.source.get_shape(index) {
                let run = self.find_run(index);
                index = run.end;
                match self.size {
                    Some(size) => self.split_by_size(run, shape, size, &mut blocks),
                    None => self.infer_blocks(run, shape, &mut blocks),
                }
            } else {
                index += 1;
            }
        }
        self.remove_scores(&mut blocks);
        Ok(blocks)
    }

    fn parse_sized_block(self, index: usize) -> Result<Option<Block>, ParseError> {
        let result = size_line::parse_sized_block(self.source, index);
        let Some(size) = self.size else {
            return result;
        };
        // `--size 2` says that `1 2` is a row and not a size.
        let is_row = self
            .source
            .get_shape(index)
            .is_some_and(|shape| shape.width() == size.columns());
        // A score may equal the width of the rows below it.
        let is_score = || {
            size.rows() != size.columns()
                && size_line::parse_numbers(self.source, index) == Some((size.columns(), None))
        };
        match result {
            Ok(Some(block)) if is_row && block.declared_size != self.size => Ok(None),
            Ok(Some(block)) => Ok(Some(Block {
                size_source: SizeSource::Declared,
                ..block
            })),
            Err(_) if is_score() => Ok(None),
            result => result,
        }
    }

    /// Returns the rows of one shape from `start`, without the last row if it is the next grid's size line.
    fn find_run(self, start: usize) -> Range<usize> {
        let last = start + self.source.count_rows(start, usize::MAX) - 1;
        let is_size_line =
            last > start && size_line::parse_matching_size(self.source, last).is_some();
        start..last + usize::from(!is_size_line)
    }

    fn get_separations(self, rows: &Range<usize>) -> impl Iterator<Item = Separation> {
        self.source.segments[rows.start + 1..rows.end]
            .iter()
            .map(|row| row.separation)
    }

    /// Splits `run` wherever two rows are further apart than its closest rows.
    fn split_run(self, run: &Range<usize>) -> Vec<Range<usize>> {
        let minimum = self
            .get_separations(run)
            .reduce(Separation::get_minimum)
            .unwrap_or_default();
        let mut parts = Vec::new();
        let mut start = run.start;
        for (index, separation) in (run.start + 1..).zip(self.get_separations(run)) {
            if separation.is_wider_than(minimum) {
                parts.push(start..index);
                start = index;
            }
        }
        parts.push(start..run.end);
        parts
    }

    fn infer_blocks(self, run: Range<usize>, shape: RowShape, blocks: &mut Vec<Block>) {
        let mut bracket_counts = self
            .get_separations(&run)
            .map(|separation| separation.brackets);
        let first_count = bracket_counts.next();
        let is_one_square =
            run.len() == shape.width() && bracket_counts.all(|count| Some(count) == first_count);
        let parts = if is_one_square {
            vec![run.clone()]
        } else {
            self.split_run(&run)
        };
        for rows in parts {
            let mut block = Block::new(rows.clone(), shape, None);
            let (height, width) = block.dimensions();
            let is_unbroken = self
                .get_separations(&rows)
                .all(|separation| separation.blank_lines == 0);
            if brackets::is_nested_list(self.source, &rows) {
                block.declared_size = Size::new(height, width).ok();
                block.size_source = SizeSource::Declared;
            } else if is_unbroken
                && is_conventional_size(height, width)
                && !self.could_have_labels(&block)
            {
                block.size_source = SizeSource::Conventional;
            }
            blocks.push(block);
        }
    }

    /// Returns `true` if labels were removed that could be cells, or cells remain that could be labels.
    fn could_have_labels(self, block: &Block) -> bool {
        /// A shorter sequence, such as the first row of the contest's sample, is a coincidence.
        const MIN_SEQUENCE_LENGTH: usize = 5;
        let rows = &self.source.segments[block.rows.clone()];
        let axes = labels::find_sequential_axes(self.source.text, rows, block.shape.width());
        rows[0].labels == Labels::Ambiguous
            || (rows.len() >= MIN_SEQUENCE_LENGTH && axes != (false, false))
    }

    /// Splits `run` into blocks of `size`. Rows that do not fit become a block with no declared size.
    fn split_by_size(
        self,
        run: Range<usize>,
        shape: RowShape,
        size: Size,
        blocks: &mut Vec<Block>,
    ) {
        if shape.width() == size.cell_count() {
            blocks.extend(run.map(|index| Block::new(index..index + 1, shape, Some(size))));
            return;
        }
        let mut start = run.start;
        for part in self.split_run(&run) {
            let height = part.end - start;
            // A short part is joined to the next, and a part of several grids is divided.
            if height < size.rows() && part.end < run.end {
                continue;
            }
            let is_divisible = start == part.start && height.is_multiple_of(size.rows());
            if shape.width() == size.columns() && (height == size.rows() || is_divisible) {
                for top in (start..part.end).step_by(size.rows()) {
                    blocks.push(Block::new(top..top + size.rows(), shape, Some(size)));
                }
            } else {
                blocks.push(Block::new(start..part.end, shape, None));
            }
            start = part.end;
        }
    }

    /// Removes single rows and score lists that are unlike the main grid. Their lines are then checked as notes.
    fn remove_scores(self, blocks: &mut Vec<Block>) {
        let get_rank = |block: &&Block| {
            (
                block.declared_size.is_some(),
                block.rows.len(),
                block.shape.width(),
            )
        };
        let Some(main_shape) = blocks.iter().max_by_key(get_rank).map(|block| block.shape) else {
            return;
        };
        blocks.retain(|block| {
            let (height, width) = block.dimensions();
            let is_one_number_per_line = block.shape.spacing == Spacing::Bare || width == 1;
            let is_score_list = self.size.is_some()
                && is_one_number_per_line
                && 2 * width <= main_shape.width()
                && height != width;
            let is_note = block.shape != main_shape && (height == 1 || is_score_list);
            block.declared_size.is_some() || width == FLATTENED_WIDTH || !is_note
        });
    }
}

//! Row-major indexing with padding, so that every move is a constant offset that stays in bounds.
//!
//! One padding entry follows each row, and one padding row lies above and below. For a 2×3 grid:
//!
//! ```text
//! .
//! . . . .
//! a b c .     `a` has index 5, and the stride is 4
//! d e f .
//! . . . .
//! ```

use std::ops::Range;

use crate::grid::{Cell, Size};

pub(super) type PaddedIndex = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PaddedLayout {
    pub size: Size,
}

impl PaddedLayout {
    pub const fn stride(self) -> usize {
        self.size.columns() + 1
    }

    /// Returns the largest offset of a move, which is also the index of the first cell.
    pub const fn max_offset(self) -> usize {
        self.stride() + 1
    }

    /// Returns the indices from the first cell to the last.
    pub const fn interior_range(self) -> Range<usize> {
        let start = self.max_offset();
        start..start + self.size.rows() * self.stride() - 1
    }

    /// Returns ranges that cover every cell within one move of `range`: one range if `range` is
    /// longer than a row, and otherwise one for each of three rows.
    pub fn expand_range(self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let interior = self.interior_range();
        let stride = self.stride();
        let (count, length) = if stride < range.len() {
            (1, range.len() + 2 * stride)
        } else {
            (3, range.len())
        };
        (range.start - self.max_offset()..)
            .step_by(stride)
            .take(count)
            .map(move |start| start.max(interior.start)..(start + length + 2).min(interior.end))
            .filter(|range| !range.is_empty())
    }

    /// Returns the length in 64-bit words of a bitset over all indices, padding included.
    pub const fn word_count(self) -> usize {
        (self.interior_range().end + self.max_offset()).div_ceil(64)
    }

    pub const fn get_index(self, cell: Cell) -> usize {
        self.max_offset() + cell.row * self.stride() + cell.column
    }

    pub const fn cell_at(self, index: PaddedIndex) -> Cell {
        let offset = index as usize - self.max_offset();
        Cell::new(offset / self.stride(), offset % self.stride())
    }
}

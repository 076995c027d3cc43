//! Grids of digits: their geometry, the rules, the text format and the random generator. No I/O.

// Some crate-private items have callers only in the program.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod digit;
pub mod examples;
pub mod file;
mod from_rows;
mod json;
mod random;
mod region;
mod rules;
mod size;
pub mod text;
mod transform;

use std::ops::{Index, IndexMut};

pub use digit::{Digit, DigitSet, ParseDigitSetError};
pub use from_rows::FromRowsError;
pub use random::RandomGridSpec;
pub use region::Region;
pub use rules::{Moves, Rules};
pub use size::{Axis, Cell, MAX_CELLS, Size, SizeError};
pub use transform::Transform;

// Public only for the integration tests and benchmarks.
#[doc(hidden)]
pub use {digit::get_cell_char, random::generate_seed, rules::Rule};

pub(crate) use {digit::EMPTY, random::SEED_LIMIT};

/// A rectangular array of cells. Each contains a digit or is empty, and no walk visits an empty cell.
///
/// Create one with [`Grid::from_rows`], by parsing text, or with a [`RandomGridSpec`]. Indexing
/// with a [`Cell`] outside the grid panics.
///
/// ```
/// use digitwalk::grid::{Cell, Digit, Grid};
///
/// let grid: Grid = "1 2 3\n4 5 6".parse()?;
/// assert_eq!(grid[Cell::new(1, 0)], Digit::new(4));
/// assert_eq!(grid.to_string(), "2 3\n1 2 3\n4 5 6\n");
/// # Ok::<(), digitwalk::grid::text::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    size: Size,
    digits: Vec<Option<Digit>>,
}

impl Grid {
    /// Creates a grid from `digits` in row-major order.
    ///
    /// # Panics
    /// If `digits.len()` differs from the cell count of `size`.
    pub fn new(size: Size, digits: Vec<impl Into<Option<Digit>>>) -> Self {
        let digits: Vec<_> = digits.into_iter().map(Into::into).collect();
        assert_eq!(
            digits.len(),
            size.cell_count(),
            "digits.len() must equal the cell count of a {size} grid"
        );
        Self { size, digits }
    }

    /// Creates a grid in which every cell is empty.
    pub fn new_empty(size: Size) -> Self {
        let digits = vec![None; size.cell_count()];
        Self { size, digits }
    }

    /// Returns the row and column counts.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// Returns the cells in row-major order.
    pub fn digits(&self) -> &[Option<Digit>] {
        &self.digits
    }

    /// Iterates over the rows from top to bottom.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Option<Digit>]> {
        self.digits.chunks_exact(self.size.columns())
    }

    /// Copies the subgrid of `size` whose top left cell is `corner`. Cells beyond the grid are empty.
    pub fn window(&self, corner: Cell, size: Size) -> Self {
        let mut digits = vec![None; size.cell_count()];
        for (target, source) in digits
            .chunks_exact_mut(size.columns())
            .zip(self.rows().skip(corner.row))
        {
            let source = source.get(corner.column..).unwrap_or_default();
            let overlap = source.len().min(target.len());
            target[..overlap].copy_from_slice(&source[..overlap]);
        }
        Self { size, digits }
    }

    /// Swaps `patch` with the subgrid whose top left cell is `corner`. It must fit within the grid.
    pub(crate) fn swap_with(&mut self, corner: Cell, patch: &mut Self) {
        let width = patch.size.columns();
        let rows = self
            .digits
            .chunks_exact_mut(self.size.columns())
            .skip(corner.row);
        for (row, patch_row) in rows.zip(patch.digits.chunks_exact_mut(width)) {
            row[corner.column..][..width].swap_with_slice(patch_row);
        }
    }

    /// Returns the size with `delta` added to the row or column count.
    pub(crate) fn get_resized_size(&self, axis: Axis, delta: isize) -> Result<Size, SizeError> {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        match axis {
            Axis::Row => Size::new(rows.saturating_add_signed(delta), columns),
            Axis::Column => Size::new(rows, columns.saturating_add_signed(delta)),
        }
    }

    /// Inserts `line` as the row or column at `index`, truncated or padded with empty cells to fit.
    ///
    /// # Errors
    /// If the grid would exceed [`MAX_CELLS`].
    ///
    /// # Panics
    /// If `index` is greater than the row or column count.
    pub fn insert(
        &mut self,
        axis: Axis,
        index: usize,
        line: &[Option<Digit>],
    ) -> Result<(), SizeError> {
        let size = self.get_resized_size(axis, 1)?;
        let line = line.iter().copied().chain(std::iter::repeat(None));
        match axis {
            Axis::Row => {
                let start = index * size.columns();
                self.digits.splice(start..start, line.take(size.columns()));
            }
            Axis::Column => {
                let mut digits = Vec::with_capacity(size.cell_count());
                for (row, digit) in self.rows().zip(line) {
                    digits.extend_from_slice(&row[..index]);
                    digits.push(digit);
                    digits.extend_from_slice(&row[index..]);
                }
                self.digits = digits;
            }
        }
        self.size = size;
        Ok(())
    }

    /// Removes and returns the row or column at `index`.
    ///
    /// # Errors
    /// If it is the only row or column.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn remove(&mut self, axis: Axis, index: usize) -> Result<Vec<Option<Digit>>, SizeError> {
        let size = self.get_resized_size(axis, -1)?;
        let line = match axis {
            Axis::Row => self
                .digits
                .drain(index * size.columns()..(index + 1) * size.columns())
                .collect(),
            Axis::Column => {
                let line = self.rows().map(|row| row[index]).collect();
                let mut digits = Vec::with_capacity(size.cell_count());
                for row in self.rows() {
                    digits.extend_from_slice(&row[..index]);
                    digits.extend_from_slice(&row[index + 1..]);
                }
                self.digits = digits;
                line
            }
        };
        self.size = size;
        Ok(line)
    }
}

impl Index<Cell> for Grid {
    type Output = Option<Digit>;

    fn index(&self, cell: Cell) -> &Option<Digit> {
        assert!(
            self.size.contains(cell),
            "{cell} is outside the {} grid",
            self.size
        );
        &self.digits[self.size.cell_index(cell)]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut Option<Digit> {
        assert!(
            self.size.contains(cell),
            "{cell} is outside the {} grid",
            self.size
        );
        &mut self.digits[self.size.cell_index(cell)]
    }
}

//! Rectangles of cells.

use std::ops::Range;

use super::{Cell, Size};

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// The top left cell.
    pub corner: Cell,
    /// The row and column counts.
    pub size: Size,
}

impl Region {
    /// Returns the region that covers a whole grid of `size`.
    pub const fn from_size(size: Size) -> Self {
        let corner = Cell::new(0, 0);
        Self { corner, size }
    }

    /// Returns the region with the opposite corners `a` and `b`, both inclusive.
    ///
    /// ```
    /// use digitwalk::grid::{Cell, Region};
    ///
    /// let region = Region::between(Cell::new(4, 1), Cell::new(2, 5));
    /// assert_eq!((region.rows(), region.columns()), (2..5, 1..6));
    /// ```
    ///
    /// # Panics
    /// If the region would exceed [`MAX_CELLS`](super::MAX_CELLS), which two cells of one grid cannot cause.
    pub fn between(a: Cell, b: Cell) -> Self {
        let size = Size::new(a.row.abs_diff(b.row) + 1, a.column.abs_diff(b.column) + 1);
        Self {
            corner: Cell::new(a.row.min(b.row), a.column.min(b.column)),
            size: size.expect("a region has at most MAX_CELLS cells"),
        }
    }

    /// Returns the cells within `radius` rows and columns of `cell`, clipped to `grid_size`.
    pub fn from_center(cell: Cell, radius: usize, grid_size: Size) -> Self {
        let first = Cell::new(
            cell.row.saturating_sub(radius),
            cell.column.saturating_sub(radius),
        );
        Self::between(
            first,
            grid_size.clamp_cell(Cell::new(cell.row + radius, cell.column + radius)),
        )
    }

    /// Returns the range of row indices.
    pub const fn rows(self) -> Range<usize> {
        self.corner.row..self.corner.row + self.size.rows()
    }

    /// Returns the range of column indices.
    pub const fn columns(self) -> Range<usize> {
        self.corner.column..self.corner.column + self.size.columns()
    }

    /// Returns the bottom right cell.
    pub const fn last_cell(self) -> Cell {
        Cell::new(self.rows().end - 1, self.columns().end - 1)
    }

    /// Iterates over the cells in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        self.rows()
            .flat_map(move |row| self.columns().map(move |column| Cell::new(row, column)))
    }

    /// Returns `true` if `cell` is in the region.
    pub fn contains(self, cell: Cell) -> bool {
        self.rows().contains(&cell.row) && self.columns().contains(&cell.column)
    }
}

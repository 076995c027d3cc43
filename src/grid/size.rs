//! Grid dimensions and cell positions.

use std::{fmt, str::FromStr};

/// The maximum cell count of a grid.
pub const MAX_CELLS: usize = 2048 * 2048;

/// A position in a grid. The fields count from 0, and `Display` counts from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// The row index, from the top.
    pub row: usize,
    /// The column index, from the left.
    pub column: usize,
}

impl Cell {
    /// Creates a position from zero-based indices.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Returns the row index or the column index, according to `axis`.
    pub const fn coordinate_on(self, axis: Axis) -> usize {
        match axis {
            Axis::Row => self.row,
            Axis::Column => self.column,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// Rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// A horizontal line of cells.
    Row,
    /// A vertical line of cells.
    Column,
}

/// The row and column counts of a grid, which has from 1 to [`MAX_CELLS`] cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: usize,
    columns: usize,
}

/// The error of parsing or validating a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// The text is not a size.
    #[error("expected a size such as 50 or 8x14")]
    Unreadable,
    /// The row count or the column count is 0.
    #[error("a grid needs at least one row and one column")]
    Empty,
    /// The cell count exceeds a limit.
    #[error("{rows}×{columns} is too large: the limit is {limit} cells{scope}")]
    TooLarge {
        /// The requested row count.
        rows: usize,
        /// The requested column count.
        columns: usize,
        /// The maximum cell count.
        limit: usize,
        /// A message suffix that identifies the limit. It is empty for [`MAX_CELLS`].
        scope: &'static str,
    },
}

impl Size {
    /// Creates a size.
    ///
    /// # Errors
    /// If `rows` or `columns` is 0, or their product exceeds [`MAX_CELLS`].
    pub fn new(rows: usize, columns: usize) -> Result<Self, SizeError> {
        if rows == 0 || columns == 0 {
            return Err(SizeError::Empty);
        }
        let size = Self { rows, columns };
        size.check_cell_limit(MAX_CELLS, "")?;
        Ok(size)
    }

    /// Fails if the cell count exceeds `limit`. `scope` is a message suffix such as " with king moves".
    pub(crate) fn check_cell_limit(
        self,
        limit: usize,
        scope: &'static str,
    ) -> Result<(), SizeError> {
        let Self { rows, columns } = self;
        if rows.saturating_mul(columns) > limit {
            return Err(SizeError::TooLarge {
                rows,
                columns,
                limit,
                scope,
            });
        }
        Ok(())
    }

    /// Returns the row count.
    pub const fn rows(self) -> usize {
        self.rows
    }

    /// Returns the column count.
    pub const fn columns(self) -> usize {
        self.columns
    }

    /// Returns `rows * columns`.
    pub const fn cell_count(self) -> usize {
        self.rows * self.columns
    }

    /// Returns the bottom right cell.
    pub const fn last_cell(self) -> Cell {
        Cell::new(self.rows - 1, self.columns - 1)
    }

    /// Returns `true` if `cell` is in bounds.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// Returns the nearest cell to `cell` that is in bounds.
    pub fn clamp_cell(self, cell: Cell) -> Cell {
        Cell::new(
            cell.row.min(self.rows - 1),
            cell.column.min(self.columns - 1),
        )
    }

    /// Returns the row-major index of `cell`.
    pub const fn cell_index(self, cell: Cell) -> usize {
        cell.row * self.columns + cell.column
    }

    /// Returns the cell at the row-major `index`.
    pub const fn cell_at(self, index: usize) -> Cell {
        Cell::new(index / self.columns, index % self.columns)
    }

    /// Iterates over the cells in row-major order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.rows)
            .flat_map(move |row| (0..self.columns).map(move |column| Cell::new(row, column)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}", self.rows, self.columns)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Parses `50` as 50×50, and `8x14` as 8 rows and 14 columns.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let text = text.trim();
        let (rows, columns) = text
            .split_once(['x', 'X', '×', '*', ','])
            .or(text.split_once(' '))
            .unwrap_or((text, text));
        let parse_count = |part: &str| part.trim().parse().map_err(|_| SizeError::Unreadable);
        Self::new(parse_count(rows)?, parse_count(columns)?)
    }
}

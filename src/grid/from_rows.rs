//! Construction of a grid from rows of integers.

use super::{Cell, Digit, Grid, Size, SizeError};

/// The error of [`Grid::from_rows`]. Fields count rows and columns from 0, and messages from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FromRowsError {
    /// A value is outside `0..=9`.
    #[error("{}: expected a digit from 0 to 9, found {value}", Cell::new(*row, *column))]
    InvalidDigit {
        /// The index of the row.
        row: usize,
        /// The index of the column.
        column: usize,
        /// The value. A `u128` saturates at `i128::MAX`.
        value: i128,
    },
    /// A row's length differs from that of the first row.
    #[error("row {}: expected length {expected} as in row 1, found length {actual}", row + 1)]
    RowLengthMismatch {
        /// The index of the row.
        row: usize,
        /// The length of the first row.
        expected: usize,
        /// The length of this row.
        actual: usize,
    },
    /// There are no cells, or more than [`MAX_CELLS`](super::MAX_CELLS).
    #[error(transparent)]
    Size(#[from] SizeError),
}

impl Grid {
    /// Creates a grid from rows of any integer type, such as nested arrays or a `Vec<Vec<u8>>`.
    ///
    /// ```
    /// use digitwalk::grid::{FromRowsError, Grid};
    ///
    /// let grid = Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert_eq!(grid.to_string(), "2\n1 2\n3 4\n");
    /// assert_eq!(
    ///     Grid::from_rows([[1, 2], [30, 4]]),
    ///     Err(FromRowsError::InvalidDigit { row: 1, column: 0, value: 30 })
    /// );
    /// # Ok::<(), FromRowsError>(())
    /// ```
    ///
    /// # Errors
    /// If a value is outside `0..=9`, the rows differ in length, or the cell count is 0 or above
    /// [`MAX_CELLS`](super::MAX_CELLS).
    pub fn from_rows<T: Copy + TryInto<i128>>(
        rows: impl IntoIterator<Item = impl AsRef<[T]>>,
    ) -> Result<Self, FromRowsError> {
        let mut size = None;
        let mut digits = Vec::new();
        for (row, values) in rows.into_iter().enumerate() {
            let values = values.as_ref();
            let actual = values.len();
            let expected = size.map_or(actual, Size::columns);
            if actual != expected {
                return Err(FromRowsError::RowLengthMismatch {
                    row,
                    expected,
                    actual,
                });
            }
            // Checking after each row bounds the memory that an oversized input can use.
            size = Some(Size::new(row + 1, expected)?);
            for (column, &value) in values.iter().enumerate() {
                let value = value.try_into().unwrap_or(i128::MAX);
                let digit = u8::try_from(value).ok().and_then(Digit::new);
                digits.push(digit.ok_or(FromRowsError::InvalidDigit { row, column, value })?);
            }
        }
        Ok(Self::new(size.ok_or(SizeError::Empty)?, digits))
    }
}

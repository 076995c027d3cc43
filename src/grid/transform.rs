//! Invertible transformations of a whole grid.

use super::{Axis, Digit, Grid, Size};

/// The transpose is tiled so that the rows being read stay in the CPU cache.
const TILE_ROW_COUNT: usize = 64;

/// An invertible transformation, applied by [`Grid::transform`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    /// Rotates 90° clockwise.
    RotateRight,
    /// Rotates 90° counterclockwise.
    RotateLeft,
    /// Reverses the order of the rows or of the columns.
    Flip(Axis),
    /// Exchanges rows and columns.
    Transpose,
    /// Exchanges two digits throughout the grid.
    Swap(Digit, Digit),
}

impl Transform {
    /// Returns the transform that undoes this one.
    pub const fn inverse(self) -> Self {
        match self {
            Self::RotateRight => Self::RotateLeft,
            Self::RotateLeft => Self::RotateRight,
            Self::Flip(_) | Self::Transpose | Self::Swap(..) => self,
        }
    }

    /// Returns `true` if the transform exchanges the row and column counts.
    pub const fn swaps_axes(self) -> bool {
        matches!(self, Self::RotateRight | Self::RotateLeft | Self::Transpose)
    }
}

impl Grid {
    /// Applies `transform` in place.
    ///
    /// ```
    /// use digitwalk::grid::{Grid, Transform};
    ///
    /// let mut grid: Grid = "123\n45_".parse()?;
    /// grid.transform(Transform::RotateRight);
    /// assert_eq!(grid.to_string(), "3 2\n4 1\n5 2\n_ 3\n");
    /// # Ok::<(), digitwalk::grid::text::ParseError>(())
    /// ```
    pub fn transform(&mut self, transform: Transform) {
        let columns = self.size.columns();
        match transform {
            Transform::RotateRight => {
                self.transform(Transform::Transpose);
                self.transform(Transform::Flip(Axis::Column));
            }
            Transform::RotateLeft => {
                self.transform(Transform::Transpose);
                self.transform(Transform::Flip(Axis::Row));
            }
            Transform::Flip(Axis::Row) => {
                self.digits.reverse();
                self.transform(Transform::Flip(Axis::Column));
            }
            Transform::Flip(Axis::Column) => {
                for row in self.digits.chunks_exact_mut(columns) {
                    row.reverse();
                }
            }
            Transform::Transpose => *self = self.build_transpose(),
            Transform::Swap(a, b) => {
                let (a, b) = (Some(a), Some(b));
                for cell in &mut self.digits {
                    *cell = if *cell == a {
                        b
                    } else if *cell == b {
                        a
                    } else {
                        *cell
                    };
                }
            }
        }
    }

    fn build_transpose(&self) -> Self {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let mut transpose = Self::new_empty(
            Size::new(columns, rows).expect("transposing preserves the cell count"),
        );
        for top in (0..rows).step_by(TILE_ROW_COUNT) {
            for column in 0..columns {
                for row in top..rows.min(top + TILE_ROW_COUNT) {
                    transpose.digits[column * rows + row] = self.digits[row * columns + column];
                }
            }
        }
        transpose
    }
}

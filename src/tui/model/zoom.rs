//! The size at which cells are drawn, and the screen space that a grid then needs.

use ratatui::layout::{Rect, Size as ScreenSize};

use crate::grid::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zoom {
    /// The distance from one cell to the next.
    pub stride: ScreenSize,
    /// The area of one cell. The digit is at its center, and the rest of the stride is a gap.
    pub cell_size: ScreenSize,
}

impl Zoom {
    /// From the largest to the smallest.
    const LEVELS: [Self; 7] = [
        Self::new((16, 8), (15, 7)),
        Self::new((12, 6), (11, 5)),
        Self::BOXED,
        Self::new((6, 3), (5, 1)),
        Self::SPACED,
        Self::NORMAL,
        Self::COMPACT,
    ];
    /// The smallest zoom with a border around each cell.
    pub const BOXED: Self = Self::new((8, 4), (7, 3));
    /// The smallest zoom with a gap between rows.
    pub const SPACED: Self = Self::new((4, 2), (3, 1));
    const NORMAL: Self = Self::new((3, 1), (3, 1));
    pub const COMPACT: Self = Self::new((2, 1), (1, 1));

    const fn new(stride: (u16, u16), cell_size: (u16, u16)) -> Self {
        Self {
            stride: ScreenSize::new(stride.0, stride.1),
            cell_size: ScreenSize::new(cell_size.0, cell_size.1),
        }
    }

    /// Returns the next smaller zoom of the four that `z` cycles through, or `None` for the smallest.
    pub(super) fn find_smaller(self) -> Option<Self> {
        let mut levels = [Self::BOXED, Self::SPACED, Self::NORMAL, Self::COMPACT].into_iter();
        levels.find(|zoom| zoom.stride.width < self.stride.width)
    }

    pub const fn has_borders(self) -> bool {
        self.cell_size.height > 1
    }

    pub const fn row_gap(self) -> u16 {
        self.stride.height - self.cell_size.height
    }

    /// Returns the size of a panel that shows all of a grid, with its border and rulers.
    pub fn measure_panel(self, grid_size: Size) -> ScreenSize {
        let measure_extent = |count: usize, stride: u16| {
            u16::try_from(count * usize::from(stride)).unwrap_or(u16::MAX)
        };
        let width = measure_extent(grid_size.columns(), self.stride.width);
        let height = measure_extent(grid_size.rows(), self.stride.height) - self.row_gap();
        ScreenSize::new(
            width.saturating_add(measure_gutter(grid_size) + 2),
            height.saturating_add(3),
        )
    }

    /// Returns the largest zoom at which the grid fits in `panel`, or else the smallest.
    pub fn find_largest_fitting(grid_size: Size, panel: Rect) -> Self {
        let fits_panel = |zoom: &Self| {
            let required = zoom.measure_panel(grid_size);
            // No zoom shows more rows than one with a row for each cell.
            required.width <= panel.width
                && (required.height <= panel.height || zoom.stride.height == 1)
        };
        Self::LEVELS
            .into_iter()
            .find(fits_panel)
            .unwrap_or(Self::COMPACT)
    }
}

/// Returns the width of the ruler that numbers the rows, with the two columns after it.
pub(super) fn measure_gutter(grid_size: Size) -> u16 {
    grid_size.rows().ilog10() as u16 + 3
}

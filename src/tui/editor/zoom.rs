//! The size at which cells are drawn, and the screen space that a grid then needs.

use ratatui::layout::{Rect, Size as ScreenSize};

use crate::grid::Size;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zoom {
    /// Two columns per cell.
    Compact,
    /// Three columns per cell.
    Normal,
    /// With a gap between cells.
    Spaced,
    /// With a border around each cell.
    Boxed,
}

impl Zoom {
    /// Returns the next smaller zoom, wrapping to the largest.
    pub(super) const fn next(self) -> Self {
        match self {
            Self::Boxed => Self::Spaced,
            Self::Spaced => Self::Normal,
            Self::Normal => Self::Compact,
            Self::Compact => Self::Boxed,
        }
    }

    pub(super) const fn get_cell_size(self) -> ScreenSize {
        match self {
            Self::Compact => ScreenSize::new(2, 1),
            Self::Normal | Self::Spaced => ScreenSize::new(3, 1),
            Self::Boxed => ScreenSize::new(7, 3),
        }
    }

    /// Returns the distance from one cell to the next.
    pub(super) const fn get_cell_stride(self) -> ScreenSize {
        match self {
            Self::Compact | Self::Normal => self.get_cell_size(),
            Self::Spaced => ScreenSize::new(4, 2),
            Self::Boxed => ScreenSize::new(8, 4),
        }
    }

    pub(super) const fn get_row_gap(self) -> u16 {
        self.get_cell_stride().height - self.get_cell_size().height
    }

    /// Returns the size of a panel that shows all of a grid, with its border and rulers.
    pub fn get_required_size(self, grid_size: Size) -> ScreenSize {
        let get_extent = |count: usize, stride: u16| {
            u16::try_from(count * usize::from(stride)).unwrap_or(u16::MAX)
        };
        let stride = self.get_cell_stride();
        let width = get_extent(grid_size.columns(), stride.width);
        let height = get_extent(grid_size.rows(), stride.height) - self.get_row_gap();
        ScreenSize::new(
            width.saturating_add(get_gutter_width(grid_size) + 3),
            height.saturating_add(3),
        )
    }

    /// Returns the largest zoom at which the grid fits in `panel`, or else `Compact`.
    pub fn find_largest_fitting(grid_size: Size, panel: Rect) -> Self {
        let fits_panel = |zoom: &Self| {
            let required = zoom.get_required_size(grid_size);
            // `Compact` shows no more rows than `Normal`, so only the width can rule out `Normal`.
            required.width <= panel.width
                && (required.height <= panel.height || *zoom == Self::Normal)
        };
        [Self::Boxed, Self::Spaced, Self::Normal]
            .into_iter()
            .find(fits_panel)
            .unwrap_or(Self::Compact)
    }
}

/// Returns the width of the ruler that numbers the rows.
pub(super) fn get_gutter_width(grid_size: Size) -> u16 {
    grid_size.rows().ilog10() as u16 + 3
}

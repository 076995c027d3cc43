//! Draws a set of cells of any grid as pixels, four to a character.
//!
//! Quadrant blocks are used because many fonts lack braille. A quadrant is twice as tall as it is
//! wide, so a square grid needs twice as many pixel columns as rows.

use ratatui::{
    layout::{Rect, Size as ScreenSize},
    style::Style,
    symbols::pixel::QUADRANTS,
};

use super::canvas::Canvas;
use crate::{
    engine::CellSet,
    grid::{Cell, Size},
};

/// Maps the cells of a grid to pixels, and characters back to cells.
#[derive(Clone, Copy, Debug)]
pub struct PixelMap {
    grid_size: Size,
    width: usize,
    height: usize,
}

impl PixelMap {
    /// Returns the largest map within `max_size` that keeps the grid's proportions. If every cell
    /// can have its own pixels, the scale is an integer, so that all cells look the same.
    pub fn new(grid_size: Size, max_size: ScreenSize) -> Self {
        let (row_count, column_count) = (grid_size.rows() as f64, grid_size.columns() as f64);
        let scale = (f64::from(max_size.width) / column_count)
            .min(2.0 * f64::from(max_size.height) / row_count);
        let scale = if scale >= 1.0 { scale.floor() } else { scale };
        Self {
            grid_size,
            width: 2 * ((column_count * scale).round() as usize).max(1),
            height: ((row_count * scale).round() as usize).max(1),
        }
    }

    pub const fn screen_size(self) -> ScreenSize {
        ScreenSize::new(
            self.width.div_ceil(2) as u16,
            self.height.div_ceil(2) as u16,
        )
    }

    pub const fn count_pixels(self) -> usize {
        self.width * self.height
    }

    /// Returns the (x, y) of the top left pixel of `cell`.
    const fn get_pixel(self, cell: Cell) -> (usize, usize) {
        (
            cell.column * self.width / self.grid_size.columns(),
            cell.row * self.height / self.grid_size.rows(),
        )
    }

    /// Returns the (x, y) offset of the character that shows `cell`.
    pub const fn get_char_offset(self, cell: Cell) -> (usize, usize) {
        let (x, y) = self.get_pixel(cell);
        (x / 2, y / 2)
    }

    /// Returns the cell at the center of the character at offset (`x`, `y`).
    pub fn get_center_cell(self, x: usize, y: usize) -> Cell {
        let size = self.grid_size;
        size.clamp_cell(Cell::new(
            (2 * y + 1) * size.rows() / self.height,
            (2 * x + 1) * size.columns() / self.width,
        ))
    }

    /// Returns the indices of the pixels that contain a member of `cells`, in ascending order.
    ///
    /// After each member the scan skips the rest of its pixel, and the rest of a pixel row that is
    /// full. So a dense set costs about one lookup per pixel, not one per member.
    pub fn find_occupied_pixels(self, cells: &CellSet) -> Vec<usize> {
        let size = self.grid_size;
        let mut is_occupied = vec![false; self.count_pixels()];
        let mut row_counts = vec![0; self.height];
        let mut next_member = cells.iter().next();
        while let Some(cell) = next_member {
            let (x, y) = self.get_pixel(cell);
            row_counts[y] += usize::from(!is_occupied[y * self.width + x]);
            is_occupied[y * self.width + x] = true;
            let last_skipped = if row_counts[y] == self.width {
                Cell::new(
                    ((y + 1) * size.rows()).div_ceil(self.height) - 1,
                    size.columns() - 1,
                )
            } else {
                Cell::new(
                    cell.row,
                    ((x + 1) * size.columns()).div_ceil(self.width) - 1,
                )
            };
            next_member = cells
                .find_next(last_skipped)
                .filter(|&next| next > last_skipped);
        }
        (0..is_occupied.len())
            .filter(|&index| is_occupied[index])
            .collect()
    }

    /// Draws `pixels`, each enlarged to the extent of one cell. Blank characters are not touched.
    pub fn draw_pixels(
        self,
        canvas: &mut Canvas<'_, impl Sized>,
        area: Rect,
        pixels: &[usize],
        style: Style,
    ) {
        let cell_width = (self.width / self.grid_size.columns()).max(1);
        let cell_height = (self.height / self.grid_size.rows()).max(1);
        let column_count = self.width / 2;
        let mut quadrant_masks = vec![0; column_count * self.height.div_ceil(2)];
        for &index in pixels {
            let (left, top) = (index % self.width, index / self.width);
            for y in top..top + cell_height {
                for x in left..left + cell_width {
                    quadrant_masks[y / 2 * column_count + x / 2] |= 1 << (y % 2 * 2 + x % 2);
                }
            }
        }
        for (index, mask) in quadrant_masks.into_iter().enumerate() {
            if mask != 0 {
                canvas.draw_char(
                    area,
                    (index % column_count, index / column_count),
                    QUADRANTS[mask],
                    style,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{
        engine::Board,
        grid::{RandomGridSpec, Rules},
    };

    #[test]
    fn skipping_finds_the_same_pixels_as_visiting_every_member() {
        for (seed, size) in ["1", "4", "3x200", "200x3", "50", "137"]
            .into_iter()
            .enumerate()
        {
            let grid = RandomGridSpec::new(size.parse().unwrap(), seed as u64).generate_grid();
            for step in Board::new(&grid, Rules::default()).explain(1234).steps {
                for (width, height) in [(1, 1), (9, 5), (30, 7), (160, 48)] {
                    let map = PixelMap::new(grid.size(), ScreenSize::new(width, height));
                    let pixels = step.frontier.iter().map(|cell| map.get_pixel(cell));
                    let expected: BTreeSet<_> = pixels.map(|(x, y)| y * map.width + x).collect();
                    assert_eq!(
                        map.find_occupied_pixels(&step.frontier),
                        Vec::from_iter(expected)
                    );
                }
            }
        }
    }
}

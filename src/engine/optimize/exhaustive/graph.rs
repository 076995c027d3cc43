//! The cells of a grid as a graph: their neighbors, and the rotations and reflections that keep them.

use super::cell_mask::CellMask;
use crate::grid::{Cell, Rules, Size};

/// Cells are row-major indices.
pub(super) struct CellGraph<const WORDS: usize> {
    /// For each cell, the other cells that are one move away.
    pub neighbors: Vec<CellMask<WORDS>>,
    /// For each symmetry of the grid, the image of each cell. The identity is first.
    pub symmetries: Vec<Vec<usize>>,
}

impl<const WORDS: usize> CellGraph<WORDS> {
    pub fn new(size: Size, rules: Rules) -> Self {
        let collect_neighbors = |cell| {
            let neighbors = rules.neighbor_cells(size, cell);
            neighbors
                .filter(|&neighbor| neighbor != cell)
                .map(|neighbor| size.cell_index(neighbor))
                .collect()
        };
        // The bits of `symmetry` select a vertical flip, a horizontal flip and a transposition.
        let symmetry_count = if size.rows() == size.columns() { 8 } else { 4 };
        let map_cell = |symmetry: usize,
                        Cell {
                            mut row,
                            mut column,
                        }| {
            if symmetry & 1 != 0 {
                row = size.rows() - 1 - row;
            }
            if symmetry & 2 != 0 {
                column = size.columns() - 1 - column;
            }
            if symmetry & 4 != 0 {
                (row, column) = (column, row);
            }
            size.cell_index(Cell::new(row, column))
        };
        let list_images = |symmetry| {
            let images = size.cells().map(|cell| map_cell(symmetry, cell));
            images.collect()
        };
        Self {
            neighbors: size.cells().map(collect_neighbors).collect(),
            symmetries: (0..symmetry_count).map(list_images).collect(),
        }
    }

    #[inline(always)]
    pub fn compute_neighbors(&self, cells: CellMask<WORDS>) -> CellMask<WORDS> {
        let masks = cells.iter().map(|cell| self.neighbors[cell]);
        masks.fold(CellMask::EMPTY, |union, mask| union | mask)
    }

    /// Returns the smallest image of `cells` under the symmetries.
    pub fn find_min_image(&self, cells: CellMask<WORDS>) -> CellMask<WORDS> {
        let map_cells = |images: &Vec<usize>| cells.iter().map(|cell| images[cell]).collect();
        self.symmetries.iter().map(map_cells).fold(cells, Ord::min)
    }
}

//! An index of *interior walks*: walks without the cells of their prefix and suffix.
//!
//! With any digit adjacent to its first cell and any digit adjacent to its last cell, an interior walk
//! represents up to 64 walks. It never stays on a cell: under the stay rule, a number with a repeated digit
//! is implied by the number without the repeat.

use crate::{
    engine::{
        Canceled, Control,
        number::power_of_ten,
        optimize::adjacency::{Adjacency, build_adjacency},
    },
    grid::{Grid, Moves, Rules, Size},
};

const MAX_INDEX_BYTES: usize = 600_000_000;
/// The approximate memory of one interior walk, with its index entries.
const BYTES_PER_WALK: usize = 100;
/// Covers numbers of seven digits, or eight with a two-digit prefix.
pub(crate) const MAX_INTERIOR_LENGTH: usize = 5;

/// An interior walk that visits a given cell, once or more.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellOccurrence {
    pub walk_id: u32,
    /// What a 1 in the cell adds to the infix, read forward and backward. On the walk a, b, a, c these are
    /// `[1010, 101]` for cell a, and `[1, 1000]` for cell c.
    pub positional_weights: [u32; 2],
    /// A copy of the walk's entry in `InteriorWalkIndex::end_cells`, for locality.
    pub end_cells: [u16; 2],
}

/// An interior walk that has an end on a given cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct WalkEndpoint {
    pub walk_id: u32,
    pub opposite_cell: u16,
}

/// Every interior walk of one length, in one of its two directions. Cells are row-major indices.
#[derive(Debug)]
pub(crate) struct InteriorWalkIndex {
    /// The number of cells in each walk.
    pub interior_length: usize,
    pub neighbors: Adjacency,
    /// For each walk, its first and last cell.
    pub(super) end_cells: Vec<[u16; 2]>,
    /// For each cell, the walks that visit it.
    pub(super) occurrences: Vec<Vec<CellOccurrence>>,
    /// For each cell, the walks that start on it (side 0) and the walks that finish on it (side 1).
    pub(super) endpoints: Vec<[Vec<WalkEndpoint>; 2]>,
}

impl InteriorWalkIndex {
    /// Returns the largest interior length whose index fits in `MAX_INDEX_BYTES`.
    pub fn get_max_length(size: Size, moves: Moves) -> usize {
        let fits_in_memory =
            |&length: &usize| Self::estimate_bytes(size, moves, length) <= MAX_INDEX_BYTES;
        (1..=MAX_INTERIOR_LENGTH).rfind(fits_in_memory).unwrap_or(1)
    }

    pub fn estimate_bytes(size: Size, moves: Moves, interior_length: usize) -> usize {
        let rules = Rules {
            moves,
            ..Rules::default()
        };
        let degree = rules.move_offsets().count();
        let walk_count = size.cell_count() * degree.pow(interior_length as u32 - 1) / 2;
        walk_count * BYTES_PER_WALK
    }

    /// `grid` must have fewer than 65,536 cells. Its digits are ignored, and no walk visits an empty cell.
    pub fn new(
        grid: &Grid,
        moves: Moves,
        interior_length: usize,
        control: &Control,
    ) -> Result<Self, Canceled> {
        let size = grid.size();
        let mut walk_index = Self {
            interior_length,
            neighbors: build_adjacency(grid, moves),
            end_cells: Vec::new(),
            occurrences: vec![Vec::new(); size.cell_count()],
            endpoints: vec![Default::default(); size.cell_count()],
        };
        for (cell, digit) in (0..).zip(grid.digits()) {
            control.check_canceled()?;
            if digit.is_some() {
                walk_index.add_extensions(&mut vec![cell]);
            }
        }
        Ok(walk_index)
    }

    #[inline(always)]
    pub fn neighbor_cells(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.neighbors[cell].iter().copied().map(usize::from)
    }

    /// Adds each interior walk that starts with `walk`, unless its reversal is lexicographically smaller.
    fn add_extensions(&mut self, walk: &mut Vec<u16>) {
        if walk.len() == self.interior_length {
            if walk.iter().le(walk.iter().rev()) {
                self.add_walk(walk);
            }
            return;
        }
        let last_cell = usize::from(walk[walk.len() - 1]);
        for index in 0..self.neighbors[last_cell].len() {
            walk.push(self.neighbors[last_cell][index]);
            self.add_extensions(walk);
            walk.pop();
        }
    }

    fn add_walk(&mut self, walk: &[u16]) {
        let walk_id = self.end_cells.len() as u32;
        let end_cells = [walk[0], walk[walk.len() - 1]];
        self.end_cells.push(end_cells);
        for side in 0..2 {
            self.endpoints[usize::from(end_cells[side])][side].push(WalkEndpoint {
                walk_id,
                opposite_cell: end_cells[1 - side],
            });
        }
        for (index, &cell) in walk.iter().enumerate() {
            let forward = power_of_ten(walk.len() - 1 - index) as u32;
            let backward = power_of_ten(index) as u32;
            let occurrences = &mut self.occurrences[usize::from(cell)];
            match occurrences
                .last_mut()
                .filter(|last| last.walk_id == walk_id)
            {
                Some(revisited) => {
                    revisited.positional_weights[0] += forward;
                    revisited.positional_weights[1] += backward;
                }
                None => occurrences.push(CellOccurrence {
                    walk_id,
                    positional_weights: [forward, backward],
                    end_cells,
                }),
            }
        }
    }
}

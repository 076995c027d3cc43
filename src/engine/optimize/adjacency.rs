//! The neighbors of each cell, as row-major indices.

use crate::grid::{Grid, Moves, Rules};

/// For each cell, the other nonempty cells that are one move away. An empty cell has none.
pub(super) type Adjacency = Vec<Vec<u16>>;

/// `grid` must have fewer than 65,536 cells.
pub(super) fn build_adjacency(grid: &Grid, moves: Moves) -> Adjacency {
    let size = grid.size();
    let rules = Rules {
        moves,
        ..Rules::default()
    };
    let list_neighbors = |cell| {
        rules
            .neighbor_cells(size, cell)
            .filter(|&neighbor| grid[cell].is_some() && grid[neighbor].is_some())
            .map(|neighbor| size.cell_index(neighbor) as u16)
            .collect()
    };
    size.cells().map(list_neighbors).collect()
}

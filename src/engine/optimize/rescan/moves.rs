//! The moves of a rescan, which can afford ones that change many cells.
//!
//! A good grid is close to a lattice in which each row, or each column, repeats three digits.
//! Exchanging two digits along a line gives another such lattice. Single swaps would have to move a
//! defect along the whole line to get there.

use crate::{
    engine::optimize::{
        adjacency::Adjacency,
        annealing::{SearchMove, swap_pairs},
    },
    grid::{Cell, Digit, Region, Size},
};

/// Lists the moves that change only `free_cells`, which must be sorted.
pub(super) fn list_moves(
    size: Size,
    adjacency: &Adjacency,
    free_cells: &[usize],
) -> Vec<SearchMove> {
    let are_all_free = free_cells.len() == size.cell_count();
    let mut moves = Vec::new();
    for &cell in free_cells {
        moves.extend(Digit::iter().map(|digit| SearchMove::Assign(cell, digit)));
        for cells in swap_pairs(cell, adjacency, free_cells) {
            moves.push(SearchMove::Swap(cells));
            if are_all_free {
                let regions = list_exchange_regions(cells.map(|cell| size.cell_at(cell)), size);
                moves.extend(regions.map(|region| SearchMove::Exchange {
                    cells,
                    region,
                    size,
                }));
            }
        }
    }
    if are_all_free {
        for a in Digit::iter() {
            let larger_digits = Digit::iter().filter(|&b| b > a);
            moves.extend(larger_digits.map(|b| SearchMove::Relabel([a, b])));
        }
    }
    moves
}

/// Returns the rows and the columns of two adjacent cells: whole, and from those cells to the nearer border.
fn list_exchange_regions([a, b]: [Cell; 2], size: Size) -> [Region; 4] {
    let (pair, last) = (Region::between(a, b), size.last_cell());
    let (start, end) = (pair.corner, pair.last_cell());
    let extend_to_border = |start: usize, end: usize, last: usize| {
        if start <= last - end {
            (0, end)
        } else {
            (start, last)
        }
    };
    let (rows, columns) = ((start.row, end.row), (start.column, end.column));
    let outer_rows = extend_to_border(start.row, end.row, last.row);
    let outer_columns = extend_to_border(start.column, end.column, last.column);
    [
        (rows, outer_columns),
        (outer_rows, columns),
        (rows, (0, last.column)),
        ((0, last.row), columns),
    ]
    .map(|(rows, columns)| {
        Region::between(Cell::new(rows.0, columns.0), Cell::new(rows.1, columns.1))
    })
}

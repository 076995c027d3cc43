//! A region with its halo: the cells that a walk through the region can reach.

use crate::{
    engine::{Board, Number, number::count_digits},
    grid::{Cell, Digit, Grid, Region, Rules},
};

pub(super) struct LocalSubgrid {
    /// The position of the top left cell in the whole grid.
    corner: Cell,
    grid: Grid,
    rules: Rules,
}

impl LocalSubgrid {
    /// Copies every cell of `grid` that a walk through `region` for at most `max_number` can visit.
    pub fn new(region: Region, max_number: Number, grid: &Grid, rules: Rules) -> Self {
        let radius = count_digits(max_number) - 1;
        let [first, last] = [region.corner, region.last_cell()]
            .map(|cell| Region::from_center(cell, radius, grid.size()));
        let Region { corner, size } = Region::between(first.corner, last.last_cell());
        let grid = grid.window(corner, size);
        Self {
            corner,
            grid,
            rules,
        }
    }

    /// Converts `cell` from a position in the whole grid.
    pub const fn to_local_cell(&self, cell: Cell) -> Cell {
        Cell::new(cell.row - self.corner.row, cell.column - self.corner.column)
    }

    pub fn build_board(&self) -> Board {
        Board::new(&self.grid, self.rules)
    }
}

/// Returns the first of the ascending `numbers` that is not spelled near `cell` after `digit` is
/// written in it.
pub(super) fn find_first_missing_after(
    cell: Cell,
    digit: Digit,
    numbers: &[Number],
    board: &Board,
) -> Option<Number> {
    let mut subgrid = LocalSubgrid::new(
        Region::between(cell, cell),
        *numbers.last()?,
        board.grid(),
        board.rules,
    );
    let local_cell = subgrid.to_local_cell(cell);
    subgrid.grid[local_cell] = Some(digit);
    let board = subgrid.build_board();
    numbers
        .iter()
        .copied()
        .find(|&number| !board.can_spell(number))
}

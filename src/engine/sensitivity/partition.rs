//! Splits a grid into disjoint parts. A number that two disjoint parts spell depends on no cell.

use crate::{
    engine::{Board, CellSet},
    grid::{Axis, Cell, Digit, Grid, Region},
};

/// Boards of disjoint parts of a grid.
pub(super) type Partition = Vec<Board>;

/// Returns the bisections of `grid` between rows and between columns.
pub(super) fn build_partitions(grid: &Grid, board: &Board) -> Vec<Partition> {
    [Axis::Row, Axis::Column]
        .map(|axis| bisect_grid(grid, board, axis))
        .into()
}

/// Splits `grid` at the median position of its rarest digit. Splitting at the center could leave
/// a part with only filler digits, which would prove no number independent.
fn bisect_grid(grid: &Grid, board: &Board, axis: Axis) -> Partition {
    let rarest_digit_cells = Digit::iter()
        .map(|digit| board.get_digit_cells(digit))
        .filter(|cells| !cells.is_empty())
        .min_by_key(|cells| cells.len());
    let mut coordinates: Vec<_> = rarest_digit_cells
        .into_iter()
        .flat_map(CellSet::iter)
        .map(|cell| cell.get_coordinate(axis))
        .collect();
    coordinates.sort_unstable();
    let median = coordinates.get(coordinates.len() / 2).copied().unwrap_or(0);

    let last_cell = grid.size().last_cell();
    let (first_end, second_start) = match axis {
        Axis::Row => (
            Cell::new(median.saturating_sub(1), last_cell.column),
            Cell::new(median, 0),
        ),
        Axis::Column => (
            Cell::new(last_cell.row, median.saturating_sub(1)),
            Cell::new(0, median),
        ),
    };
    let copy_part = |start, end| {
        let Region { corner, size } = Region::between(start, end);
        grid.window(corner, size)
    };
    // A grid cannot have zero cells, so one empty cell represents an empty first part.
    let first_part = if median == 0 {
        Grid::new_empty(Region::between(last_cell, last_cell).size)
    } else {
        copy_part(Cell::default(), first_end)
    };
    [first_part, copy_part(second_start, last_cell)]
        .map(|part| Board::new(&part, board.rules))
        .into()
}

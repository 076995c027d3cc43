//! A naive solver that is the test oracle for the engine. It shares no code with the engine.

use std::collections::BTreeSet;

use digitwalk::grid::{Cell, Grid, Moves, Rules};

pub fn is_move(rules: Rules, from: Cell, to: Cell) -> bool {
    match (from.row.abs_diff(to.row), from.column.abs_diff(to.column)) {
        (0, 0) => rules.stay,
        (0, 1) | (1, 0) => true,
        (1, 1) => rules.moves == Moves::King,
        _ => false,
    }
}

/// Returns the last cells of the walks that spell `number` without visiting `masked_cell`.
pub fn compute_frontier(
    grid: &Grid,
    rules: Rules,
    number: u64,
    masked_cell: Option<Cell>,
) -> BTreeSet<Cell> {
    let has_last_digit = |cell: Cell| {
        grid.size().contains(cell)
            && Some(cell) != masked_cell
            && grid[cell].is_some_and(|digit| u64::from(digit.value()) == number % 10)
    };
    if number < 10 {
        return grid
            .size()
            .cells()
            .filter(|&cell| has_last_digit(cell))
            .collect();
    }
    let mut ends = BTreeSet::new();
    for from in compute_frontier(grid, rules, number / 10, masked_cell) {
        for row in from.row.saturating_sub(1)..=from.row + 1 {
            let adjacent_cells = (from.column.saturating_sub(1)..=from.column + 1)
                .map(|column| Cell::new(row, column));
            ends.extend(
                adjacent_cells.filter(|&to| has_last_digit(to) && is_move(rules, from, to)),
            );
        }
    }
    ends
}

pub fn can_spell(grid: &Grid, rules: Rules, number: u64) -> bool {
    !compute_frontier(grid, rules, number, None).is_empty()
}

pub fn answer(grid: &Grid, rules: Rules) -> u64 {
    (u64::from(!rules.from_zero)..)
        .find(|&number| !can_spell(grid, rules, number))
        .unwrap()
}

/// Counts the walks that spell `number`, by following each one.
pub fn count_walks(grid: &Grid, rules: Rules, number: u64) -> u128 {
    let mut walk_ends: Vec<Option<Cell>> = vec![None];
    for character in number.to_string().chars() {
        let has_digit = |cell: &Cell| grid[*cell].is_some_and(|digit| digit.to_char() == character);
        let cells = Vec::from_iter(grid.size().cells().filter(has_digit));
        let extend_walk = |end: Option<Cell>| {
            let is_reachable = move |to: &Cell| end.is_none_or(|from| is_move(rules, from, *to));
            cells.iter().copied().filter(is_reachable).map(Some)
        };
        walk_ends = walk_ends.into_iter().flat_map(extend_walk).collect();
    }
    walk_ends.len() as u128
}

//! The incremental solver against a full solve, over long sequences of edits, pastes and undo.

use std::cmp::Ordering;

use digitwalk::{
    catalog,
    engine::{Board, Canceled, Control, Solver},
    grid::{Cell, Digit, Grid, Moves, Region, Rules},
};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::random_grid;

/// Counts the incremental results, by how they compare with the previous answer.
#[derive(Debug, Default)]
struct OutcomeCounts {
    lowered: usize,
    unchanged: usize,
    raised: usize,
}

impl OutcomeCounts {
    fn assert_at_least(&self, min_count: usize) {
        let count = self.lowered.min(self.unchanged).min(self.raised);
        assert!(count >= min_count, "expected {min_count} of each: {self:?}");
    }
}

fn all_rule_sets() -> impl Iterator<Item = Rules> {
    (0..8).map(|bits| Rules {
        moves: [Moves::Orthogonal, Moves::King][bits & 1],
        stay: bits & 2 != 0,
        from_zero: bits & 4 != 0,
    })
}

fn solve_fully(grid: &Grid, rules: Rules) -> Solver {
    let board = Board::new(grid, rules);
    Solver::from_board(board, &Control::default()).unwrap()
}

/// Changes some cells of `grid`. A digit of 10 empties its cell.
fn edit_randomly(grid: &mut Grid, rules: Rules, answer: u64, rng: &mut Xoshiro256PlusPlus) {
    let (size, board) = (grid.size(), Board::new(grid, rules));
    let random_cell = size.cell_at(rng.random_range(0..size.cell_count()));
    match rng.random_range(0..6) {
        // A paste.
        0 => {
            for cell in Region::from_center(random_cell, 1, size).cells() {
                grid[cell] = Digit::new(rng.random_range(0..=10));
            }
        }
        // An edit that probably makes the answer spelled.
        1 | 2 => {
            let end = board.compute_frontier(answer / 10).iter().last();
            let neighbor = end.and_then(|end| rules.neighbor_cells(size, end).last());
            grid[neighbor.unwrap_or(random_cell)] = Some(Digit::from_last_digit(answer));
        }
        // An edit on a walk for a smaller number.
        3 => {
            let walk = board.walk(rng.random_range(answer / 2..=answer));
            let cell = walk.map_or(random_cell, |walk| walk[rng.random_range(0..walk.len())]);
            grid[cell] = Digit::new(rng.random_range(0..=10));
        }
        _ => grid[random_cell] = Digit::new(rng.random_range(0..=10)),
    }
}

fn check_edit_sequence(
    mut grid: Grid,
    rules: Rules,
    step_count: usize,
    counts: &mut OutcomeCounts,
) {
    let mut solver = solve_fully(&grid, rules);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(solver.answer());
    let mut undo_stack = Vec::new();
    for step in 0..step_count {
        if rng.random_bool(0.45)
            && let Some(previous_grid) = undo_stack.pop()
        {
            grid = previous_grid;
        } else {
            undo_stack.push(grid.clone());
            edit_randomly(&mut grid, rules, solver.answer(), &mut rng);
        }
        // The explorer skips a grid when keys arrive faster than results.
        if rng.random_bool(0.15) {
            continue;
        }
        let (board, old_answer) = (Board::new(&grid, rules), solver.answer());
        solver = solver
            .solve_edited(board.clone(), &Control::default())
            .unwrap();
        let expected = digitwalk::solve(&grid, rules);
        assert_eq!(solver.answer(), expected, "step {step}, {rules}, {grid:?}");
        let count = match expected.cmp(&old_answer) {
            Ordering::Less => &mut counts.lowered,
            Ordering::Equal => &mut counts.unchanged,
            Ordering::Greater => &mut counts.raised,
        };
        *count += usize::from(solver.is_incremental());
    }
}

#[test]
fn edits_of_random_grids_match_a_full_solve() {
    for (seed, rules) in (0..).zip(all_rule_sets()) {
        let mut counts = OutcomeCounts::default();
        for size in ["1", "3", "1x70", "200x2", "6", "9", "14", "25", "40"] {
            check_edit_sequence(random_grid(size, seed), rules, 120, &mut counts);
        }
        counts.assert_at_least(50);
    }
}

#[test]
fn edits_of_optimized_grids_match_a_full_solve() {
    let mut counts = OutcomeCounts::default();
    for example in catalog::all_examples() {
        check_edit_sequence(example.grid(), example.rules(), 30, &mut counts);
    }
    counts.assert_at_least(10);
}

#[test]
fn edits_of_near_uniform_grids_match_a_full_solve() {
    for (seed, rules) in (0..).zip(all_rule_sets()) {
        let mut counts = OutcomeCounts::default();
        for filler in [None, Digit::new(0), Digit::new(1)] {
            for min_kept_digit in [5, 9] {
                let (mut grid, selector) = (random_grid("24", seed), random_grid("24", seed + 8));
                for cell in grid.size().cells() {
                    if selector[cell] < Digit::new(min_kept_digit) {
                        grid[cell] = filler;
                    }
                }
                check_edit_sequence(grid, rules, 100, &mut counts);
            }
        }
        counts.assert_at_least(20);
    }
}

#[test]
fn another_grid_size_or_rules_gets_a_full_solve() {
    let rules = Rules::default();
    let solver = solve_fully(&random_grid("20", 1), rules);
    for (grid, rules) in [
        (random_grid("20", 2), rules),
        (random_grid("21", 1), rules),
        (
            random_grid("20", 1),
            Rules {
                stay: true,
                ..rules
            },
        ),
    ] {
        let (board, expected) = (Board::new(&grid, rules), digitwalk::solve(&grid, rules));
        let actual = solver
            .solve_edited(board.clone(), &Control::default())
            .unwrap();
        assert_eq!(
            (actual.answer(), actual.is_incremental()),
            (expected, false)
        );
    }
}

#[test]
fn a_canceled_update_returns_no_answer() {
    let (mut grid, rules, control) = (random_grid("20", 1), Rules::default(), Control::default());
    let solver = solve_fully(&grid, rules);
    grid[Cell::new(5, 5)] = None;
    control.request_cancel();
    let board = Board::new(&grid, rules);
    let result = solver.solve_edited(board.clone(), &control);
    assert_eq!(result.err(), Some(Canceled));
}

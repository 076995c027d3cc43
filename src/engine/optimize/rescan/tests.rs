//! The rescan against the exact solver, along random sequences of moves.

use rand::SeedableRng;

use super::*;
use crate::{
    engine::{Board, Control, DominatedNumber},
    grid::{Cell, RandomGridSpec, Region},
};

const NO_UPDATE: WeightUpdate = WeightUpdate {
    increment: 0.0,
    decay: 0.0,
};

fn list_missing_numbers(search: &mut RescanSearch) -> Vec<Number> {
    let mut numbers = Vec::new();
    let _ = scan_rows::<()>(&mut search.table, &search.rows, |row, missing| {
        let start = search.rows[row].prefix * 1000;
        missing.for_each_set_bit(|bit| numbers.push(start + SuffixSet::get_suffix(bit)));
        ControlFlow::Continue(())
    });
    numbers
}

#[test]
fn the_missing_numbers_and_the_cost_follow_every_move() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (size, goal) in [
        ("8x14", 12_345),
        ("7", 2000),
        ("9x11", 9876),
        ("16x9", 23_456),
        ("12", 100_001),
    ] {
        for stay in [false, true] {
            let rules = Rules {
                moves: Moves::King,
                stay,
                from_zero: false,
            };
            let mut grid = RandomGridSpec::new(size.parse().unwrap(), 1).generate_grid();
            grid[Cell::new(0, 0)] = None;
            let mut search = RescanSearch::new(&grid, rules, rng.clone());
            search.load_state(&grid, goal);
            search.update_weights(NO_UPDATE);
            let initial_cost = search.cumulative_costs[search.rows.len() - 1];
            for _ in 0..300 {
                let cells = [(); 2].map(|()| rng.random_range(1..grid.digits().len()));
                search.try_move(SearchMove::Swap(cells), 1.0);
                let region = Region::between(
                    Cell::new(1, 0),
                    grid.size().cell_at(cells[0].max(grid.size().columns())),
                );
                search.try_move(
                    SearchMove::Exchange {
                        cells,
                        region,
                        size: grid.size(),
                    },
                    1.0,
                );
                search.try_move(
                    SearchMove::Assign(cells[0], Digit::from_last_digit(rng.random())),
                    1.0,
                );
            }
            let cost = search.cumulative_costs[search.rows.len() - 1];
            assert!(cost < initial_cost);

            let mut edited = Grid::new(grid.size(), search.digits.clone());
            edited[Cell::new(0, 0)] = None;
            let board = Board::new(&edited, rules);
            let mut expected = board
                .collect_missing(0..goal, usize::MAX, &Control::default())
                .unwrap();
            let mut actual = list_missing_numbers(&mut search);
            actual.sort_unstable();
            assert_eq!(actual.len() as f32, cost);
            assert!(
                actual
                    .iter()
                    .all(|number| expected.binary_search(number).is_ok())
            );
            // Of the numbers as long as the goal, only those that a smaller one implies may be left out.
            expected.retain(|&number| {
                number.ilog10() == goal.ilog10()
                    && DominatedNumber::from_number(number, rules).is_none()
            });
            assert!(
                expected
                    .iter()
                    .all(|number| actual.binary_search(number).is_ok())
            );
        }
    }
}

#[test]
fn a_record_reaches_its_answer_as_a_goal_and_no_more() {
    let is_covered = |record: &&crate::catalog::Record| {
        RescanSearch::is_supported(record.size(), record.rules) && record.example.answer >= 2000
    };
    for record in crate::catalog::RECORDS.iter().filter(is_covered) {
        let (grid, answer) = (record.example.grid(), record.example.answer);
        let mut search =
            RescanSearch::new(&grid, record.rules, Xoshiro256PlusPlus::seed_from_u64(1));
        for (goal, expected_bound) in [(answer, Number::MAX), (answer + 1, answer)] {
            search.load_state(&grid, goal);
            search.update_weights(NO_UPDATE);
            assert_eq!(
                search.answer_estimate(),
                Some(expected_bound),
                "{}",
                record.example.name
            );
            assert_eq!(search.is_goal_reached(), goal == answer);
        }
    }
}

#[test]
fn undoing_a_swap_restores_the_slots_of_full_classes() {
    // Each digit fills all 28 of its slots.
    let digits = (0..7 * 16).map(|cell| (cell, Digit::from_last_digit(1 + cell as Number % 4)));
    let mut table = SuffixTable::new("7x16".parse().unwrap());
    table.set_digits(digits);
    let expected_slots = table.root;
    let [one, two] = [1, 2].map(Digit::from_last_digit);
    table.set_digits([(0, two), (1, one)].into_iter());
    table.set_digits([(0, one), (1, two)].into_iter());
    assert_eq!(table.root, expected_slots);
}

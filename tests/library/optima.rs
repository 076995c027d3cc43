//! The exhaustive search and the upper bound, against brute force, the optimizer and real grids.

mod plain_search;

use std::{num::NonZeroUsize, time::Instant};

use digitwalk::{
    catalog::RECORDS,
    engine::{
        Canceled, Control,
        optimize::{Optimizer, compute_upper_bound, search_exhaustively},
    },
    grid::{Digit, Grid, Moves, RandomGridSpec, Rules, Size},
};
use proptest::prelude::*;

use crate::support::{any_grid, any_rules, create_seeded_config, reference_solver};

fn all_rule_sets() -> impl Iterator<Item = Rules> {
    (0..8).map(|bits| Rules {
        moves: [Moves::Orthogonal, Moves::King][bits & 1],
        stay: bits & 2 != 0,
        from_zero: bits & 4 != 0,
    })
}

fn create_control(step_budget: u32) -> Control {
    Control::new(NonZeroUsize::new(1)).with_step_budget(step_budget)
}

fn parse_size(text: &str) -> Size {
    text.parse().unwrap()
}

/// Returns `true` if the search finds a grid, whose answer the reference solver then checks.
fn is_reachable(size: Size, rules: Rules, goal: u64) -> bool {
    let control = Control::new(NonZeroUsize::new(2));
    let found = search_exhaustively(size, rules, goal, &control).unwrap();
    if let Some(found) = &found {
        assert_eq!(found.grid.size(), size);
        assert!(reference_solver::answer(&found.grid, rules) >= goal);
    }
    found.is_some()
}

#[track_caller]
fn assert_optimum(size: Size, rules: Rules, optimum: u64) {
    assert!(is_reachable(size, rules, optimum), "{size}, {rules}");
    assert!(!is_reachable(size, rules, optimum + 1), "{size}, {rules}");
    assert!(compute_upper_bound(size, rules).to_number() >= Some(optimum));
}

#[test]
fn optima_match_an_enumeration_of_all_grids() {
    for size in ["1", "1x2", "3x1", "2"].map(parse_size) {
        let cell_count = size.cell_count() as u32;
        let build_grid = |code: u64| {
            let digits = (0..cell_count).map(|cell| code / 10_u64.pow(cell));
            Grid::new(size, digits.map(Digit::from_last_digit).collect())
        };
        for rules in all_rule_sets() {
            let grids = (0..10_u64.pow(cell_count)).map(build_grid);
            let answers = grids.map(|grid| reference_solver::answer(&grid, rules));
            assert_optimum(size, rules, answers.max().unwrap());
        }
    }
}

#[test]
fn optima_match_a_plain_cell_by_cell_search() {
    for size in ["1x11", "2x5", "6x2", "3x4"].map(parse_size) {
        for rules in all_rule_sets().filter(|rules| !rules.from_zero) {
            let optimum = (10..).find(|&goal| !plain_search::is_reachable(size, rules, goal + 1));
            assert_optimum(size, rules, optimum.unwrap());
        }
    }
}

#[test]
fn every_proved_record_is_proved_again() {
    let proved_records: Vec<_> = RECORDS.iter().filter(|record| record.is_proved).collect();
    assert!(proved_records.len() >= 18);
    for record in proved_records {
        assert_optimum(record.size(), record.rules, record.example.answer);
    }
}

/// An optimized grid leaves little slack, so a pruning rule that is too strict would reject its answer.
#[test]
fn the_search_reaches_every_answer_that_annealing_reaches() {
    for size in ["1x20", "2x9", "3x5", "3x6", "4", "5x4"].map(parse_size) {
        for rules in all_rule_sets().filter(|rules| !rules.from_zero) {
            // With an empty cell, the optimizer does not use the exhaustive search.
            let padded_size = Size::new(size.rows() + 1, size.columns()).unwrap();
            let mut digits = RandomGridSpec::new(size, 1)
                .generate_grid()
                .digits()
                .to_vec();
            digits.resize(padded_size.cell_count(), None);
            let optimizer = Optimizer::new(Grid::new(padded_size, digits), rules).unwrap();
            let initial_answer = optimizer.status().best.answer;
            let answer = optimizer.run(None, 1, &create_control(20_000)).answer;
            assert!(answer > initial_answer.max(10), "{size}, {rules}, {answer}");
            assert!(
                is_reachable(size, rules, answer),
                "{size}, {rules}, {answer}"
            );
        }
    }
}

#[test]
fn the_optimizer_stops_with_a_proof() {
    for (size, expected_answer) in [("2x3", 7), ("3x4", 18), ("4", 33), ("5", 58)] {
        let grid = RandomGridSpec::new(parse_size(size), 1).generate_grid();
        let optimizer = Optimizer::new(grid, Rules::default()).unwrap();
        let best = optimizer.run(None, 1, &create_control(100_000_000));
        assert_eq!(best.answer, expected_answer);
        assert!(optimizer.status().is_optimal);
    }
}

#[test]
fn a_grid_of_more_than_64_cells_is_searched() {
    assert!(is_reachable(parse_size("9"), Rules::default(), 30));
    assert!(!is_reachable(parse_size("1x70"), Rules::default(), 200));
    assert!(!is_reachable(parse_size("9"), Rules::default(), 20_000));
}

#[test]
fn an_intractable_search_stops_at_its_deadline_or_on_cancellation() {
    for (size, goal) in [("7", 250), ("9", 400), ("30", 20_000)] {
        for control in [
            Control::default().with_deadline(Some(Instant::now())),
            create_control(10),
        ] {
            assert_eq!(
                search_exhaustively(parse_size(size), Rules::default(), goal, &control),
                Err(Canceled)
            );
        }
    }
}

#[test]
fn the_bound_has_the_values_of_the_worked_examples() {
    let format_bound = |size, rules| compute_upper_bound(parse_size(size), rules).to_string();
    assert_eq!(format_bound("4x5", Rules::default()), "47");
    assert_eq!(format_bound("7", Rules::default()), "267");
    assert_eq!(
        format_bound("160", all_rule_sets().nth(1).unwrap()),
        "10^29"
    );
}

proptest! {
    #![proptest_config(create_seeded_config(100))]

    #[test]
    fn no_grid_exceeds_the_bound(grid in any_grid(7), rules in any_rules(), seed in any::<u64>()) {
        let bound = compute_upper_bound(grid.size(), rules).to_number().unwrap();
        prop_assert!(reference_solver::answer(&grid, rules) <= bound);
        let digit_count = grid.digits().iter().flatten().count() as u64;
        prop_assume!(digit_count > 0);
        let best = Optimizer::new(grid, rules).unwrap().run(None, seed, &create_control(3000));
        // One cell for each of the first digits is always possible.
        let min_answer = rules.first_number() + digit_count.min(9);
        prop_assert!((min_answer..=bound).contains(&best.answer), "{}", best.answer);
    }
}

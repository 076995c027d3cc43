//! The engine against the reference solver.

use std::{
    collections::BTreeSet,
    num::NonZeroUsize,
    ops::{ControlFlow, Range},
    sync::Mutex,
    time::{Duration, Instant},
};

use crate::support::{any_grid, any_rules, create_seeded_config, random_grid, reference_solver};
use digitwalk::{
    engine::{
        AnswerDistribution, Board, Canceled, Control, EditRanker, MAX_NUMBER, MinFrontier,
        ScoredEdit, Solver, WhatIf, decimal_digits,
        optimize::{Optimizer, OptimizerError},
        split_by_digit_count,
    },
    grid::{Cell, Digit, Grid, Moves, RandomGridSpec, Region, Rules},
};
use proptest::prelude::*;

/// Only a faulty search reaches this timeout.
const OPTIMIZER_TIMEOUT: Duration = Duration::from_secs(60);

pub const KING_RULES: Rules = Rules {
    moves: Moves::King,
    stay: false,
    from_zero: false,
};

fn create_control(thread_count: usize) -> Control {
    Control::new(NonZeroUsize::new(thread_count))
}

fn solve_serially(grid: &Grid, rules: Rules) -> u64 {
    Board::new(grid, rules).answer(&create_control(1)).unwrap()
}

fn apply_edit(grid: &Grid, cell: Cell, digit: Digit) -> Grid {
    let mut grid = grid.clone();
    grid[cell] = Some(digit);
    grid
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn answers_match_the_reference_solver(grid in any_grid(18), rules in any_rules()) {
        prop_assert_eq!(solve_serially(&grid, rules), reference_solver::answer(&grid, rules));
    }

    #[test]
    fn missing_numbers_match_the_reference_solver_from_any_start(grid in any_grid(14), rules in any_rules(), from in 0..30_000_u64, shift in 0..12_u32) {
        let (board, from) = (Board::new(&grid, rules), from >> shift);
        let is_missing = |&number: &u64| number >= rules.first_number() && !reference_solver::can_spell(&grid, rules, number);
        prop_assert_eq!(board.find_next_missing(from, &create_control(2)), Ok((from..).find(is_missing)));
        prop_assert_eq!(board.find_previous_missing(from, &create_control(2)), Ok((0..from).rev().find(is_missing)));
        prop_assert_eq!(board.collect_missing(from..from + 150, usize::MAX, &create_control(2)), Ok((from..from + 150).filter(is_missing).collect()));
    }

    #[test]
    fn explanations_and_walks_match_the_reference_solver(grid in prop_oneof![any_grid(12), any_grid(48)], rules in any_rules(), number in 0..100_000_u64, shift in 0..16_u32) {
        let (board, number) = (Board::new(&grid, rules), number >> shift);
        let explanation = board.explain(number);
        prop_assert_eq!(explanation.is_spelled(), reference_solver::can_spell(&grid, rules, number));
        for step in &explanation.steps {
            let frontier = reference_solver::compute_frontier(&grid, rules, step.prefix, None);
            let beside: BTreeSet<_> = grid.size().cells().filter(|&to| grid[to].is_some() && frontier.iter().any(|&from| reference_solver::is_move(rules, from, to))).collect();
            prop_assert_eq!(step.frontier_size, frontier.len());
            // On the larger grids, these compare sparse sets with dense ones.
            prop_assert_eq!(&step.frontier, &board.compute_frontier(step.prefix));
            prop_assert_eq!(&step.neighbors, &board.compute_neighbors(&step.frontier));
            for digit in Digit::iter() {
                let digit_cells = || beside.iter().filter(|&&cell| grid[cell] == Some(digit));
                prop_assert_eq!(step.child_sizes[digit.index()], digit_cells().count());
            }
            prop_assert_eq!(step.frontier.iter().collect::<BTreeSet<_>>(), frontier);
            prop_assert_eq!(step.next_digits, beside.iter().filter_map(|&cell| grid[cell]).collect());
            prop_assert_eq!(step.neighbors.iter().collect::<BTreeSet<_>>(), beside);
        }
        let walk = board.walk(number);
        prop_assert_eq!(walk.is_some(), explanation.is_spelled());
        if let Some(walk) = walk {
            prop_assert!(walk.iter().map(|&cell| grid[cell]).eq(decimal_digits(number).map(Some)));
            prop_assert!(walk.windows(2).all(|pair| reference_solver::is_move(rules, pair[0], pair[1])));
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(100))]

    #[test]
    fn best_edits_match_exhaustive_search(grid in any_grid(13), rules in any_rules()) {
        let what_if = WhatIf::new(&Solver::new(grid.clone(), rules).unwrap(), &create_control(2)).unwrap();
        let mut expected_edits = Vec::new();
        for (cell, digit) in grid.size().cells().flat_map(|cell| Digit::iter().map(move |digit| (cell, digit))) {
            let answer = solve_serially(&apply_edit(&grid, cell, digit), rules);
            prop_assert_eq!(what_if.compute_answer_after(cell, digit, &create_control(1)), Ok(answer));
            expected_edits.extend((answer > what_if.answer()).then_some(ScoredEdit { cell, digit, answer }));
        }
        expected_edits.sort_by_key(|edit| std::cmp::Reverse(edit.answer));
        let ranker = EditRanker::new(&Solver::new(grid.clone(), rules).unwrap(), &create_control(2)).unwrap();
        for max_count in [0, 3, usize::MAX] {
            prop_assert_eq!(ranker.find_best_edits(max_count, &create_control(2)), Ok(expected_edits[..max_count.min(expected_edits.len())].to_vec()));
        }
        prop_assert_eq!(what_if.best_edits(usize::MAX, &create_control(2)), Ok(expected_edits));
    }

    #[test]
    fn a_solver_follows_its_edits(grid in any_grid(10), rules in any_rules(), edits in prop::collection::vec((any::<prop::sample::Index>(), 0..=10_u8), 0..4)) {
        let (mut solver, mut expected_grid) = (Solver::new(grid.clone(), rules).unwrap(), grid);
        for (index, value) in edits {
            let cell = expected_grid.size().cell_at(index.index(expected_grid.size().cell_count()));
            solver.set_cell(cell, Digit::new(value));
            expected_grid[cell] = Digit::new(value);
        }
        prop_assert_eq!(solver.grid(), &expected_grid);
        let expected = (rules.first_number()..).filter(|&number| !reference_solver::can_spell(&expected_grid, rules, number));
        prop_assert_eq!(Vec::from_iter(solver.missing_numbers().take(20)), Vec::from_iter(expected.take(20)));
        prop_assert_eq!(WhatIf::new(&solver, &create_control(1)).unwrap().answer(), solver.answer());
    }

    #[test]
    fn walk_counts_match_the_reference_solver(grid in any_grid(12), rules in any_rules(), number in 0..100_000_u64, shift in 0..16_u32) {
        let board = Board::new(&grid, rules);
        let explanation = board.explain(number >> shift);
        let expected = explanation.steps.iter().map(|step| reference_solver::count_walks(&grid, rules, step.prefix));
        prop_assert_eq!(board.count_walks(&explanation, &create_control(1)), Ok(expected.collect()));
    }

    #[test]
    fn min_frontiers_match_the_reference_solver(grid in any_grid(14), rules in any_rules(), range_length in 1..40_u64) {
        let groups = split_by_digit_count(rules.first_number()..reference_solver::answer(&grid, rules));
        let split_group = |group: Range<u64>| group.clone().step_by(range_length as usize).map(move |start| start..group.end.min(start + range_length));
        let ranges = Vec::from_iter(groups.into_iter().flat_map(split_group));
        let measure_frontier = |number| MinFrontier { number, frontier_size: reference_solver::compute_frontier(&grid, rules, number, None).len() };
        let expected = ranges.iter().map(|range| range.clone().map(measure_frontier).min_by_key(|min| min.frontier_size).unwrap());
        prop_assert_eq!(Board::new(&grid, rules).find_min_frontiers(&ranges, &create_control(1)), Ok(expected.collect()));
    }

    #[test]
    fn critical_cells_match_the_reference_solver(grid in any_grid(8), rules in any_rules()) {
        let what_if = WhatIf::new(&Solver::new(grid.clone(), rules).unwrap(), &create_control(2)).unwrap();
        let below = rules.first_number()..reference_solver::answer(&grid, rules);
        let depends_on = |number, cell| reference_solver::compute_frontier(&grid, rules, number, Some(cell)).is_empty();
        let critical_numbers = below.clone().filter_map(|number| Some((number, grid.size().cells().find(|&cell| depends_on(number, cell))?)));
        prop_assert_eq!(what_if.critical_numbers(), critical_numbers.collect::<Vec<_>>());
        for cell in grid.size().cells() {
            let min_dependent_number = below.clone().find(|&number| reference_solver::compute_frontier(&grid, rules, number, Some(cell)).is_empty());
            prop_assert_eq!(what_if.find_min_dependent_number(cell), min_dependent_number);
            prop_assert_eq!(what_if.critical_cells().contains(cell), min_dependent_number.is_some());
        }
    }

    #[test]
    fn the_optimizer_improves_the_answer_and_edits_only_its_region(grid in any_grid(5), rules in any_rules(), seed: u64, corners: [usize; 2]) {
        let [a, b] = corners.map(|index| grid.size().cell_at(index % grid.size().cell_count()));
        let region = if seed % 2 == 0 { Region::between(a, b) } else { Region::from_size(grid.size()) };
        let initial_answer = reference_solver::answer(&grid, rules);
        let can_improve = region
            .cells()
            .filter(|&cell| grid[cell].is_some())
            .any(|cell| Digit::iter().any(|digit| solve_serially(&apply_edit(&grid, cell, digit), rules) > initial_answer));
        // If one edit raises the answer, the optimizer must raise it. Otherwise it may be optimal.
        let target = can_improve.then_some(initial_answer + 1);
        let timeout = if can_improve { OPTIMIZER_TIMEOUT } else { Duration::from_millis(5) };
        let control = create_control(2).with_deadline(Some(Instant::now() + timeout));
        let optimizer = Optimizer::new_in_region(region, grid.clone(), rules);
        if region.cells().all(|cell| grid[cell].is_none()) {
            prop_assert_eq!(optimizer.err(), Some(OptimizerError::NoDigits));
            return Ok(());
        }
        let record = optimizer.unwrap().run(target, seed, &control);
        for cell in grid.size().cells() {
            prop_assert_eq!(record.grid[cell].is_some(), grid[cell].is_some());
            prop_assert!(region.contains(cell) || record.grid[cell] == grid[cell]);
        }
        prop_assert_eq!(record.answer, reference_solver::answer(&record.grid, rules));
        prop_assert!(record.answer >= target.unwrap_or(initial_answer));
    }
}

/// Large blocks use the inner trie levels, which small grids never reach.
#[test]
fn deep_searches_agree_with_frontiers_on_any_number_of_threads() {
    let stay = |rules| Rules {
        stay: true,
        ..rules
    };
    for (size, rules, start) in [
        ("210", Rules::default(), 123_456),
        ("60x70", stay(Rules::default()), 7_654_321),
        ("4x70000", Rules::default(), 123_456_789),
        ("50", KING_RULES, 23_456_789),
        ("40", stay(KING_RULES), 123_456_789),
    ] {
        let board = Board::new(&random_grid(size, 5), rules);
        let range = start..start + 1_000_000;
        let missing = board
            .collect_missing(range.clone(), usize::MAX, &create_control(1))
            .unwrap();
        assert_eq!(
            board
                .collect_missing(range.clone(), usize::MAX, &create_control(3))
                .unwrap(),
            missing
        );
        for number in range
            .step_by(499)
            .chain(missing.iter().copied().step_by(missing.len() / 500 + 1))
        {
            assert_eq!(
                board.can_spell(number),
                missing.binary_search(&number).is_err(),
                "{number} on {size}"
            );
        }
    }
}

#[test]
fn searches_handle_19_digit_numbers() {
    let board = Board::new(&"999".parse().unwrap(), Rules::default());
    assert!(board.can_spell(MAX_NUMBER));
    assert_eq!(
        board.find_next_missing(MAX_NUMBER, &create_control(1)),
        Ok(None)
    );
    assert_eq!(
        board.find_previous_missing(u64::MAX, &create_control(1)),
        Ok(Some(MAX_NUMBER - 1))
    );
}

#[test]
fn a_canceled_search_reports_the_searched_range() {
    let (board, control) = (
        Board::new(&random_grid("50", 1), Rules::default()),
        create_control(1),
    );
    let mut seen = Vec::new();
    let outcome = board.for_each_missing(0..u64::MAX, &control, |number| {
        seen.push(number);
        control.request_cancel();
        ControlFlow::Continue(())
    });
    assert_eq!(outcome, Err(Canceled));
    assert_eq!(
        board.collect_missing(0..control.progress(), usize::MAX, &create_control(1)),
        Ok(seen)
    );
}

#[test]
fn the_progress_of_a_solve_increases_and_never_exceeds_the_answer() {
    // Its answer has six digits, so the search looks ahead at numbers with seven.
    let (board, control) = (
        Board::new(&random_grid("270", 9), Rules::default()),
        create_control(1),
    );
    let lower_bounds = Mutex::new(Vec::new());
    let answer = board
        .find_answer(&control, |bound| lower_bounds.lock().unwrap().push(bound))
        .unwrap();
    let lower_bounds = lower_bounds.into_inner().unwrap();
    let max_bound = *lower_bounds.last().unwrap();
    assert!((200_000..1_000_000).contains(&answer), "answer = {answer}");
    assert!(lower_bounds.is_sorted(), "lower_bounds = {lower_bounds:?}");
    assert!(
        (200_000..=answer).contains(&max_bound),
        "max_bound = {max_bound}, answer = {answer}"
    );

    assert_eq!(board.answer(&control), Ok(answer));
    assert_eq!(control.progress(), max_bound);
}

#[test]
fn answer_distributions_do_not_depend_on_the_thread_count() {
    let run = |thread_count| {
        AnswerDistribution::sample_grids(
            RandomGridSpec::new("30".parse().unwrap(), 9),
            Rules::default(),
            400,
            &create_control(thread_count),
            |_| (),
        )
        .unwrap()
    };
    let distribution = run(1);
    assert_eq!(distribution, run(4));
    assert_eq!(
        distribution
            .build_histogram(12)
            .iter()
            .map(|bin| bin.count)
            .sum::<usize>(),
        400
    );
    let [_, median, _] = distribution.min_median_max().unwrap();
    assert!(
        distribution.get_fraction_in_range(0..median) < 0.5
            && distribution.get_fraction_in_range(0..median + 1) >= 0.5
    );
}

#[test]
fn the_optimizer_reaches_known_answers() {
    for (size, rules, target) in [
        ("1x5", Rules::default(), 6),
        ("3", Rules::default(), 10),
        (
            "4x5",
            Rules {
                stay: true,
                ..KING_RULES
            },
            120,
        ),
        ("8x14", KING_RULES, 3000),
        (
            "5",
            Rules {
                stay: true,
                ..KING_RULES
            },
            350,
        ),
        // The optimizer indexes numbers of this length by their two-digit prefixes.
        (
            "8",
            Rules {
                stay: true,
                ..KING_RULES
            },
            14_000,
        ),
    ] {
        let optimizer = Optimizer::new(random_grid(size, 1), rules).unwrap();
        let control = create_control(1).with_deadline(Some(Instant::now() + OPTIMIZER_TIMEOUT));
        assert!(
            optimizer.run(Some(target), 1, &control).answer >= target,
            "{size}"
        );
    }
}

#[test]
fn explanations_match_the_snapshot() {
    let mut text = String::new();
    let cases = [
        (
            "1234\n3678\n0154\n9111",
            vec![17, 16, 0, 5, 18, 19, 1754, 1267, 1269, 44],
        ),
        ("123", vec![4]),
        ("123456789", vec![10]),
        ("00\n00", vec![1]),
    ];
    let random = [("6", 3), ("8", 2), ("50", 1)].map(|(size, seed)| random_grid(size, seed));
    let random = random.map(|grid| (vec![solve_serially(&grid, Rules::default())], grid));
    for (numbers, grid) in cases
        .map(|(grid, numbers)| (numbers, grid.parse().unwrap()))
        .into_iter()
        .chain(random)
    {
        for explanation in numbers
            .into_iter()
            .map(|number| Board::new(&grid, Rules::default()).explain(number))
        {
            text += &format!(
                "{explanation}\n{}\n\n---\n",
                explanation.format_comparison(solve_serially(&grid, Rules::default()))
            );
        }
    }
    insta::assert_snapshot!(text);
}

/// Small grids never reach the trie levels at which repeated digits are pruned.
#[test]
fn repeat_pruning_does_not_change_the_answer() {
    for (size, moves) in [
        ("150", Moves::Orthogonal),
        ("330", Moves::Orthogonal),
        ("30", Moves::King),
        ("45", Moves::King),
    ] {
        let rules = Rules {
            moves,
            stay: true,
            from_zero: false,
        };
        let board = Board::new(&random_grid(size, 3), rules);
        assert_eq!(
            board.answer(&create_control(2)).ok(),
            board.find_next_missing(0, &create_control(2)).unwrap(),
            "{size}"
        );
    }
}

/// These seeds include grids with few repair candidates and grids with many.
#[test]
fn best_edits_from_repair_candidates_match_the_full_analysis() {
    let rules = Rules::default();
    for seed in 0..20 {
        let solver = Solver::new(random_grid("60", seed), rules).unwrap();
        let what_if = WhatIf::new(&solver, &create_control(2)).unwrap();
        let ranker = EditRanker::new(&solver, &create_control(2)).unwrap();
        let edits = ranker.find_best_edits(10, &create_control(2)).unwrap();
        assert_eq!(edits, what_if.best_edits(10, &create_control(2)).unwrap());
        assert!(!edits.is_empty());
        for edit in edits {
            assert_eq!(
                solve_serially(&apply_edit(solver.grid(), edit.cell, edit.digit), rules),
                edit.answer
            );
        }
    }
}

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    engine::{
        Board, Control, Number,
        number::{has_repeated_digit, power_of_ten},
    },
    grid::{Moves, RandomGridSpec, Rules, Size},
};

/// Returns, for each `NumberIndex`, whether it is missing.
fn get_missing_flags(coverage: &Coverage) -> Vec<bool> {
    let mut flags = vec![false; coverage.table.index_count()];
    coverage.table.for_each_missing(|index| flags[index] = true);
    flags
}

fn build_coverage(grid: &Grid, rules: Rules, goal: Number) -> Coverage {
    let parameters = CoverageParameters::from_goal(goal);
    let control = Control::default();
    let walk_index =
        InteriorWalkIndex::new(grid, rules.moves, parameters.interior_length, &control).unwrap();
    let mut coverage = Coverage::new(
        Arc::new(walk_index),
        parameters.two_digit_prefixes,
        grid,
        &control,
    )
    .unwrap();
    coverage.table.set_goal(rules, goal, &control).unwrap();
    coverage
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Grids of three distinct digits have many two-digit prefixes.
    #[test]
    fn incremental_counts_equal_a_full_recount(
        (row_count, column_count, interior_length) in (1..6_usize, 1..6_usize, 1..4_usize),
        goal_prefix in prop_oneof![11..=15_u64, Just(30)],
        digit_count in prop_oneof![Just(3_u8), Just(10)],
        (king, stay, seed) in any::<(bool, bool, u64)>(),
        changes in prop::collection::vec((0..25_usize, 0..10_u8), 1..20),
    ) {
        let size = Size::new(row_count, column_count).unwrap();
        let rules = Rules { moves: if king { Moves::King } else { Moves::Orthogonal }, stay, from_zero: false };
        let goal = goal_prefix * power_of_ten(interior_length + 1);
        let spec = RandomGridSpec { size, seed, digits: (0..digit_count).filter_map(Digit::new).collect() };
        let mut coverage = build_coverage(&spec.generate_grid(), rules, goal);
        for (cell, digit) in changes {
            let (cell, digit) = (cell % size.cell_count(), Digit::new(digit % digit_count).unwrap());
            coverage.remove_digit(cell);
            let mut expected = get_missing_flags(&coverage);
            coverage.for_each_gain(cell, |index, gain_digit| expected[index] &= gain_digit != digit.index());
            coverage.insert_digit(cell, digit);
            prop_assert!(get_missing_flags(&coverage) == expected, "for_each_gain must predict the change");
        }

        let grid = Grid::new(size, coverage.digits().to_vec());
        prop_assert_eq!(&coverage.table, &build_coverage(&grid, rules, goal).table);
        let board = Board::new(&grid, rules);
        for number in (goal / 10..goal).step_by(7).filter(|&number| !(stay && has_repeated_digit(number))) {
            let index = coverage.table.get_number_index(number).unwrap();
            prop_assert_eq!(coverage.table.is_missing(index), !board.can_spell(number), "{}", number);
        }
    }

    #[test]
    fn goal_is_reached_exactly_when_it_is_at_most_the_answer(
        (row_count, column_count) in (1..14_usize, 2..14_usize),
        (king, stay, from_zero, seed) in any::<(bool, bool, bool, u64)>(),
    ) {
        let size = Size::new(row_count, column_count).unwrap();
        let rules = Rules { moves: if king { Moves::King } else { Moves::Orthogonal }, stay, from_zero };
        let grid = RandomGridSpec::new(size, seed).generate_grid();
        let answer = Board::new(&grid, rules).answer(&Control::default()).unwrap();
        for goal in [answer.max(1), answer + 1] {
            prop_assert_eq!(build_coverage(&grid, rules, goal).table.is_goal_reached(), goal == answer);
        }
    }
}

//! Helpers shared by the test binaries. Each binary uses only some of them.
#![allow(dead_code)]

pub mod program;
pub mod reference_solver;

use digitwalk::grid::{Digit, DigitSet, Grid, Moves, RandomGridSpec, Rules, Size};
use proptest::{prelude::*, test_runner::RngSeed};

pub const SAMPLE: &str = "4\n1 2 3 4\n3 6 7 8\n0 1 5 4\n9 1 1 1\n";

/// Returns a configuration with a fixed seed, so that every run tests the same cases.
pub fn create_seeded_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2019),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn random_grid(size: &str, seed: u64) -> Grid {
    RandomGridSpec::new(size.parse().unwrap(), seed).generate_grid()
}

pub fn any_rules() -> impl Strategy<Value = Rules> {
    any::<[bool; 3]>().prop_map(|[king, stay, from_zero]| Rules {
        moves: if king { Moves::King } else { Moves::Orthogonal },
        stay,
        from_zero,
    })
}

/// Generates the grids of [`any_full_grid`]. In a third of them, 10% to 90% of the cells are empty.
pub fn any_grid(max_side: usize) -> impl Strategy<Value = Grid> {
    let empty_tenths = prop_oneof![2 => Just(0), 1 => 1..10_u8];
    (any_full_grid(max_side), empty_tenths, any::<u64>()).prop_map(
        |(mut grid, empty_tenths, seed)| {
            let random_digits = RandomGridSpec::new(grid.size(), seed).generate_grid();
            for cell in grid
                .size()
                .cells()
                .filter(|&cell| random_digits[cell] < Digit::new(empty_tenths))
            {
                grid[cell] = None;
            }
            grid
        },
    )
}

/// Generates grids without empty cells: up to `max_side` rows and columns, or one row or column of
/// up to `5 * max_side` cells. A quarter of them use a random subset of the digits.
pub fn any_full_grid(max_side: usize) -> impl Strategy<Value = Grid> {
    let size = prop_oneof![1 => Just((1, 1)), 2 => (Just(1), 1..=5 * max_side), 2 => (1..=5 * max_side, Just(1)), 12 => (1..=max_side, 1..=max_side)];
    let digit_subset = prop::collection::vec(0..10_u64, 1..20)
        .prop_map(|digits| digits.into_iter().map(Digit::from_last_digit).collect());
    let digits = prop_oneof![3 => Just(DigitSet::ALL), 1 => digit_subset];
    (size, any::<u64>(), digits).prop_map(|((rows, columns), seed, digits)| {
        RandomGridSpec {
            size: Size::new(rows, columns).unwrap(),
            seed,
            digits,
        }
        .generate_grid()
    })
}

/// Returns the recovery files in `state_directory`, without its lock files.
pub fn list_recovery_files(state_directory: &std::path::Path) -> Vec<std::path::PathBuf> {
    let entries = std::fs::read_dir(state_directory).into_iter().flatten();
    entries
        .map(|entry| entry.unwrap())
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("unsaved-"))
        .map(|entry| entry.path())
        .collect()
}

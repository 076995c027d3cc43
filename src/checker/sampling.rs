//! Random grids on which a single cell or move decides the answer.
//!
//! On a small uniformly random grid, some digit or pair is absent, and few mistakes change the answer.
//! These grids derive from the records instead, in which almost every move spells a distinct number.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    catalog::find_record,
    engine::optimize::ScoredGrid,
    grid::{Axis, Digit, Grid, Rules, Size, Transform},
};

/// The catalog has a record for every side from 2 to this.
pub const MAX_RECORD_SIDE: usize = 10;
const MAX_POOL_SIDE: usize = 8;
const POOL_SAMPLES_PER_SIDE: usize = 200;

pub type Generator = Xoshiro256PlusPlus;

pub fn create_square_size(side: usize) -> Size {
    Size::new(side, side).expect("side is from 1 to 500")
}

/// The parameters that determine the tests.
#[derive(Clone, Copy, Debug)]
pub struct CaseSpec {
    pub rules: Rules,
    /// The largest N, which `rules` must admit.
    pub max_side: usize,
    pub seed: u64,
    /// Omits every grid that the contest's statement rules out.
    pub is_random_only: bool,
}

/// Returns distinct small grids. The sides alternate, so any prefix has a mix of them.
pub fn generate_pool(spec: CaseSpec) -> Vec<ScoredGrid> {
    let mut rng = Generator::seed_from_u64(spec.seed);
    let mut seen_grids = HashSet::new();
    let mut pool = Vec::new();
    // On a record for staying, a solution that cannot stay fails at 11, as one that cannot
    // revisit does. Only the default rules' records distinguish such mistakes.
    let records_by_side: Vec<_> = (1..=spec.max_side.min(MAX_POOL_SIDE))
        .map(|side| [spec.rules, Rules::default()].map(|rules| load_dense_grid(side, rules)))
        .collect();
    for sample_index in 0..POOL_SAMPLES_PER_SIDE {
        for (side, records) in (1..).zip(&records_by_side) {
            let mut grid = permute_grid(&records[sample_index % 2], &mut rng);
            for _ in 0..rng.random_range(0..3) {
                let cell = grid.size().cell_at(rng.random_range(0..side * side));
                grid[cell] = Digit::new(rng.random_range(0..10));
            }
            // A tiny grid has a large answer only if it has each of the smallest digits.
            if side <= 3 && rng.random() {
                grid = shuffle_first_digits(side, spec.rules, &mut rng);
            }
            if seen_grids.insert(grid.clone()) {
                pool.push(ScoredGrid::from_grid(grid, spec.rules));
            }
        }
    }
    pool
}

/// Returns the record for `side`, which is at most [`MAX_RECORD_SIDE`], or else the default rules' record.
pub fn load_dense_grid(side: usize, rules: Rules) -> Grid {
    let size = create_square_size(side);
    match find_record(size, rules).or_else(|| find_record(size, Rules::default())) {
        Some(record) => record.example.grid(),
        None => Grid::new(size, vec![Digit::new(1); side * side]),
    }
}

/// Returns a grid of the smallest `side`² counted digits, in random order. `side` is at most 3.
pub fn shuffle_first_digits(side: usize, rules: Rules, rng: &mut Generator) -> Grid {
    let numbers = (rules.first_number()..).take(side * side);
    let mut digits: Vec<_> = numbers.map(Digit::from_last_digit).collect();
    digits.shuffle(rng);
    Grid::new(create_square_size(side), digits)
}

/// Applies a random rotation or reflection, which preserves the answer.
pub fn reorient_grid(mut grid: Grid, rng: &mut Generator) -> Grid {
    for transform in [
        Transform::Transpose,
        Transform::Flip(Axis::Row),
        Transform::Flip(Axis::Column),
    ] {
        if rng.random() {
            grid.transform(transform);
        }
    }
    grid
}

/// Reorients `grid` and permutes the digits 1 to 9. The answer may change, but its digit count does not.
pub fn permute_grid(grid: &Grid, rng: &mut Generator) -> Grid {
    let mut permutation: Vec<_> = Digit::iter().collect();
    permutation[1..].shuffle(rng);
    let permute_cell = |cell: &Option<Digit>| cell.map(|digit| permutation[digit.index()]);
    let digits = grid.digits().iter().map(permute_cell).collect();
    reorient_grid(Grid::new(grid.size(), digits), rng)
}

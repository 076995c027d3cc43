//! The tests of `check` and `suite`: square grids, smallest first, determined by a seed.

use std::{
    collections::HashSet,
    ops::RangeInclusive,
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng};

use super::{
    Mistake,
    sampling::{
        CaseSpec, Generator, MAX_RECORD_SIDE, create_square_size, load_dense_grid, permute_grid,
        reorient_grid, shuffle_first_digits,
    },
};
use crate::{
    catalog::DEEP,
    engine::{
        Board, Canceled, Control, Number,
        optimize::{ScoredGrid, generate_with_answer},
    },
    grid::{Cell, Digit, Grid, Moves, RandomGridSpec, Rules, examples::SAMPLE},
};

/// How many times `suite` and `check` sample each family of small grids.
pub const SUITE_ROUND_COUNT: usize = 1;
pub const CHECK_ROUND_COUNT: usize = 4;

/// Sides and answers for the generator. They are far enough below the records to take milliseconds.
const ANSWER_RANGES: [(usize, RangeInclusive<Number>); 10] = [
    (4, 10..=12),
    (4, 13..=20),
    (5, 10..=20),
    (5, 22..=30),
    (5, 33..=40),
    (6, 22..=50),
    (6, 55..=70),
    (8, 100..=120),
    (10, 122..=200),
    (14, 233..=400),
];
/// Guards against an infeasible answer, for which the generator would not return.
const GENERATION_TIMEOUT: Duration = Duration::from_secs(5);
/// The sides of the smallest corners of [`DEEP`] that defeat a search of 3, 4 and 5 cells.
const DEEP_SIDES: [usize; 3] = [22, 40, 50];
const RANDOM_SIDES: [usize; 12] = [1, 2, 3, 5, 8, 12, 18, 25, 35, 50, 100, 250];
/// The number of random grids of the largest size.
const LARGEST_RANDOM_COUNT: usize = 5;

#[derive(Clone, Debug)]
pub struct TestCase {
    /// How the grid was chosen, as in `random` or `zero-border`. It is not unique.
    pub name: String,
    pub input: ScoredGrid,
}

impl TestCase {
    /// Returns `true` if the contest's statement allows the grid: it is random, or the sample.
    pub fn is_random(&self) -> bool {
        matches!(&*self.name, "random" | "sample")
    }
}

/// Returns distinct tests, sorted by size. Each family of small grids is sampled `round_count` times.
pub fn generate_cases(
    spec: CaseSpec,
    pool: &[ScoredGrid],
    round_count: usize,
    control: &Control,
) -> Result<Vec<TestCase>, Canceled> {
    let mut builder = CaseBuilder {
        spec,
        rng: Generator::seed_from_u64(spec.seed),
        named_grids: Vec::new(),
    };
    // These come first, so that a seed gives the same ones with and without the others.
    builder.add_random_grids();
    if !spec.is_random_only {
        builder.add_edge_cases();
        builder.add_exposing_grids(pool);
        for _ in 0..round_count {
            builder.add_dense_grids();
            builder.add_chosen_answers(control);
        }
        builder.add_corner_grids();
        builder.add_deep_grids();
    }

    let mut named_grids = builder.named_grids;
    named_grids.sort_by_key(|(_, grid)| grid.size().rows());
    let mut seen_grids = HashSet::new();
    named_grids.retain(|(_, grid)| seen_grids.insert(grid.clone()));
    let create_case = |(name, grid): (&str, Grid)| {
        Ok(TestCase {
            name: name.to_owned(),
            input: solve_grid(grid, spec.rules, control)?,
        })
    };
    named_grids.into_iter().map(create_case).collect()
}

pub(super) fn solve_grid(
    grid: Grid,
    rules: Rules,
    control: &Control,
) -> Result<ScoredGrid, Canceled> {
    control.check_canceled()?;
    Ok(ScoredGrid {
        answer: Board::new(&grid, rules).answer(control)?,
        grid: Arc::new(grid),
    })
}

struct CaseBuilder {
    spec: CaseSpec,
    rng: Generator,
    named_grids: Vec<(&'static str, Grid)>,
}

impl CaseBuilder {
    /// Drops a grid that is larger than `max_side`.
    fn add_grid(&mut self, name: &'static str, grid: Grid) {
        if grid.size().rows() <= self.spec.max_side {
            self.named_grids.push((name, grid));
        }
    }

    fn add_edge_cases(&mut self) {
        // Only with a 1 does the answer show whether the cell was visited.
        for digit in [1, 0, 2] {
            self.add_grid("one-cell", create_uniform_grid(1, digit));
        }
        self.add_grid("one-digit", create_uniform_grid(2, 0));
        self.add_grid("one-digit", create_uniform_grid(self.spec.max_side, 1));
        for side in [2, 3] {
            let grid = shuffle_first_digits(side, self.spec.rules, &mut self.rng);
            self.add_grid("distinct-digits", grid);
        }
    }

    /// Adds the smallest grid of the pool that exposes each mistake.
    fn add_exposing_grids(&mut self, pool: &[ScoredGrid]) {
        let rules = self.spec.rules;
        let mut pool = pool.to_vec();
        pool.sort_by_key(|input| input.grid.size().rows());
        for mistake in Mistake::list_all(rules) {
            let exposing_input = pool
                .iter()
                .find(|input| mistake.is_exposed_by(input, rules));
            if let Some(input) = exposing_input {
                self.add_grid(mistake.name(), Grid::clone(&input.grid));
            }
        }
    }

    /// Adds grids whose answer depends on almost every cell and move.
    fn add_dense_grids(&mut self) {
        for side in [4, 5, 6, 7, MAX_RECORD_SIDE] {
            let record = load_dense_grid(side, self.spec.rules);
            if side == 6 {
                // The smallest grids with answers of three digits, which depend on the order of moves.
                let grid = permute_grid(&record, &mut self.rng);
                self.add_grid("dense", grid);
            }
            let grid = reorient_grid(record, &mut self.rng);
            self.add_grid("dense", grid);
        }
    }

    /// Adds grids with a chosen answer, which a solution that makes illegal moves tends to spell.
    fn add_chosen_answers(&mut self, control: &Control) {
        let rules = self.spec.rules;
        for (side, answers) in ANSWER_RANGES {
            if side > self.spec.max_side {
                break;
            }
            let grid_spec = RandomGridSpec::new(create_square_size(side), self.rng.random());
            let first_answer = self.rng.random_range(answers.clone());
            // Some numbers are never the answer, such as 21, which is spelled whenever 12 is.
            let grid = (first_answer..=*answers.end()).find_map(|answer| {
                let deadline = Instant::now() + GENERATION_TIMEOUT;
                generate_with_answer(
                    grid_spec,
                    rules,
                    answer,
                    &control.with_deadline(Some(deadline)),
                )
                .ok()
            });
            if let Some(grid) = grid {
                self.add_grid("chosen-answer", grid);
            }
        }
    }

    /// Adds uniform grids whose answer depends on a dense block in a corner.
    fn add_corner_grids(&mut self) {
        const BLOCK_SIDE: usize = 5;
        let max_side = self.spec.max_side;
        if max_side <= BLOCK_SIDE {
            return;
        }
        let side = max_side.min(11);
        let (offset, max_offset) = (side - BLOCK_SIDE, max_side - BLOCK_SIDE);
        for (side, corner) in [
            (side, Cell::new(0, 0)),
            (side, Cell::new(0, offset)),
            (side, Cell::new(offset, 0)),
            (max_side, Cell::new(max_offset, max_offset)),
        ] {
            let record = load_dense_grid(BLOCK_SIDE, self.spec.rules);
            let mut grid = create_uniform_grid(side, 9);
            grid.swap_with(corner, &mut reorient_grid(record, &mut self.rng));
            self.add_grid("corner", grid);
        }
    }

    fn add_random_grids(&mut self) {
        self.add_grid("sample", SAMPLE.grid());
        let max_side = self.spec.max_side;
        let smaller_sides = RANDOM_SIDES.into_iter().filter(|&side| side < max_side);
        for side in smaller_sides.chain([max_side; LARGEST_RANDOM_COUNT]) {
            let spec = RandomGridSpec::new(create_square_size(side), self.rng.random());
            self.add_grid("random", spec.generate_grid());
        }
    }

    fn add_deep_grids(&mut self) {
        // With king moves, the random grids are as deep as these.
        if self.spec.rules.moves == Moves::Orthogonal {
            for side in DEEP_SIDES {
                let size = create_square_size(side);
                let grid = reorient_grid(DEEP.grid().window(Cell::default(), size), &mut self.rng);
                self.add_grid("deep", grid);
            }
        }
    }
}

fn create_uniform_grid(side: usize, digit: u8) -> Grid {
    Grid::new(
        create_square_size(side),
        vec![Digit::new(digit); side * side],
    )
}

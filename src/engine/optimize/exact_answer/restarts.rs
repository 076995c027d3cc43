//! Annealing with restarts, for an answer near the record of its size.
//!
//! The goal is the requested answer, with one hard constraint: no move may spell that answer.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{GenerateError, GenerationProblem, small_grids::search_small_grid};
use crate::{
    engine::{
        Board, decimal_digits,
        optimize::{
            annealing::{Annealer, InitialTemperature, LocalSearch, SearchState},
            coverage::{Coverage, CoverageParameters, InteriorWalkIndex},
        },
    },
    grid::{Digit, Grid, RandomGridSpec},
};

/// A temperature at which resampling is uniform over the allowed digits.
const UNIFORM_TEMPERATURE: f32 = 1e12;
/// The moves per cell in the first attempt. Each restart adds this many, and 1/16 of its own budget.
const INITIAL_BUDGET: usize = 50;
/// `InteriorWalkIndex` stores a cell index in 16 bits.
const MAX_CELL_COUNT: usize = u16::MAX as usize;
/// The attempt that exhaustive search precedes. That search runs late because it finds the same grid for every seed.
const EXHAUSTIVE_SEARCH_ATTEMPT: usize = 12;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct RestartSearch<'a> {
    problem: &'a GenerationProblem<'a>,
    parameters: CoverageParameters,
    walk_index: Arc<InteriorWalkIndex>,
    /// A grid without the digits of the answer, from which every attempt starts.
    initial_grid: Grid,
    rng: Xoshiro256PlusPlus,
}

impl<'a> RestartSearch<'a> {
    /// Returns `None` if the size or the answer is too large for an index of interior walks.
    pub fn new(problem: &'a GenerationProblem<'a>) -> Option<Self> {
        let (size, moves) = (problem.spec.size, problem.rules.moves);
        // The table must include the answer itself, in order to forbid it.
        let parameters = CoverageParameters::from_goal(problem.answer.saturating_add(1));
        let length = parameters.interior_length;
        let is_supported = size.cell_count() <= MAX_CELL_COUNT
            && length <= InteriorWalkIndex::get_max_length(size, moves);
        if !is_supported {
            return None;
        }
        let is_unused = |&digit: &Digit| decimal_digits(problem.answer).all(|used| used != digit);
        let initial_spec = RandomGridSpec {
            digits: problem.spec.digits.iter().filter(is_unused).collect(),
            ..problem.spec
        };
        let initial_grid = initial_spec.generate_grid();
        Some(Self {
            problem,
            parameters,
            walk_index: Arc::new(
                InteriorWalkIndex::new(&initial_grid, moves, length, problem.control).ok()?,
            ),
            initial_grid,
            rng: Xoshiro256PlusPlus::seed_from_u64(problem.spec.seed),
        })
    }

    pub fn run_until_solved(mut self) -> Result<Grid, GenerateError> {
        let problem = self.problem;
        let size = problem.spec.size;
        let free_cells: Vec<_> = (0..size.cell_count()).collect();
        let mut last_report_time = Instant::now();
        let mut report_progress = |digits: &[Digit]| {
            if last_report_time.elapsed() >= PROGRESS_INTERVAL {
                let board = Board::new(&Grid::new(size, digits.to_vec()), problem.rules);
                problem.update_progress(&board);
                last_report_time = Instant::now();
            }
        };
        // Most requested answers are far below the record for their size, and need no cooling phase.
        let mut initial_temperature = InitialTemperature::NONE;
        let mut moves_per_cell = INITIAL_BUDGET;
        let mut attempt_count = 0;
        loop {
            attempt_count += 1;
            if attempt_count == EXHAUSTIVE_SEARCH_ATTEMPT
                && let Some(grid) = search_small_grid(problem)?
            {
                return Ok(grid);
            }
            let mut search = self.create_random_state()?;
            let annealer = Annealer {
                free_cells: &free_cells,
                goal: problem.answer,
                initial_temperature,
                cost_scale: search.estimate_cost_scale(&free_cells),
                moves_per_cell,
                // A deadline would compress the schedule, and make the grid depend on timing.
                control: &problem.control.with_deadline(None),
            };
            let should_continue = || !problem.control.is_expired();
            annealer.run_schedule(&mut search, &mut report_progress, should_continue)?;
            if search.coverage.table.is_goal_reached() {
                let grid = Grid::new(size, search.coverage.digits().to_vec());
                let board = Board::new(&grid, problem.rules);
                if board.answer(&problem.control.create_child())? == problem.answer {
                    return Ok(grid);
                }
            }
            initial_temperature = InitialTemperature::HIGH;
            moves_per_cell += INITIAL_BUDGET + moves_per_cell / 16;
        }
    }

    /// Returns a local search on a random grid that does not spell the answer.
    fn create_random_state(&mut self) -> Result<LocalSearch, GenerateError> {
        let problem = self.problem;
        let mut coverage = Coverage::new(
            Arc::clone(&self.walk_index),
            self.parameters.two_digit_prefixes,
            &self.initial_grid,
            problem.control,
        )?;
        coverage
            .table
            .set_goal(problem.rules, problem.answer, problem.control)?;
        coverage.table.forbid_number(problem.answer);
        let rng = Xoshiro256PlusPlus::seed_from_u64(self.rng.random());
        let mut search = LocalSearch::new(coverage, problem.spec.digits, rng);
        for cell in 0..problem.spec.size.cell_count() {
            problem.control.check_canceled()?;
            search.resample_cell(cell, UNIFORM_TEMPERATURE);
        }
        Ok(search)
    }
}

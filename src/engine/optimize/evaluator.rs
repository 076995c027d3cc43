//! Selects the evaluation method for a goal, and keeps one worker's search state between trials.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    MAX_GOAL, Optimizer,
    annealing::{LocalSearch, SearchState},
    coverage::{self, Coverage, CoverageParameters, InteriorWalkIndex, MAX_INTERIOR_LENGTH},
    rescan::RescanSearch,
};
use crate::{
    engine::{
        Canceled, Control, Number,
        number::{count_digits, power_of_ten},
    },
    grid::{Digit, DigitSet},
};

/// The memory limit for the walk index and the incremental states of the first two workers. A state grows
/// tenfold with each digit of the goal, and a worker stops at the first goal that would exceed its limit.
const PRIMARY_WORKER_MAX_BYTES: usize = 810_000_000;
/// The limit for further workers. It is lower because the allocator may retain what they free on stopping.
const EXTRA_WORKER_MAX_BYTES: usize = 200_000_000;
/// The limit for the rescan states of all workers.
const RESCAN_MAX_BYTES: usize = 600_000_000;
/// The size of a walk's entries in the shared index, divided by the size of one worker's state for that walk.
const INDEX_TO_WALK_STATE_RATIO: usize = 8;

/// Below this goal, interior walks have at most two cells, and incremental evaluation does better.
const MIN_RESCAN_GOAL: Number = 15_001;

/// Returns the largest goal that is worth trying while the incumbent has `answer`: the first at which
/// evaluation gets slower, or the end of the numbers that start with 11.
///
/// Without staying, those are much harder than the ones that follow, since 11 has a small frontier.
/// A goal beyond them would spread the weights over numbers that cannot yet raise the answer.
pub(super) fn get_goal_limit(optimizer: &Optimizer, answer: Number) -> Number {
    let hard_block_end = 12 * power_of_ten(count_digits(answer).max(3) - 2);
    let boundary = coverage::get_next_cost_boundary(answer);
    if !optimizer.rules.stay && (100..hard_block_end).contains(&answer) {
        hard_block_end
    } else if uses_rescan(optimizer, boundary) {
        MAX_GOAL
    } else {
        boundary
    }
}

fn uses_rescan(optimizer: &Optimizer, goal: Number) -> bool {
    RescanSearch::is_supported(optimizer.initial_grid.size(), optimizer.rules)
        && (MIN_RESCAN_GOAL..=MAX_GOAL).contains(&goal)
}

/// This worker met a stop condition. Others may continue.
pub(super) struct SearchStopped;

impl From<Canceled> for SearchStopped {
    fn from(Canceled: Canceled) -> Self {
        Self
    }
}

pub(super) struct Evaluator<'a> {
    optimizer: &'a Optimizer,
    max_interior_length: usize,
    worker_index: usize,
    rng: Xoshiro256PlusPlus,
    /// The incremental state and its goal. It is expensive to build.
    local_search: Option<(LocalSearch, Number)>,
    rescan_search: Option<RescanSearch>,
}

impl<'a> Evaluator<'a> {
    pub fn new(optimizer: &'a Optimizer, worker_index: usize, seed: u64) -> Self {
        let (size, moves) = (optimizer.initial_grid.size(), optimizer.rules.moves);
        let max_bytes = if worker_index < 2 {
            PRIMARY_WORKER_MAX_BYTES
        } else {
            EXTRA_WORKER_MAX_BYTES
        };
        let fits_in_memory = |&length: &usize| {
            let index_bytes = InteriorWalkIndex::estimate_bytes(size, moves, length);
            let walk_state_bytes = index_bytes / INDEX_TO_WALK_STATE_RATIO;
            let state_bytes = walk_state_bytes + LocalSearch::estimate_bytes(length);
            index_bytes + (worker_index + 1) * state_bytes <= max_bytes
        };
        Self {
            optimizer,
            worker_index,
            max_interior_length: (1..=MAX_INTERIOR_LENGTH).rfind(fits_in_memory).unwrap_or(0),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            local_search: None,
            rescan_search: None,
        }
    }

    /// Returns a search state for `digits` and `goal`. Fails if `goal` exceeds the memory limit, or
    /// if `control` is canceled.
    pub fn prepare_search(
        &mut self,
        digits: &[Digit],
        goal: Number,
        control: &Control,
    ) -> Result<&mut dyn SearchState, SearchStopped> {
        let optimizer = self.optimizer;
        let rng = Xoshiro256PlusPlus::seed_from_u64(self.rng.random());
        if uses_rescan(optimizer, goal) {
            if (self.worker_index + 1) * RescanSearch::estimate_bytes(goal) > RESCAN_MAX_BYTES {
                return Err(SearchStopped);
            }
            self.local_search = None;
            let create_search = || RescanSearch::new(&optimizer.initial_grid, optimizer.rules, rng);
            let search = self.rescan_search.get_or_insert_with(create_search);
            search.load_state(&optimizer.build_grid(digits), goal);
            return Ok(search);
        }

        let parameters = CoverageParameters::from_goal(goal);
        if parameters.interior_length > self.max_interior_length {
            return Err(SearchStopped);
        }
        let is_reusable =
            |(_, goal): &(_, Number)| CoverageParameters::from_goal(*goal) == parameters;
        let (mut search, old_goal) = match self.local_search.take().filter(is_reusable) {
            Some(state) => state,
            None => {
                let walk_index =
                    optimizer.get_or_build_walk_index(parameters.interior_length, control)?;
                let grid = optimizer.build_grid(digits);
                let coverage =
                    Coverage::new(walk_index, parameters.two_digit_prefixes, &grid, control)?;
                (LocalSearch::new(coverage, DigitSet::ALL, rng), 0)
            }
        };
        if old_goal != goal {
            search
                .coverage
                .table
                .set_goal(optimizer.rules, goal, control)?;
        }
        for &cell in &optimizer.free_cells {
            control.check_canceled()?;
            search.set_digit(cell, digits[cell]);
        }
        Ok(&mut self.local_search.insert((search, goal)).0)
    }
}

//! Simulated annealing with dynamic constraint weighting.
//!
//! Each number below the goal is a constraint, and the *cost* of a grid is the total weight of the numbers
//! that it misses. `move_scheduler` selects which of the `moves` to try, and `schedule` sets the temperature
//! and the increment of the `weights`. A [`SearchState`] evaluates each move: `local_search` is the one
//! that does so incrementally.

mod local_search;
mod move_scheduler;
mod moves;
mod schedule;
mod state;
mod weights;

use std::time::Instant;

use self::move_scheduler::MoveScheduler;
pub(super) use self::{
    local_search::LocalSearch,
    moves::{SearchMove, swap_pairs},
    schedule::InitialTemperature,
    state::{MoveResult, SearchState},
    weights::{WeightUnit, WeightUpdate},
};
use crate::{
    engine::{Canceled, Control, Number},
    grid::Digit,
};

/// The deadline and `should_continue` are checked once in this many moves, to limit their overhead.
const STOP_CHECK_INTERVAL: usize = 16;

/// Multiplies the move budget of a rescan, whose moves try one digit where resampling tries ten.
const RESCAN_MOVE_FACTOR: usize = 16;

/// A state is passed to `on_candidate` if it misses at most this many more numbers than the best state.
const CANDIDATE_TOLERANCE: usize = 2;

/// The state with the lowest missing count in one run.
#[derive(Clone, Debug)]
pub(super) struct BestState {
    pub digits: Vec<Digit>,
    /// The count of required numbers that are missing.
    pub missing_count: usize,
}

/// The parameters of one annealing run.
pub(super) struct Annealer<'a> {
    /// The row-major indices of the cells that may change, in ascending order.
    pub free_cells: &'a [usize],
    pub goal: Number,
    pub initial_temperature: InitialTemperature,
    pub cost_scale: f32,
    pub moves_per_cell: usize,
    /// The schedule is compressed if needed to end by this control's deadline. Reaching the deadline is not an error.
    pub control: &'a Control,
}

impl Annealer<'_> {
    /// Anneals `search`, and returns the best state visited, which may be the initial one.
    ///
    /// Calls `on_candidate` with each state that is nearly the best or has the best estimated answer.
    /// Stops early once the goal is reached or `should_continue` returns `false`.
    pub fn run_schedule(
        &self,
        search: &mut dyn SearchState,
        mut on_candidate: impl FnMut(&[Digit]),
        should_continue: impl Fn() -> bool,
    ) -> Result<BestState, Canceled> {
        let start_time = Instant::now();
        let mut scheduler = MoveScheduler::new(search, self.free_cells);
        let move_factor = if search.is_incremental() {
            1
        } else {
            RESCAN_MOVE_FACTOR
        };
        let move_budget = self.moves_per_cell * self.free_cells.len() * move_factor;
        let mut best_state = BestState {
            digits: Vec::new(),
            missing_count: usize::MAX,
        };
        let (mut move_count, mut has_changed, mut should_stop) = (0, false, false);
        let mut best_answer_estimate = None;
        let mut missing_count = search.update_weights(WeightUpdate::RESET);
        loop {
            self.control.check_canceled_untimed()?;
            let move_fraction = move_count as f32 / move_budget as f32;
            let progress = move_fraction.max(self.get_elapsed_fraction(start_time));
            let (temperature, weight_update) =
                schedule::compute_parameters(self, progress, missing_count);
            missing_count = search.update_weights(weight_update);
            let digits = search.digits();
            let is_nearly_best =
                missing_count.saturating_sub(CANDIDATE_TOLERANCE) <= best_state.missing_count;
            let answer_estimate = search.answer_estimate();
            if has_changed && (is_nearly_best || answer_estimate > best_answer_estimate) {
                best_answer_estimate = best_answer_estimate.max(answer_estimate);
                on_candidate(digits);
            }
            if missing_count <= best_state.missing_count {
                best_state = BestState {
                    digits: digits.to_vec(),
                    missing_count,
                };
            }
            if progress >= 1.0 || should_stop || search.is_goal_reached() {
                return Ok(best_state);
            }

            // The schedule must advance even in a sweep with no due move.
            move_count += 1;
            has_changed = false;
            for index in scheduler.start_sweep() {
                let result = match scheduler.get_due_move(index, temperature) {
                    // After cooling, `Relabel` would only move the missing numbers away from their extra weights.
                    Some(SearchMove::Relabel(_)) if progress > schedule::COOLING_FRACTION => None,
                    Some(search_move) => search.try_move(search_move, temperature),
                    None => None,
                };
                let Some(result) = result else { continue };
                scheduler.record_move(index, result, temperature, search.adjacency());
                move_count += 1;
                has_changed |= result.has_changed;
                self.control.check_canceled_untimed()?;
                should_stop = move_count % STOP_CHECK_INTERVAL == 0
                    && (self.get_elapsed_fraction(start_time) >= 1.0 || !should_continue());
                if should_stop || result.has_changed && search.is_goal_reached() {
                    break;
                }
            }
        }
    }

    fn get_elapsed_fraction(&self, start_time: Instant) -> f32 {
        match self.control.deadline() {
            None => 0.0,
            Some(deadline) if deadline <= start_time => 1.0,
            Some(deadline) => start_time.elapsed().div_duration_f32(deadline - start_time),
        }
    }
}

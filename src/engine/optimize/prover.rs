//! Interleaves exhaustive search with annealing, so that a run on a small grid can end with a proof.

use std::time::{Duration, Instant};

use super::{Optimizer, exhaustive::is_search_tractable, search_exhaustively};
use crate::engine::{Canceled, Control};

const FIRST_ATTEMPT_DELAY: Duration = Duration::from_millis(10);

/// Restarts the exhaustive search whenever the run's duration has doubled, with a timeout of half that
/// duration. The exhaustive search therefore takes about half of one worker's time.
pub(super) struct Prover {
    start_time: Instant,
    next_attempt_delay: Duration,
}

impl Prover {
    /// Returns `None` unless `optimizer` may change every cell.
    pub fn new(optimizer: &Optimizer) -> Option<Self> {
        let cell_count = optimizer.initial_grid.size().cell_count();
        (optimizer.free_cells.len() == cell_count).then(|| Self {
            start_time: Instant::now(),
            next_attempt_delay: FIRST_ATTEMPT_DELAY,
        })
    }

    /// If an attempt is due, searches for grids that beat the incumbent until there is none.
    pub fn run_if_due(&mut self, optimizer: &Optimizer, control: &Control) -> Result<(), Canceled> {
        let elapsed = self.start_time.elapsed();
        if elapsed < self.next_attempt_delay {
            return Ok(());
        }
        self.next_attempt_delay = 2 * elapsed;
        let deadline = Instant::now() + elapsed / 2;
        let deadline = control
            .deadline()
            .map_or(deadline, |other| other.min(deadline));
        let attempt_control = control
            .create_single_threaded_child()
            .with_deadline(Some(deadline));
        let size = optimizer.initial_grid.size();
        loop {
            let answer = optimizer.incumbent_answer();
            if !is_search_tractable(size, answer + 1) {
                return Ok(());
            }
            match search_exhaustively(size, optimizer.rules, answer + 1, &attempt_control) {
                Ok(Some(scored_grid)) => optimizer.update_incumbent(&scored_grid),
                Ok(None) => {
                    optimizer.set_upper_bound(answer);
                    return Ok(());
                }
                Err(Canceled) => return control.check_canceled(),
            }
        }
    }
}

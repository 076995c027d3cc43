//! Runs an optimizer on all threads.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use super::{Optimizer, OptimizerStatus, ScoredGrid, worker::SearchWorker};
use crate::engine::{Control, Number, parallel::run_on_threads};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

impl Optimizer {
    /// Searches until the answer is at least `target`, `control` is canceled or the best grid is proved
    /// optimal, and returns that grid. The search is scheduled to end at the deadline of `control`.
    pub fn run(&self, target: Option<Number>, seed: u64, control: &Control) -> ScoredGrid {
        run_on_threads(control.thread_count(), &|index| {
            SearchWorker::new(self, target, seed, index, control).run_search();
        });
        self.status().best
    }

    /// Like [`Self::run`], and calls `on_progress` on this thread every 100 ms.
    pub fn run_with_progress(
        &self,
        target: Option<Number>,
        seed: u64,
        control: &Control,
        mut on_progress: impl FnMut(OptimizerStatus),
    ) -> ScoredGrid {
        thread::scope(|scope| {
            // Nothing is sent: dropping the sender signals the end of the search.
            let (sender, receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                self.run(target, seed, control);
                drop(sender);
            });
            loop {
                on_progress(self.status());
                if receiver.recv_timeout(PROGRESS_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        self.status().best
    }
}

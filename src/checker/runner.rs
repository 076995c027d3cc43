//! Runs a solution on batches of grids, and records every outcome in the order of the grids.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{CheckError, CheckOptions, Outcome, Progress, process::run_process};
use crate::{
    engine::{Canceled, Control, is_expired, optimize::ScoredGrid, parallel::map_parallel_ordered},
    grid::text::{self, Format},
};

/// One run of the solution.
#[derive(Clone, Debug)]
pub struct Run {
    pub input: ScoredGrid,
    pub outcome: Outcome,
}

impl Run {
    pub fn is_correct(&self) -> bool {
        self.outcome == Outcome::Number(self.input.answer)
    }

    pub fn get_side(&self) -> usize {
        self.input.grid.size().rows()
    }
}

#[derive(Clone, Copy)]
pub struct BatchOptions {
    /// The limit of each run.
    pub time_limit: Duration,
    /// When to stop the whole batch.
    pub deadline: Option<Instant>,
    pub is_concurrent: bool,
}

pub enum BatchEnd {
    /// The first run that satisfied the predicate, and its index.
    Matched(usize, Run),
    Completed,
    /// The deadline passed, or the control was canceled.
    Stopped,
}

pub struct Runner<'a> {
    pub options: &'a CheckOptions<'a>,
    pub control: &'a Control,
    pub progress: &'a Mutex<Progress>,
    /// The runs of all batches, each up to its match. Later runs are dropped, as they depend on timing.
    pub history: Vec<Run>,
}

impl<'a> Runner<'a> {
    pub const fn new(
        options: &'a CheckOptions<'a>,
        control: &'a Control,
        progress: &'a Mutex<Progress>,
    ) -> Self {
        Self {
            options,
            control,
            progress,
            history: Vec::new(),
        }
    }

    pub fn set_progress(&self, progress: Progress) {
        *self.progress.lock().expect("no holder of the lock panics") = progress;
    }

    /// Runs the solution on `inputs`, and passes the runs to `is_match` in order until it returns `true`.
    pub fn run_until(
        &mut self,
        inputs: impl Iterator<Item = ScoredGrid> + Send,
        options: BatchOptions,
        mut is_match: impl FnMut(&Run) -> bool + Send,
    ) -> Result<BatchEnd, CheckError> {
        let control = if options.is_concurrent {
            self.control.create_child()
        } else {
            self.control.create_single_threaded_child()
        };
        let has_ended = AtomicBool::new(false);
        let should_stop = || {
            is_expired(options.deadline)
                || has_ended.load(Relaxed)
                || control.check_canceled().is_err()
        };
        let command = self.options.command;
        let run_input = |(): &mut (), (index, input): (usize, ScoredGrid)| {
            let text = text::write(&input.grid, Format::Contest);
            match run_process(command, &text, options.time_limit, should_stop) {
                Err(CheckError::Canceled(Canceled)) => Err(Canceled),
                result => Ok((index, result.map(|outcome| Run { input, outcome }))),
            }
        };
        let mut batch_end = Ok(BatchEnd::Completed);
        let record_run = |(index, result): (usize, Result<Run, CheckError>)| {
            match result {
                Ok(run) => {
                    self.history.push(run.clone());
                    if !is_match(&run) {
                        return ControlFlow::Continue(());
                    }
                    batch_end = Ok(BatchEnd::Matched(index, run));
                }
                Err(error) => batch_end = Err(error),
            }
            has_ended.store(true, Relaxed);
            ControlFlow::Break(())
        };
        match map_parallel_ordered(&control, inputs.enumerate(), run_input, record_run) {
            Ok(()) => batch_end,
            Err(Canceled) => Ok(BatchEnd::Stopped),
        }
    }
}

//! Runs a solution on batches of grids, and records every outcome in the order of the grids.
//!
//! Concurrent copies can slow each other down or share a file. So a failure counts only if it repeats
//! while no other copy runs. If it does not repeat, all later runs are sequential.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex, RwLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{CheckError, CheckOptions, Outcome, Progress};
use crate::{
    engine::{Canceled, Control, optimize::ScoredGrid, parallel::map_parallel_ordered},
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

    pub fn side(&self) -> usize {
        self.input.grid.size().rows()
    }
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
    pub is_sequential: AtomicBool,
    /// The limit of each run.
    pub time_limit: Duration,
    /// When to stop any batch.
    pub deadline: Option<Instant>,
    /// Rewrites each input from the contest's format.
    pub convert_input: Option<fn(&str) -> String>,
}

impl<'a> Runner<'a> {
    pub fn new(
        options: &'a CheckOptions<'a>,
        control: &'a Control,
        progress: &'a Mutex<Progress>,
    ) -> Self {
        Self {
            options,
            control,
            progress,
            history: Vec::new(),
            convert_input: None,
            time_limit: options.time_limit,
            deadline: None,
            is_sequential: (control.thread_count() == 1).into(),
        }
    }

    pub fn set_progress(&self, progress: Progress) {
        *self.progress.lock().expect("no holder of the lock panics") = progress;
    }

    /// Returns `true` if every one of `inputs` was run, and `predicate` holds for each run.
    pub fn is_true_of_all(
        &mut self,
        inputs: impl Iterator<Item = ScoredGrid> + Send,
        mut predicate: impl FnMut(&Run) -> bool + Send,
    ) -> Result<bool, CheckError> {
        let batch_end = self.run_until(inputs, |run| !predicate(run))?;
        Ok(matches!(batch_end, BatchEnd::Completed))
    }

    /// Runs the solution on `inputs`, and passes the runs to `is_match` in order until it returns `true`.
    pub fn run_until(
        &mut self,
        inputs: impl Iterator<Item = ScoredGrid> + Send,
        mut is_match: impl FnMut(&Run) -> bool + Send,
    ) -> Result<BatchEnd, CheckError> {
        let control = if *self.is_sequential.get_mut() {
            self.control.create_single_threaded_child()
        } else {
            self.control.create_child()
        };
        let timed_control = control.with_deadline(self.deadline);
        let has_ended = AtomicBool::new(false);
        let should_stop = || has_ended.load(Relaxed) || timed_control.check_canceled().is_err();
        let exclusion_lock = RwLock::new(());
        let run_solution = |input: ScoredGrid, is_alone: bool| {
            let text = text::write(&input.grid, Format::Contest);
            let text = self
                .convert_input
                .map(|convert| convert(&text))
                .unwrap_or(text);
            let _exclusive_guard = is_alone.then(|| exclusion_lock.write());
            let _shared_guard = (!is_alone).then(|| exclusion_lock.read());
            let outcome = (self.options.solution).run_once(&text, self.time_limit, &should_stop)?;
            Ok(Run { input, outcome })
        };
        let run_input = |(): &mut (), (index, input)| {
            let is_alone = self.is_sequential.load(Relaxed);
            Ok((index, is_alone, run_solution(input, is_alone)))
        };
        let confirm_failure = |run: Run| {
            let repeated = run_solution(run.input, true)?;
            self.is_sequential
                .fetch_or(repeated.outcome != run.outcome, Relaxed);
            Ok(repeated)
        };
        let mut batch_end = Ok(BatchEnd::Completed);
        let record_run = |(index, was_alone, result): (usize, bool, Result<Run, CheckError>)| {
            let result = match result {
                Ok(run) if !was_alone && !run.is_correct() => confirm_failure(run),
                result => result,
            };
            match result {
                Ok(run) => {
                    self.history.push(run.clone());
                    if !is_match(&run) {
                        return ControlFlow::Continue(());
                    }
                    batch_end = Ok(BatchEnd::Matched(index, run));
                }
                Err(CheckError::Canceled(Canceled)) => batch_end = Ok(BatchEnd::Stopped),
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

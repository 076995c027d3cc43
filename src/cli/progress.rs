//! Runs long tasks with a progress line on standard error, and cancels them on a signal.

use std::{
    fmt::{Display, Write},
    time::Duration,
};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::{print_to_stderr, signals};
use crate::engine::{Board, Canceled, Control, Number};

/// A task that finishes sooner shows no progress line.
pub(super) const PROGRESS_DELAY: Duration = Duration::from_millis(700);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct ProgressReporter {
    /// Canceled by a termination signal.
    pub control: Control,
    /// Finished, and therefore not drawn, between tasks.
    bar: ProgressBar,
}

impl ProgressReporter {
    pub fn new(control: Control) -> Self {
        signals::install_signal_handlers(&control);
        let bar = ProgressBar::no_length();
        bar.finish_and_clear();
        Self { control, bar }
    }

    /// Runs `task`, which a signal cancels. After `delay`, a terminal shows `format_progress()`.
    pub fn run_task<T>(
        &self,
        delay: Duration,
        format_progress: impl Fn() -> String + Clone + Send + Sync + 'static,
        task: impl FnOnce() -> T,
    ) -> T {
        if self.bar.is_hidden() {
            return signals::run_cancelable(task);
        }
        let write_line = move |state: &ProgressState, line: &mut dyn Write| {
            if state.elapsed() >= delay {
                let seconds = state.elapsed().as_secs_f64();
                let _ = write!(line, "{seconds:.1} s: {}", format_progress());
            }
        };
        let style = ProgressStyle::with_template("{line}").expect("the template is valid");
        self.bar.set_style(style.with_key("line", write_line));
        self.bar.reset();
        self.bar.enable_steady_tick(REDRAW_INTERVAL);
        let result = signals::run_cancelable(task);
        self.bar.disable_steady_tick();
        self.bar.finish_and_clear();
        result
    }

    /// Writes a line to standard error, above the progress line.
    pub fn print_message(&self, message: impl Display) {
        self.bar.suspend(|| print_to_stderr(message));
    }

    /// Solves `board`. If it is interrupted, the error gives the lower bound that was reached.
    pub fn compute_answer(&self, board: &Board) -> Result<Number> {
        self.run_search(|control| board.answer(control))
    }

    /// Runs `search`, which must set the progress of its `Control` to a lower bound of the answer.
    pub fn run_search(
        &self,
        search: impl FnOnce(&Control) -> Result<Number, Canceled>,
    ) -> Result<Number> {
        let control = self.control.create_child();
        let shared_control = control.clone();
        let format_progress = move || {
            let lower_bound = shared_control.progress();
            format!("every number below {lower_bound} is spelled")
        };
        self.run_task(PROGRESS_DELAY, format_progress.clone(), || search(&control))
            .map_err(|Canceled| anyhow!("interrupted: {}", format_progress()))
    }
}

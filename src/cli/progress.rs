//! Runs long tasks with a progress line on standard error, and cancels them on a signal.

use std::{
    fmt::Display,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};

use super::{print_to_stderr, signals};
use crate::engine::{Board, Canceled, Control, Number};

/// A task that finishes sooner shows no progress line.
pub(super) const PROGRESS_DELAY: Duration = Duration::from_millis(700);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct ProgressReporter {
    /// Canceled by a termination signal.
    pub control: Control,
    bar: ProgressBar,
}

impl ProgressReporter {
    pub fn new(control: Control) -> Self {
        signals::install_signal_handlers(&control);
        let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style);
        Self { control, bar }
    }

    /// Runs `task`, which a signal cancels. After `delay`, a terminal shows `format_progress()`.
    pub fn run_task<T>(
        &self,
        delay: Duration,
        format_progress: impl Fn() -> String + Send,
        task: impl FnOnce() -> T,
    ) -> T {
        if self.bar.is_hidden() {
            return signals::run_cancelable(task);
        }
        let (bar, start_time) = (&self.bar, Instant::now());
        thread::scope(|scope| {
            // Nothing is sent: dropping the sender signals the end of the task.
            let (_sender, receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                while receiver.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if start_time.elapsed() >= delay {
                        let seconds = start_time.elapsed().as_secs_f64();
                        bar.set_message(format!("{seconds:.1} s: {}", format_progress()));
                    }
                }
                bar.set_message("");
            });
            signals::run_cancelable(task)
        })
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
        let format_progress = || format!("every number below {} is spelled", control.progress());
        self.run_task(PROGRESS_DELAY, format_progress, || search(&control))
            .map_err(|Canceled| anyhow!("interrupted: {}", format_progress()))
    }
}

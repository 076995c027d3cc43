//! Runs the optimizer on the active document, and records its progress.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use super::workspace::{Generation, Workspace};
use crate::{
    engine::{
        Number,
        optimize::{self, Optimizer, OptimizerStatus},
    },
    grid::Region,
    tui::{
        action::DocumentId,
        tasks::{Scheduling, TaskHandle, TaskSpawner, take_newest_value},
    },
};

const MAX_IMPROVEMENT_SAMPLES: usize = 256;

/// The time series of one run, in bounded memory.
#[derive(Clone, Debug)]
pub struct ProgressHistory {
    /// The time and the answer at the start, and at each rise. Older samples are thinned out.
    pub improvements: Vec<(Duration, Number)>,
    pub elapsed: Duration,
    pub status: OptimizerStatus,
}

impl ProgressHistory {
    fn new(status: OptimizerStatus) -> Self {
        Self {
            improvements: vec![(Duration::ZERO, status.best.answer)],
            elapsed: Duration::ZERO,
            status,
        }
    }

    pub fn initial_answer(&self) -> Number {
        self.improvements[0].1
    }

    fn add_sample(&mut self, elapsed: Duration, status: OptimizerStatus) {
        if status.best.answer > self.status.best.answer {
            if self.improvements.len() == MAX_IMPROVEMENT_SAMPLES {
                self.improvements = self.improvements.iter().copied().step_by(2).collect();
            }
            self.improvements.push((elapsed, status.best.answer));
        }
        (self.elapsed, self.status) = (elapsed, status);
    }
}

/// The latest run, during and after its execution.
#[derive(Default)]
pub struct OptimizerRun {
    task: Option<TaskHandle<ProgressHistory>>,
    history: Option<ProgressHistory>,
    /// The workspace's generation after the run's last change; `None` before the first run.
    generation: Option<Generation>,
    document_id: Option<DocumentId>,
}

impl OptimizerRun {
    pub const fn is_running(&self) -> bool {
        self.task.is_some()
    }

    pub fn has_run_on(&self, id: DocumentId) -> bool {
        self.document_id == Some(id)
    }

    /// Returns `None` until the run has sent its first update.
    pub const fn history(&self) -> Option<&ProgressHistory> {
        self.history.as_ref()
    }

    /// Returns `true` if something other than the run has changed `workspace`.
    pub fn is_outdated(&self, workspace: &Workspace) -> bool {
        self.generation != Some(workspace.generation())
    }

    /// Starts to optimize the selected cells, or all cells.
    pub(super) fn start_run(
        &mut self,
        workspace: &Workspace,
        seed: u64,
        spawner: &TaskSpawner,
    ) -> Result<()> {
        let (grid, rules) = (workspace.grid(), workspace.rules());
        let region = workspace
            .document()
            .selection
            .region()
            .unwrap_or(Region::from_size(grid.size()));
        ensure!(
            region.cells().any(|cell| grid[cell].is_some()),
            "the optimizer leaves empty cells empty, so fill some first"
        );
        optimize::admit(grid.size(), rules)?;
        let grid = grid.clone();
        self.history = None;
        self.document_id = Some(workspace.document().id);
        self.generation = Some(workspace.generation());
        let task = spawner.spawn_task("optimizer", Scheduling::Background, move |task| {
            let start_time = Instant::now();
            let optimizer = Optimizer::new_in_region(region, grid, rules)
                .expect("the size and the region were validated");
            let mut history = ProgressHistory::new(optimizer.status());
            optimizer.run_with_progress(None, seed, &task.control, |status| {
                history.add_sample(start_time.elapsed(), status);
                task.publish_partial(history.clone());
            });
            history.add_sample(start_time.elapsed(), optimizer.status());
            Ok(history)
        });
        self.task = Some(task);
        Ok(())
    }

    /// Returns `true` if a run was active.
    pub fn stop_run(&mut self) -> bool {
        self.task.take().is_some()
    }

    /// Applies each improved grid to `workspace`. Any other change to `workspace` stops the run.
    pub(super) fn poll_task(&mut self, workspace: &mut Workspace) {
        if self.is_outdated(workspace) {
            self.stop_run();
        }
        let Some(history) = take_newest_value(&mut self.task) else {
            return;
        };
        let (initial_answer, best) = (history.initial_answer(), &history.status.best);
        let shown_answer = self
            .history()
            .map_or(initial_answer, |old| old.status.best.answer);
        if best.answer > shown_answer {
            if shown_answer == initial_answer {
                workspace.apply_optimizer_result(Arc::clone(&best.grid));
            } else {
                workspace.amend_optimizer_result(Arc::clone(&best.grid));
            }
        }
        self.history = Some(history);
        self.generation = Some(workspace.generation());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_first_and_last_sample_in_bounded_memory() {
        let optimizer = Optimizer::new("12".parse().unwrap(), Default::default());
        let mut status = optimizer.unwrap().status();
        let mut history = ProgressHistory::new(status.clone());
        for second in 1..=30_000 {
            status.best.answer = 3 + second / 3;
            history.add_sample(Duration::from_secs(second), status.clone());
            assert!(history.improvements.len() <= MAX_IMPROVEMENT_SAMPLES);
        }
        assert_eq!(history.initial_answer(), 3);
        assert_eq!(history.improvements.last().unwrap().1, 10_003);
    }
}

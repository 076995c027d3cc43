//! Runs the optimizer on the active document, and records its progress.

use std::time::Duration;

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

#[derive(Clone, Copy, Debug)]
pub struct ProgressSample {
    pub elapsed: Duration,
    pub best_answer: Number,
    pub goal: Number,
    /// The count of missing numbers below `goal`.
    pub missing_count: usize,
    pub is_optimal: bool,
}

/// The time series of one run, in bounded memory.
#[derive(Debug)]
pub struct ProgressHistory {
    /// The start, and each sample at which the answer rose. Older samples are thinned out.
    pub improvements: Vec<ProgressSample>,
    latest_sample: ProgressSample,
}

impl ProgressHistory {
    fn new(first_sample: ProgressSample) -> Self {
        Self {
            improvements: vec![first_sample],
            latest_sample: first_sample,
        }
    }

    pub fn initial_answer(&self) -> Number {
        self.improvements[0].best_answer
    }

    pub fn latest_sample(&self) -> ProgressSample {
        self.latest_sample
    }

    fn add_sample(&mut self, sample: ProgressSample) {
        if sample.best_answer > self.latest_sample().best_answer {
            if self.improvements.len() == MAX_IMPROVEMENT_SAMPLES {
                self.improvements = self.improvements.iter().copied().step_by(2).collect();
            }
            self.improvements.push(sample);
        }
        self.latest_sample = sample;
    }
}

struct OptimizerUpdate {
    initial_answer: Number,
    status: OptimizerStatus,
}

/// The latest run, during and after its execution.
#[derive(Default)]
pub struct OptimizerRun {
    task: Option<TaskHandle<OptimizerUpdate>>,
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
        self.task = Some(
            spawner.spawn_task("optimizer", Scheduling::Background, move |task| {
                let optimizer = Optimizer::new_in_region(region, grid, rules)
                    .expect("the size and the region were validated");
                let initial_answer = optimizer.status().best.answer;
                let create_update = |status| OptimizerUpdate {
                    initial_answer,
                    status,
                };
                optimizer.run_with_progress(None, seed, &task.control, |status| {
                    task.publish_partial(create_update(status));
                });
                Ok(create_update(optimizer.status()))
            }),
        );
        Ok(())
    }

    /// Returns `true` if a run was active.
    pub fn stop_run(&mut self) -> bool {
        self.task.take().is_some()
    }

    /// Applies each improved grid to `workspace`. Any other change to `workspace` stops the run.
    pub(super) fn poll_task(&mut self, workspace: &mut Workspace, spawner: &TaskSpawner) {
        if self.is_outdated(workspace) {
            self.stop_run();
        }
        let Some(task) = &self.task else { return };
        let elapsed = spawner.now().saturating_duration_since(task.start_time);
        let Some(OptimizerUpdate {
            initial_answer,
            status,
        }) = take_newest_value(&mut self.task)
        else {
            return;
        };
        let sample = ProgressSample {
            elapsed,
            best_answer: status.best.answer,
            goal: status.goal,
            missing_count: status.missing_count,
            is_optimal: status.is_optimal,
        };
        let history = self.history.get_or_insert_with(|| {
            ProgressHistory::new(ProgressSample {
                elapsed: Duration::ZERO,
                best_answer: initial_answer,
                ..sample
            })
        });
        let previous_answer = history.latest_sample().best_answer;
        if sample.best_answer > previous_answer {
            if previous_answer == initial_answer {
                workspace.apply_optimizer_result(status.best.grid);
            } else {
                workspace.amend_optimizer_result(status.best.grid);
            }
        }
        history.add_sample(sample);
        self.generation = Some(workspace.generation());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_first_and_last_sample_in_bounded_memory() {
        let create_sample = |second: u64| ProgressSample {
            elapsed: Duration::from_secs(second),
            best_answer: 17 + second / 3,
            goal: 20 + second / 3,
            missing_count: 2,
            is_optimal: false,
        };
        let mut history = ProgressHistory::new(create_sample(0));
        for second in 1..=30_000 {
            history.add_sample(create_sample(second));
            assert!(history.improvements.len() <= MAX_IMPROVEMENT_SAMPLES);
        }
        assert_eq!(history.initial_answer(), 17);
        assert_eq!(history.latest_sample().best_answer, 10_017);
        assert_eq!(history.improvements.last().unwrap().best_answer, 10_017);
    }
}

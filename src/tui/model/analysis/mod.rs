//! What is always computed for the active document: its answer, and the explanation of the candidate.
//!
//! Each value is an [`AsyncMemo`] keyed by what it depends on, so a change restarts exactly the tasks
//! that it invalidates.

mod snapshot;
mod tracker;

use std::{
    ops::Range,
    sync::Arc,
    time::{Duration, Instant},
};

use self::{snapshot::CostClass, tracker::AnswerTracker};
pub use self::{
    snapshot::{Snapshot, get_max_analyzed_cells},
    tracker::{AnswerChange, ChangeCause},
};
use super::workspace::{Generation, Workspace};
use crate::{
    engine::{Explanation, MAX_NUMBER, Number, Solver, WhatIf},
    grid::{Cell, Region},
    tui::tasks::{AsyncMemo, Scheduling, TaskSpawner},
};

/// The missing-number window covers at least this many numbers on each side of the candidate.
const WINDOW_RADIUS: Number = 20;
/// The window moves in steps of this size, so that most moves of the candidate reuse it.
const WINDOW_STRIDE: Number = 10;
/// Keys do not wait for a solve that has run this long, or whose grid has more cells than this.
const SLOW_SOLVE_DURATION: Duration = Duration::from_millis(250);
const SLOW_SOLVE_CELL_COUNT: usize = 500_000;
/// The frame is drawn within this time, so the preparation does not compete with it.
const PREPARATION_DEBOUNCE: Duration = Duration::from_millis(10);
const SENSITIVITY_DEBOUNCE: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExplanationKey {
    pub number: Number,
    /// The cells over which the user drove the robot, if they spell `number`.
    pub driven_walk: Option<Vec<Cell>>,
}

#[derive(Debug)]
pub struct CandidateExplanation {
    pub explanation: Explanation,
    /// One walk that spells the candidate. It is empty for a missing number.
    pub walk: Vec<Cell>,
}

/// The missing numbers of `range`, in order.
struct MissingNumberWindow {
    range: Range<Number>,
    missing_numbers: Vec<Number>,
}

pub struct Analysis {
    snapshot: Arc<Snapshot>,
    answer: AsyncMemo<Generation, Arc<Solver>>,
    explanation: AsyncMemo<(Generation, ExplanationKey), Arc<CandidateExplanation>>,
    window: AsyncMemo<(Generation, Range<Number>), MissingNumberWindow>,
    sensitivity: AsyncMemo<Generation, Arc<WhatIf>>,
    /// The solver of the grid with the cursor's cell emptied. A digit typed there removes no walk, so
    /// its answer needs only a test of the known missing numbers near that cell.
    preparation: AsyncMemo<(Generation, Cell), Arc<Solver>>,
    /// The last value of `answer` or `preparation`. It is several edits old if tasks were canceled.
    last_solver: Option<Arc<Solver>>,
    pub tracker: AnswerTracker,
}

impl Analysis {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            snapshot: Snapshot::from_workspace(workspace),
            answer: AsyncMemo::default(),
            explanation: AsyncMemo::default(),
            window: AsyncMemo::default(),
            sensitivity: AsyncMemo::default(),
            preparation: AsyncMemo::default(),
            last_solver: None,
            tracker: AnswerTracker::default(),
        }
    }

    pub const fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// Returns `None` while the solver runs.
    pub fn answer(&self) -> Option<Number> {
        Some(self.answer.value()?.answer())
    }

    /// Returns `None` while it runs.
    pub fn solver(&self) -> Option<&Solver> {
        Some(self.answer.value()?)
    }

    /// While the solver runs, returns a number below which every number is spelled.
    pub fn solver_progress(&self) -> Option<Number> {
        Some(self.answer.running_task()?.progress())
    }

    pub fn explanation(&self) -> Option<&Arc<CandidateExplanation>> {
        self.explanation.value()
    }

    /// Returns which numbers depend on which cells. Always `None` beyond [`get_max_analyzed_cells`].
    pub fn sensitivity(&self) -> Option<&Arc<WhatIf>> {
        self.sensitivity.value()
    }

    /// Returns `true` once a digit at the cursor needs no search.
    pub fn is_prepared(&self) -> bool {
        self.preparation.value().is_some()
    }

    /// Returns `true` if the sensitivity is being computed, or waits for the answer.
    pub const fn is_sensitivity_loading(&self) -> bool {
        self.answer.is_loading() || self.sensitivity.is_loading()
    }

    /// Returns whether `number` is spelled, if that is known. It is known near the candidate.
    pub fn is_spelled(&self, number: Number) -> Option<bool> {
        let first_number = self.snapshot.rules.first_number();
        let spelled_below = self.answer().or(self.solver_progress());
        if (first_number..spelled_below.unwrap_or(0)).contains(&number) {
            return Some(true);
        }
        if self.answer() == Some(number) {
            return Some(false);
        }
        let window = self.window.value()?;
        let is_spelled = window.missing_numbers.binary_search(&number).is_err();
        window.range.contains(&number).then_some(is_spelled)
    }

    pub(super) fn is_solve_slow(&self, now: Instant) -> bool {
        let task = self.answer.running_task();
        self.snapshot.grid.size().cell_count() > SLOW_SOLVE_CELL_COUNT
            || task.is_some_and(|task| now >= task.start_time + SLOW_SOLVE_DURATION)
    }

    pub(super) fn update_for_grid(&mut self, workspace: &Workspace, spawner: &TaskSpawner) {
        if self.snapshot.generation != workspace.generation() {
            self.snapshot = Snapshot::from_workspace(workspace);
        }
        self.request_answer(spawner);
        // The other tasks start after the answer is known, so that they never compete with it.
        if let Some(answer) = self.answer() {
            self.tracker.record_answer(workspace, answer);
        }
        self.request_preparation(workspace.cursor(), spawner);
        self.request_sensitivity(spawner);
    }

    pub(super) fn update_for_candidate(
        &mut self,
        key: Option<ExplanationKey>,
        visible_region: Option<Region>,
        spawner: &TaskSpawner,
    ) {
        let Some(key) = key else {
            self.explanation.clear_value();
            self.window.clear_value();
            return;
        };
        let number = key.number;
        self.request_explanation(key, visible_region, spawner);
        self.request_window(number, spawner);
    }

    fn request_answer(&mut self, spawner: &TaskSpawner) {
        let snapshot = Arc::clone(&self.snapshot);
        self.answer.request_value(snapshot.generation, || {
            let last_solver = self.last_solver.clone();
            spawner.spawn_task("answer", Scheduling::Foreground, move |task| {
                let board = Arc::clone(snapshot.board());
                match last_solver {
                    Some(solver) => solver.solve_edited(board, &task.control),
                    None => Solver::from_board(board, &task.control),
                }
                .map(Arc::new)
            })
        });
    }

    fn request_preparation(&mut self, cursor: Cell, spawner: &TaskSpawner) {
        let Some(solver) = self.answer.value().cloned() else {
            return self.preparation.clear_value();
        };
        self.last_solver = Some(Arc::clone(&solver));
        if self.snapshot.cost_class() == CostClass::Trivial {
            return;
        }
        let key = (self.snapshot.generation, cursor);
        self.preparation.request_value(key, || {
            let scheduling = Scheduling::Debounced(PREPARATION_DEBOUNCE);
            spawner.spawn_task("preparation", scheduling, move |task| {
                let prepared = solver.solve_with_cell(cursor, None, &task.control)?;
                Ok(Arc::new(prepared))
            })
        });
        if let Some(prepared) = self.preparation.value() {
            self.last_solver = Some(Arc::clone(prepared));
        }
    }

    fn request_sensitivity(&mut self, spawner: &TaskSpawner) {
        let snapshot = Arc::clone(&self.snapshot);
        let (Some(solver), false) = (
            self.answer.value().cloned(),
            snapshot.is_too_large_to_analyze(),
        ) else {
            return self.sensitivity.clear_value();
        };
        let scheduling = match snapshot.cost_class() {
            CostClass::Trivial => Scheduling::Foreground,
            CostClass::Moderate => Scheduling::Background,
            CostClass::Expensive => Scheduling::Debounced(SENSITIVITY_DEBOUNCE),
        };
        self.sensitivity.request_value(snapshot.generation, || {
            spawner.spawn_task("sensitivity", scheduling, move |task| {
                WhatIf::new(&solver, &task.control).map(Arc::new)
            })
        });
    }

    /// `visible_region` is not part of the key, so scrolling does not change the walk.
    fn request_explanation(
        &mut self,
        key: ExplanationKey,
        visible_region: Option<Region>,
        spawner: &TaskSpawner,
    ) {
        let snapshot = Arc::clone(&self.snapshot);
        self.explanation
            .request_value((snapshot.generation, key.clone()), || {
                spawner.spawn_task("explanation", Scheduling::Foreground, move |task| {
                    let board = snapshot.board();
                    task.control.check_canceled()?;
                    let explanation = board.explain(key.number);
                    let find_walk = || snapshot.find_walk(key.number, visible_region);
                    let walk = key
                        .driven_walk
                        .or_else(|| explanation.is_spelled().then(find_walk)?);
                    Ok(Arc::new(CandidateExplanation {
                        explanation,
                        walk: walk.unwrap_or_default(),
                    }))
                })
            });
    }

    fn request_window(&mut self, number: Number, spawner: &TaskSpawner) {
        let snapshot = Arc::clone(&self.snapshot);
        let base = number - number % WINDOW_STRIDE;
        let start = base
            .saturating_sub(WINDOW_RADIUS)
            .max(snapshot.rules.first_number());
        let range = start..(base + WINDOW_STRIDE + WINDOW_RADIUS).min(MAX_NUMBER + 1);
        self.window
            .request_value((snapshot.generation, range.clone()), || {
                spawner.spawn_task("window", Scheduling::Foreground, move |task| {
                    let board = snapshot.board();
                    let missing_numbers =
                        board.collect_missing(range.clone(), usize::MAX, &task.control)?;
                    Ok(MissingNumberWindow {
                        range,
                        missing_numbers,
                    })
                })
            });
    }
}

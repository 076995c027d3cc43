//! One puzzle that is being explored: its documents, and everything that is derived from them.
//! Nothing here draws. A lesson is a second [`Model`].

mod analysis;
mod candidate;
mod clipboard;
mod editing;
mod optimizer_run;
mod typing;
mod viewport;
mod workspace;
mod zoom;

use anyhow::Result;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use ratatui::layout::Rect;

pub use self::{
    analysis::{Analysis, AnswerChange, CandidateExplanation, ChangeCause, get_max_analyzed_cells},
    candidate::CandidateState,
    clipboard::Clipboard,
    optimizer_run::{OptimizerRun, ProgressHistory},
    viewport::Viewport,
    workspace::{
        BackingFile, CellChange, CollectionEntry, ContentVersion, Document, Generation,
        GridCollection, Origin, Selection, UnsavedWork, Workspace,
    },
    zoom::Zoom,
};
use self::{candidate::RevealCause, typing::TypingState};
use super::{
    action::{Action, CandidateCommand, Motion},
    tasks::TaskSpawner,
};
use crate::{
    engine::Number,
    grid::{Cell, Region, SEED_LIMIT},
};

pub struct Model {
    pub workspace: Workspace,
    pub viewport: Viewport,
    pub analysis: Analysis,
    pub candidate: CandidateState,
    pub optimizer: OptimizerRun,
    pub(super) typing: TypingState,
    pub(super) spawner: TaskSpawner,
    /// The source of every seed, so that one seed reproduces a whole session.
    seeds: Xoshiro256PlusPlus,
    /// The generation at the last key. The status line reports any change since.
    acknowledged_generation: Option<Generation>,
}

impl Model {
    pub(super) fn new(workspace: Workspace, seed: u64, spawner: TaskSpawner) -> Self {
        Self {
            viewport: Viewport::new(workspace.size(), Rect::ZERO),
            analysis: Analysis::new(&workspace),
            candidate: CandidateState::new(&workspace),
            workspace,
            optimizer: OptimizerRun::default(),
            typing: TypingState::default(),
            spawner,
            seeds: Xoshiro256PlusPlus::seed_from_u64(seed),
            acknowledged_generation: None,
        }
    }

    pub fn document(&self) -> &Document {
        self.workspace.document()
    }

    pub fn cursor(&self) -> Cell {
        self.workspace.cursor()
    }

    /// Returns `None` while the answer is unknown, or a lesson hides it.
    pub fn visible_answer(&self) -> Option<Number> {
        let answer = self.analysis.answer();
        answer.filter(|_| !self.candidate.hides_answer)
    }

    pub fn selected_region(&self) -> Option<Region> {
        self.document().selection.region()
    }

    /// Applies the results of tasks, and starts those that are missing. Each step depends on the one
    /// before it: the grid, its answer, the candidate, and its explanation. Returns a status message.
    pub(super) fn update_state(&mut self) -> Option<String> {
        self.optimizer.poll_task(&mut self.workspace);
        if self.analysis.snapshot().generation != self.workspace.generation() {
            self.viewport.clear_return_point();
        }
        self.viewport
            .follow_cursor(self.cursor(), self.workspace.size());

        self.analysis
            .update_for_grid(&self.workspace, &self.spawner);
        let message =
            self.candidate
                .update_state(&self.workspace, &self.analysis, self.spawner.now());
        let key = self.candidate.get_explanation_key(&self.analysis);
        self.analysis
            .update_for_candidate(key, self.viewport.visible_region(), &self.spawner);
        self.reveal_candidate();
        message
    }

    /// Scrolls to the candidate's evidence if that was requested. A selection prevents it, and the
    /// request waits for the first layout.
    fn reveal_candidate(&mut self) {
        if !self.viewport.panel.is_empty()
            && let Some((candidate, index, cause)) =
                self.candidate.take_reveal_request(&self.analysis)
            && self.selected_region().is_none()
            && let Some(cell) = self
                .viewport
                .reveal_step(candidate, index, self.workspace.cursor())
        {
            self.set_cursor(cell);
            if cause == RevealCause::NewGrid {
                self.viewport.clear_return_point();
            }
        }
    }

    /// Ends the run of typed cells and the entry of a number, unless `action` continues them.
    pub(super) fn end_interrupted_input(&mut self, action: &Action) {
        if !matches!(action, Action::Edit(command) if command.continues_typing()) {
            self.typing = TypingState::default();
        }
        if !matches!(
            action,
            Action::Candidate(_) | Action::PasteText(_) | Action::Terminal(_)
        ) {
            self.candidate.end_entry();
        }
    }

    pub(super) fn apply_motion(&mut self, motion: Motion) {
        self.candidate.cancel_reveal_request();
        let (size, scroll_distance) = (self.workspace.size(), self.viewport.apply_motion(motion));
        let selection = &mut self.workspace.get_document_mut().selection;
        selection.apply_motion(motion, size, scroll_distance);
    }

    /// Returns the status message, if there is one.
    pub(super) fn apply_candidate_command(&mut self, command: CandidateCommand) -> Option<String> {
        match command {
            CandidateCommand::CancelEntry => _ = self.return_from_reveal(),
            CandidateCommand::Robot(_) => self.viewport.clear_return_point(),
            _ => {}
        }
        let document = self.workspace.get_document_mut();
        let message =
            self.candidate
                .handle_command(command, document, &self.analysis, &self.spawner);
        if matches!(command, CandidateCommand::StepCritical(_))
            && let Some(cell) = self.candidate.find_critical_cell(&self.analysis)
        {
            self.set_cursor(cell);
        }
        message
    }

    /// Returns `true` if that started a run.
    pub(super) fn toggle_optimizer(&mut self) -> Result<bool> {
        if !self.optimizer.stop_run() {
            let seed = self.draw_seed();
            self.optimizer
                .start_run(&self.workspace, seed, &self.spawner)?;
        }
        Ok(self.optimizer.is_running())
    }

    /// Cancels the innermost of the optimizer, the selection and the candidate. Returns `false` if none is active.
    pub(super) fn cancel_activity(&mut self) -> bool {
        self.optimizer.stop_run()
            || self.workspace.get_document_mut().selection.clear_anchor()
            || self.candidate.reset_state() | self.return_from_reveal()
    }

    fn return_from_reveal(&mut self) -> bool {
        let cursor = self.viewport.return_from_reveal();
        cursor.map(|cell| self.set_cursor(cell)).is_some()
    }

    fn set_cursor(&mut self, cell: Cell) {
        self.workspace.get_document_mut().set_cursor(cell);
    }

    pub(super) fn draw_seed(&mut self) -> u64 {
        self.seeds.random_range(0..SEED_LIMIT)
    }

    /// Records that the user has seen the last change. One whose answer is pending was not reported yet.
    pub(super) fn acknowledge_change(&mut self) {
        if self.analysis.answer().is_some() {
            self.acknowledged_generation = Some(self.workspace.generation());
        }
    }

    pub(super) fn has_unacknowledged_change(&self) -> bool {
        self.acknowledged_generation != Some(self.workspace.generation())
    }
}

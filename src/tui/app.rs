//! The explorer's state, and the order in which its components are updated.

use std::{
    mem,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use super::{
    action::{Action, Effect, StatusMessage, TerminalCommand},
    analysis::Analysis,
    candidate::{CandidateCommand, CandidateState, RevealCause},
    dialogs::{self, Dialog},
    editor::{Clipboard, TypingState, Viewport, Zoom},
    files::{FileCommand, FileController, LoadResult},
    keymap,
    layout::ScreenLayout,
    optimizer_session::OptimizerSession,
    seeds::SeedGenerator,
    tasks::TaskSpawner,
    tutor::{self, Tutor},
    typeahead::{QueueEvent, TypeaheadQueue},
    views::{ViewContext, ViewRegistry},
    workspace::{Generation, Workspace},
};
use crate::{engine::Number, grid::Rules, storage::RecoveryStore};

/// How long a frame waits for the results of a key, so that fast answers do not flicker.
pub const FRAME_DEADLINE: Duration = Duration::from_millis(12);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The explorer's dependencies on its environment, which tests replace.
pub struct AppConfig {
    /// The rules from the command line, which override the rules line of every opened file.
    pub rule_flags: Option<Rules>,
    pub spawner: TaskSpawner,
    pub recovery_store: RecoveryStore,
    /// Determines every seed that the session draws.
    pub session_seed: u64,
}

pub struct App {
    pub workspace: Workspace,
    pub layout: ScreenLayout,
    pub viewport: Viewport,
    pub analysis: Analysis,
    pub candidate: CandidateState,
    pub optimizer: OptimizerSession,
    pub dialog: Option<Dialog>,
    pub status_message: Option<StatusMessage>,
    pub is_mouse_captured: bool,
    /// The generation before the last action. The status line reports any change since.
    pub(super) acknowledged_generation: Option<Generation>,
    pub(super) tutor: Tutor,
    pub(super) files: FileController,
    pub(super) views: ViewRegistry,
    pub(super) clipboard: Clipboard,
    pub(super) typing: TypingState,
    pub(super) seeds: SeedGenerator,
    pub(super) spawner: TaskSpawner,
    pub(super) terminal_commands: Vec<TerminalCommand>,
    typeahead: TypeaheadQueue,
}

impl App {
    /// Opens the document of `load_result`, and starts to solve it.
    pub fn new(load_result: LoadResult, config: AppConfig) -> Self {
        let workspace = Workspace::new(load_result.document);
        let tutor = Tutor::new(config.recovery_store.directory().into());
        let files = FileController::new(config.recovery_store, config.rule_flags);
        let mut messages = load_result.warnings;
        if files.has_recoverable_files() {
            let key = keymap::format_key_for(&Action::File(FileCommand::ListUnsaved));
            messages.push(format!(
                "An earlier run left unsaved edits. Press {key} to recover them."
            ));
        }
        let mut app = Self {
            viewport: Viewport::new(workspace.size()),
            analysis: Analysis::new(&workspace),
            workspace,
            layout: ScreenLayout::default(),
            candidate: CandidateState::default(),
            optimizer: OptimizerSession::default(),
            dialog: load_result.needs_size.then(dialogs::create_new_file_form),
            status_message: (!messages.is_empty())
                .then(|| StatusMessage::Info(messages.join("\n"))),
            is_mouse_captured: true,
            acknowledged_generation: None,
            tutor,
            files,
            views: ViewRegistry::new(),
            clipboard: Clipboard::default(),
            typing: TypingState::default(),
            seeds: SeedGenerator::new(config.session_seed),
            spawner: config.spawner,
            terminal_commands: Vec::new(),
            typeahead: TypeaheadQueue::default(),
        };
        app.views.select_initial_view(load_result.shows_collection);
        app.update_components();
        app
    }

    /// Makes `number` the candidate, and selects the view that explains it.
    pub fn show_candidate(&mut self, number: Number) {
        self.run_effect(Effect::Dispatch(Action::Candidate(CandidateCommand::GoTo(
            number,
        ))));
        self.update_components();
    }

    /// Handles a key, a paste or a mouse event, as soon as the results that it needs are known.
    pub fn handle_event(&mut self, event: Event, now: Instant) {
        if self.is_mouse_captured || !event.is_mouse() {
            self.typeahead.push(event, now);
        }
        self.poll_tasks(now);
    }

    /// Applies the results of tasks, and handles the queued events that were waiting for them.
    pub fn poll_tasks(&mut self, now: Instant) {
        self.spawner.set_time(now);
        self.update_components();
        while let Some(queue_event) = self.pop_queued_event(now) {
            match queue_event {
                QueueEvent::Ready(event) => self.dispatch_event(&event),
                QueueEvent::TimedOut => self.run_effect(Effect::ShowMessage(
                    "Skipped a key whose result is not ready.".into(),
                )),
            }
            self.update_components();
        }
    }

    fn pop_queued_event(&mut self, now: Instant) -> Option<QueueEvent> {
        let last_command = self.terminal_commands.last();
        if matches!(
            last_command,
            Some(TerminalCommand::Quit | TerminalCommand::KeepAndQuit)
        ) {
            return None;
        }
        // The queue is moved out so that the closure can borrow all of `self`.
        let mut typeahead = mem::take(&mut self.typeahead);
        let queue_event = typeahead.pop(now, |event| self.get_input_state(event));
        self.typeahead = typeahead;
        queue_event
    }

    /// Lays out the panels for a terminal of this size.
    pub fn set_screen_area(&mut self, screen: Rect) {
        if screen != self.layout.screen {
            self.update_layout(screen);
            self.reveal_candidate();
            self.update_views();
        }
    }

    /// Returns the start time of the newest task that the next frame should wait for.
    pub fn newest_foreground_start(&self) -> Option<Instant> {
        self.spawner.newest_foreground_start()
    }

    /// Returns `true` if no running task is about to change the screen or the recovery files.
    /// The optimizer and low-priority counts are not included.
    pub fn is_idle(&self) -> bool {
        self.newest_foreground_start().is_none()
            && !self.files.is_checkpointing()
            && !self.analysis.is_sensitivity_loading()
    }

    /// Returns when [`Self::poll_tasks`] is next due. `None` lets an idle explorer sleep.
    pub fn get_next_deadline(&self, now: Instant) -> Option<Instant> {
        let deadlines = [
            self.newest_foreground_start()
                .map(|_| now + PROGRESS_INTERVAL),
            self.candidate.playback.deadline(),
            self.files.deadline(),
            self.typeahead.get_deadline(now),
        ];
        deadlines.into_iter().flatten().min()
    }

    pub fn take_terminal_commands(&mut self) -> Vec<TerminalCommand> {
        mem::take(&mut self.terminal_commands)
    }

    /// Ends a session whose work the user has saved or discarded.
    pub fn close_session(&mut self) {
        self.files.close_session();
        self.tutor.join_progress_write();
    }

    /// Ends a session and leaves its unsaved work for the next. Returns the recovery files.
    ///
    /// # Errors
    /// Fails if a recovery file cannot be written.
    pub fn flush_recovery_files(&mut self) -> Result<Vec<PathBuf>> {
        self.leave_tutorial();
        self.files.flush_recovery_files(&self.workspace)
    }

    pub(super) fn view_context(&self) -> ViewContext<'_> {
        ViewContext {
            workspace: &self.workspace,
            cursor: self.viewport.cursor(),
            area: self.layout.view,
            grid_scale: Zoom::find_largest_fitting(self.workspace.size(), self.layout.grid)
                .stride
                .height,
            analysis: &self.analysis,
            candidate: &self.candidate,
            optimizer: &self.optimizer,
        }
    }

    /// Calls `use_views` with mutable views and a context that borrows the rest of the state.
    pub(super) fn with_views<T>(
        &mut self,
        use_views: impl FnOnce(&mut ViewRegistry, ViewContext<'_>, &Self) -> T,
    ) -> T {
        let mut views = mem::take(&mut self.views);
        let result = use_views(&mut views, self.view_context(), self);
        self.views = views;
        result
    }

    /// Updates each component from its own tasks and from the components before it.
    pub(super) fn update_components(&mut self) {
        let cursor = self.viewport.cursor();
        let user_workspace = self.tutor.get_user_workspace(&mut self.workspace);
        let effects = self.files.poll_tasks(user_workspace, cursor, &self.spawner);
        self.run_effects(effects);
        let effect = self.dialog.as_mut().and_then(Dialog::poll_tasks);
        self.run_effects(Ok(effect));
        if self.dialog.is_some() {
            self.candidate.playback.stop_timer();
        }

        let cursor = self.viewport.cursor();
        self.optimizer
            .poll_task(&mut self.workspace, cursor, &self.spawner);
        let user_workspace = self.tutor.get_user_workspace(&mut self.workspace);
        let message = self
            .files
            .sync_with_disk(user_workspace, cursor, &self.spawner);
        self.run_effects(message.map(|message| message.map(Effect::ShowMessage)));
        self.update_layout(self.layout.screen);

        self.analysis
            .update_for_grid(&self.workspace, &self.spawner);
        let now = self.spawner.now();
        let effect = self
            .candidate
            .update_state(&self.workspace, &self.analysis, now);
        self.run_effects(Ok(effect));
        let tutor_result = self.update_tutor();
        self.run_effects(tutor_result.map(|()| None));
        let explanation_key = self.candidate.get_explanation_key(&self.analysis);
        self.analysis.update_for_candidate(
            explanation_key,
            self.viewport.visible_region(),
            &self.spawner,
        );
        self.reveal_candidate();
        self.update_views();
    }

    /// A request waits for the first layout, since nothing is visible before it.
    fn reveal_candidate(&mut self) {
        if !self.layout.screen.is_empty()
            && let Some((current, index, cause)) =
                self.candidate.take_reveal_request(&self.analysis)
        {
            self.viewport.reveal_step(current, index);
            if cause == RevealCause::NewGrid {
                self.viewport.clear_return_point();
            }
        }
    }

    fn update_layout(&mut self, screen: Rect) {
        let size = self.workspace.size();
        let session = self.tutor.session.as_ref();
        let lesson_height = session.map(|session| tutor::measure_lesson_height(session, screen));
        self.layout = ScreenLayout::new(screen, size, lesson_height);
        self.viewport.set_geometry(size, self.layout.grid);
    }

    fn update_views(&mut self) {
        self.with_views(|views, context, app| {
            views.update_views(context, &app.spawner);
        });
    }
}

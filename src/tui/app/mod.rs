//! The explorer as a whole. It maps input to actions, routes them, and renders the frame.

mod dispatch;
mod frame;
mod input;
mod typeahead;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use self::typeahead::{InputState, TypeaheadQueue};
use super::{
    action::{Action, CandidateCommand, DialogKind, Effect, FileCommand, TerminalCommand, ViewId},
    dialogs::Dialog,
    files::{FileController, LoadResult},
    keymap,
    model::{Clipboard, Model, Workspace},
    panels::{ScreenLayout, StatusMessage, ViewRegistry, lesson},
    tasks::TaskSpawner,
    tutor::Tutor,
};
use crate::{engine::Number, grid::Rules, storage::RecoveryStore, tutorial::Tutorial};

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
    /// The user's work. Only this model is saved, watched and recovered.
    user_model: Model,
    tutor: Tutor,
    files: FileController,
    views: ViewRegistry,
    pub dialog: Option<Dialog>,
    pub layout: ScreenLayout,
    pub status_message: Option<StatusMessage>,
    clipboard: Clipboard,
    typeahead: TypeaheadQueue,
    pub terminal: TerminalRequests,
}

/// What the explorer asks of the terminal layer.
#[derive(Default)]
pub struct TerminalRequests {
    /// The event loop removes and runs these.
    pub commands: Vec<TerminalCommand>,
    /// The terminal selects text, and sends no mouse events.
    pub is_mouse_released: bool,
}

impl App {
    /// Opens the document of `load_result`, and starts to solve it.
    pub fn new(load_result: LoadResult, config: AppConfig) -> Self {
        let AppConfig {
            rule_flags,
            spawner,
            recovery_store,
            session_seed,
        } = config;
        let mut app = Self {
            tutor: Tutor::new(recovery_store.directory().into()),
            files: FileController::new(recovery_store, rule_flags, spawner.clone()),
            user_model: Model::new(Workspace::new(load_result.document), session_seed, spawner),
            views: ViewRegistry::new(),
            dialog: None,
            layout: ScreenLayout::default(),
            status_message: None,
            clipboard: Clipboard::default(),
            typeahead: TypeaheadQueue::default(),
            terminal: TerminalRequests::default(),
        };
        let mut messages = load_result.warnings;
        if app.files.has_recoverable_files() {
            let key = keymap::format_key_for(&Action::File(FileCommand::ListUnsaved));
            messages.push(format!(
                "An earlier run left unsaved edits. Press {key} to recover them."
            ));
        }
        let effects = [
            (!messages.is_empty()).then(|| Effect::ShowMessage(messages.join("\n"))),
            load_result
                .needs_size
                .then_some(Effect::OpenDialog(DialogKind::NewFile)),
            load_result
                .shows_collection
                .then_some(Effect::Dispatch(Action::ShowView(ViewId::Grids))),
        ];
        app.run_effects(Ok(effects.into_iter().flatten()));
        app.update_components();
        app
    }

    /// Returns the model on screen: that of the lesson, or else the user's.
    pub fn model(&self) -> &Model {
        self.tutor.get_model_or(&self.user_model)
    }

    fn get_model_mut(&mut self) -> &mut Model {
        (self.tutor.session.as_mut()).map_or(&mut self.user_model, |session| &mut session.model)
    }

    /// Makes `number` the candidate.
    pub fn show_candidate(&mut self, number: Number) {
        self.run_effect(Effect::Dispatch(CandidateCommand::GoTo(number).into()));
        self.update_components();
    }

    /// Opens the lesson at `index`, by default the first that is unsolved.
    pub fn start_tutorial(&mut self, tutorial: Tutorial, index: Option<usize>) {
        self.status_message = None;
        self.tutor
            .start_tutorial(tutorial, index, &mut self.user_model);
        self.update_components();
    }

    /// Handles a key, a paste or a mouse event, as soon as the results that it needs are known.
    pub fn handle_event(&mut self, event: Event, now: Instant) {
        if !self.terminal.is_mouse_released || !event.is_mouse() {
            self.typeahead.push(event, now);
        }
        self.poll_tasks(now);
    }

    /// Applies the results of tasks, and handles the queued events that were waiting for them.
    pub fn poll_tasks(&mut self, now: Instant) {
        self.user_model.spawner.set_time(now);
        self.update_components();
        while !self
            .terminal
            .commands
            .last()
            .is_some_and(TerminalCommand::is_quit)
            && let Some(state) = self
                .typeahead
                .find_due_state(now, |event| self.get_input_state(event))
            && let Some(event) = self.typeahead.pop()
        {
            if state == InputState::Blocked {
                self.run_effect(Effect::ShowMessage(
                    "Skipped a key whose result is not ready.".into(),
                ));
            } else {
                self.dispatch_event(&event);
            }
            self.update_components();
        }
    }

    /// Lays out the panels for a terminal of this size.
    pub fn set_screen_area(&mut self, screen: Rect) {
        if screen != self.layout.screen {
            self.layout.screen = screen;
            self.update_components();
        }
    }

    /// Returns the start time of the newest task that the next frame should wait for.
    pub fn newest_foreground_start(&self) -> Option<Instant> {
        self.user_model.spawner.newest_foreground_start()
    }

    /// Returns `true` if no running task is about to change the screen or the recovery files.
    /// The optimizer and low-priority counts are not included.
    pub fn is_idle(&self) -> bool {
        self.newest_foreground_start().is_none()
            && !self.files.is_checkpointing()
            && !self.model().analysis.is_sensitivity_loading()
    }

    /// Returns when [`Self::poll_tasks`] is next due. `None` lets an idle explorer sleep.
    pub fn get_next_deadline(&self, now: Instant) -> Option<Instant> {
        let deadlines = [
            self.newest_foreground_start()
                .map(|_| now + PROGRESS_INTERVAL),
            self.model().candidate.playback.deadline(),
            self.files.deadline(),
            self.typeahead.get_deadline(now),
        ];
        deadlines.into_iter().flatten().min()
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
        self.tutor.leave_tutorial();
        self.files.flush_recovery_files(&self.user_model.workspace)
    }

    /// Brings the model up to date with the components that change it, and then those that read it.
    fn update_components(&mut self) {
        let effects = self.files.poll_tasks(&mut self.user_model.workspace);
        self.run_effects(effects);
        if let Some(dialog) = &mut self.dialog {
            let effect = dialog.poll_tasks();
            self.get_model_mut().candidate.playback.stop_timer();
            self.run_effects(Ok(effect));
        }

        let (screen, session) = (self.layout.screen, self.tutor.session.as_ref());
        let lesson_height = session.map(|session| lesson::measure_lesson_height(session, screen));
        self.layout = ScreenLayout::new(screen, self.model().workspace.size(), lesson_height);
        self.get_model_mut().viewport.panel = self.layout.grid;
        let message = self.user_model.update_state();
        self.run_effects(Ok(message.map(Effect::ShowMessage)));

        let message = self.tutor.update_lesson();
        self.run_effects(message.map(|message| message.map(Effect::ShowMessage)));
        let effect = self
            .files
            .update_state_files(&mut self.user_model.workspace);
        self.run_effects(effect);
        self.views
            .update_views(self.tutor.get_model_or(&self.user_model), self.layout.view);
    }
}

//! The tutorial: lessons that are played in the real explorer.
//!
//! A lesson has a [`Model`] of its own, so it never touches a file or counts as unsaved work.

mod session;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use anyhow::{Context, Result};

pub use self::session::LessonSession;
use super::{
    action::{Action, Effect, TutorCommand},
    model::{Document, Model, Origin, Workspace},
    tasks::{Scheduling, TaskHandle, take_newest_value},
};
use crate::{
    storage::{Puzzle, TutorialProgress},
    tutorial::{Goal, Lesson, Tutorial},
};

pub struct Tutor {
    /// `None` outside the tutorial.
    pub session: Option<LessonSession>,
    /// The workspaces of the lessons with a grid goal that the user has left, by lesson index.
    edited_workspaces: BTreeMap<usize, Workspace>,
    progress: TutorialProgress,
    progress_write: Option<TaskHandle<std::io::Result<()>>>,
    state_directory: PathBuf,
}

impl Tutor {
    pub fn new(state_directory: PathBuf) -> Self {
        Self {
            session: None,
            edited_workspaces: BTreeMap::new(),
            progress: TutorialProgress::read_from(&state_directory),
            progress_write: None,
            state_directory,
        }
    }

    /// Returns the model of the lesson, or `default` outside the tutorial.
    pub fn get_model_or<'a>(&'a self, default: &'a Model) -> &'a Model {
        self.session
            .as_ref()
            .map_or(default, |session| &session.model)
    }

    /// Returns the reason if the lesson does not permit `action`.
    pub fn find_restriction(&self, action: &Action) -> Option<&'static str> {
        self.session.as_ref()?.find_restriction(action)
    }

    pub fn handle_command(
        &mut self,
        command: TutorCommand,
        user_model: &mut Model,
    ) -> Option<Effect> {
        let Some(session) = &mut self.session else {
            if command == TutorCommand::Start {
                self.start_tutorial(Tutorial::load_builtin(), None, user_model);
            }
            return None;
        };
        let tutorial = Arc::clone(&session.tutorial);
        match command {
            TutorCommand::Start => {
                return Some(Effect::ShowMessage("This is the tutorial.".into()));
            }
            TutorCommand::StepLesson(direction) => match session.find_adjacent_index(direction) {
                Some(index) => self.open_lesson(tutorial, index, user_model),
                None => return Some(Effect::ShowMessage(session.format_end_message(direction))),
            },
            TutorCommand::Reset => {
                let index = self.session.take()?.lesson_index;
                self.open_lesson(tutorial, index, user_model);
            }
            TutorCommand::ShowHint => return session.show_next_hint(),
            TutorCommand::ToggleMark(cell) => {
                session.toggle_mark(cell.unwrap_or(session.model.cursor()))
            }
            TutorCommand::Leave => _ = self.leave_tutorial(),
        }
        None
    }

    /// Opens the lesson of `tutorial` at `index`, by default the first that is unsolved.
    pub fn start_tutorial(
        &mut self,
        tutorial: Tutorial,
        index: Option<usize>,
        user_model: &mut Model,
    ) {
        let is_unsolved =
            |lesson: &Lesson| !self.progress.is_solved(&tutorial.title, &lesson.title);
        let index = index
            .or(tutorial.lessons.iter().position(is_unsolved))
            .unwrap_or(0);
        user_model.optimizer.stop_run();
        user_model.candidate.playback.stop_timer();
        self.open_lesson(tutorial.into(), index, user_model);
    }

    fn open_lesson(&mut self, tutorial: Arc<Tutorial>, index: usize, user_model: &mut Model) {
        self.leave_tutorial();
        let workspace = self.edited_workspaces.remove(&index).unwrap_or_else(|| {
            let board = tutorial.lessons[index].solver.board();
            let puzzle = Puzzle::new(board.grid().clone(), board.rules());
            Workspace::new(Document::new(puzzle, Origin::Example("lesson")))
        });
        let model = Model::new(
            workspace,
            user_model.draw_seed(),
            user_model.spawner.clone(),
        );
        self.session = Some(LessonSession::new(tutorial, index, model));
    }

    /// Returns `true` if a lesson was open.
    pub fn leave_tutorial(&mut self) -> bool {
        let Some(session) = self.session.take() else {
            return false;
        };
        if matches!(session.lesson().goal, Goal::Grid(_)) {
            self.edited_workspaces
                .insert(session.lesson_index, session.model.workspace);
        }
        true
    }

    /// Updates the model of the lesson, checks the attempt, and records the lesson as solved once it
    /// passes. Returns a status message.
    ///
    /// # Errors
    /// If an earlier write of the progress has failed.
    pub fn update_lesson(&mut self) -> Result<Option<String>> {
        let message = self
            .session
            .as_mut()
            .and_then(|session| session.model.update_state());
        if let Some(session) = self.session.as_mut().filter(|session| !session.is_solved()) {
            session.update_verdict();
            if session.is_solved() {
                self.progress
                    .mark_solved(&session.tutorial.title, &session.lesson().title);
                let (progress, directory) = (self.progress.clone(), self.state_directory.clone());
                let write = move |_: &_| Ok(progress.merge_into(&directory));
                let spawner = &session.model.spawner;
                self.progress_write =
                    Some(spawner.spawn_task("progress", Scheduling::BlockingIo, write));
            }
        }
        let write_result = take_newest_value(&mut self.progress_write).unwrap_or(Ok(()));
        write_result.context("cannot store the tutorial's progress")?;
        Ok(message)
    }

    pub fn join_progress_write(&mut self) {
        self.progress_write.take().map(TaskHandle::wait_for_result);
    }
}

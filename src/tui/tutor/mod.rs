//! The tutorial: lessons that are played in the real explorer.
//!
//! A lesson has a workspace of its own. The user's is inactive but is the only one saved,
//! watched and recovered, so a lesson never touches a file or counts as unsaved work.

mod render;
mod session;

use std::{collections::BTreeMap, mem, path::PathBuf, sync::Arc};

use anyhow::{Context, Result};

pub use self::{
    render::{measure_lesson_height, render_feedback, render_lesson_text},
    session::LessonSession,
};
use super::{
    App,
    action::{Action, CycleDirection, Effect},
    analysis::Analysis,
    candidate::CandidateState,
    editor::{Motion, TypingState, Viewport},
    files::FileCommand,
    optimizer_session::OptimizerSession,
    tasks::{Scheduling, TaskHandle, TaskSpawner, take_newest_value},
    views::ViewRegistry,
    workspace::{Document, Origin, Workspace},
};
use crate::{
    grid::Cell,
    storage::TutorialProgress,
    tutorial::{Attempt, Goal, Tutorial},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TutorCommand {
    /// Starts the built-in tutorial at its first unsolved lesson.
    Start,
    StepLesson(CycleDirection),
    Reset,
    ShowHint,
    /// Adds or removes the mark on a cell, by default the cursor's.
    ToggleMark(Option<Cell>),
    Leave,
}

pub struct Tutor {
    /// `None` outside the tutorial.
    pub session: Option<LessonSession>,
    /// The user's workspace and viewport, while a lesson replaces them.
    user_state: Option<(Workspace, Viewport)>,
    /// The workspaces of the lessons with a grid goal that the user has left, by lesson index.
    edited_workspaces: BTreeMap<usize, Workspace>,
    /// The program was started for the tutorial, so there is no grid to return to.
    quits_on_leave: bool,
    progress: TutorialProgress,
    progress_write: Option<TaskHandle<std::io::Result<()>>>,
    state_directory: PathBuf,
}

impl Tutor {
    pub(super) fn new(state_directory: PathBuf) -> Self {
        Self {
            session: None,
            user_state: None,
            edited_workspaces: BTreeMap::new(),
            quits_on_leave: false,
            progress: TutorialProgress::read_from(&state_directory),
            progress_write: None,
            state_directory,
        }
    }

    /// Returns the user's workspace, which is `active` outside the tutorial.
    pub(super) fn get_user_workspace<'a>(
        &'a mut self,
        active: &'a mut Workspace,
    ) -> &'a mut Workspace {
        self.user_state
            .as_mut()
            .map_or(active, |(workspace, _)| workspace)
    }

    pub(super) fn join_progress_write(&mut self) {
        self.progress_write.take().map(TaskHandle::wait_for_result);
    }

    fn store_edited_workspace(&mut self, session: &LessonSession, workspace: Workspace) {
        if matches!(session.lesson().goal, Goal::Grid(_)) {
            self.edited_workspaces
                .insert(session.lesson_index, workspace);
        }
    }

    fn write_progress(&mut self, spawner: &TaskSpawner) {
        let (progress, directory) = (self.progress.clone(), self.state_directory.clone());
        let write = move |_: &_| Ok(progress.merge_into(&directory));
        self.progress_write = Some(spawner.spawn_task(Scheduling::BlockingIo, write));
    }
}

impl App {
    /// Starts `tutorial` as the program's only purpose: leaving it quits.
    pub fn start_standalone_tutorial(&mut self, tutorial: Tutorial) {
        self.tutor.quits_on_leave = true;
        self.status_message = None;
        self.start_tutorial(tutorial);
        self.update_components();
    }

    pub(super) fn dispatch_tutor_command(&mut self, command: TutorCommand) -> Option<Effect> {
        let Some(session) = &mut self.tutor.session else {
            if command == TutorCommand::Start {
                self.start_tutorial(Tutorial::load_builtin());
            }
            return None;
        };
        match command {
            TutorCommand::Start => {
                return Some(Effect::ShowMessage("This is the tutorial.".into()));
            }
            TutorCommand::StepLesson(direction) => match session.find_adjacent_index(direction) {
                Some(index) => self.restart_session(index),
                None => return Some(Effect::ShowMessage(session.format_end_message(direction))),
            },
            TutorCommand::Reset => {
                let index = session.lesson_index;
                self.restart_session(index);
            }
            TutorCommand::ShowHint => session.shows_hint = !session.shows_hint,
            TutorCommand::ToggleMark(cell) => {
                let cell = cell.unwrap_or(self.viewport.cursor());
                session.toggle_mark(cell);
                self.viewport.apply_motion(Motion::To(cell));
            }
            TutorCommand::Leave if self.tutor.quits_on_leave => {
                return Some(Effect::Dispatch(Action::File(FileCommand::Quit)));
            }
            TutorCommand::Leave => self.leave_tutorial(),
        }
        None
    }

    pub(super) fn find_lesson_restriction(&self, action: &Action) -> Option<&'static str> {
        let answer = self.analysis.answer();
        let is_on_answer = answer.is_some() && self.candidate.get_number(&self.analysis) == answer;
        self.tutor
            .session
            .as_ref()?
            .find_restriction(action, is_on_answer)
    }

    /// Restores the user's workspace. Does nothing outside the tutorial.
    pub(super) fn leave_tutorial(&mut self) {
        let (Some(session), Some((workspace, viewport))) =
            (self.tutor.session.take(), self.tutor.user_state.take())
        else {
            return;
        };
        let (lesson_workspace, _) = self.replace_workspace(workspace, viewport);
        self.tutor
            .store_edited_workspace(&session, lesson_workspace);
    }

    /// Checks the attempt, and records the lesson as solved once it passes.
    ///
    /// # Errors
    /// If an earlier write of the progress has failed.
    pub(super) fn update_tutor(&mut self) -> Result<()> {
        if let Some(session) = &mut self.tutor.session
            && let Some(answer) = self.analysis.answer()
            && !session.is_solved()
        {
            let marks = session.marks.clone();
            session.check_attempt(&Attempt {
                puzzle: &self.workspace.document().puzzle(),
                answer,
                candidate: self.candidate.pinned_number(),
                walk: self.candidate.get_walk(&self.analysis),
                marks: &marks,
            });
            if session.is_solved() {
                let lesson = session.lesson();
                self.tutor
                    .progress
                    .mark_solved(&session.tutorial.title, &lesson.title);
                self.candidate.hides_answer = false;
                if let Goal::Mark(number) = lesson.goal {
                    self.candidate.pin_number(number, &self.analysis);
                }
                self.tutor.write_progress(&self.spawner);
            }
        }
        let write_result = take_newest_value(&mut self.tutor.progress_write).unwrap_or(Ok(()));
        write_result.context("cannot store the tutorial's progress")
    }

    fn start_tutorial(&mut self, tutorial: Tutorial) {
        let is_unsolved = |title| !self.tutor.progress.is_solved(&tutorial.title, title);
        let index = tutorial
            .lessons
            .iter()
            .position(|lesson| is_unsolved(&lesson.title));
        let session = LessonSession::new(tutorial.into(), index.unwrap_or(0));
        self.tutor.user_state = Some(self.start_session(session));
    }

    /// Leaves the current lesson for the one at `lesson_index`, which resets it if they are the same.
    fn restart_session(&mut self, lesson_index: usize) {
        let Some(previous) = self.tutor.session.take() else {
            return;
        };
        let next = LessonSession::new(Arc::clone(&previous.tutorial), lesson_index);
        let (workspace, _) = self.start_session(next);
        if lesson_index != previous.lesson_index {
            self.tutor.store_edited_workspace(&previous, workspace);
        }
    }

    /// Returns the workspace and the viewport that the lesson replaces.
    fn start_session(&mut self, session: LessonSession) -> (Workspace, Viewport) {
        let lesson = session.lesson();
        let edited_workspace = self.tutor.edited_workspaces.remove(&session.lesson_index);
        let workspace = edited_workspace.unwrap_or_else(|| {
            Workspace::new(Document::new(
                lesson.puzzle.clone(),
                Origin::Example("lesson"),
            ))
        });
        let viewport = Viewport::new(workspace.size());
        let previous_state = self.replace_workspace(workspace, viewport);

        self.candidate.hides_answer = lesson.goal.hides_answer();
        if let Some(number) = session.initial_candidate() {
            self.candidate.pin_number(number, &self.analysis);
        }
        if matches!(lesson.goal, Goal::Walk(_)) {
            self.candidate.set_user_walk(Vec::new(), &self.analysis);
        }
        self.tutor.session = Some(session);
        previous_state
    }

    /// Returns the previous workspace and viewport. Every component that derives from them is reset.
    fn replace_workspace(
        &mut self,
        workspace: Workspace,
        viewport: Viewport,
    ) -> (Workspace, Viewport) {
        self.analysis = Analysis::new(&workspace);
        self.candidate = CandidateState::for_workspace(&workspace);
        self.optimizer = OptimizerSession::default();
        self.views = ViewRegistry::new();
        self.typing = TypingState::default();
        (
            mem::replace(&mut self.workspace, workspace),
            mem::replace(&mut self.viewport, viewport),
        )
    }
}

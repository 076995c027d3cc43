//! The candidate: the number that is being explained, and how the user steps through numbers.

mod entry;
mod playback;
mod robot;

use std::{mem, time::Instant};

use anyhow::{Result, ensure};

use self::{entry::NumberEntry, playback::Playback};
use super::{
    analysis::{Analysis, CandidateExplanation, ExplanationKey},
    workspace::{Document, Generation, Origin, Workspace},
};
use crate::{
    engine::{Explanation, MAX_NUMBER, Number},
    grid::Cell,
    tui::{
        action::{CandidateCommand, CycleDirection, DocumentId},
        tasks::{Scheduling, TaskHandle, TaskSpawner, take_newest_value},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RevealCause {
    NewGrid,
    /// The user chose a number or a prefix, and can return to the earlier position.
    Step,
}

#[derive(Default)]
pub struct CandidateState {
    /// `None` while the candidate follows the answer.
    pinned_number: Option<Number>,
    /// An index into the explanation's steps. `None` selects the last nonempty frontier.
    focused_index: Option<usize>,
    pub playback: Playback,
    missing_search: Option<TaskHandle<Option<Number>>>,
    /// Whether the arrows and digits drive the robot.
    is_driving: bool,
    /// The walk that the user drove. It ends when the number or the grid changes in another way.
    driven_walk: Option<Vec<Cell>>,
    /// A lesson hides the answer, so the candidate never follows it.
    pub hides_answer: bool,
    entry: Option<NumberEntry>,
    /// The number of the last confirmed entry, until a lesson takes it.
    pub entered_number: Option<Number>,
    /// The viewport should scroll to the walk or the frontier, once it is known.
    reveal_request: Option<RevealCause>,
    /// The generation that the search and the focus belong to.
    generation: Generation,
    document_id: Option<DocumentId>,
}

impl CandidateState {
    pub(super) fn new(workspace: &Workspace) -> Self {
        Self {
            generation: workspace.generation(),
            document_id: Some(workspace.document().id),
            reveal_request: request_initial_reveal(workspace.document()),
            ..Self::default()
        }
    }

    /// Returns `None` while the candidate follows an answer that is unknown or hidden.
    pub fn get_number(&self, analysis: &Analysis) -> Option<Number> {
        self.pinned_number
            .or(analysis.answer().filter(|_| !self.hides_answer))
    }

    pub const fn pinned_number(&self) -> Option<Number> {
        self.pinned_number
    }

    /// Returns `true` if the candidate stays the same across edits.
    pub const fn is_pinned(&self) -> bool {
        self.pinned_number.is_some()
    }

    pub const fn is_driving(&self) -> bool {
        self.is_driving
    }

    /// Returns a cell that every walk for the pinned number uses, if there is one.
    pub fn find_critical_cell(&self, analysis: &Analysis) -> Option<Cell> {
        let critical_numbers = analysis
            .sensitivity()
            .filter(|_| !self.hides_answer)?
            .critical_numbers();
        let index =
            critical_numbers.binary_search_by_key(&self.pinned_number?, |&(number, _)| number);
        Some(critical_numbers[index.ok()?].1)
    }

    /// Returns the focused step of `explanation`, whose frontier is empty only if all are.
    pub fn get_focused_index(&self, explanation: &Explanation) -> usize {
        explanation
            .find_last_nonempty_step()
            .min(self.focused_index.unwrap_or(usize::MAX))
    }

    pub(super) fn get_explanation_key(&self, analysis: &Analysis) -> Option<ExplanationKey> {
        Some(ExplanationKey {
            number: self.get_number(analysis)?,
            driven_walk: self.driven_walk.clone(),
        })
    }

    /// Returns `true` if every result that `command` reads is known.
    pub fn is_ready_for(
        &self,
        command: CandidateCommand,
        analysis: &Analysis,
        now: Instant,
    ) -> bool {
        let is_searching = self.missing_search.is_some();
        match command {
            CandidateCommand::StepNumber(_) | CandidateCommand::StepMissing(_) => {
                !is_searching && self.get_start_number(analysis, now).is_some()
            }
            CandidateCommand::StepPrefix(_) => !is_searching && analysis.explanation().is_some(),
            CandidateCommand::StepCritical(_) => !analysis.is_sensitivity_loading(),
            CandidateCommand::Robot(_) if self.driven_walk.is_none() => {
                !self.is_pinned() || analysis.explanation().is_some()
            }
            _ => true,
        }
    }

    /// Returns the number that a step starts from. During a slow solve it is the solver's progress.
    fn get_start_number(&self, analysis: &Analysis, now: Instant) -> Option<Number> {
        match self.get_number(analysis) {
            None if analysis.is_solve_slow(now) => analysis.solver_progress(),
            number => number,
        }
    }

    /// Returns the status message, if there is one. The cursor of `document` follows the robot.
    pub(super) fn handle_command(
        &mut self,
        command: CandidateCommand,
        document: &mut Document,
        analysis: &Analysis,
        spawner: &TaskSpawner,
    ) -> Option<String> {
        let (now, cursor) = (spawner.now(), document.selection.cursor());
        self.reveal_request = match command {
            CandidateCommand::StartEntry
            | CandidateCommand::CancelEntry
            | CandidateCommand::ChangeSpeed(_)
            | CandidateCommand::Robot(_) => None,
            _ => Some(RevealCause::Step),
        };
        let entry = self.entry.take();
        match command {
            CandidateCommand::StepNumber(direction) => {
                let start = self.get_start_number(analysis, now)?;
                let number = match direction {
                    CycleDirection::Next => start + 1,
                    CycleDirection::Previous => start.saturating_sub(1),
                };
                let first_number = analysis.snapshot().rules.first_number();
                self.pin_number(number.clamp(first_number, MAX_NUMBER), analysis);
            }
            CandidateCommand::StepMissing(direction) => {
                return self.start_missing_search(direction, analysis, spawner);
            }
            CandidateCommand::StepCritical(direction) => {
                return self.step_critical(direction, analysis);
            }
            CandidateCommand::StepPrefix(direction) => {
                let explanation = &analysis.explanation()?.explanation;
                let index = self.get_focused_index(explanation);
                self.focus_prefix(
                    direction.get_wrapped_index(index, explanation.find_last_nonempty_step() + 1),
                );
            }
            CandidateCommand::FocusPrefix(index) => self.focus_prefix(index),
            CandidateCommand::GoTo(number) => self.pin_number(number, analysis),
            CandidateCommand::StartEntry
            | CandidateCommand::AppendDigit(_)
            | CandidateCommand::RemoveDigit
            | CandidateCommand::ConfirmEntry
            | CandidateCommand::CancelEntry => {
                return self.handle_entry_command(command, entry, analysis);
            }
            CandidateCommand::TogglePlayback if self.playback.is_running() => {
                self.playback.stop_timer()
            }
            CandidateCommand::TogglePlayback => self.start_playback(analysis, now),
            CandidateCommand::ChangeSpeed(direction) => {
                self.playback.change_speed(direction);
                return Some(format!("Play goes at {}.", self.playback.format_mode()));
            }
            CandidateCommand::ToggleDigitMode => {
                self.playback.is_digit_mode = !self.playback.is_digit_mode;
                self.start_playback(analysis, now);
            }
            CandidateCommand::ToggleWalk => self.toggle_walk(cursor, analysis),
            CandidateCommand::Robot(command) => match self.drive_robot(command, cursor, analysis) {
                Ok(cell) => document.set_cursor(cell),
                Err(reason) => return Some(reason.to_string()),
            },
        }
        None
    }

    /// Follows the answer again and stops driving. Returns `true` if that changed anything.
    pub(super) fn reset_state(&mut self) -> bool {
        self.reveal_request = None;
        self.unpin_number() | mem::take(&mut self.is_driving)
    }

    /// Reacts to a change of `workspace`, a playback tick and the end of a search.
    pub(super) fn update_state(
        &mut self,
        workspace: &Workspace,
        analysis: &Analysis,
        now: Instant,
    ) -> Option<String> {
        if self.generation != workspace.generation() {
            self.generation = workspace.generation();
            self.missing_search = None;
            self.driven_walk = None;
            self.reveal_request = None;
            if !self.is_pinned() {
                self.focused_index = None;
            }
        }
        let document = workspace.document();
        if self.document_id != Some(document.id) {
            self.document_id = Some(document.id);
            self.reset_state();
            self.reveal_request = request_initial_reveal(document);
        }
        if let Some(stride) = self.playback.advance_tick(now) {
            self.reveal_request = Some(RevealCause::Step);
            self.advance_playback(stride, analysis);
        }
        let search_result = take_newest_value(&mut self.missing_search)?;
        self.apply_search_result(search_result, analysis)
    }

    /// Returns the explanation and its focused step, once after each request to scroll to them.
    pub(super) fn take_reveal_request<'a>(
        &mut self,
        analysis: &'a Analysis,
    ) -> Option<(&'a CandidateExplanation, usize, RevealCause)> {
        // A running search is about to replace the candidate.
        let candidate = analysis
            .explanation()
            .filter(|_| self.missing_search.is_none())?;
        let cause = self.reveal_request.take()?;
        Some((
            candidate,
            self.get_focused_index(&candidate.explanation),
            cause,
        ))
    }

    pub(super) const fn cancel_reveal_request(&mut self) {
        self.reveal_request = None;
    }

    /// Describes a running search or playback.
    pub fn format_activity(&self) -> Option<String> {
        match &self.missing_search {
            Some(task) => Some(format!("Searching at {}", task.progress())),
            None => self.playback.is_running().then(|| {
                format!(
                    "Playing {}.   Space: pause   {{ }}: slower, faster",
                    self.playback.format_mode()
                )
            }),
        }
    }

    /// Returns `true` if the candidate was pinned, focused, playing or searching.
    fn unpin_number(&mut self) -> bool {
        let was_active = self.is_pinned()
            || self.focused_index.is_some()
            || self.playback.is_running()
            || self.missing_search.is_some();
        self.pinned_number = None;
        self.focused_index = None;
        self.missing_search = None;
        self.playback.stop_timer();
        self.driven_walk = None;
        was_active
    }

    /// Pins `number`. If it is the answer, the candidate follows the answer instead.
    pub fn pin_number(&mut self, number: Number, analysis: &Analysis) {
        self.unpin_number();
        if self.hides_answer || analysis.answer() != Some(number) {
            self.pinned_number = Some(number);
        }
    }

    const fn focus_prefix(&mut self, index: usize) {
        self.playback.stop_timer();
        self.focused_index = Some(index);
    }

    fn start_missing_search(
        &mut self,
        direction: CycleDirection,
        analysis: &Analysis,
        spawner: &TaskSpawner,
    ) -> Option<String> {
        let start = self.get_start_number(analysis, spawner.now())?;
        let answer = analysis.answer();
        self.playback.stop_timer();
        match direction {
            CycleDirection::Next if answer > Some(start) => {
                return self.apply_search_result(answer, analysis);
            }
            CycleDirection::Previous if answer >= Some(start) => {
                return self.apply_search_result(None, analysis);
            }
            _ => {}
        }
        let snapshot = analysis.snapshot().clone();
        self.missing_search = Some(spawner.spawn_task(
            "missing number",
            Scheduling::Foreground,
            move |task| match direction {
                CycleDirection::Next => {
                    snapshot.board().find_next_missing(start + 1, &task.control)
                }
                CycleDirection::Previous => {
                    snapshot.board().find_previous_missing(start, &task.control)
                }
            },
        ));
        None
    }

    fn apply_search_result(
        &mut self,
        result: Option<Number>,
        analysis: &Analysis,
    ) -> Option<String> {
        let message = match result {
            Some(number) => {
                self.pin_number(number, analysis);
                return None;
            }
            None if self.pinned_number == Some(MAX_NUMBER) => "Candidates end at 19 digits.",
            None => "No smaller number is missing.",
        };
        Some(message.into())
    }

    /// Cycles through the critical numbers and the answer.
    fn step_critical(&mut self, direction: CycleDirection, analysis: &Analysis) -> Option<String> {
        let Some(sensitivity) = analysis.sensitivity() else {
            return Some("This grid is too large to find which numbers one edit can lose.".into());
        };
        let answer = sensitivity.answer();
        let start = self.pinned_number.unwrap_or(answer);
        let mut numbers = sensitivity
            .critical_numbers()
            .iter()
            .map(|&(number, _)| number);
        if numbers.len() == 0 {
            return Some("No single edit can lower the answer.".into());
        }
        let number = match direction {
            CycleDirection::Next => numbers.find(|&number| number > start || start >= answer),
            CycleDirection::Previous => numbers.rfind(|&number| number < start),
        };
        self.pin_number(number.unwrap_or(answer), analysis);
        None
    }
}

/// A new random grid scrolls to its frontier, which may be outside the viewport.
fn request_initial_reveal(document: &Document) -> Option<RevealCause> {
    let is_random = matches!(document.origin, Origin::Random(_)) && !document.is_modified();
    is_random.then_some(RevealCause::NewGrid)
}

/// Fails if one more digit would make `number` exceed [`MAX_NUMBER`].
fn check_digit_limit(number: Option<Number>) -> Result<()> {
    ensure!(
        number <= Some(MAX_NUMBER / 10),
        "A number can have at most 19 digits."
    );
    Ok(())
}

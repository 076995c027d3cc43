//! The state of the lesson being played, and the actions that it permits.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    engine::{Board, Number},
    grid::Cell,
    tui::{
        action::{Action, CandidateCommand, CycleDirection, DialogKind, FileCommand, Motion},
        model::Model,
    },
    tutorial::{Attempt, Goal, Lesson, Tutorial, Verdict},
};

pub struct LessonSession {
    pub tutorial: Arc<Tutorial>,
    pub lesson_index: usize,
    pub model: Model,
    pub marks: BTreeSet<Cell>,
    /// Once `Solved`, it stays so, and the user may explore freely.
    pub verdict: Verdict,
    /// The hint replaces the feedback until the verdict changes.
    pub shows_hint: bool,
    board: Board,
}

impl LessonSession {
    pub fn new(tutorial: Arc<Tutorial>, lesson_index: usize, mut model: Model) -> Self {
        let lesson = &tutorial.lessons[lesson_index];
        model.candidate.hides_answer = lesson.goal.hides_answer();
        if let Some(number) = get_initial_candidate(lesson) {
            model.candidate.pin_number(number, &model.analysis);
        }
        if matches!(lesson.goal, Goal::Walk(_)) {
            model.candidate.set_user_walk(Vec::new(), &model.analysis);
        }
        Self {
            board: Board::new(&lesson.puzzle.grid, lesson.puzzle.rules),
            model,
            tutorial,
            lesson_index,
            marks: BTreeSet::new(),
            verdict: Verdict::Incomplete(String::new()),
            shows_hint: false,
        }
    }

    pub fn lesson(&self) -> &Lesson {
        &self.tutorial.lessons[self.lesson_index]
    }

    pub fn is_solved(&self) -> bool {
        self.verdict == Verdict::Solved
    }

    /// Returns `true` while Enter and clicks mark cells.
    pub fn is_marking(&self) -> bool {
        matches!(self.lesson().goal, Goal::Mark(_)) && !self.is_solved()
    }

    pub fn format_title(&self) -> String {
        let (number, count) = (self.lesson_index + 1, self.tutorial.lessons.len());
        format!("Lesson {number} of {count}: {}", self.lesson().title)
    }

    /// Returns the reason if `action` would touch a file, or bypass a goal that hides the answer.
    pub fn find_restriction(&self, action: &Action) -> Option<&'static str> {
        use CandidateCommand::{
            AppendDigit, CancelEntry, ConfirmEntry, FocusPrefix, RemoveDigit, Robot, StartEntry,
            StepNumber, StepPrefix,
        };

        match (action, self.lesson().goal) {
            (Action::File(FileCommand::Quit), _) => None,
            (Action::File(_) | Action::OpenDialog(DialogKind::Open | DialogKind::SaveAs), _) => {
                Some("Lessons use no files. Press y to copy the grid, or q to leave the tutorial.")
            }
            // Key repeat would otherwise step beyond the answer.
            (Action::Candidate(StepNumber(CycleDirection::Next)), Goal::Number(_))
                if self.is_solved()
                    && self.model.candidate.get_number(&self.model.analysis)
                        == self.model.analysis.answer() =>
            {
                Some("This is the answer, so n stops here.")
            }
            (_, goal) if !goal.hides_answer() || self.is_solved() => None,
            (Action::Candidate(Robot(_)), Goal::Walk(_))
            | (
                Action::Candidate(
                    StepNumber(_) | StepPrefix(_) | FocusPrefix(_) | StartEntry | AppendDigit(_)
                    | RemoveDigit | ConfirmEntry | CancelEntry,
                )
                | Action::PasteText(_),
                Goal::Number(_),
            )
            | (
                Action::Tutor(_)
                | Action::Move(_)
                | Action::Dialog(_)
                | Action::OpenDialog(DialogKind::Help)
                | Action::Copy
                | Action::ToggleMouse
                | Action::Terminal(_),
                _,
            ) => None,
            (_, Goal::Walk(_)) => {
                Some("Here the arrows and Enter drive the robot. H gives a hint, and q leaves.")
            }
            (_, Goal::Mark(_)) => {
                Some("Here the arrows move and Enter marks a cell. H gives a hint, and q leaves.")
            }
            _ => Some("Here n and p step, and / types a number. H gives a hint, and q leaves."),
        }
    }

    pub fn update_verdict(&mut self) {
        let Model {
            analysis,
            candidate,
            ..
        } = &self.model;
        let Some(answer) = analysis.answer() else {
            return;
        };
        let attempt = &Attempt {
            puzzle: &self.model.document().puzzle(),
            answer,
            candidate: candidate.pinned_number(),
            walk: candidate.get_walk(analysis),
            marks: &self.marks,
        };
        let lesson = self.lesson();
        let (goal, verdict) = (
            lesson.goal,
            lesson
                .goal
                .check_attempt(attempt, &lesson.puzzle, &self.board),
        );
        // The initial candidate is not the user's choice, so it gets no feedback.
        let is_initial = matches!(lesson.goal, Goal::Number(_))
            && attempt.candidate == get_initial_candidate(lesson);
        let verdict = if is_initial && verdict != Verdict::Solved {
            Verdict::Incomplete(String::new())
        } else {
            verdict
        };
        self.shows_hint &= verdict == self.verdict;
        self.verdict = verdict;
        if self.is_solved() {
            self.model.candidate.hides_answer = false;
            if let Goal::Mark(number) = goal {
                self.model
                    .candidate
                    .pin_number(number, &self.model.analysis);
            }
            self.model.update_state();
        }
    }

    pub fn toggle_mark(&mut self, cell: Cell) {
        self.model.apply_motion(Motion::To(cell));
        if !self.marks.remove(&cell) {
            self.marks.insert(cell);
        }
    }

    pub fn find_adjacent_index(&self, direction: CycleDirection) -> Option<usize> {
        match direction {
            CycleDirection::Next => {
                Some(self.lesson_index + 1).filter(|&index| index < self.tutorial.lessons.len())
            }
            CycleDirection::Previous => self.lesson_index.checked_sub(1),
        }
    }

    pub fn format_end_message(&self, direction: CycleDirection) -> String {
        match direction {
            CycleDirection::Next => {
                "This is the last lesson. Press q to leave the tutorial.".into()
            }
            CycleDirection::Previous => "This is the first lesson.".into(),
        }
    }
}

/// A number goal always has a candidate, from which the user steps.
fn get_initial_candidate(lesson: &Lesson) -> Option<Number> {
    let first_number = lesson.puzzle.rules.first_number();
    let default = matches!(lesson.goal, Goal::Number(_)).then_some(first_number);
    lesson.candidate.or(default)
}

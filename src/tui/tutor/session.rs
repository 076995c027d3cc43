//! The state of the lesson being played, and the actions that it permits.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    engine::{Board, Number},
    grid::Cell,
    tui::{
        action::{Action, CycleDirection},
        candidate::CandidateCommand,
        dialogs::DialogKind,
        editor::{CellHighlights, Highlight},
        files::FileCommand,
    },
    tutorial::{Attempt, Goal, Lesson, Tutorial, Verdict},
};

pub struct LessonSession {
    pub(super) tutorial: Arc<Tutorial>,
    pub(super) lesson_index: usize,
    pub(super) marks: BTreeSet<Cell>,
    /// Once `Solved`, it stays so, and the user may explore freely.
    pub(super) verdict: Verdict,
    /// The hint replaces the feedback until the verdict changes.
    pub(super) shows_hint: bool,
    board: Board,
}

impl LessonSession {
    pub(super) fn new(tutorial: Arc<Tutorial>, lesson_index: usize) -> Self {
        let puzzle = &tutorial.lessons[lesson_index].puzzle;
        Self {
            board: Board::new(&puzzle.grid, puzzle.rules),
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
    pub fn find_restriction(&self, action: &Action, is_on_answer: bool) -> Option<&'static str> {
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
                if is_on_answer && self.is_solved() =>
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
                | Action::Suspend
                | Action::Repaint,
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

    /// Adds the user's marks, and the cell that shows a mistake.
    pub fn extend_highlights(&self, highlights: &mut CellHighlights<'_>) {
        if self.is_marking() {
            *highlights = CellHighlights::default();
            let marks = self.marks.iter().map(|&cell| (cell, Highlight::Primary));
            highlights.cells.extend(marks);
            if !self.marks.is_empty() {
                highlights.add_legend(Highlight::Primary, "your marks");
            }
        }
        if let Verdict::Wrong(_, Some(cell)) = self.verdict {
            highlights.cells.insert(cell, Highlight::Robot);
            highlights
                .legend
                .retain(|&(highlight, _)| highlight != Highlight::Robot);
            highlights.add_legend(Highlight::Robot, "look here");
        }
    }

    /// A number goal always has a candidate, from which the user steps.
    pub(super) fn initial_candidate(&self) -> Option<Number> {
        let lesson = self.lesson();
        let first_number = lesson.puzzle.rules.first_number();
        let default = matches!(lesson.goal, Goal::Number(_)).then_some(first_number);
        lesson.candidate.or(default)
    }

    pub(super) fn check_attempt(&mut self, attempt: &Attempt<'_>) {
        let lesson = self.lesson();
        let verdict = lesson
            .goal
            .check_attempt(attempt, &lesson.puzzle, &self.board);
        // The initial candidate is not the user's choice, so it gets no feedback.
        let is_initial =
            matches!(lesson.goal, Goal::Number(_)) && attempt.candidate == self.initial_candidate();
        let verdict = if is_initial && verdict != Verdict::Solved {
            Verdict::Incomplete(String::new())
        } else {
            verdict
        };
        self.shows_hint &= verdict == self.verdict;
        self.verdict = verdict;
    }

    pub(super) fn toggle_mark(&mut self, cell: Cell) {
        if !self.marks.remove(&cell) {
            self.marks.insert(cell);
        }
    }

    pub(super) fn find_adjacent_index(&self, direction: CycleDirection) -> Option<usize> {
        match direction {
            CycleDirection::Next => {
                Some(self.lesson_index + 1).filter(|&index| index < self.tutorial.lessons.len())
            }
            CycleDirection::Previous => self.lesson_index.checked_sub(1),
        }
    }

    pub(super) fn format_end_message(&self, direction: CycleDirection) -> String {
        match direction {
            CycleDirection::Next => {
                "This is the last lesson. Press q to leave the tutorial.".into()
            }
            CycleDirection::Previous => "This is the first lesson.".into(),
        }
    }
}

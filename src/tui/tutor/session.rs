//! The state of the lesson being played, and the actions that it permits.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    grid::Cell,
    tui::{
        action::{
            Action, CandidateCommand, CycleDirection, DialogKind, EditCommand, Effect, FileCommand,
            Motion, ViewCommand,
        },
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
    /// The hint that replaces the feedback until the next attempt.
    pub hint_index: Option<usize>,
}

impl LessonSession {
    pub fn new(tutorial: Arc<Tutorial>, lesson_index: usize, mut model: Model) -> Self {
        let lesson = &tutorial.lessons[lesson_index];
        model.candidate.hides_answer = lesson.goal.hides_answer();
        if let Some(number) = lesson.candidate {
            model.apply_candidate_command(CandidateCommand::GoTo(number));
        }
        if matches!(lesson.goal, Goal::Walk(_)) {
            model.candidate.set_user_walk(Vec::new(), &model.analysis);
        }
        Self {
            tutorial,
            lesson_index,
            model,
            marks: BTreeSet::new(),
            verdict: Verdict::Incomplete(String::new()),
            hint_index: None,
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

    /// Returns the reason if `action` would touch a file, or do the student's work.
    pub fn find_restriction(&self, action: &Action) -> Option<&'static str> {
        let is_file_action = matches!(
            action,
            Action::File(_) | Action::OpenDialog(DialogKind::Open | DialogKind::SaveAs)
        );
        if is_file_action {
            let reason =
                "Lessons use no files. Press y to copy the grid, or q to leave the tutorial.";
            return (*action != Action::File(FileCommand::Quit)).then_some(reason);
        }
        let goal = self.lesson().goal;
        (!self.is_solved() && !is_permitted(action, goal)).then_some(match goal {
            Goal::Walk(_) => {
                "Here the arrows and Enter drive the robot. H gives a hint, and q leaves."
            }
            Goal::Mark(_) => {
                "Here the arrows move and Enter marks a cell. H gives a hint, and q leaves."
            }
            Goal::Number(_) => {
                "Work the number out. Then press /, type it, and press Enter. H gives a hint."
            }
            Goal::Grid(_) => {
                "That key is off until the lesson is solved. Type digits. H gives a hint."
            }
        })
    }

    pub fn update_verdict(&mut self) {
        let lesson = &self.tutorial.lessons[self.lesson_index];
        let Model {
            analysis,
            candidate,
            ..
        } = &mut self.model;
        let Some(solver) = analysis.solver() else {
            return;
        };
        let attempt = Attempt {
            solver,
            number: candidate.entered_number.take(),
            walk: candidate.get_walk(analysis),
            marks: &self.marks,
        };
        let Some(verdict) = lesson.goal.check_attempt(&attempt, &lesson.solver) else {
            return;
        };
        if verdict == self.verdict && attempt.number.is_none() {
            return;
        }
        (self.verdict, self.hint_index) = (verdict, None);
        if let (Verdict::Wrong(_, Some(cell)), Goal::Number(_)) = (&self.verdict, lesson.goal) {
            self.model.apply_motion(Motion::To(*cell));
        } else if self.verdict == Verdict::Solved {
            candidate.hides_answer = false;
            match lesson.goal {
                Goal::Mark(number) => candidate.pin_number(number, analysis),
                Goal::Grid(conditions) if conditions.hides_answer => {
                    candidate.pin_number(lesson.solver.answer(), analysis);
                }
                _ => {}
            }
        }
        self.model.update_state();
    }

    /// Shows the next hint. After the last, shows the feedback again.
    pub fn show_next_hint(&mut self) -> Option<Effect> {
        let count = self.lesson().hints.len();
        self.hint_index =
            Some(self.hint_index.map_or(0, |index| index + 1)).filter(|&index| index < count);
        (count == 0).then(|| Effect::ShowMessage("This lesson has no hint.".into()))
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

/// Returns `false` if `action` could reach `goal`, or reveal how to, without the student's thought.
const fn is_permitted(action: &Action, goal: Goal) -> bool {
    use CandidateCommand::{
        AppendDigit, CancelEntry, ConfirmEntry, FocusPrefix, RemoveDigit, Robot, StartEntry,
        StepPrefix,
    };
    use EditCommand::{Grow, OpenExample, OpenGenerated, OpenRandom, Randomize};

    match (action, goal) {
        (
            Action::Tutor(_)
            | Action::Move(_)
            | Action::Dialog(_)
            | Action::OpenDialog(DialogKind::Help)
            | Action::Copy
            | Action::ToggleMouse
            | Action::Terminal(_),
            _,
        )
        | (Action::Candidate(Robot(_)), Goal::Walk(_))
        | (
            Action::Candidate(
                StepPrefix(_) | FocusPrefix(_) | StartEntry | AppendDigit(_) | RemoveDigit
                | ConfirmEntry | CancelEntry,
            )
            | Action::View(ViewCommand::StepItem(_))
            | Action::PasteText(_),
            Goal::Number(_),
        ) => true,
        (_, Goal::Walk(_) | Goal::Mark(_) | Goal::Number(_))
        | (
            Action::ToggleOptimizer
            | Action::CycleView(_)
            | Action::ShowView(_)
            | Action::OpenDialog(DialogKind::Examples)
            | Action::Edit(OpenExample(_) | OpenGenerated(_)),
            _,
        ) => false,
        // A goal that allows any size asks for a generated grid.
        (
            Action::Edit(Randomize | OpenRandom(_) | Grow)
            | Action::OpenDialog(DialogKind::NewGrid),
            Goal::Grid(conditions),
        ) => conditions.allows_resize,
        (Action::Candidate(_) | Action::Back, Goal::Grid(conditions)) => !conditions.hides_answer,
        _ => true,
    }
}

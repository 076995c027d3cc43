//! The answers of earlier states, from which the status line says what a change did.

use crate::{
    engine::Number,
    grid::{Rules, Size},
    tui::{
        action::DocumentId,
        model::workspace::{Generation, Origin, Workspace},
    },
};

const MAX_RANDOM_ANSWERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeCause {
    /// Cells changed in exactly one step.
    OneStep,
    /// Cells changed in several steps, faster than the solver.
    SeveralSteps,
    Resize,
    Rules,
    Optimizer,
}

#[derive(Clone, Copy, Debug)]
pub struct AnswerChange {
    pub old_answer: Number,
    pub cause: ChangeCause,
}

#[derive(Clone, Copy)]
struct SolvedState {
    generation: Generation,
    document_id: DocumentId,
    size: Size,
    rules: Rules,
    is_optimizer_result: bool,
    answer: Number,
}

#[derive(Default)]
pub struct AnswerTracker {
    previous: Option<SolvedState>,
    latest: Option<SolvedState>,
    /// The answers of consecutive random grids of one size and rules, oldest first.
    random_answers: Vec<Number>,
}

impl AnswerTracker {
    pub(super) fn record_answer(&mut self, workspace: &Workspace, answer: Number) {
        let (generation, document) = (workspace.generation(), workspace.document());
        if self
            .latest
            .is_some_and(|latest| latest.generation == generation)
        {
            return;
        }
        let state = SolvedState {
            generation,
            document_id: document.id,
            size: document.grid.size(),
            rules: document.rules,
            is_optimizer_result: document.is_optimizer_result(),
            answer,
        };
        let continues_series = self.latest.is_some_and(|latest| {
            latest.document_id < state.document_id
                && (latest.size, latest.rules) == (state.size, state.rules)
        });
        let is_random = matches!(document.origin, Origin::Random(_)) && !document.is_modified();
        if !continues_series || !is_random {
            self.random_answers.clear();
        } else if self.random_answers.len() == MAX_RANDOM_ANSWERS {
            self.random_answers.remove(0);
        }
        if is_random {
            self.random_answers.push(answer);
        }
        self.previous = self.latest.replace(state);
    }

    pub fn random_answers(&self) -> &[Number] {
        &self.random_answers
    }

    /// Returns `true` if the answer before the last change is known.
    pub const fn has_previous_answer(&self) -> bool {
        self.previous.is_some()
    }

    /// Returns `None` if the answer is unchanged or the document is another one.
    pub fn change(&self) -> Option<AnswerChange> {
        let (previous, latest) = (self.previous?, self.latest?);
        if previous.document_id != latest.document_id || previous.answer == latest.answer {
            return None;
        }
        let cause = if previous.size != latest.size {
            ChangeCause::Resize
        } else if previous.rules != latest.rules {
            ChangeCause::Rules
        } else if latest.is_optimizer_result && latest.answer > previous.answer {
            ChangeCause::Optimizer
        } else if previous.generation.next() == latest.generation {
            ChangeCause::OneStep
        } else {
            ChangeCause::SeveralSteps
        };
        Some(AnswerChange {
            old_answer: previous.answer,
            cause,
        })
    }
}

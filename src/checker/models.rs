//! The usual mistakes, each as a change to the parameters of [`ModelSolver`].

use strum::VariantArray;

use super::{
    Outcome, Run,
    model_solver::{ModelSolver, Offset, RevisitPolicy, Sides, Wrap},
};
use crate::{
    engine::{Number, optimize::ScoredGrid},
    grid::{Moves, Rule, Rules},
};

const MAX_DEPTH_LIMIT: u32 = 9;

/// One way in which a solution can depart from the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// Applies a rule that is off.
    ExtraRule(Rule),
    /// Omits a rule that is on.
    OmittedRule(Rule),
    /// Never enters a cell of the current walk.
    NoRevisit,
    /// Never enters the previous cell.
    NoStepBack,
    /// Tries walks of at most this many cells.
    DepthLimit(u32),
    /// Prints nothing, 0 or -1 if every number of this many digits is spelled.
    FullTable(u32),
    /// Prints the answer plus this.
    OffByOne(i64),
    /// Prints the answer among other text.
    ExtraOutput(NumberPosition),
    NoOutput,
    /// Walks on a line of zeros beyond these sides.
    ZeroBorder(Sides),
    WrapAround(Wrap),
    MissingDirection(Offset),
    OnlyDownAndRight,
    /// Neither starts on nor enters the outermost line of these sides.
    IgnoredBorder(Sides),
    /// Starts on the outermost line of these sides, but never enters it.
    UnreachableBorder(Sides),
}

/// Which of the numbers in an output is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberPosition {
    First,
    Last,
}

impl Wrap {
    pub const fn allows_negative_index(self) -> bool {
        matches!(self, Self::NegativeIndex | Self::NegativeIndexAfterZeros)
    }
}

impl Mistake {
    /// Returns every mistake that is possible under `rules`.
    pub fn list_all(rules: Rules) -> Vec<Self> {
        let invert_rule = |&rule: &Rule| {
            if rules.has_rule(rule) {
                Self::OmittedRule(rule)
            } else {
                Self::ExtraRule(rule)
            }
        };
        let directions = rules.move_offsets().filter(|&offset| offset != (0, 0));
        let mut mistakes: Vec<_> = Rule::VARIANTS.iter().map(invert_rule).collect();
        mistakes.extend([Self::NoRevisit, Self::NoStepBack]);
        mistakes.extend((1..=MAX_DEPTH_LIMIT).map(Self::DepthLimit));
        mistakes.extend((3..=MAX_DEPTH_LIMIT).map(Self::FullTable));
        mistakes.extend([Self::OffByOne(-1), Self::OffByOne(1), Self::NoOutput]);
        mistakes.extend([NumberPosition::First, NumberPosition::Last].map(Self::ExtraOutput));
        mistakes.extend(Wrap::VARIANTS.iter().copied().map(Self::WrapAround));
        mistakes.extend(directions.map(Self::MissingDirection));
        if rules.moves == Moves::Orthogonal {
            mistakes.push(Self::OnlyDownAndRight);
        }
        for &sides in Sides::VARIANTS {
            mistakes.push(Self::ZeroBorder(sides));
            mistakes.push(Self::IgnoredBorder(sides));
            mistakes.push(Self::UnreachableBorder(sides));
        }
        mistakes
    }

    /// Returns the value of the JSON field `diagnosis`. Variants of one mistake share it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ExtraRule(Rule::King) => "diagonal-moves",
            Self::ExtraRule(Rule::Stay) => "standing-still",
            Self::ExtraRule(Rule::FromZero) => "from-zero",
            Self::OmittedRule(Rule::King) => "no-diagonal-moves",
            Self::OmittedRule(Rule::Stay) => "no-standing-still",
            Self::OmittedRule(Rule::FromZero) => "from-one",
            Self::NoRevisit | Self::NoStepBack => "no-revisit",
            Self::DepthLimit(_) | Self::FullTable(_) => "depth-limit",
            Self::OffByOne(_) => "off-by-one",
            Self::ExtraOutput(_) => "extra-output",
            Self::NoOutput => "no-output",
            Self::ZeroBorder(_) => "zero-border",
            Self::WrapAround(_) => "wrap-around",
            Self::MissingDirection(_) | Self::OnlyDownAndRight => "missing-direction",
            Self::IgnoredBorder(_) => "ignored-border",
            Self::UnreachableBorder(_) => "unreachable-border",
        }
    }

    /// Returns what a solution with only this mistake prints for `input`, or `None` if that is no
    /// number or is too expensive to compute.
    pub fn predict_output(self, input: &ScoredGrid, rules: Rules) -> Option<Number> {
        let mut solver = ModelSolver::new(&input.grid, rules);
        match self {
            // These need no search, so they are predicted on grids of any size.
            Self::DepthLimit(depth) => return Some(input.answer.min(Number::pow(10, depth))),
            Self::FullTable(depth) => {
                return Some(if input.answer < Number::pow(10, depth) {
                    input.answer
                } else {
                    0
                });
            }
            Self::OffByOne(offset) => return input.answer.checked_add_signed(offset),
            Self::ExtraOutput(_) | Self::NoOutput => return None,
            Self::ExtraRule(rule) | Self::OmittedRule(rule) => {
                solver = ModelSolver::new(&input.grid, rules.with_toggled(rule));
            }
            Self::NoRevisit => solver.revisit_policy = RevisitPolicy::Never,
            Self::NoStepBack => solver.revisit_policy = RevisitPolicy::NotPrevious,
            Self::ZeroBorder(sides) => solver.move_bounds.expand_sides(sides, 1),
            Self::WrapAround(wrap) => solver.set_wrap(wrap),
            Self::MissingDirection(missing) => solver.offsets.retain(|&offset| offset != missing),
            Self::OnlyDownAndRight => solver.offsets.retain(|&(down, right)| down + right >= 0),
            Self::IgnoredBorder(sides) => {
                solver.start_bounds.expand_sides(sides, -1);
                solver.move_bounds.expand_sides(sides, -1);
            }
            Self::UnreachableBorder(sides) => solver.move_bounds.expand_sides(sides, -1),
        }
        solver.compute_answer()
    }

    /// Returns `false` if `run` refutes this mistake. A timeout has no output, so it refutes none.
    pub fn is_consistent_with(self, run: &Run, rules: Rules) -> bool {
        let predicts = |output| self.predict_output(&run.input, rules) == Some(output);
        match (self, &run.outcome) {
            (_, Outcome::Timeout) => true,
            (Self::ExtraOutput(position), Outcome::Malformed(text)) => {
                let mut numbers = text
                    .split(|character: char| !character.is_ascii_digit())
                    .filter(|digits| !digits.is_empty());
                let number = match position {
                    NumberPosition::First => numbers.next(),
                    NumberPosition::Last => numbers.next_back(),
                };
                number == Some(&run.input.answer.to_string())
            }
            (Self::ExtraOutput(_), _) => run.is_correct(),
            (Self::NoOutput, Outcome::Malformed(text)) => text.is_empty(),
            (Self::FullTable(_), Outcome::Malformed(text)) => {
                matches!(&**text, "" | "-1") && predicts(0)
            }
            (_, &Outcome::Number(output)) => predicts(output),
            (_, Outcome::Malformed(_) | Outcome::OutputLimit | Outcome::Crash { .. }) => false,
        }
    }

    /// Returns `true` if a solution with this mistake is known to fail on `input`.
    pub fn is_exposed_by(self, input: &ScoredGrid, rules: Rules) -> bool {
        self.predict_output(input, rules)
            .is_some_and(|output| output != input.answer)
    }
}

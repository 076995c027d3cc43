//! Necessary conditions for a grid with an exact answer, checked before any search.

use std::fmt;

use super::compute_upper_bound;
use crate::{
    engine::{
        Canceled, DominatedNumber, MAX_NUMBER, Number,
        reduction::{find_next_undominated, find_previous_undominated},
    },
    grid::{Digit, DigitSet, Rules, Size, SizeError},
};

/// Why no grid with the requested answer was generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// The requested answer is 0, and the rules count from 1.
    #[error(
        "0 is never the answer: counting starts at 1; the nearest number that can be an answer is 1"
    )]
    ZeroNotCounted,
    /// Every grid that spells some smaller number also spells the requested answer.
    #[error("{} is never the answer: {reason}; {nearest}", reason.number)]
    DominatedNumber {
        /// The requested answer, and the number that dominates it.
        reason: DominatedNumber,
        /// What to request instead.
        nearest: NearestAnswers,
    },
    /// The requested answer exceeds the upper bound for the size.
    #[error("{answer} is too large: {limit}")]
    AboveLimit {
        /// The requested answer.
        answer: Number,
        /// The bound that `answer` exceeds.
        limit: AnswerLimit,
    },
    /// A number below the requested answer needs a digit that is not allowed.
    #[error("without the digit {digit}, the answer is at most {max_answer}")]
    MissingDigit {
        /// The digit that is not allowed.
        digit: Digit,
        /// The smallest number that needs `digit`.
        max_answer: Number,
    },
    /// The requested answer is the only allowed digit.
    #[error("{0} cannot be the answer when it is the only allowed digit")]
    OnlyDigit(Number),
    /// The grid exceeds the solver's cell limit under these rules.
    #[error(transparent)]
    GridTooLarge(#[from] SizeError),
    /// The deadline passed. A grid with this answer may still exist.
    #[error("no grid with the answer {0} was found in time")]
    TimedOut(Number),
    /// The search was canceled.
    #[error(transparent)]
    Canceled(#[from] Canceled),
}

impl GenerateError {
    /// Returns the largest number that the message presents as a possible answer for the size.
    pub(super) fn max_suggested_answer(&self) -> Option<Number> {
        match self {
            Self::AboveLimit { limit, .. } => Some(limit.max_answer),
            Self::DominatedNumber { nearest, .. } => nearest
                .above
                .or(nearest.limit.map(|limit| limit.max_answer)),
            _ => None,
        }
    }
}

/// An upper bound, with the size and rules for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerLimit {
    pub(super) size: Size,
    pub(super) rules: Rules,
    /// No answer exceeds this.
    pub max_answer: Number,
}

impl fmt::Display for AnswerLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a {} grid reaches at most {}",
            self.size, self.max_answer
        )?;
        if self.rules != Rules::default() {
            write!(f, " with {}", self.rules)?;
        }
        Ok(())
    }
}

/// The numbers nearest to a dominated one that are neither dominated nor above the upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearestAnswers {
    /// The nearest smaller number.
    pub below: Number,
    /// The nearest larger number, if there is one.
    pub above: Option<Number>,
    limit: Option<AnswerLimit>,
}

impl NearestAnswers {
    fn new(number: Number, rules: Rules, limit: Option<AnswerLimit>) -> Self {
        let max_answer = limit.map_or(MAX_NUMBER, |limit| limit.max_answer);
        Self {
            below: find_previous_undominated(number.min(max_answer), rules),
            above: find_next_undominated(number, rules).filter(|&above| above <= max_answer),
            limit,
        }
    }
}

impl fmt::Display for NearestAnswers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let below = self.below;
        if let Some(above) = self.above {
            return write!(
                f,
                "the nearest numbers that can be an answer are {below} and {above}"
            );
        }
        if let Some(limit) = self.limit {
            write!(f, "{limit}, so ")?;
        }
        write!(f, "the nearest number that can be an answer is {below}")
    }
}

/// Checks necessary conditions for a grid of `size` to have `answer` under `rules`. They are not sufficient.
///
/// # Errors
///
/// Fails if `size` exceeds the solver's cell limit, or if `answer` is not counted, is dominated by a
/// smaller number, or exceeds [`compute_upper_bound`].
pub fn check_answer(size: Size, rules: Rules, answer: Number) -> Result<(), GenerateError> {
    rules.admit(size)?;
    if answer < rules.first_number() {
        return Err(GenerateError::ZeroNotCounted);
    }
    let max_answer = compute_upper_bound(size, rules).to_number();
    let limit = max_answer.map(|max_answer| AnswerLimit {
        size,
        rules,
        max_answer,
    });
    check_answer_against_limit(rules, answer, limit)
}

/// Fails if `answer` is dominated or exceeds `limit`.
pub(super) fn check_answer_against_limit(
    rules: Rules,
    answer: Number,
    limit: Option<AnswerLimit>,
) -> Result<(), GenerateError> {
    if let Some(reason) = DominatedNumber::from_number(answer, rules) {
        let nearest = NearestAnswers::new(answer, rules, limit);
        return Err(GenerateError::DominatedNumber { reason, nearest });
    }
    match limit {
        Some(limit) if answer > limit.max_answer => {
            Err(GenerateError::AboveLimit { answer, limit })
        }
        _ => Ok(()),
    }
}

/// Checks that a grid of `allowed_digits` can have `answer`.
pub(super) fn check_digits(
    allowed_digits: DigitSet,
    rules: Rules,
    answer: Number,
) -> Result<(), GenerateError> {
    // The numbers from 1 to 10 end in all ten digits.
    for number in rules.first_number()..answer.min(11) {
        let digit = Digit::from_last_digit(number);
        if !allowed_digits.contains(digit) {
            return Err(GenerateError::MissingDigit {
                digit,
                max_answer: number,
            });
        }
    }
    let is_answer = |digit: Digit| Number::from(digit.value()) == answer;
    if allowed_digits.iter().all(is_answer) {
        return Err(GenerateError::OnlyDigit(answer));
    }
    Ok(())
}

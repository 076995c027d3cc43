//! Necessary conditions for a grid with an exact answer, checked before any search.

use super::compute_upper_bound;
use crate::{
    engine::{
        Canceled, DominatedNumber, MAX_NUMBER, Number,
        reduction::{find_next_undominated, find_previous_undominated},
    },
    grid::{Digit, DigitSet, Rules, Size, SizeError},
};

/// Why no grid with the requested answer was generated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GenerateError {
    /// The requested answer is 0, and the rules count from 1.
    ZeroNotCounted,
    /// Every grid that spells some smaller number also spells the requested answer.
    DominatedNumber {
        /// The requested answer, and the number that dominates it.
        reason: DominatedNumber,
        /// What to request instead.
        nearest: NearestAnswers,
    },
    /// The requested answer exceeds the upper bound for the size.
    AboveLimit {
        /// The requested answer.
        answer: Number,
        /// The bound that `answer` exceeds.
        limit: AnswerLimit,
    },
    /// A number below the requested answer needs a digit that is not allowed.
    MissingDigit {
        /// The digit that is not allowed.
        digit: Digit,
        /// The smallest number that needs `digit`.
        max_answer: Number,
    },
    /// The requested answer is the only allowed digit.
    OnlyDigit(Number),
    /// The grid exceeds the solver's cell limit under these rules.
    GridTooLarge(SizeError),
    /// The search was canceled or reached its deadline. A grid with this answer may still exist.
    Canceled,
}

impl From<Canceled> for GenerateError {
    fn from(Canceled: Canceled) -> Self {
        Self::Canceled
    }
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
    pub(crate) size: Size,
    pub(crate) rules: Rules,
    /// No answer exceeds this.
    pub max_answer: Number,
}

/// The numbers nearest to a dominated one that are neither dominated nor above the upper bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NearestAnswers {
    /// The nearest smaller number.
    pub below: Number,
    /// The nearest larger number, if there is one.
    pub above: Option<Number>,
    pub(crate) limit: Option<AnswerLimit>,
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

/// Checks necessary conditions for a grid of `size` to have `answer` under `rules`. They are not sufficient.
///
/// # Errors
///
/// Fails if `size` exceeds the solver's cell limit, or if `answer` is not counted, is dominated by a
/// smaller number, or exceeds [`compute_upper_bound`].
pub fn check_answer(size: Size, rules: Rules, answer: Number) -> Result<(), GenerateError> {
    rules.admit(size).map_err(GenerateError::GridTooLarge)?;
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

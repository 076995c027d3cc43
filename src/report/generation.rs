//! Why no grid has a requested answer.

use std::{error::Error, fmt};

use crate::{
    engine::{
        DominatedNumber, decimal_digits,
        optimize::{AnswerLimit, GenerateError, NearestAnswers},
    },
    grid::Rules,
};

impl Error for GenerateError {}

impl fmt::Display for GenerateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroNotCounted => f.write_str("0 is never the answer: counting starts at 1; the nearest number that can be an answer is 1"),
            Self::DominatedNumber { reason, nearest } => write!(f, "{} is never the answer: {reason}; {nearest}", reason.number),
            Self::AboveLimit { answer, limit } => write!(f, "{answer} is too large: {limit}"),
            Self::MissingDigit { digit, max_answer } => write!(f, "without the digit {digit}, the answer is at most {max_answer}"),
            Self::OnlyDigit(answer) => write!(f, "{answer} cannot be the answer when it is the only allowed digit"),
            Self::GridTooLarge(error) => error.fmt(f),
            Self::Canceled => f.write_str("no grid with that answer was found in time"),
        }
    }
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

impl fmt::Display for DominatedNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, by, .. } = *self;
        let collapsed_digits = self.collapsed_digits();
        let uses_stay = collapsed_digits.len() < decimal_digits(number).len();
        let method = if decimal_digits(number).eq(decimal_digits(by).rev()) {
            "be read backward"
        } else if !uses_stay {
            "step back"
        } else if decimal_digits(by).eq(collapsed_digits) {
            "stand still"
        } else {
            "step back and stand still"
        };
        write!(f, "any walk for {by} can {method} to spell {number}")
    }
}

//! The reason why a dominated number is never an answer.

use std::fmt;

use crate::engine::{DominatedNumber, decimal_digits};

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

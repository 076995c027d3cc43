//! Numbers as sequences of decimal digits.

use crate::grid::Digit;

/// A number that a walk may spell. Its digits have no leading zeros.
pub type Number = u64;

/// The largest number that a search examines: 10¹⁹ − 1. Every answer is far smaller.
pub const MAX_NUMBER: Number = power_of_ten(19) - 1;

pub(super) const fn power_of_ten(exponent: usize) -> Number {
    10_u64.pow(exponent as u32)
}

pub fn count_digits(number: Number) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

/// Iterates over the digits of `number`, most significant first.
pub fn decimal_digits(
    number: Number,
) -> impl DoubleEndedIterator<Item = Digit> + ExactSizeIterator + Clone {
    (0..count_digits(number))
        .rev()
        .map(move |exponent| Digit::from_last_digit(number / power_of_ten(exponent)))
}

/// Returns `true` if two consecutive digits are equal. With `Rules::stay`, such a number is never
/// the answer: 1223 is spelled whenever 123 is.
pub(super) const fn has_repeated_digit(mut number: Number) -> bool {
    while number >= 10 {
        if number % 10 == number / 10 % 10 {
            return true;
        }
        number /= 10;
    }
    false
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an integer of at most 19 digits")]
pub struct ParseNumberError;

/// Parses a number from 0 to [`MAX_NUMBER`], ignoring surrounding whitespace.
pub fn parse_number(text: &str) -> Result<Number, ParseNumberError> {
    match text.trim().parse() {
        Ok(number @ 0..=MAX_NUMBER) => Ok(number),
        _ => Err(ParseNumberError),
    }
}

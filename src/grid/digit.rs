//! Digits, and sets of them.

use std::{fmt, str::FromStr};

/// A decimal digit, from 0 to 9.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(DigitValue);

/// An enum has a niche, so `Option<Digit>` occupies one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::FromRepr)]
#[repr(u8)]
enum DigitValue {
    #[default]
    Zero,
    One,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
}

/// The character of an empty cell.
pub const EMPTY: char = '_';

/// Returns the ASCII digit of `cell`, or `_` if it is empty.
pub const fn get_cell_char(cell: Option<Digit>) -> char {
    match cell {
        Some(digit) => digit.to_char(),
        None => EMPTY,
    }
}

impl Digit {
    /// The digit 0.
    pub const ZERO: Self = Self(DigitValue::Zero);

    /// Returns `None` if `value` is above 9.
    pub const fn new(value: u8) -> Option<Self> {
        match DigitValue::from_repr(value) {
            Some(value) => Some(Self(value)),
            None => None,
        }
    }

    /// Converts an ASCII digit such as `7`, or a full-width digit such as `７`.
    pub fn from_char(character: char) -> Option<Self> {
        let zero = match character {
            '0'..='9' => '0',
            '０'..='９' => '０',
            _ => return None,
        };
        Self::new((u32::from(character) - u32::from(zero)) as u8)
    }

    /// Returns `number % 10`.
    #[doc(hidden)]
    pub const fn from_last_digit(number: u64) -> Self {
        Self::new((number % 10) as u8).expect("number % 10 is below 10")
    }

    /// Iterates from 0 to 9.
    pub fn iter() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..10).map(Self::from_last_digit)
    }

    /// Returns the numeric value.
    pub const fn value(self) -> u8 {
        self.0 as u8
    }

    /// Returns the numeric value as an array index.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the ASCII character.
    pub const fn to_char(self) -> char {
        (b'0' + self.value()) as char
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

/// A set of digits. `Display` concatenates the members: `0123`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DigitSet(u16);

impl DigitSet {
    /// All ten digits.
    pub const ALL: Self = Self((1 << 10) - 1);

    /// Returns the bitset in which bit `n` represents digit `n`.
    pub(crate) const fn bits(self) -> u16 {
        self.0
    }

    /// Returns `true` if `digit` is in the set.
    pub const fn contains(self, digit: Digit) -> bool {
        self.0 >> digit.value() & 1 == 1
    }

    /// Iterates over the members in ascending order.
    pub fn iter(self) -> impl Iterator<Item = Digit> {
        Digit::iter().filter(move |&digit| self.contains(digit))
    }
}

impl FromIterator<Digit> for DigitSet {
    fn from_iter<I: IntoIterator<Item = Digit>>(digits: I) -> Self {
        let mut bits = 0;
        for digit in digits {
            bits |= 1 << digit.value();
        }
        Self(bits)
    }
}

impl fmt::Display for DigitSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for digit in self.iter() {
            digit.fmt(f)?;
        }
        Ok(())
    }
}

/// The error of parsing a [`DigitSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one or more digits, as in 0123 or 0-3")]
pub struct ParseDigitSetError;

impl FromStr for DigitSet {
    type Err = ParseDigitSetError;

    /// Parses `0123`, `0,1,2,3`, `0-3` or any combination of these forms.
    fn from_str(text: &str) -> Result<Self, ParseDigitSetError> {
        let mut characters = text
            .chars()
            .filter(|&c| c != ',' && !c.is_whitespace())
            .peekable();
        let mut digits = Vec::new();
        while let Some(character) = characters.next() {
            let first = Digit::from_char(character).ok_or(ParseDigitSetError)?;
            let mut last = first;
            if characters.peek() == Some(&'-') {
                characters.next();
                last = characters
                    .next()
                    .and_then(Digit::from_char)
                    .ok_or(ParseDigitSetError)?;
            }
            if last < first {
                return Err(ParseDigitSetError);
            }
            digits.extend(Digit::iter().filter(|digit| (first..=last).contains(digit)));
        }
        if digits.is_empty() {
            Err(ParseDigitSetError)
        } else {
            Ok(digits.into_iter().collect())
        }
    }
}

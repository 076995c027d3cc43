//! Cover counts by infix: how many interior walks spell each number, and which required numbers are missing.
//!
//! A number and its reversal are spelled together, so they share the entry of the one with the smaller infix.

use super::{
    CANCEL_CHECK_INTERVAL,
    affix::{Affix, AffixSet, EMPTY_AFFIX},
    bit_matrix::{BitMatrix16, MATRIX_SIDE},
    counter::BitSlicedCounter,
};
use crate::{
    engine::{
        Canceled, Control, Number,
        number::{count_digits, has_repeated_digit, power_of_ten},
    },
    grid::Rules,
};

/// Identifies a number and its reversal, as `256 * infix + 16 * prefix + suffix`.
pub(crate) type NumberIndex = usize;
const INDICES_PER_INFIX: usize = MATRIX_SIDE * MATRIX_SIDE;

/// The digits of an interior walk as an integer, read forward and backward.
pub(super) type InfixValues = [u32; 2];

/// Each vector is indexed by infix.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CoverageTable {
    interior_length: usize,
    counters: Vec<BitSlicedCounter>,
    required: Vec<BitMatrix16>,
    /// The required numbers whose count is 0.
    missing: Vec<BitMatrix16>,
    /// A number that must stay missing.
    forbidden_index: Option<NumberIndex>,
}

impl CoverageTable {
    /// All counts are 0, and no number is required.
    pub(super) fn new(interior_length: usize) -> Self {
        let infix_count = power_of_ten(interior_length) as usize;
        Self {
            interior_length,
            counters: vec![BitSlicedCounter::default(); infix_count],
            required: vec![BitMatrix16::default(); infix_count],
            missing: vec![BitMatrix16::default(); infix_count],
            forbidden_index: None,
        }
    }

    /// Estimates the memory of a table, plus the caller's `extra_bytes_per_index` for each `NumberIndex`.
    pub const fn estimate_bytes(interior_length: usize, extra_bytes_per_index: usize) -> usize {
        let bytes_per_infix = INDICES_PER_INFIX * extra_bytes_per_index
            + size_of::<BitSlicedCounter>()
            + 2 * size_of::<BitMatrix16>();
        power_of_ten(interior_length) as usize * bytes_per_infix
    }

    pub const fn index_count(&self) -> usize {
        self.required.len() * INDICES_PER_INFIX
    }

    /// Increments or decrements the count of each number made of a prefix in `affixes[0]`, `infix`, and a
    /// suffix in `affixes[1]`.
    #[inline(always)]
    pub(super) fn update_counts<const ADD: bool>(
        &mut self,
        infix: InfixValues,
        affixes: [AffixSet; 2],
    ) {
        for_each_canonical_orientation(
            infix,
            #[inline(always)]
            |infix, is_reversed| {
                let nonzero = self.counters[infix]
                    .update_counts::<ADD>(build_oriented_product(affixes, is_reversed));
                self.missing[infix] = self.required[infix] & !nonzero;
            },
        );
    }

    /// Calls `on_missing` for each missing number with `infix` whose affix pair is in the outer product of
    /// `affixes` or in the symmetric matrix `extra_pairs`. Also passes the number's affix on the side of `affixes[0]`.
    #[inline(always)]
    pub(super) fn for_each_missing_in(
        &self,
        infix: InfixValues,
        affixes: [AffixSet; 2],
        extra_pairs: BitMatrix16,
        mut on_missing: impl FnMut(NumberIndex, Affix),
    ) {
        for_each_canonical_orientation(
            infix,
            #[inline(always)]
            |infix, is_reversed| {
                let spelled = build_oriented_product(affixes, is_reversed) | extra_pairs;
                (self.missing[infix] & spelled).for_each_set_bit(
                    #[inline(always)]
                    |bit_index| {
                        let affix = if is_reversed {
                            bit_index % MATRIX_SIDE
                        } else {
                            bit_index / MATRIX_SIDE
                        };
                        on_missing(infix * INDICES_PER_INFIX + bit_index, affix);
                    },
                );
            },
        );
    }

    /// Requires the numbers below `goal`, and clears the forbidden number. The coverage parameters must be
    /// those of `goal` or a larger one.
    pub fn set_goal(
        &mut self,
        rules: Rules,
        goal: Number,
        control: &Control,
    ) -> Result<(), Canceled> {
        self.forbidden_index = None;
        self.required.fill(BitMatrix16::default());
        // Implied numbers are skipped: 123 is a prefix of 1231, and under the stay rule 123 implies 1223.
        for number in rules.first_number()..goal {
            if number.is_multiple_of(CANCEL_CHECK_INTERVAL as Number) {
                control.check_canceled()?;
            }
            let is_prefix = number >= 10 && number * 10 + 1 < goal;
            if !(is_prefix || rules.stay && has_repeated_digit(number)) {
                self.require_number(number);
            }
        }
        for (infix, counter) in self.counters.iter().enumerate() {
            self.missing[infix] = self.required[infix] & !counter.nonzero_mask();
        }
        Ok(())
    }

    /// Marks `number`, which must be missing, as one that must stay missing. It is stored as required, so
    /// that `Coverage::for_each_gain` reports the digits that would spell it.
    pub fn forbid_number(&mut self, number: Number) {
        self.forbidden_index = self.require_number(number);
        if let Some((infix, mask)) = self.forbidden_index.map(split_index) {
            self.missing[infix] = self.missing[infix] | mask;
        }
    }

    #[inline(always)]
    pub const fn forbidden_index(&self) -> Option<NumberIndex> {
        self.forbidden_index
    }

    pub(super) fn is_missing(&self, index: NumberIndex) -> bool {
        let (infix, mask) = split_index(index);
        !(self.missing[infix] & mask).is_empty()
    }

    pub fn is_forbidden_spelled(&self) -> bool {
        self.forbidden_index
            .is_some_and(|index| !self.is_missing(index))
    }

    /// Whether every required number is spelled, except the forbidden one.
    pub fn is_goal_reached(&self) -> bool {
        let forbidden = self.forbidden_index.map(split_index).unwrap_or_default();
        self.missing
            .iter()
            .enumerate()
            .all(|(infix, &missing)| missing.is_empty() || (infix, missing) == forbidden)
    }

    /// Calls `on_missing` for each missing number that is required or forbidden.
    #[inline(always)]
    pub fn for_each_missing(&self, mut on_missing: impl FnMut(NumberIndex)) {
        for (infix, missing) in self.missing.iter().enumerate() {
            missing.for_each_set_bit(|bit_index| on_missing(infix * INDICES_PER_INFIX + bit_index));
        }
    }

    #[inline(always)]
    pub fn count_missing(&self) -> usize {
        let mut count = 0;
        self.for_each_missing(|_| count += 1);
        count
    }

    fn require_number(&mut self, number: Number) -> Option<NumberIndex> {
        let index = self.get_number_index(number)?;
        let (infix, mask) = split_index(index);
        self.required[infix] = self.required[infix] | mask;
        Some(index)
    }

    /// With an interior length of 2, both 1234 and 4321 have infix 23, prefix 1 and suffix 4, and 12345 has
    /// infix 34, prefix 12 and suffix 5.
    ///
    /// Returns `None` for a single digit if the interior length exceeds 1, since longer numbers imply it.
    pub(super) fn get_number_index(&self, number: Number) -> Option<NumberIndex> {
        let join_index =
            |(infix, prefix, suffix)| infix * INDICES_PER_INFIX + prefix * MATRIX_SIDE + suffix;
        let length = self.interior_length;
        if number < 10 {
            return (length == 1).then(|| join_index((number as usize, EMPTY_AFFIX, EMPTY_AFFIX)));
        }
        let (mut digits, digit_count) = ([0; 20], count_digits(number));
        let mut quotient = number as usize;
        for digit in digits[..digit_count].iter_mut().rev() {
            (quotient, *digit) = (quotient / 10, quotient % 10);
        }
        // Padding by backtracking: a walk can always step back, so 12 is spelled exactly when 1212 is.
        for index in digit_count..length + 2 {
            digits[index] = digits[index - 2];
        }
        let prefix_length = if digit_count > length + 2 { 2 } else { 1 };
        let (prefix_digits, remainder) = digits.split_at(prefix_length);
        let (infix_digits, suffix) = (&remainder[..length], remainder[length]);
        let append_digit = |value: usize, digit: &usize| value * 10 + digit;
        let prefix = prefix_digits.iter().fold(0, append_digit);
        let forward = (infix_digits.iter().fold(0, append_digit), prefix, suffix);
        let backward = (
            infix_digits.iter().rev().fold(0, append_digit),
            suffix,
            prefix,
        );
        Some(join_index(forward.min(backward)))
    }
}

/// Returns the infix of `index`, and a matrix in which only its bit is set.
fn split_index(index: NumberIndex) -> (usize, BitMatrix16) {
    let (infix, bit_index) = (index / INDICES_PER_INFIX, index % INDICES_PER_INFIX);
    let [prefix, suffix] =
        [bit_index / MATRIX_SIDE, bit_index % MATRIX_SIDE].map(AffixSet::from_affix);
    (infix, BitMatrix16::from_outer_product(prefix, suffix))
}

/// Calls `on_orientation(infix, is_reversed)` with the smaller of the two values, and twice for a palindrome.
#[inline(always)]
fn for_each_canonical_orientation(
    [forward, backward]: InfixValues,
    mut on_orientation: impl FnMut(usize, bool),
) {
    on_orientation(forward.min(backward) as usize, backward < forward);
    if forward == backward {
        on_orientation(forward as usize, true);
    }
}

#[inline(always)]
fn build_oriented_product(affixes: [AffixSet; 2], is_reversed: bool) -> BitMatrix16 {
    BitMatrix16::from_outer_product(
        affixes[usize::from(is_reversed)],
        affixes[usize::from(!is_reversed)],
    )
}

//! Detects numbers that cannot be the answer of any grid.
//!
//! A number is reduced to the shortest digit path on which a walk can spell it: 12321 to 123, and
//! 1000 to 100. If a smaller number contains that path, forward or reversed, every grid that
//! spells the smaller number also spells the larger one.

use std::ops::Range;

use super::{
    MAX_NUMBER, Number, decimal_digits,
    number::{count_digits, power_of_ten},
};
use crate::grid::{Digit, Rules};

/// A number that is never an answer, because every grid that spells `by` also spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DominatedNumber {
    /// The number that is never an answer.
    pub number: Number,
    /// The smallest number that contains the reduced path of `number`.
    pub by: Number,
    rules: Rules,
}

impl DominatedNumber {
    /// Returns `None` unless a smaller number dominates `number` under `rules`.
    ///
    /// ```
    /// use digitwalk::{engine::DominatedNumber, grid::Rules};
    ///
    /// let reason = DominatedNumber::from_number(1000, Rules::default()).unwrap();
    /// assert_eq!(reason.to_string(), "any walk for 100 can step back to spell 1000");
    /// assert_eq!(DominatedNumber::from_number(100, Rules::default()), None);
    /// ```
    pub fn from_number(number: Number, rules: Rules) -> Option<Self> {
        if number < 10 {
            return None;
        }
        let path = reduce_to_path(collapse_repeats(number, rules));
        let forward = find_min_containing_number(path.iter().copied());
        let backward = find_min_containing_number(path.iter().copied().rev());
        let by = forward.min(backward);
        (by < number).then_some(Self { number, by, rules })
    }

    /// Returns the digits of `number` without the repeats that staying on a cell produces.
    pub(crate) fn collapsed_digits(self) -> Vec<Digit> {
        collapse_repeats(self.number, self.rules)
    }
}

/// Returns the smallest number in `start..=MAX_NUMBER` that is not dominated.
pub(super) fn find_next_undominated(start: Number, rules: Rules) -> Option<Number> {
    let mut number = start;
    while number <= MAX_NUMBER {
        match find_dominated_range(number, rules) {
            Some(range) => number = range.end,
            None => return Some(number),
        }
    }
    None
}

/// Returns the largest number up to `start` that is not dominated. `start` is at most [`MAX_NUMBER`].
pub(super) fn find_previous_undominated(start: Number, rules: Rules) -> Number {
    let mut number = start;
    // No single digit is dominated, so the subtraction cannot overflow.
    while let Some(range) = find_dominated_range(number, rules) {
        number = range.start - 1;
    }
    number
}

/// Returns a range of dominated numbers that contains `number`, or `None` if it is not dominated.
/// For 12145, that is `12100..12200`, since the prefix 121 is reducible.
fn find_dominated_range(number: Number, rules: Rules) -> Option<Range<Number>> {
    DominatedNumber::from_number(number, rules)?;
    let range_length = (1..count_digits(number))
        .rev()
        .map(power_of_ten)
        .find(|&power| is_every_extension_dominated(number / power, rules))
        .unwrap_or(1);
    let start = number - number % range_length;
    Some(start..start + range_length)
}

/// Returns `true` if `prefix` has a reduction that makes every longer number with that prefix dominated.
fn is_every_extension_dominated(prefix: Number, rules: Rules) -> bool {
    // A final `None` stands for the unknown suffix. It matches no digit, so no reduction depends on it.
    let digits = collapse_repeats(prefix, rules).into_iter().map(Some);
    let path = reduce_to_path(digits.chain([None]).collect());
    // A path that starts with 0 needs a leading 1 to be a number: 10120 reduces to 0120, and then to itself.
    let min_prefix = find_min_containing_number(path.into_iter().flatten());
    min_prefix < prefix
}

/// Returns the digits of `number`. With `rules.stay`, each run of equal digits becomes one digit.
fn collapse_repeats(number: Number, rules: Rules) -> Vec<Digit> {
    let mut digits: Vec<_> = decimal_digits(number).collect();
    if rules.stay {
        digits.dedup();
    }
    digits
}

/// Returns the shortest path on which a walk can spell `path`. The reductions are confluent, so
/// their order does not matter.
fn reduce_to_path<T: PartialEq>(mut path: Vec<T>) -> Vec<T> {
    while let Some(redundant_range) = find_redundant_range(&path) {
        path.drain(redundant_range);
    }
    path
}

/// Finds a range of `path` that a walk can spell by backtracking over the remaining cells.
///
/// Examples: the leading 32 of 321234, the trailing 32 of 123432, and the 4323 of 123432345.
fn find_redundant_range<T: PartialEq>(path: &[T]) -> Option<Range<usize>> {
    let length = path.len();
    // A walk can reverse at `center` and backtrack `radius` cells if the digits form a palindrome.
    let is_palindrome = |center: usize, radius: usize| {
        let is_in_bounds = radius <= center && center + radius < length;
        is_in_bounds
            && (1..=radius).all(|distance| path[center - distance] == path[center + distance])
    };
    for radius in 1..length {
        if is_palindrome(radius, radius) {
            return Some(0..radius);
        }
        if is_palindrome(length - 1 - radius, radius) {
            return Some(length - radius..length);
        }
        let zigzag = (0..length).find(|&center| {
            is_palindrome(center, radius) && is_palindrome(center + radius, radius)
        });
        if let Some(center) = zigzag {
            return Some(center..center + 2 * radius);
        }
    }
    None
}

/// Returns the smallest number that contains `digits` as a substring: 1012 for 012.
fn find_min_containing_number(digits: impl Iterator<Item = Digit>) -> Number {
    let mut digits = digits.peekable();
    let leading_digit = Number::from(digits.peek() == Some(&Digit::ZERO));
    digits.fold(leading_digit, |number, digit| {
        number
            .saturating_mul(10)
            .saturating_add(digit.value().into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Rule;

    fn list_rules() -> [Rules; 2] {
        [Rules::default(), Rules::default().with_toggled(Rule::Stay)]
    }

    #[test]
    fn nearest_undominated_numbers_match_a_linear_scan() {
        let ranges = [0..25_000, 99_000..125_000, 1_009_000..1_025_000];
        for rules in list_rules() {
            for range in ranges.clone() {
                let is_undominated =
                    |&number: &Number| DominatedNumber::from_number(number, rules).is_none();
                let undominated: Vec<_> = range.filter(is_undominated).collect();
                assert!(undominated.len() > 1000);
                for &[below, above] in undominated.array_windows() {
                    for number in below..above {
                        assert_eq!(find_previous_undominated(number, rules), below, "{rules}");
                        assert_eq!(
                            find_next_undominated(number + 1, rules),
                            Some(above),
                            "{rules}"
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn long_runs_of_dominated_numbers_are_skipped() {
        let [default_rules, stay] = list_rules();
        // With `stay`, the 10^17 numbers that start with 11 are dominated.
        let number = 1_150_000_000_000_000_000;
        let get_prefix = |number: Number| number / power_of_ten(15);
        assert_eq!(get_prefix(find_previous_undominated(number, stay)), 1098);
        assert_eq!(
            find_next_undominated(number, stay).map(get_prefix),
            Some(1201)
        );
        for rules in [default_rules, stay] {
            assert_eq!(find_next_undominated(MAX_NUMBER, rules), None);
            for digit in 1..=9 {
                let number = MAX_NUMBER / 9 * digit;
                let below = find_previous_undominated(number, rules);
                assert!(below < number);
                assert_eq!(DominatedNumber::from_number(below, rules), None);
                assert_eq!(
                    find_next_undominated(below + 1, rules),
                    find_next_undominated(number, rules)
                );
            }
        }
    }
}

//! The interior length and the two-digit prefixes that a goal needs.

use super::affix::{Affix, AffixSet, EMPTY_AFFIX};
use crate::engine::{
    Number,
    number::{count_digits, power_of_ten},
};

/// What must be counted to cover every number below a goal.
///
/// | Goal | Interior length | Two-digit prefixes |
/// |---|---|---|
/// | 10,000 | 2 | none |
/// | 12,000 | 2 | 10 and 11 |
/// | 15,001 | 3 | none |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CoverageParameters {
    pub interior_length: usize,
    pub two_digit_prefixes: AffixSet,
}

impl CoverageParameters {
    /// Returns the cheapest parameters for `goal`, which must be positive.
    pub fn from_goal(goal: Number) -> Self {
        let max_number = goal - 1;
        let digit_count = count_digits(max_number).max(3);
        let max_prefix = (max_number / power_of_ten(digit_count - 2)) as Affix;
        if digit_count > 3 && max_prefix < EMPTY_AFFIX {
            Self {
                interior_length: digit_count - 3,
                two_digit_prefixes: AffixSet::from_range_below(max_prefix + 1) & !AffixSet::DIGITS,
            }
        } else {
            Self {
                interior_length: digit_count - 2,
                two_digit_prefixes: AffixSet::NONE,
            }
        }
    }
}

/// Returns the smallest number above `number` at which evaluation gets slower, because two-digit prefixes
/// or longer interior walks start there. The boundaries are 1000, 1500, 10,000, 15,000 and so on.
pub(crate) fn get_next_cost_boundary(number: Number) -> Number {
    let next_power = power_of_ten(count_digits(number).max(3));
    let prefix_range_end = next_power / 100 * EMPTY_AFFIX as Number;
    if (1000..prefix_range_end).contains(&number) {
        prefix_range_end
    } else {
        next_power
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::optimize::{MAX_GOAL, coverage::MAX_INTERIOR_LENGTH};

    #[test]
    fn max_goal_is_the_last_goal_with_the_max_interior_length() {
        let get_length = |goal| CoverageParameters::from_goal(goal).interior_length;
        assert_eq!(get_length(MAX_GOAL), MAX_INTERIOR_LENGTH);
        assert_eq!(get_length(MAX_GOAL + 1), MAX_INTERIOR_LENGTH + 1);
    }
}

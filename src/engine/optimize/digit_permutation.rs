//! Hill climbing over permutations of the ten digits, which maps a few missing numbers to larger ones.
//!
//! If only 1843 and 1879 are missing below 1900, then swapping every 4 with a 6 raises the answer from
//! 1843 to 1863. Moves that change one or two cells cannot find that.

use super::ScoredGrid;
use crate::{
    engine::{Canceled, Control, decimal_digits},
    grid::{Digit, Grid, Rules, Transform},
};

/// Swaps two digits in the whole grid, repeatedly, until no swap raises the answer.
pub(super) fn optimize_digit_permutation(
    mut best: ScoredGrid,
    rules: Rules,
    control: &Control,
) -> Result<ScoredGrid, Canceled> {
    while let Some(improved) = find_improving_swap(&best, rules, control)? {
        best = improved;
    }
    Ok(best)
}

fn find_improving_swap(
    current: &ScoredGrid,
    rules: Rules,
    control: &Control,
) -> Result<Option<ScoredGrid>, Canceled> {
    // The image of the answer under a swap is missing too, so the swap must involve one of its digits.
    let is_in_answer = |digit: &Digit| decimal_digits(current.answer).any(|other| other == *digit);
    for first in Digit::iter().filter(is_in_answer) {
        for second in Digit::iter().filter(|second| !is_in_answer(second) || *second > first) {
            control.check_canceled()?;
            let mut grid = Grid::clone(&current.grid);
            grid.transform(Transform::Swap(first, second));
            let swapped = ScoredGrid::from_grid(grid, rules);
            if swapped.answer > current.answer {
                return Ok(Some(swapped));
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_distinct_digits_are_permuted_to_1_through_5() {
        let rules = Rules::default();
        let initial = ScoredGrid::from_grid("9 0 7\n5 5 2".parse().unwrap(), rules);
        assert_eq!(initial.answer, 1);
        let optimized = optimize_digit_permutation(initial, rules, &Control::default()).unwrap();
        assert_eq!(optimized.answer, 6);
    }
}

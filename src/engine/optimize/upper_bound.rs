//! An upper bound on the answer of every grid of one size, from counting its cells and edges.

use std::{fmt, iter};

use serde::{Serialize, Serializer};

use super::requirements::Requirements;
use crate::{
    catalog::find_proved_optimum,
    engine::{Number, number::power_of_ten},
    grid::{Digit, Moves, Rules, Size},
};

/// A value that no answer exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UpperBound {
    /// A bound of at most 19 digits.
    Number(Number),
    /// 10 to this power, which has more than 19 digits.
    PowerOfTen(u32),
}

impl UpperBound {
    /// Returns the bound, or `None` if it has more than 19 digits.
    pub const fn to_number(self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number),
            Self::PowerOfTen(_) => None,
        }
    }
}

impl fmt::Display for UpperBound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::PowerOfTen(exponent) => formatter.pad(&format!("10^{exponent}")),
        }
    }
}

impl Serialize for UpperBound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Number(number) => serializer.serialize_u64(number),
            // Unlike `powi`, parsing gives the nearest float, which prints as a power of ten.
            Self::PowerOfTen(exponent) => {
                serializer.serialize_f64(format!("1e{exponent}").parse().unwrap_or(f64::MAX))
            }
        }
    }
}

/// Returns a value that the answer of no grid of `size` exceeds under `rules`: the optimum if the
/// catalog has a proved one, and otherwise a bound from counting. It takes about a millisecond.
///
/// ```
/// use digitwalk::{engine::optimize::compute_upper_bound, grid::{Rules, Size}};
///
/// let bound = compute_upper_bound(Size::new(2, 3)?, Rules::default());
/// assert_eq!(bound.to_number(), Some(7));
/// # Ok::<(), digitwalk::grid::SizeError>(())
/// ```
pub fn compute_upper_bound(size: Size, rules: Rules) -> UpperBound {
    match find_proved_optimum(size, rules) {
        Some(optimum) => UpperBound::Number(optimum),
        None => compute_counting_bound(size, rules),
    }
}

/// Returns the largest goal for whose requirements `size` has enough cells and edges.
pub(super) fn compute_counting_bound(size: Size, rules: Rules) -> UpperBound {
    let is_power_feasible = |exponent: usize| {
        let zeros = iter::repeat_n(Digit::ZERO, exponent);
        let goal = iter::once(Digit::from_last_digit(1)).chain(zeros).collect();
        has_enough_cells_and_edges(size, rules, &Requirements::from_digits(size, rules, goal))
    };
    // The minimum frontier sizes grow with each digit, so this loop ends.
    let mut exponent = 1;
    while is_power_feasible(exponent) {
        exponent += 1;
    }
    if exponent > 19 {
        return UpperBound::PowerOfTen(exponent as u32);
    }
    let (mut feasible_goal, mut infeasible_goal) = (0, power_of_ten(exponent));
    while infeasible_goal - feasible_goal > 1 {
        let goal = Number::midpoint(feasible_goal, infeasible_goal);
        if has_enough_cells_and_edges(size, rules, &Requirements::new(size, rules, goal)) {
            feasible_goal = goal;
        } else {
            infeasible_goal = goal;
        }
    }
    UpperBound::Number(feasible_goal)
}

fn has_enough_cells_and_edges(size: Size, rules: Rules, requirements: &Requirements) -> bool {
    let digits: Vec<_> = Digit::iter().collect();
    let get_min_cell_count = |&digit| requirements.compute_min_frontier_size(&[digit]);
    digits.iter().map(get_min_cell_count).sum::<usize>() <= size.cell_count()
        && requirements.sum_min_edge_counts(&digits) <= count_edges(size, rules.moves)
}

/// Counts the unordered pairs of adjacent cells.
fn count_edges(size: Size, moves: Moves) -> usize {
    let (rows, columns) = (size.rows(), size.columns());
    let orthogonal_count = rows * (columns - 1) + (rows - 1) * columns;
    match moves {
        Moves::Orthogonal => orthogonal_count,
        Moves::King => orthogonal_count + 2 * (rows - 1) * (columns - 1),
    }
}

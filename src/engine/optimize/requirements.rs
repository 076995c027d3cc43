//! What any grid must contain in order to spell every number below a goal.
//!
//! A digit string is *required* if it is part of such a number, forward or reversed. The frontiers
//! of its ten extensions are disjoint, and lie among the neighbors of its own frontier. So each
//! required string has a minimum frontier size, which follows from those of its extensions.
//!
//! For example, take orthogonal moves and the goal 120. The robot enters each cell of the frontier
//! of 10 from a 1, which leaves three neighbors for the nine other digits. That frontier has at
//! least three cells, so the grid has at least three edges between a 1 and a 0.

use std::cmp::Ordering;

use crate::{
    engine::{Number, decimal_digits},
    grid::{Cell, Digit, Rules, Size},
};

pub(super) struct Requirements {
    /// The digits of the goal, which may exceed `Number::MAX`.
    goal: Vec<Digit>,
    rules: Rules,
    /// The largest count of neighbors of one cell, and at least 2.
    max_degree: usize,
}

impl Requirements {
    pub fn new(size: Size, rules: Rules, goal: Number) -> Self {
        Self::from_digits(size, rules, decimal_digits(goal).collect())
    }

    pub fn from_digits(size: Size, rules: Rules, goal: Vec<Digit>) -> Self {
        let center = Cell::new(size.rows() / 2, size.columns() / 2);
        let neighbors = rules.neighbor_cells(size, center);
        Self {
            goal,
            rules,
            max_degree: neighbors.filter(|&cell| cell != center).count().max(2),
        }
    }

    /// Returns `true` if a number below the goal contains `string` or its reversal. With
    /// `Rules::stay`, a string with a repeated digit is implied by a shorter one, and not required.
    pub fn is_required(&self, string: &[Digit]) -> bool {
        if self.rules.stay && string.array_windows().any(|[a, b]| a == b) {
            return false;
        }
        let reversal: Vec<_> = string.iter().rev().copied().collect();
        [string, &reversal].into_iter().any(|string| {
            let number = self.find_containing_number(string);
            (number.len(), &number) < (self.goal.len(), &self.goal)
        })
    }

    /// Returns a lower bound on the cell count of the frontier of `string`, or 0 if it is not required.
    pub fn compute_min_frontier_size(&self, string: &[Digit]) -> usize {
        if !self.is_required(string) {
            return 0;
        }
        let compute_extension_size =
            |next| self.compute_min_frontier_size(&[string, &[next]].concat());
        let [.., previous, last] = *string else {
            let neighbor_count: usize = Digit::iter().map(compute_extension_size).sum();
            // The frontier of a pair that ends in this digit consists of cells with this digit.
            return Digit::iter()
                .map(|first| self.compute_min_frontier_size(&[first, string[0]]))
                .fold(neighbor_count.div_ceil(self.max_degree).max(1), usize::max);
        };
        let size = match self.find_uniform_depth(string) {
            Some(depth) => self.compute_uniform_frontier_size(depth),
            None => {
                let next_digits = Digit::iter().filter(|&next| next != previous);
                let neighbor_count: usize = next_digits.map(compute_extension_size).sum();
                neighbor_count.div_ceil(self.max_degree - 1)
            }
        };
        // A walk for 11 can end on either of its cells.
        size.max(if string == [last, last] { 2 } else { 1 })
    }

    /// Returns a lower bound on the count of edges whose two cells both hold one of `digits`.
    pub fn sum_min_edge_counts(&self, digits: &[Digit]) -> usize {
        let mut edge_count = 0;
        for (index, &a) in digits.iter().enumerate() {
            for &b in &digits[index..] {
                edge_count += self.compute_min_edge_count(a, b);
            }
        }
        edge_count
    }

    /// Returns a lower bound on the count of edges that join a cell with `a` to a cell with `b`.
    fn compute_min_edge_count(&self, a: Digit, b: Digit) -> usize {
        let size = self
            .compute_min_frontier_size(&[a, b])
            .max(self.compute_min_frontier_size(&[b, a]));
        // Both cells of an edge between equal digits are in the frontier.
        if a == b { size.div_ceil(2) } else { size }
    }

    /// Returns the digits of the smallest counted number that ends with `string`: 1012 for 012.
    fn find_containing_number(&self, string: &[Digit]) -> Vec<Digit> {
        if string[0] != Digit::ZERO || self.rules.from_zero && string.len() == 1 {
            return string.to_vec();
        }
        [&[Digit::from_last_digit(1)], string].concat()
    }

    /// Returns how many arbitrary digits can follow `string` below the goal: with the goal 3456,
    /// that is 2 for 33 and 1 for 35. Returns `None` for 34, where it depends on the next digit.
    fn find_uniform_depth(&self, string: &[Digit]) -> Option<usize> {
        let number = self.find_containing_number(string);
        let Some(goal_prefix) = self.goal.get(..number.len()) else {
            return Some(0);
        };
        let depth = self.goal.len() - number.len();
        match number[..].cmp(goal_prefix) {
            Ordering::Less => Some(depth),
            Ordering::Equal => None,
            Ordering::Greater => Some(depth.saturating_sub(1)),
        }
    }

    /// Returns the minimum frontier size of a string that any `depth` digits must be able to follow.
    fn compute_uniform_frontier_size(&self, depth: usize) -> usize {
        // The next digit differs from the second-to-last digit, and with `stay` also from the last digit.
        let next_digit_count = if self.rules.stay { 8 } else { 9 };
        (0..depth).fold(1, |size, _| {
            (size * next_digit_count).div_ceil(self.max_degree - 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{catalog::RECORDS, engine::Board};

    /// Records have the least slack, so they are the most likely to violate an unsound minimum.
    #[test]
    fn every_frontier_of_a_record_has_its_minimum_size() {
        for record in RECORDS {
            let board = Board::new(&record.example.grid(), record.rules);
            let requirements =
                Requirements::new(record.size(), record.rules, record.example.answer);
            // Dropping the leading 1 of 10 to 1999 gives every string of up to three digits.
            for number in (10..20).chain(100..200).chain(1000..2000) {
                let string: Vec<_> = decimal_digits(number).skip(1).collect();
                let frontiers = board.compute_digit_frontiers(string.iter().copied());
                assert!(
                    frontiers[frontiers.len() - 1].len()
                        >= requirements.compute_min_frontier_size(&string),
                    "{string:?} in {}",
                    record.example.name
                );
            }
        }
    }

    #[test]
    fn the_goal_120_needs_three_edges_between_1_and_0() {
        let requirements = Requirements::new("6".parse().unwrap(), Rules::default(), 120);
        let [zero, one, two] = [0, 1, 2].map(Digit::from_last_digit);
        assert_eq!(requirements.compute_min_edge_count(zero, one), 3);
        assert_eq!(requirements.compute_min_edge_count(two, one), 1);
    }
}

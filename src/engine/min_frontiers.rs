//! The smallest frontier among the numbers of a range. If it is not empty, all of them are spelled.
//!
//! This needs the exact size of every frontier, which the fast search avoids computing. So it is the
//! plain depth-first search of `docs/algorithm.md`, under a work limit.

use std::{mem, ops::Range};

use super::{
    Board, Canceled, Control, Number,
    number::{count_digits, power_of_ten},
    padded_layout::PaddedIndex,
};
use crate::grid::Digit;

/// The number of frontier cells that one call may expand. That takes about half a second.
const MAX_EXPANDED_CELLS: usize = 30_000_000;

/// The first number of a range whose frontier is the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MinFrontier {
    /// The number.
    pub number: Number,
    /// The number of cells on which a walk for `number` can end.
    pub frontier_size: usize,
}

/// Splits `numbers` into ranges with one digit count each: `1..120` into `1..10`, `10..100` and `100..120`.
pub fn split_by_digit_count(numbers: Range<Number>) -> Vec<Range<Number>> {
    let mut ranges = Vec::new();
    let mut start = numbers.start;
    while start < numbers.end {
        let end = power_of_ten(count_digits(start)).min(numbers.end);
        ranges.push(mem::replace(&mut start, end)..end);
    }
    ranges
}

impl Board {
    /// Returns a result for each of `ranges` in order, or for fewer if the work limit is reached.
    /// The numbers of a range must be spelled and have one digit count.
    ///
    /// # Errors
    /// If `control` is canceled.
    #[doc(hidden)]
    pub fn find_min_frontiers(
        &self,
        ranges: &[Range<Number>],
        control: &Control,
    ) -> Result<Vec<MinFrontier>, Canceled> {
        let mut search = PlainSearch {
            board: self,
            control,
            range: 0..0,
            minimum: None,
            is_listed: vec![false; self.digits.len()],
            expanded_count: 0,
        };
        let first_frontiers = self.digit_bitsets.each_ref();
        let first_frontiers = first_frontiers.map(|cells| Vec::from_iter(cells.indices()));
        let mut results = Vec::new();
        for range in ranges {
            search.range = range.clone();
            let mut levels = vec![Children::default(); count_digits(range.start) - 1];
            search.visit_children(0, &first_frontiers, &mut levels)?;
            if search.expanded_count > MAX_EXPANDED_CELLS {
                break;
            }
            results.extend(search.minimum.take());
        }
        Ok(results)
    }
}

/// The frontier of a prefix followed by each digit.
type Children = [Vec<PaddedIndex>; 10];

struct PlainSearch<'a> {
    board: &'a Board,
    control: &'a Control,
    range: Range<Number>,
    minimum: Option<MinFrontier>,
    /// Marks the cells of the children that are being built. All entries are `false` between calls.
    is_listed: Vec<bool>,
    expanded_count: usize,
}

impl PlainSearch<'_> {
    /// Visits the numbers of `range` that start with `prefix`. `levels` has a buffer for each digit
    /// after the next.
    fn visit_children(
        &mut self,
        prefix: Number,
        children: &Children,
        levels: &mut [Children],
    ) -> Result<(), Canceled> {
        let block_length = power_of_ten(levels.len());
        let prefixes = self.range.start / block_length..=(self.range.end - 1) / block_length;
        for digit in Digit::iter() {
            let number = 10 * prefix + Number::from(digit.value());
            let frontier = &children[digit.index()];
            let min_size = self.minimum.map_or(usize::MAX, |min| min.frontier_size);
            // No spelled number has a frontier of fewer than 1 cell.
            if !prefixes.contains(&number) || min_size == 1 {
                continue;
            }
            match levels.split_first_mut() {
                None if frontier.len() < min_size => {
                    self.minimum = Some(MinFrontier {
                        number,
                        frontier_size: frontier.len(),
                    });
                }
                Some((grandchildren, deeper_levels))
                    if self.expanded_count <= MAX_EXPANDED_CELLS =>
                {
                    self.control.check_canceled()?;
                    self.expand_frontier(frontier, grandchildren);
                    self.visit_children(number, grandchildren, deeper_levels)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn expand_frontier(&mut self, frontier: &[PaddedIndex], children: &mut Children) {
        self.expanded_count += frontier.len();
        children.iter_mut().for_each(Vec::clear);
        for &cell in frontier {
            for (neighbor, digit) in self.board.neighbor_digits(cell) {
                if let Some(child) = children.get_mut(usize::from(digit))
                    && !mem::replace(&mut self.is_listed[neighbor as usize], true)
                {
                    child.push(neighbor);
                }
            }
        }
        for &cell in children.iter().flatten() {
            self.is_listed[cell as usize] = false;
        }
    }
}

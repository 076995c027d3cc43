//! Subset construction on bitsets: the frontier of a prefix is the set of cells where its walks end.

use super::{Board, CellSet, Number, decimal_digits};
use crate::grid::{Cell, Digit, DigitSet};

impl Board {
    /// Returns the frontier after appending `digit`. `None` is the frontier of the empty prefix.
    pub(super) fn advance_frontier(&self, frontier: Option<&CellSet>, digit: Digit) -> CellSet {
        let digit_cells = self.digit_cells(digit);
        match frontier {
            Some(frontier) => frontier.dilate_within(&self.move_offsets, digit_cells),
            None => digit_cells.clone(),
        }
    }

    /// Returns the frontier of each prefix of `digits`, up to and including the first empty one.
    pub(super) fn compute_digit_frontiers(
        &self,
        digits: impl Iterator<Item = Digit>,
    ) -> Vec<CellSet> {
        let mut frontiers: Vec<CellSet> = Vec::with_capacity(digits.size_hint().0);
        for digit in digits {
            if frontiers.last().is_some_and(CellSet::is_empty) {
                break;
            }
            frontiers.push(self.advance_frontier(frontiers.last(), digit));
        }
        frontiers
    }

    /// Returns the frontier of each prefix of `number`, up to and including the first empty one.
    pub fn compute_frontiers(&self, number: Number) -> Vec<CellSet> {
        self.compute_digit_frontiers(decimal_digits(number))
    }

    /// Returns the cells on which a walk that spells `number` can end.
    pub fn compute_frontier(&self, number: Number) -> CellSet {
        let last_frontier = self.compute_frontiers(number).pop();
        last_frontier.unwrap_or_else(|| unreachable!("a number has at least one digit"))
    }

    /// Returns `true` if some walk spells `number`.
    pub fn can_spell(&self, number: Number) -> bool {
        !self.compute_frontier(number).is_empty()
    }

    /// Returns the nonempty cells that are one move from any of `cells`, a set from this board.
    pub fn compute_neighbors(&self, cells: &CellSet) -> CellSet {
        cells.dilate_within(&self.move_offsets, &self.nonempty_cells)
    }

    pub(super) fn collect_digits(&self, cells: &CellSet) -> DigitSet {
        Digit::iter()
            .filter(|&digit| self.digit_cells(digit).intersects_with(cells))
            .collect()
    }

    /// Returns a walk that spells `number`, or `None` if it is missing. Each move prefers an
    /// unvisited cell.
    ///
    /// ```
    /// use digitwalk::{engine::Board, grid::{Cell, Rules, examples::SAMPLE}};
    ///
    /// let board = Board::new(&SAMPLE.grid(), Rules::default());
    /// assert_eq!(board.walk(126), Some(vec![Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 1)]));
    /// assert_eq!(board.walk(17), None);
    /// ```
    pub fn walk(&self, number: Number) -> Option<Vec<Cell>> {
        // Moves are symmetric, so the frontiers of the reversed digits are the cells from which
        // each suffix can be spelled.
        let mut suffix_frontiers = self.compute_digit_frontiers(decimal_digits(number).rev());
        let mut walk = vec![suffix_frontiers.pop()?.iter().next()?];
        while let Some(frontier) = suffix_frontiers.pop() {
            let choices = self
                .rules
                .neighbor_cells(self.size(), *walk.last()?)
                .filter(|&cell| frontier.contains(cell));
            walk.push(choices.min_by_key(|cell| walk.contains(cell))?);
        }
        Some(walk)
    }
}

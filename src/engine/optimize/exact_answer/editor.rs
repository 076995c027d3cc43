//! Edits to a grid that never create a walk for one forbidden number.

use rand::{RngExt, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    engine::{Board, Number, decimal_digits},
    grid::{Cell, Digit, DigitSet, Grid, Rules},
};

/// How many random cells are tried for a swap, before a cell is given a new digit instead.
const MAX_SWAP_ATTEMPTS: usize = 16;

/// A board without empty cells.
pub(super) struct GridEditor {
    board: Board,
    forbidden_number: Number,
    forbidden_digits: Vec<Digit>,
}

impl GridEditor {
    pub fn new(grid: Grid, rules: Rules, forbidden_number: Number) -> Self {
        Self {
            board: Board::from_shared_grid(grid.into(), rules),
            forbidden_number,
            forbidden_digits: decimal_digits(forbidden_number).collect(),
        }
    }

    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// Changes the last cell of each walk for the forbidden number. A swap is preferred, because it
    /// preserves the digit frequencies. A walk remains only if all `allowed_digits` would complete one.
    pub fn break_forbidden_walks(
        &mut self,
        allowed_digits: DigitSet,
        rng: &mut Xoshiro256PlusPlus,
    ) {
        let size = self.board.size();
        let mut replacements: Vec<_> = allowed_digits.iter().collect();
        // A forbidden single digit must leave the grid, which no swap achieves.
        let swap_attempt_count = if self.forbidden_number < 10 {
            0
        } else {
            MAX_SWAP_ATTEMPTS
        };
        for cell in self.board.compute_frontier(self.forbidden_number).iter() {
            if !self.is_on_forbidden_walk(cell) {
                continue;
            }
            let is_swapped = (0..swap_attempt_count).any(|_| {
                let other = size.cell_at(rng.random_range(0..size.cell_count()));
                self.try_swap(cell, other)
            });
            if is_swapped {
                continue;
            }
            replacements.shuffle(rng);
            for &digit in &replacements {
                if self.try_set_digit(cell, digit) {
                    break;
                }
            }
        }
    }

    /// Writes `digit` to `cell` if `cell` is then on a walk for `digits` and on no forbidden walk.
    /// Returns the cells of the walk for `digits`.
    pub fn try_complete_walk(
        &mut self,
        cell: Cell,
        digit: Digit,
        digits: &[Digit],
    ) -> Option<Vec<Cell>> {
        let previous_digit = self.board.replace_digit(cell, digit);
        if !self.is_on_forbidden_walk(cell)
            && let Some(walk) = self.find_walk_through(cell, digits)
        {
            return Some(walk);
        }
        self.board.replace_digit(cell, previous_digit);
        None
    }

    /// Writes `digit` to `cell` unless `cell` is then on a forbidden walk. A one-digit walk always exists.
    fn try_set_digit(&mut self, cell: Cell, digit: Digit) -> bool {
        self.try_complete_walk(cell, digit, &[digit]).is_some()
    }

    /// Swaps the digits of two cells, unless either would then be on a forbidden walk.
    fn try_swap(&mut self, cell: Cell, other: Cell) -> bool {
        self.swap_digits(cell, other);
        let is_allowed = !self.is_on_forbidden_walk(cell) && !self.is_on_forbidden_walk(other);
        if !is_allowed {
            self.swap_digits(cell, other);
        }
        is_allowed
    }

    fn swap_digits(&mut self, cell: Cell, other: Cell) {
        let previous_digit = self.board.replace_digit(cell, self.get_digit(other));
        self.board.replace_digit(other, previous_digit);
    }

    fn get_digit(&self, cell: Cell) -> Digit {
        self.board.grid()[cell].expect("a random grid has no empty cell")
    }

    fn is_on_forbidden_walk(&self, cell: Cell) -> bool {
        self.find_walk_through(cell, &self.forbidden_digits)
            .is_some()
    }

    /// Returns the cells, in no particular order, of a walk that spells `digits` and visits `cell`.
    fn find_walk_through(&self, cell: Cell, digits: &[Digit]) -> Option<Vec<Cell>> {
        let cell_digit = self.get_digit(cell);
        let mut indices = (0..digits.len()).filter(|&index| digits[index] == cell_digit);
        indices.find_map(|index| {
            let mut walk = self.find_walk_from(cell, digits[..index].iter().rev())?;
            walk.extend(self.find_walk_from(cell, digits[index + 1..].iter())?);
            walk.push(cell);
            Some(walk)
        })
    }

    /// Searches depth first for a walk that spells `digits` and starts one move from `cell`.
    fn find_walk_from<'a>(
        &self,
        cell: Cell,
        mut digits: impl Iterator<Item = &'a Digit> + Clone,
    ) -> Option<Vec<Cell>> {
        let Some(&next_digit) = digits.next() else {
            return Some(Vec::new());
        };
        self.board
            .rules()
            .neighbor_cells(self.board.size(), cell)
            .filter(|&neighbor| self.get_digit(neighbor) == next_digit)
            .find_map(|neighbor| {
                let mut walk = self.find_walk_from(neighbor, digits.clone())?;
                walk.push(neighbor);
                Some(walk)
            })
    }
}

//! Incremental evaluation: which numbers a grid spells, updated as its cells change.
//!
//! A number is split into a prefix, an *infix* and a suffix: 1234 into 1, 23 and 4. An *interior walk*
//! spells the infix, and the digits adjacent to its two endpoints supply the *affixes*. So one interior walk
//! covers the outer product of two affix sets, and a table counts the interior walks that cover each number.
//!
//! A cell changes in three steps: [`Coverage::remove_digit`] subtracts the walks through it,
//! [`Coverage::for_each_gain`] evaluates all ten digits, and [`Coverage::insert_digit`] adds the selected one.

mod affix;
mod bit_matrix;
mod counter;
mod gains;
mod interior_walks;
mod parameters;
mod table;

use std::sync::Arc;

use multiversion::multiversion;

use self::{
    affix::{Affix, AffixSet, EMPTY_AFFIX},
    bit_matrix::MATRIX_SIDE,
    gains::AffixGain,
    interior_walks::WalkEndpoint,
    table::InfixValues,
};
pub(super) use self::{
    interior_walks::{InteriorWalkIndex, MAX_INTERIOR_LENGTH},
    parameters::{CoverageParameters, get_next_cost_boundary},
    table::{CoverageTable, NumberIndex},
};
use crate::{
    engine::{Canceled, Control},
    grid::{Digit, Grid},
};

/// A loop over millions of walks or numbers checks for cancellation once in this many.
const CANCEL_CHECK_INTERVAL: usize = 1 << 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct InteriorWalkState {
    infix: InfixValues,
    /// Whether the walk visits the removed cell. If so, `infix` has 0 for that cell's digit.
    is_removed: bool,
}

#[derive(Debug)]
pub(super) struct Coverage {
    pub table: CoverageTable,
    walk_index: Arc<InteriorWalkIndex>,
    two_digit_prefixes: AffixSet,
    digits: Vec<Digit>,
    /// For each cell, how many of its neighbors supply each affix.
    affix_counts: Vec<[u8; MATRIX_SIDE]>,
    /// For each cell, the affixes available to an interior walk that ends there.
    affixes: Vec<AffixSet>,
    walk_states: Vec<InteriorWalkState>,
    /// Scratch for [`Self::for_each_gain`]: each cell's gain, and the cells that gain two-digit prefixes.
    affix_gains: Vec<AffixGain>,
    prefix_gain_cells: Vec<usize>,
}

impl Coverage {
    /// Computes all cover counts of `grid`. No number is required until [`CoverageTable::set_goal`] is called.
    pub fn new(
        walk_index: Arc<InteriorWalkIndex>,
        two_digit_prefixes: AffixSet,
        grid: &Grid,
        control: &Control,
    ) -> Result<Self, Canceled> {
        let cell_count = grid.size().cell_count();
        let mut coverage = Self {
            table: CoverageTable::new(walk_index.interior_length),
            two_digit_prefixes,
            // An empty cell has no walks and no neighbors, so its placeholder digit has no effect.
            digits: grid
                .digits()
                .iter()
                .map(|digit| digit.unwrap_or_default())
                .collect(),
            affix_counts: vec![[0; MATRIX_SIDE]; cell_count],
            affixes: vec![AffixSet::from_affix(EMPTY_AFFIX); cell_count],
            walk_states: vec![InteriorWalkState::default(); walk_index.end_cells.len()],
            affix_gains: vec![AffixGain::default(); cell_count],
            prefix_gain_cells: Vec::new(),
            walk_index,
        };
        coverage.initialize_counts(control)?;
        Ok(coverage)
    }

    fn initialize_counts(&mut self, control: &Control) -> Result<(), Canceled> {
        for cell in 0..self.digits.len() {
            control.check_canceled()?;
            let digit = self.digits[cell].index();
            for occurrence in &self.walk_index.occurrences[cell] {
                let infix = &mut self.walk_states[occurrence.walk_id as usize].infix;
                *infix = add_digit(*infix, occurrence.positional_weights, digit);
            }
            let has_digit_one = |neighbor: usize| self.digits[neighbor].index() == 1;
            let supplies_prefix = self.two_digit_prefixes.contains(10 + digit)
                && self.walk_index.neighbor_cells(cell).any(has_digit_one);
            for affix in [Some(digit), supplies_prefix.then_some(10 + digit)]
                .into_iter()
                .flatten()
            {
                for neighbor in self.walk_index.neighbor_cells(cell) {
                    self.affix_counts[neighbor][affix] += 1;
                    self.affixes[neighbor] = self.affixes[neighbor] | AffixSet::from_affix(affix);
                }
            }
        }
        let walks = self.walk_states.iter().zip(&self.walk_index.end_cells);
        for (index, (state, end_cells)) in walks.enumerate() {
            if index % CANCEL_CHECK_INTERVAL == 0 {
                control.check_canceled()?;
            }
            let affixes = end_cells.map(|end| self.affixes[usize::from(end)]);
            self.table.update_counts::<true>(state.infix, affixes);
        }
        Ok(())
    }

    /// Returns the digits in row-major order.
    pub fn digits(&self) -> &[Digit] {
        &self.digits
    }

    pub fn walk_index(&self) -> &InteriorWalkIndex {
        &self.walk_index
    }

    /// Subtracts every walk through `cell` from the counts. At most one cell may be removed at a time.
    pub fn remove_digit(&mut self, cell: usize) {
        subtract_walks(self, cell);
    }

    /// Sets the removed `cell` to `digit`, and adds every walk through it to the counts.
    pub fn insert_digit(&mut self, cell: usize, digit: Digit) {
        self.digits[cell] = digit;
        add_walks(self, cell);
    }

    /// Adds or subtracts every affix that uses `digit` in `cell`: the digit itself, the two-digit prefix that
    /// it ends, and, if it is 1, the two-digit prefixes that it starts.
    #[inline(always)]
    fn update_neighbor_affixes<const ADD: bool>(&mut self, cell: usize, digit: usize) {
        if self.get_supplied_affixes(cell, digit).contains(10 + digit) {
            self.update_affix_counts::<ADD>(cell, 10 + digit);
        }
        self.update_affix_counts::<ADD>(cell, digit);
        if digit == 1 {
            for index in 0..self.walk_index.neighbors[cell].len() {
                let neighbor = usize::from(self.walk_index.neighbors[cell][index]);
                let prefix = 10 + self.digits[neighbor].index();
                let is_only_adjacent_one = self.affix_counts[neighbor][1] == u8::from(ADD);
                if is_only_adjacent_one && self.two_digit_prefixes.contains(prefix) {
                    self.update_affix_counts::<ADD>(neighbor, prefix);
                }
            }
        }
    }

    /// Increments or decrements the count of `affix` at each neighbor of `cell`. Where a count changes between
    /// 0 and 1, each interior walk that ends there gains or loses one row or column of its outer product.
    #[inline(always)]
    fn update_affix_counts<const ADD: bool>(&mut self, cell: usize, affix: Affix) {
        for neighbor in self.walk_index.neighbor_cells(cell) {
            let count = &mut self.affix_counts[neighbor][affix];
            *count = if ADD { *count + 1 } else { *count - 1 };
            if *count != u8::from(ADD) {
                continue;
            }
            for (side, endpoints) in self.walk_index.endpoints[neighbor].iter().enumerate() {
                // A walk with both ends on `neighbor` is updated once for each side. Changing the set between
                // the sides counts the number that has `affix` at both ends exactly once.
                if side == 1 {
                    self.affixes[neighbor].toggle_affix(affix);
                }
                for endpoint in endpoints {
                    if let Some(infix) = get_oriented_infix(&self.walk_states, endpoint, side) {
                        let opposite_affixes = self.affixes[usize::from(endpoint.opposite_cell)];
                        let affixes = [AffixSet::from_affix(affix), opposite_affixes];
                        self.table.update_counts::<ADD>(infix, affixes);
                    }
                }
            }
        }
    }

    /// Returns the affixes that `cell` supplies to its neighbors if it holds `digit`.
    #[inline(always)]
    fn get_supplied_affixes(&self, cell: usize, digit: usize) -> AffixSet {
        if self.affixes[cell].contains(1) {
            AffixSet::from_affix(digit) | AffixSet::from_affix(10 + digit) & self.two_digit_prefixes
        } else {
            AffixSet::from_affix(digit)
        }
    }
}

// `multiversion` compiles an AVX2 copy of each function below. It does not support methods.

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn subtract_walks(coverage: &mut Coverage, cell: usize) {
    let digit = coverage.digits[cell].index();
    for occurrence in &coverage.walk_index.occurrences[cell] {
        let state = &mut coverage.walk_states[occurrence.walk_id as usize];
        let affixes = occurrence
            .end_cells
            .map(|end| coverage.affixes[usize::from(end)]);
        coverage.table.update_counts::<false>(state.infix, affixes);
        let [forward, backward] = occurrence
            .positional_weights
            .map(|weight| weight * digit as u32);
        *state = InteriorWalkState {
            infix: [state.infix[0] - forward, state.infix[1] - backward],
            is_removed: true,
        };
    }
    coverage.update_neighbor_affixes::<false>(cell, digit);
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn add_walks(coverage: &mut Coverage, cell: usize) {
    let digit = coverage.digits[cell].index();
    coverage.update_neighbor_affixes::<true>(cell, digit);
    for occurrence in &coverage.walk_index.occurrences[cell] {
        let state = &mut coverage.walk_states[occurrence.walk_id as usize];
        *state = InteriorWalkState {
            infix: add_digit(state.infix, occurrence.positional_weights, digit),
            is_removed: false,
        };
        let affixes = occurrence
            .end_cells
            .map(|end| coverage.affixes[usize::from(end)]);
        coverage.table.update_counts::<true>(state.infix, affixes);
    }
}

/// Returns the infix of the walk of `endpoint`, read from end `side` first, or `None` if the walk is removed.
#[inline(always)]
fn get_oriented_infix(
    walk_states: &[InteriorWalkState],
    endpoint: &WalkEndpoint,
    side: usize,
) -> Option<InfixValues> {
    let InteriorWalkState { infix, is_removed } = walk_states[endpoint.walk_id as usize];
    (!is_removed).then_some([infix[side], infix[1 - side]])
}

#[inline(always)]
const fn add_digit(infix: InfixValues, positional_weights: [u32; 2], digit: usize) -> InfixValues {
    [
        infix[0] + positional_weights[0] * digit as u32,
        infix[1] + positional_weights[1] * digit as u32,
    ]
}

#[cfg(test)]
mod tests;

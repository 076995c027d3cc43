//! Evaluation by rescanning: for a small grid with king moves, each move recounts the missing numbers.
//!
//! Thousands of long walks pass through each cell of such a grid, so updating their counts as
//! `coverage` does is slow. A rescan instead takes one union for each prefix, which decides a thousand
//! numbers. It also stops as soon as the cost is too high, as it is for nine moves in ten.

mod moves;
mod rows;
mod suffix_set;
mod suffix_table;

use std::{mem, ops::ControlFlow};

use multiversion::multiversion;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use self::{
    rows::{Row, RowBuilder, scan_rows},
    suffix_set::{BIT_COUNT, SuffixSet},
    suffix_table::{MAX_SIDE, SuffixTable},
};
use super::{
    adjacency::{Adjacency, build_adjacency},
    annealing::{MoveResult, SearchMove, SearchState, WeightUnit, WeightUpdate},
};
use crate::{
    engine::Number,
    grid::{Digit, Grid, Moves, Rules, Size},
};

/// A scan assumes that a move spells at most this fraction of the missing numbers in the remaining
/// rows, plus `REPAIRED_NUMBER_COUNT` of the heaviest. That wrongly rejects a few moves, but ends most scans early.
const REPAIRED_FRACTION: f32 = 0.25;
const REPAIRED_NUMBER_COUNT: f32 = 1.5;
/// The cost delta of an incomplete scan is extrapolated by at most this factor.
const MAX_EXTRAPOLATION: f32 = 10.0;

pub(super) struct RescanSearch {
    rng: Xoshiro256PlusPlus,
    digits: Vec<Digit>,
    adjacency: Adjacency,
    table: Box<SuffixTable>,
    row_builder: RowBuilder,
    rows: Vec<Row>,
    /// `BIT_COUNT` entries for each row.
    extra_weights: Vec<f32>,
    weight_unit: WeightUnit,
    max_weight: f32,
    /// For each row, the cost of the current grid in that row and all earlier ones.
    cumulative_costs: Vec<f32>,
    /// The smallest missing number that is required, as of the last weight update.
    min_missing: Option<Number>,
    /// Scratch for a move: its changes, and its `cumulative_costs`.
    changes: Vec<(usize, Digit)>,
    new_costs: Vec<f32>,
}

impl RescanSearch {
    pub const fn is_supported(size: Size, rules: Rules) -> bool {
        matches!(rules.moves, Moves::King) && size.rows() <= MAX_SIDE && size.columns() <= MAX_SIDE
    }

    /// Estimates the memory of one search. A row decides a thousand numbers.
    pub const fn estimate_bytes(goal: Number) -> usize {
        goal as usize / 1000 * (size_of::<Row>() + BIT_COUNT * size_of::<f32>())
    }

    /// The search is unusable until [`Self::load_state`] is called.
    pub fn new(grid: &Grid, rules: Rules, rng: Xoshiro256PlusPlus) -> Self {
        Self {
            rng,
            digits: Vec::new(),
            adjacency: build_adjacency(grid, rules.moves),
            table: Box::new(SuffixTable::new(grid.size())),
            row_builder: RowBuilder::new(rules),
            rows: Vec::new(),
            extra_weights: Vec::new(),
            weight_unit: WeightUnit::ONE,
            max_weight: 0.0,
            cumulative_costs: Vec::new(),
            min_missing: None,
            changes: Vec::new(),
            new_costs: Vec::new(),
        }
    }

    /// `grid` must have the size and the empty cells of the first grid, and `goal` must be at
    /// least 2000, from which on the numbers of four digits or more imply all shorter ones.
    pub fn load_state(&mut self, grid: &Grid, goal: Number) {
        self.rows = self.row_builder.build_rows(goal);
        self.extra_weights.resize(self.rows.len() * BIT_COUNT, 0.0);
        self.cumulative_costs.resize(self.rows.len(), 0.0);
        self.new_costs.resize(self.rows.len(), 0.0);
        *self.table = SuffixTable::new(grid.size());
        self.digits.clear();
        for (cell, &digit) in grid.digits().iter().enumerate() {
            self.table.set_digit(cell, digit);
            self.digits.push(digit.unwrap_or_default());
        }
    }
}

impl SearchState for RescanSearch {
    fn digits(&self) -> &[Digit] {
        &self.digits
    }

    fn adjacency(&self) -> &Adjacency {
        &self.adjacency
    }

    fn get_rng(&mut self) -> &mut Xoshiro256PlusPlus {
        &mut self.rng
    }

    fn is_incremental(&self) -> bool {
        false
    }

    fn list_moves(&self, free_cells: &[usize]) -> Vec<SearchMove> {
        moves::list_moves(self.table.size, &self.adjacency, free_cells)
    }

    fn try_move(&mut self, search_move: SearchMove, temperature: f32) -> Option<MoveResult> {
        search_move.collect_changes(&self.digits, &mut self.changes);
        if self.changes.is_empty() {
            return None;
        }
        self.table.set_digits(self.changes.iter().copied());
        // The Metropolis rule, with its random number drawn first so that the scan has a limit.
        let max_cost_delta = -temperature * (1.0 - self.rng.random::<f32>()).ln();
        let result = evaluate_move(self, max_cost_delta);
        if result.has_changed {
            for &(cell, digit) in &self.changes {
                self.digits[cell] = digit;
            }
        } else {
            let old_digits = self
                .changes
                .iter()
                .map(|&(cell, _)| (cell, self.digits[cell]));
            self.table.set_digits(old_digits);
        }
        Some(result)
    }

    fn update_weights(&mut self, update: WeightUpdate) -> usize {
        let stored_weights = self.extra_weights.iter_mut();
        let increment = self.weight_unit.apply_decay(update, stored_weights);
        increase_weights(self, increment)
    }

    fn count_missing(&mut self, removed_cell: Option<usize>) -> usize {
        if let Some(cell) = removed_cell {
            self.table.set_digit(cell, None);
        }
        let missing_count = count_missing_bits(&mut self.table, &self.rows);
        if let Some(cell) = removed_cell {
            self.table.set_digit(cell, Some(self.digits[cell]));
        }
        missing_count
    }

    fn is_goal_reached(&self) -> bool {
        self.cumulative_costs.last() == Some(&0.0)
    }

    fn answer_estimate(&self) -> Option<Number> {
        Some(self.min_missing.unwrap_or(Number::MAX))
    }
}

// `multiversion` compiles an AVX2 copy of each function below. It does not support methods.

/// Accepts the grid in the table if its cost exceeds the current one by at most `max_cost_delta`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn evaluate_move(search: &mut RescanSearch, max_cost_delta: f32) -> MoveResult {
    let old_cost = search.cumulative_costs[search.rows.len() - 1];
    let mut cost = 0.0;
    let flow = scan_rows(
        &mut search.table,
        &search.rows,
        #[inline(always)]
        |row, missing| {
            if !missing.is_empty() {
                let remaining_cost = old_cost - search.cumulative_costs[row];
                let max_repair =
                    REPAIRED_FRACTION * remaining_cost + REPAIRED_NUMBER_COUNT * search.max_weight;
                let max_cost =
                    search.cumulative_costs[row] + max_repair.min(remaining_cost) + max_cost_delta;
                // Every weight is at least 1, so the missing count alone often shows that `max_cost` is exceeded.
                let min_cost = cost + missing.count_bits() as f32;
                if min_cost > max_cost {
                    return ControlFlow::Break((row, min_cost));
                }
                let stored_weights = &search.extra_weights[row * BIT_COUNT..][..BIT_COUNT];
                missing.for_each_set_bit(|bit| {
                    cost += search.weight_unit.compute_weight(stored_weights[bit])
                });
                if cost > max_cost {
                    return ControlFlow::Break((row, cost));
                }
            }
            search.new_costs[row] = cost;
            ControlFlow::Continue(())
        },
    );
    if let ControlFlow::Break((row, partial_cost)) = flow {
        let extrapolation = (search.rows.len() as f32 / (row + 1) as f32).min(MAX_EXTRAPOLATION);
        return MoveResult {
            has_changed: false,
            cost_delta: (partial_cost - search.cumulative_costs[row]) * extrapolation,
        };
    }
    // The last row with a missing number had a limit of at most `old_cost + max_cost_delta`.
    mem::swap(&mut search.cumulative_costs, &mut search.new_costs);
    MoveResult {
        has_changed: true,
        cost_delta: old_cost - cost,
    }
}

/// Adds `increment` to the stored weight of each missing number, and recomputes the costs.
/// Returns the missing count.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn increase_weights(search: &mut RescanSearch, increment: f32) -> usize {
    let (mut cost, mut missing_count, mut min_missing) = (0.0, 0, Number::MAX);
    search.max_weight = 0.0;
    let _ = scan_rows::<()>(
        &mut search.table,
        &search.rows,
        #[inline(always)]
        |row, missing| {
            missing.for_each_set_bit(|bit| {
                let stored_weight = &mut search.extra_weights[row * BIT_COUNT + bit];
                *stored_weight += increment;
                let weight = search.weight_unit.compute_weight(*stored_weight);
                cost += weight;
                missing_count += 1;
                search.max_weight = search.max_weight.max(weight);
                min_missing =
                    min_missing.min(search.rows[row].prefix * 1000 + SuffixSet::get_suffix(bit));
            });
            search.cumulative_costs[row] = cost;
            ControlFlow::Continue(())
        },
    );
    search.min_missing = (missing_count > 0).then_some(min_missing);
    missing_count
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count_missing_bits(table: &mut SuffixTable, rows: &[Row]) -> usize {
    let mut missing_count = 0;
    let _ = scan_rows::<()>(
        table,
        rows,
        #[inline(always)]
        |_, missing| {
            missing_count += missing.count_bits() as usize;
            ControlFlow::Continue(())
        },
    );
    missing_count
}

#[cfg(test)]
mod tests;

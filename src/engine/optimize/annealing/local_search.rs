//! The search state for incremental evaluation, and its two kinds of move: heat-bath resampling of one
//! cell, and a Metropolis move for any other change.

use multiversion::multiversion;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::{MoveResult, SearchMove, SearchState, WeightUnit, WeightUpdate, swap_pairs};
use crate::{
    engine::{
        Number,
        optimize::{
            adjacency::Adjacency,
            coverage::{Coverage, CoverageTable, NumberIndex},
        },
    },
    grid::{Digit, DigitSet},
};

#[derive(Clone, Copy, Debug, Default)]
struct ConstraintState {
    /// In units of `LocalSearch::weight_unit`.
    extra_weight: f32,
    /// Scratch for resampling: a bit for each digit whose gain already includes this number.
    credited_digits: u16,
}

pub(crate) struct LocalSearch {
    pub coverage: Coverage,
    rng: Xoshiro256PlusPlus,
    allowed_digits: DigitSet,
    /// Indexed by `NumberIndex`.
    constraints: Vec<ConstraintState>,
    weight_unit: WeightUnit,
    /// Scratch for a Metropolis move.
    changes: Vec<(usize, Digit)>,
    /// Scratch for resampling: the numbers whose `credited_digits` must be cleared.
    credited_numbers: Vec<NumberIndex>,
}

impl LocalSearch {
    pub fn new(coverage: Coverage, allowed_digits: DigitSet, rng: Xoshiro256PlusPlus) -> Self {
        Self {
            constraints: vec![ConstraintState::default(); coverage.table.index_count()],
            coverage,
            allowed_digits,
            rng,
            weight_unit: WeightUnit::ONE,
            changes: Vec::new(),
            credited_numbers: Vec::new(),
        }
    }

    /// Estimates the memory of one search, without the shared walk index.
    pub const fn estimate_bytes(interior_length: usize) -> usize {
        CoverageTable::estimate_bytes(interior_length, size_of::<ConstraintState>())
    }

    /// Sets `cell` to `digit`, regardless of the cost.
    pub fn set_digit(&mut self, cell: usize, digit: Digit) {
        if self.coverage.digits()[cell] != digit {
            replace_digit(&mut self.coverage, cell, digit);
        }
    }

    /// The heat-bath move: samples the digit of `cell` with probability proportional to
    /// `exp(-cost / temperature)`. It may sample the current digit, and never one that spells
    /// the forbidden number, which only `exact_answer` sets.
    pub fn resample_cell(&mut self, cell: usize, temperature: f32) -> MoveResult {
        run_heat_bath_move(self, cell, temperature)
    }

    /// The Metropolis move: makes `self.changes` with probability `exp(-cost_delta / temperature)`,
    /// unless that spells the forbidden number.
    fn try_changes(&mut self, temperature: f32) -> MoveResult {
        let old_cost = compute_cost(self);
        self.apply_and_invert_changes();
        let cost_delta = compute_cost(self) - old_cost;
        let is_accepted =
            self.rng.random::<f32>() < approximate_exp_negative(cost_delta.max(0.0) / temperature);
        if is_accepted && !self.coverage.table.is_forbidden_spelled() {
            return MoveResult {
                has_changed: true,
                cost_delta: -cost_delta,
            };
        }
        self.apply_and_invert_changes();
        MoveResult {
            has_changed: false,
            cost_delta,
        }
    }

    /// Applies `self.changes`, and replaces them with their inverse.
    fn apply_and_invert_changes(&mut self) {
        for (cell, digit) in &mut self.changes {
            let old_digit = self.coverage.digits()[*cell];
            replace_digit(&mut self.coverage, *cell, *digit);
            *digit = old_digit;
        }
    }
}

impl SearchState for LocalSearch {
    fn digits(&self) -> &[Digit] {
        self.coverage.digits()
    }

    fn adjacency(&self) -> &Adjacency {
        &self.coverage.walk_index().neighbors
    }

    fn get_rng(&mut self) -> &mut Xoshiro256PlusPlus {
        &mut self.rng
    }

    fn is_incremental(&self) -> bool {
        true
    }

    fn list_moves(&self, free_cells: &[usize]) -> Vec<SearchMove> {
        let mut moves = Vec::new();
        for &cell in free_cells {
            moves.push(SearchMove::Resample(cell));
            moves.extend(swap_pairs(cell, self.adjacency(), free_cells).map(SearchMove::Swap));
        }
        moves
    }

    fn try_move(&mut self, search_move: SearchMove, temperature: f32) -> Option<MoveResult> {
        if let SearchMove::Resample(cell) = search_move {
            return Some(self.resample_cell(cell, temperature));
        }
        search_move.collect_changes(self.coverage.digits(), &mut self.changes);
        (!self.changes.is_empty()).then(|| self.try_changes(temperature))
    }

    fn update_weights(&mut self, update: WeightUpdate) -> usize {
        let constraints = self.constraints.iter_mut();
        let stored_weights = constraints.map(|constraint| &mut constraint.extra_weight);
        let increment = self.weight_unit.apply_decay(update, stored_weights);
        let mut missing_count = 0;
        self.coverage.table.for_each_missing(|index| {
            self.constraints[index].extra_weight += increment;
            missing_count += 1;
        });
        missing_count
    }

    fn count_missing(&mut self, removed_cell: Option<usize>) -> usize {
        match removed_cell {
            Some(cell) => count_missing_without(&mut self.coverage, cell),
            None => self.coverage.table.count_missing(),
        }
    }

    fn is_goal_reached(&self) -> bool {
        self.coverage.table.is_goal_reached()
    }

    fn answer_estimate(&self) -> Option<Number> {
        None
    }
}

fn replace_digit(coverage: &mut Coverage, cell: usize, digit: Digit) {
    coverage.remove_digit(cell);
    coverage.insert_digit(cell, digit);
}

// `multiversion` compiles an AVX2 copy of each function below. It does not support methods.

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn count_missing_without(coverage: &mut Coverage, cell: usize) -> usize {
    coverage.remove_digit(cell);
    let missing_count = coverage.table.count_missing();
    coverage.insert_digit(cell, coverage.digits()[cell]);
    missing_count
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn compute_cost(search: &LocalSearch) -> f32 {
    let mut cost = 0.0;
    search.coverage.table.for_each_missing(|index| {
        cost += search
            .weight_unit
            .compute_weight(search.constraints[index].extra_weight);
    });
    cost
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn run_heat_bath_move(search: &mut LocalSearch, cell: usize, temperature: f32) -> MoveResult {
    let LocalSearch {
        coverage,
        allowed_digits,
        rng,
        constraints,
        weight_unit,
        credited_numbers,
        ..
    } = search;
    let old_digit = coverage.digits()[cell];
    // For each digit, the total weight of the missing numbers that it would spell from `cell`.
    let mut gains = [0.0_f32; 10];
    coverage.remove_digit(cell);
    coverage.for_each_gain(cell, |index, digit| {
        let constraint = &mut constraints[index];
        let is_new = constraint.credited_digits >> digit & 1 == 0;
        gains[digit] += f32::from(is_new) * weight_unit.compute_weight(constraint.extra_weight);
        constraint.credited_digits |= 1 << digit;
        credited_numbers.push(index);
    });
    let forbidden_digits = coverage
        .table
        .forbidden_index()
        .map_or(0, |index| constraints[index].credited_digits);
    let allowed_mask = allowed_digits.bits() & !forbidden_digits;
    if allowed_mask != DigitSet::ALL.bits() {
        exclude_other_digits(allowed_mask, &mut gains);
    }

    for index in credited_numbers.drain(..) {
        constraints[index].credited_digits = 0;
    }

    let new_digit = sample_softmax(gains, temperature, rng).unwrap_or(old_digit);
    coverage.insert_digit(cell, new_digit);
    let gain = std::mem::take(&mut gains[new_digit.index()]);
    MoveResult {
        has_changed: new_digit != old_digit,
        cost_delta: gain - gains.into_iter().fold(0.0, f32::max),
    }
}

/// Returns `None` if rounding leaves the sample beyond the last digit.
#[inline(always)]
fn sample_softmax(
    gains: [f32; 10],
    temperature: f32,
    rng: &mut Xoshiro256PlusPlus,
) -> Option<Digit> {
    let max_gain = gains.into_iter().fold(0.0, f32::max);
    let likelihoods = gains.map(|gain| approximate_exp_negative((max_gain - gain) / temperature));
    let mut remainder = rng.random::<f32>() * likelihoods.iter().sum::<f32>();
    for digit in Digit::iter() {
        remainder -= likelihoods[digit.index()];
        if remainder < 0.0 {
            return Some(digit);
        }
    }
    None
}

/// Gives probability 0 to each digit whose bit is clear in `allowed_mask`.
fn exclude_other_digits(allowed_mask: u16, gains: &mut [f32; 10]) {
    for (digit, gain) in gains.iter_mut().enumerate() {
        if allowed_mask >> digit & 1 == 0 {
            *gain = f32::NEG_INFINITY;
        }
    }
}

/// Approximates e⁻ˣ, and returns 0 for `x >= 16`. Unlike `exp`, it can be vectorized.
#[inline(always)]
fn approximate_exp_negative(x: f32) -> f32 {
    // Six squarings give (1 - x/64)⁶⁴.
    let mut power = (1.0 - x / 64.0).max(0.5);
    for _ in 0..6 {
        power *= power;
    }
    power * f32::from(x < 16.0)
}

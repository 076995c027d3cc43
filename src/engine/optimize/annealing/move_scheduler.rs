//! Move scheduling with adaptive backoff.
//!
//! A *sweep* considers every move once. In a good grid most moves have a cost delta far above the
//! temperature, and keep it until nearby cells change. So after an attempt, a move is skipped for a number
//! of sweeps that grows with its cost delta.

use rand::RngExt;

use super::{MoveResult, SearchMove, SearchState};
use crate::engine::optimize::adjacency::Adjacency;

/// A change to a cell shortens the backoff of the moves on its neighbors by this many sweeps.
const AGE_PER_NEIGHBOR_CHANGE: f64 = 8.0;
/// The backoff is quadratic in the cost delta, measured in units of this multiple of the mean cost delta.
const BACKOFF_COST_UNIT: f32 = 1.33;
/// The weight of the latest sample in the exponential moving average of the cost delta.
const SMOOTHING_FACTOR: f32 = 0.02;
/// With incremental evaluation, a swap is slow, so it is tried at most once in this many sweeps.
const SWAP_PERIOD: f32 = 8.0;

/// A move, with its cost delta and its age at the last attempt.
#[derive(Clone, Copy, Debug)]
struct MoveEntry {
    search_move: SearchMove,
    /// The minimum number of sweeps between attempts.
    min_period: f32,
    cost_delta: f32,
    age: f64,
}

pub(super) struct MoveScheduler {
    entries: Vec<MoveEntry>,
    sweep_count: f64,
    /// For each cell, `AGE_PER_NEIGHBOR_CHANGE` times the number of changes to its neighbors.
    neighbor_change_age: Vec<f64>,
    /// For each kind of move, the moving average of the cost delta stored for the moves that then changed the grid.
    mean_cost_deltas: [f32; SearchMove::KIND_COUNT],
}

impl MoveScheduler {
    /// Lists every move on `free_cells`, which must be sorted. Moves with a period above 1 get random
    /// initial ages, which spreads them over the first sweeps.
    pub fn new(search: &mut dyn SearchState, free_cells: &[usize]) -> Self {
        let (moves, cell_count) = (search.list_moves(free_cells), search.digits().len());
        let is_swap_slow = search.is_incremental();
        let create_entry = |search_move: SearchMove| {
            let is_slow = is_swap_slow && matches!(search_move, SearchMove::Swap(_));
            let min_period = if is_slow { SWAP_PERIOD } else { 1.0 };
            MoveEntry {
                search_move,
                min_period,
                cost_delta: 0.0,
                age: f64::from(min_period - 1.0) * search.get_rng().random_range(0.0..2.0),
            }
        };
        Self {
            entries: moves.into_iter().map(create_entry).collect(),
            sweep_count: 0.0,
            neighbor_change_age: vec![0.0; cell_count],
            mean_cost_deltas: [0.0; SearchMove::KIND_COUNT],
        }
    }

    /// Returns the indices of all moves.
    pub const fn start_sweep(&mut self) -> std::ops::Range<usize> {
        self.sweep_count += 1.0;
        0..self.entries.len()
    }

    /// Returns the move at `index` if its backoff has elapsed.
    ///
    /// For example, a resampling move whose cost delta was 3 backoff units waits 1 + 3² = 10 sweeps, or
    /// 2 sweeps if one neighbor changes meanwhile.
    #[inline]
    pub fn get_due_move(&self, index: usize, temperature: f32) -> Option<SearchMove> {
        let MoveEntry {
            search_move,
            min_period,
            cost_delta,
            age,
        } = self.entries[index];
        let mean_cost_delta = self.mean_cost_deltas[search_move.kind_index()].max(temperature);
        let relative_cost = cost_delta / (BACKOFF_COST_UNIT * mean_cost_delta);
        let backoff_sweeps = min_period * (1.0 + relative_cost * relative_cost);
        (self.get_age(search_move) - age > f64::from(backoff_sweeps - 1.0)).then_some(search_move)
    }

    /// Records `result` for the move at `index`, and restarts its backoff.
    pub fn record_move(
        &mut self,
        index: usize,
        result: MoveResult,
        temperature: f32,
        adjacency: &Adjacency,
    ) {
        let MoveEntry {
            search_move,
            cost_delta,
            ..
        } = self.entries[index];
        if result.has_changed {
            let mean = &mut self.mean_cost_deltas[search_move.kind_index()];
            *mean = mean.max(temperature);
            *mean += (cost_delta.max(temperature) - *mean) * SMOOTHING_FACTOR;
            for &cell in search_move.cells() {
                for &neighbor in &adjacency[cell] {
                    self.neighbor_change_age[usize::from(neighbor)] += AGE_PER_NEIGHBOR_CHANGE;
                }
            }
        }
        self.entries[index] = MoveEntry {
            cost_delta: result.cost_delta.max(0.0),
            age: self.get_age(search_move),
            ..self.entries[index]
        };
    }

    #[inline]
    fn get_age(&self, search_move: SearchMove) -> f64 {
        let ages = &self.neighbor_change_age;
        let neighbor_change_age = match search_move {
            SearchMove::Resample(cell) | SearchMove::Assign(cell, _) => ages[cell],
            SearchMove::Relabel(_) => 0.0,
            SearchMove::Swap([first, second])
            | SearchMove::Exchange {
                cells: [first, second],
                ..
            } => f64::midpoint(ages[first], ages[second]),
        };
        self.sweep_count + neighbor_change_age
    }
}

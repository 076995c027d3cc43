//! The interface between the annealer and a grid under evaluation.

use rand::rngs::Xoshiro256PlusPlus;

use super::{moves::SearchMove, weights::WeightUpdate};
use crate::{
    engine::{Number, optimize::adjacency::Adjacency},
    grid::Digit,
};

/// The number of cells from which the cost scale is estimated.
const COST_SCALE_SAMPLE_SIZE: usize = 40;

#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveResult {
    pub has_changed: bool,
    /// The cost delta of the move if it was rejected, or else of its inverse. It may be an estimate.
    pub cost_delta: f32,
}

/// A grid, a goal, and a weight for each number below that goal. Cells are row-major indices.
pub(crate) trait SearchState {
    fn digits(&self) -> &[Digit];

    fn adjacency(&self) -> &Adjacency;

    fn get_rng(&mut self) -> &mut Xoshiro256PlusPlus;

    /// Returns `true` if all ten digits of a cell are evaluated at about the cost of one, and a swap costs more.
    fn is_incremental(&self) -> bool;

    /// Lists the moves that change only `free_cells`, which must be sorted.
    fn list_moves(&self, free_cells: &[usize]) -> Vec<SearchMove>;

    /// Evaluates `search_move`, and makes it with the probability that `temperature` gives it.
    /// Returns `None` if it would change no cell.
    fn try_move(&mut self, search_move: SearchMove, temperature: f32) -> Option<MoveResult>;

    /// Decays all extra weights, and increases those of the missing numbers. Returns the missing count.
    fn update_weights(&mut self, update: WeightUpdate) -> usize;

    /// Returns the missing count of the grid with `removed_cell`, if any, made empty.
    fn count_missing(&mut self, removed_cell: Option<usize>) -> usize;

    fn is_goal_reached(&self) -> bool;

    /// Returns the smallest required number that is missing, if that is known without a search. The
    /// answer may be a shorter number that the required number implies.
    fn answer_estimate(&self) -> Option<Number>;

    /// Estimates how many numbers become missing, on average, when one of `cells` is removed.
    fn estimate_cost_scale(&mut self, cells: &[usize]) -> f32 {
        use rand::seq::IndexedRandom;

        let sample: Vec<_> = cells
            .sample(self.get_rng(), COST_SCALE_SAMPLE_SIZE)
            .collect();
        let missing_count = self.count_missing(None);
        let increases = sample
            .iter()
            .map(|&&cell| self.count_missing(Some(cell)).saturating_sub(missing_count));
        increases.sum::<usize>() as f32 / sample.len() as f32
    }
}

//! The search for grids with a large answer: asynchronous successive halving over simulated annealing
//! with dynamic constraint weighting.
//!
//! Most single-cell moves leave the answer unchanged or reduce it, so it is a poor objective. The search
//! fixes a `goal` above the answer of the *incumbent*, the best grid so far, and minimizes the count of
//! missing numbers below `goal`.
//!
//! | Module | Job |
//! |---|---|
//! | `optimizer` | [`Optimizer`]: the state that the threads share |
//! | `run`, `worker` | All threads; one thread, which alternates exploration and exploitation |
//! | `halving` | Successive halving, and the controller that sets the goal |
//! | `digit_permutation` | Hill climbing on the result of a trial |
//! | `annealing` | One trial: its schedule, moves and constraint weights |
//! | `coverage`, `rescan`, `evaluator` | Evaluation of the objective: incremental, from scratch, and the choice between them |
//! | `requirements`, `upper_bound` | What a goal needs of any grid; [`compute_upper_bound`] |
//! | `exhaustive`, `prover` | [`search_exhaustively`], and its share of a run |
//! | `exact_answer`, `feasibility` | [`generate_with_answer`] and the checks before it |
//!
//! `docs/optimizer.md` describes the algorithm.

mod adjacency;
mod annealing;
mod coverage;
mod digit_permutation;
mod evaluator;
mod exact_answer;
mod exhaustive;
mod feasibility;
mod halving;
mod optimizer;
mod prover;
mod requirements;
mod rescan;
mod run;
mod upper_bound;
mod worker;

use std::sync::Arc;

pub use self::{
    exact_answer::generate_with_answer,
    exhaustive::search_exhaustively,
    feasibility::{AnswerLimit, GenerateError, NearestAnswers, check_answer},
    optimizer::{Optimizer, OptimizerError, OptimizerStatus},
    upper_bound::{UpperBound, compute_upper_bound},
};
use super::{Board, Control, Number};
use crate::grid::{Grid, Moves, Rules, Size, SizeError};

/// The optimizer's cell limit with orthogonal moves.
pub const MAX_CELLS: usize = 128 * 128;
/// The optimizer's cell limit with king moves.
pub const MAX_KING_CELLS: usize = 40 * 40;
/// A search stops once its answer reaches this, as the cover counts for a larger goal need too much memory.
pub const MAX_GOAL: Number = 15_000_000;

/// Checks that the optimizer accepts a grid of `size` under `rules`.
///
/// # Errors
///
/// Fails if `size` has more than [`MAX_CELLS`] cells, or more than [`MAX_KING_CELLS`] with king moves.
pub fn admit(size: Size, rules: Rules) -> Result<(), SizeError> {
    match rules.moves {
        Moves::Orthogonal => size.check_cell_limit(MAX_CELLS, " for the optimizer"),
        Moves::King => size.check_cell_limit(MAX_KING_CELLS, " for the optimizer with king moves"),
    }
}

/// A grid and its exact answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredGrid {
    /// The grid.
    pub grid: Arc<Grid>,
    /// Its answer, from the exact solver.
    pub answer: Number,
}

impl ScoredGrid {
    /// Solves `grid` under `rules` on the calling thread.
    pub(crate) fn from_grid(grid: Grid, rules: Rules) -> Self {
        let grid = Arc::new(grid);
        let control = Control::default().create_single_threaded_child();
        let answer = Board::from_shared_grid(Arc::clone(&grid), rules).answer(&control);
        Self {
            grid,
            answer: answer.expect("a local control is never canceled"),
        }
    }
}

//! Exhaustive search: finds a grid whose answer reaches a goal, or proves that there is none.
//!
//! The search takes the digits one at a time, and gives each its whole *class*: the set of cells that
//! hold it. The frontier of every string of those digits is then final, and can be compared with the
//! minimum from `requirements`. `docs/algorithm.md` explains each pruning rule.

mod cell_mask;
mod graph;
mod plan;
mod search;
mod subsets;
#[cfg(test)]
mod tests;

use std::{
    ops::ControlFlow,
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use self::{graph::CellGraph, plan::Plan, search::ClassSearch};
use super::{MAX_CELLS, ScoredGrid, requirements::Requirements};
use crate::{
    engine::{Canceled, Control, Number, parallel::run_on_threads},
    grid::{Grid, Rules, Size},
};

/// Slightly above the largest size with a proved record, 6×6.
const MAX_TRACTABLE_CELL_COUNT: usize = 40;
/// Slightly above the largest proved record, 369.
const MAX_TRACTABLE_GOAL: Number = 400;

/// Searches all grids of `size` for one whose answer under `rules` is at least `goal`, and returns `None` if
/// there is none. The progress of `control` is the count of subtrees that have been started.
///
/// The time grows exponentially with the cell count: a proof takes milliseconds for 4×4.
///
/// ```
/// use digitwalk::{engine::{Control, optimize::search_exhaustively}, grid::{Rules, Size}};
///
/// let search = |goal| search_exhaustively("4".parse().unwrap(), Rules::default(), goal, &Control::default());
/// assert_eq!(search(33)?.unwrap().answer, 33);
/// assert_eq!(search(34)?, None);
/// # Ok::<(), digitwalk::engine::Canceled>(())
/// ```
///
/// # Errors
/// If `control` is canceled.
///
/// # Panics
/// If [`admit`](super::admit) rejects `size`.
pub fn search_exhaustively(
    size: Size,
    rules: Rules,
    goal: Number,
    control: &Control,
) -> Result<Option<ScoredGrid>, Canceled> {
    if let Err(error) = super::admit(size, rules) {
        panic!("cannot search the grids: {error}; check the size with optimize::admit first");
    }
    let problem = SearchProblem {
        size,
        rules,
        goal,
        control,
        plan: Plan::new(&Requirements::new(size, rules, goal)),
        claimed_count: AtomicU64::new(0),
        outcome: OnceLock::new(),
    };
    if size.cell_count() <= 64 {
        problem.run_threads::<1>();
    } else {
        problem.run_threads::<{ MAX_CELLS / 64 }>();
    }
    problem.outcome.into_inner().transpose()
}

/// Returns `false` if `size` or `goal` exceeds that of every search that is known to finish.
pub(super) const fn is_search_tractable(size: Size, goal: Number) -> bool {
    size.cell_count() <= MAX_TRACTABLE_CELL_COUNT && goal <= MAX_TRACTABLE_GOAL
}

/// The state that the threads of one search share.
struct SearchProblem<'a> {
    size: Size,
    rules: Rules,
    goal: Number,
    control: &'a Control,
    plan: Plan,
    /// How many subtrees the threads have claimed.
    claimed_count: AtomicU64,
    /// Set by the first thread that ends the search early.
    outcome: OnceLock<Result<ScoredGrid, Canceled>>,
}

impl SearchProblem<'_> {
    fn run_threads<const WORDS: usize>(&self) {
        let graph = CellGraph::<WORDS>::new(self.size, self.rules);
        run_on_threads(self.control.thread_count(), &|_| {
            ClassSearch::run_search(self, &graph);
        });
    }

    fn should_stop(&self) -> bool {
        self.control.set_progress(self.claimed_count.load(Relaxed));
        if self.control.check_canceled().is_err() {
            let _ = self.outcome.set(Err(Canceled));
        }
        self.outcome.get().is_some()
    }

    /// Ends the search if the exact solver confirms that `grid` reaches the goal.
    fn submit_grid(&self, grid: Grid) -> ControlFlow<()> {
        let scored_grid = ScoredGrid::from_grid(grid, self.rules);
        if scored_grid.answer < self.goal {
            return ControlFlow::Continue(());
        }
        let _ = self.outcome.set(Ok(scored_grid));
        ControlFlow::Break(())
    }
}

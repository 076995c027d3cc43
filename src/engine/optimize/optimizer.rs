//! The state that the worker threads of one search share.

use std::sync::{
    Arc, Mutex, MutexGuard,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    ScoredGrid, admit, coverage::InteriorWalkIndex, halving::HalvingScheduler,
    upper_bound::compute_counting_bound,
};
use crate::{
    engine::{Canceled, Control, Number},
    grid::{Digit, Grid, Region, Rules, SizeError},
};

/// A snapshot of a search's progress.
#[derive(Clone, Debug)]
pub struct OptimizerStatus {
    /// The best grid so far, which is never worse than the initial grid.
    pub best: ScoredGrid,
    /// The answer that the current trials try to reach.
    pub goal: Number,
    /// How many numbers below `goal` the best trial misses. A number and its reversal count as one.
    pub missing_count: usize,
    /// Whether this run has proved that no grid of the size has a larger answer than `best`.
    pub is_optimal: bool,
}

/// Why a search cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptimizerError {
    /// [`admit`] rejects the size of the grid.
    #[error(transparent)]
    GridTooLarge(#[from] SizeError),
    /// Empty cells stay empty, so the search could change nothing.
    #[error("every cell to optimize is empty")]
    NoDigits,
}

/// A search for a grid with a large answer. While it runs, other threads may read its status.
///
/// ```
/// use digitwalk::{engine::{Control, optimize::Optimizer}, grid::{Rules, examples::SAMPLE}};
///
/// let optimizer = Optimizer::new(SAMPLE.grid(), Rules::default())?;
/// let best = optimizer.run(Some(30), 1, &Control::default());
/// assert!(best.answer >= 30);
/// # Ok::<(), digitwalk::engine::optimize::OptimizerError>(())
/// ```
#[derive(Debug)]
pub struct Optimizer {
    pub(super) rules: Rules,
    /// Every grid of the search has the empty cells and the fixed digits of `initial_grid`.
    pub(super) initial_grid: Arc<Grid>,
    /// The row-major indices of the cells that may change, in ascending order.
    pub(super) free_cells: Vec<usize>,
    incumbent: Mutex<ScoredGrid>,
    /// No answer exceeds this. It never comes from the catalog, so that a run repeats the proof.
    upper_bound: AtomicU64,
    scheduler: Mutex<HalvingScheduler>,
    /// The most recently requested index, cached so that all workers share one copy.
    walk_index: Mutex<Option<Arc<InteriorWalkIndex>>>,
}

impl Optimizer {
    /// Prepares a search from `initial_grid`, whose empty cells stay empty.
    ///
    /// # Errors
    ///
    /// Fails if [`admit`] rejects the size of `initial_grid`, or there is no digit to change.
    pub fn new(initial_grid: Grid, rules: Rules) -> Result<Self, OptimizerError> {
        let whole_grid = Region::from_size(initial_grid.size());
        Self::new_in_region(whole_grid, initial_grid, rules)
    }

    /// Prepares a search that changes only the digits in `region`.
    ///
    /// # Errors
    ///
    /// Fails if [`admit`] rejects the size of `initial_grid`, or there is no digit to change.
    pub fn new_in_region(
        region: Region,
        initial_grid: Grid,
        rules: Rules,
    ) -> Result<Self, OptimizerError> {
        let size = initial_grid.size();
        admit(size, rules)?;
        let free_cells: Vec<_> = size
            .cells()
            .filter(|&cell| region.contains(cell) && initial_grid[cell].is_some())
            .map(|cell| size.cell_index(cell))
            .collect();
        if free_cells.is_empty() {
            return Err(OptimizerError::NoDigits);
        }
        let incumbent = ScoredGrid::from_grid(initial_grid, rules);
        let upper_bound = compute_counting_bound(size, rules).to_number();
        Ok(Self {
            rules,
            upper_bound: upper_bound.unwrap_or(Number::MAX).into(),
            initial_grid: Arc::clone(&incumbent.grid),
            incumbent: Mutex::new(incumbent),
            scheduler: Mutex::new(HalvingScheduler::new(free_cells.len())),
            free_cells,
            walk_index: Mutex::default(),
        })
    }

    /// Returns the best grid so far and the progress toward the current goal.
    pub fn status(&self) -> OptimizerStatus {
        let best = lock_mutex(&self.incumbent).clone();
        let (goal, missing_count) = match self.lock_scheduler().best_trial() {
            Some(trial) if trial.goal > best.answer => (trial.goal, trial.best_state.missing_count),
            _ => (best.answer + 1, 1),
        };
        OptimizerStatus {
            is_optimal: best.answer >= self.upper_bound.load(Relaxed),
            best,
            goal,
            missing_count,
        }
    }

    pub(super) fn lock_scheduler(&self) -> MutexGuard<'_, HalvingScheduler> {
        lock_mutex(&self.scheduler)
    }

    pub(super) fn incumbent_answer(&self) -> Number {
        lock_mutex(&self.incumbent).answer
    }

    pub(super) fn set_upper_bound(&self, upper_bound: Number) {
        self.upper_bound.store(upper_bound, Relaxed);
    }

    /// Returns `true` if the incumbent's answer is at least `goal`, or is proved optimal.
    pub(super) fn is_goal_reached_or_optimal(&self, goal: Number) -> bool {
        self.incumbent_answer() >= goal.min(self.upper_bound.load(Relaxed))
    }

    /// An empty cell gets a placeholder digit.
    pub(super) fn incumbent_digits(&self) -> Vec<Digit> {
        let incumbent = lock_mutex(&self.incumbent);
        let cells = incumbent.grid.digits().iter();
        cells.map(|digit| digit.unwrap_or_default()).collect()
    }

    /// Replaces the incumbent if `scored_grid` has a larger answer.
    pub(super) fn update_incumbent(&self, scored_grid: &ScoredGrid) {
        let mut incumbent = lock_mutex(&self.incumbent);
        if scored_grid.answer > incumbent.answer {
            *incumbent = scored_grid.clone();
        }
    }

    /// Solves the grid that has `digits` in its free cells, updates the incumbent, and returns that grid.
    pub(super) fn submit_digits(&self, digits: &[Digit]) -> ScoredGrid {
        let scored_grid = ScoredGrid::from_grid(self.build_grid(digits), self.rules);
        self.update_incumbent(&scored_grid);
        scored_grid
    }

    pub(super) fn has_fixed_digits(&self) -> bool {
        self.free_cells.len() < self.initial_grid.digits().iter().flatten().count()
    }

    /// Returns the initial grid with its free cells taken from `digits`, which has an entry for every cell.
    pub(super) fn build_grid(&self, digits: &[Digit]) -> Grid {
        let mut cells = self.initial_grid.digits().to_vec();
        for &cell in &self.free_cells {
            cells[cell] = Some(digits[cell]);
        }
        Grid::new(self.initial_grid.size(), cells)
    }

    pub(super) fn get_or_build_walk_index(
        &self,
        interior_length: usize,
        control: &Control,
    ) -> Result<Arc<InteriorWalkIndex>, Canceled> {
        let mut cached = lock_mutex(&self.walk_index);
        if let Some(walk_index) = &*cached
            && walk_index.interior_length == interior_length
        {
            return Ok(Arc::clone(walk_index));
        }
        // Dropping the old index first lowers the peak memory use.
        *cached = None;
        let walk_index = InteriorWalkIndex::new(
            &self.initial_grid,
            self.rules.moves,
            interior_length,
            control,
        )?;
        Ok(Arc::clone(cached.insert(Arc::new(walk_index))))
    }
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex
        .lock()
        .expect("a search worker panicked while it held the lock")
}

//! Updates the missing numbers of a solved grid after an edit of a few cells anywhere in it.

use std::sync::Arc;

use super::{local_subgrid::LocalSubgrid, lost_numbers::find_lost_numbers};
use crate::{
    engine::{Board, Canceled, Control, Number, board::encode_cell},
    grid::{Cell, Digit, Grid, Region, Rules},
};

/// With more edited cells than this, a full search is faster.
const MAX_EDITED_CELLS: usize = 64;
/// Bounds the time in which an edit tests the known missing numbers.
const MAX_MISSING_COUNT: usize = 1024;

/// A solved grid, from which a grid that differs in a few cells is solved without a full search.
///
/// ```
/// use std::sync::Arc;
/// use digitwalk::{engine::{Board, Control, IncrementalSolver}, grid::{Cell, Digit, Rules, examples::SAMPLE}};
///
/// let (mut grid, rules, control) = (SAMPLE.grid(), Rules::default(), Control::default());
/// let solver = IncrementalSolver::new(Arc::new(grid.clone()), &Board::new(&grid, rules), &control)?;
/// grid[Cell::new(0, 0)] = Digit::new(7);
/// let solver = solver.solve_edited(Arc::new(grid.clone()), &Board::new(&grid, rules), &control)?;
/// assert_eq!(solver.answer(), 12);
/// assert!(solver.is_incremental());
/// # Ok::<(), digitwalk::engine::Canceled>(())
/// ```
#[derive(Clone, Debug)]
pub struct IncrementalSolver {
    pub(super) grid: Arc<Grid>,
    pub(super) rules: Rules,
    /// Missing numbers in ascending order, starting with the answer.
    pub(super) missing_numbers: Vec<Number>,
    /// Every number up to this one is either spelled or in `missing_numbers`. With `Rules::stay`,
    /// that excludes the numbers with two equal consecutive digits, which are never the answer.
    max_verified: Number,
    is_incremental: bool,
}

impl IncrementalSolver {
    /// Solves `grid`, from which `board` must have been built, with [`Board::answer`].
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn new(grid: Arc<Grid>, board: &Board, control: &Control) -> Result<Self, Canceled> {
        let answer = board.answer(control)?;
        Ok(Self {
            grid,
            rules: board.rules,
            missing_numbers: vec![answer],
            max_verified: answer,
            is_incremental: false,
        })
    }

    /// Returns the smallest missing number.
    pub fn answer(&self) -> Number {
        self.missing_numbers[0]
    }

    /// Returns `false` if the answer came from a full search.
    pub const fn is_incremental(&self) -> bool {
        self.is_incremental
    }

    /// Solves any `grid`, from which `board` must have been built. Runs a full search if it differs
    /// too much from the solved grid. The progress of `control` is as in [`Board::answer`].
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn solve_edited(
        &self,
        grid: Arc<Grid>,
        board: &Board,
        control: &Control,
    ) -> Result<Self, Canceled> {
        let Some(missing_numbers) = self.update_missing_numbers(&grid, board, control)? else {
            return Self::new(grid, board, control);
        };
        let mut solver = Self {
            grid,
            rules: self.rules,
            missing_numbers,
            max_verified: self.max_verified,
            is_incremental: true,
        };
        if solver.missing_numbers.len() > MAX_MISSING_COUNT {
            solver.missing_numbers.truncate(MAX_MISSING_COUNT);
            solver.max_verified = solver.missing_numbers[MAX_MISSING_COUNT - 1];
        }
        solver.extend_missing_numbers(1, board, control)?;
        Ok(solver)
    }

    /// Continues the ordinary search until at least `min_count` missing numbers are known.
    pub(super) fn extend_missing_numbers(
        &mut self,
        min_count: usize,
        board: &Board,
        control: &Control,
    ) -> Result<(), Canceled> {
        if self.missing_numbers.len() < min_count {
            let count = min_count - self.missing_numbers.len();
            let range = self.max_verified + 1..Number::MAX;
            self.missing_numbers
                .extend(board.collect_missing(range, count, control)?);
            self.max_verified = self.missing_numbers[min_count - 1];
        }
        Ok(())
    }

    /// Returns the missing numbers of `grid` up to `max_verified`, or `None` if a full search is needed.
    fn update_missing_numbers(
        &self,
        grid: &Grid,
        board: &Board,
        control: &Control,
    ) -> Result<Option<Vec<Number>>, Canceled> {
        if (board.rules, grid.size()) != (self.rules, self.grid.size()) {
            return Ok(None);
        }
        let edited_cells: Vec<_> = differing_cells(&self.grid, grid)
            .take(MAX_EDITED_CELLS + 1)
            .collect();
        if edited_cells.len() > MAX_EDITED_CELLS {
            return Ok(None);
        }
        let Some(lost_numbers) =
            find_lost_numbers(&self.grid, board, &edited_cells, self.max_verified, control)?
        else {
            return Ok(None);
        };
        // A number that was missing can only be spelled through an edited cell.
        let mut missing_numbers = self.missing_numbers.clone();
        for cell in edited_cells {
            let region = Region::between(cell, cell);
            let local_board =
                LocalSubgrid::new(region, self.max_verified, grid, self.rules).build_board();
            missing_numbers.retain(|&number| !local_board.can_spell(number));
        }
        missing_numbers.extend(lost_numbers);
        missing_numbers.sort_unstable();
        missing_numbers.dedup();
        Ok(Some(missing_numbers))
    }
}

/// `old_grid` and `new_grid` must have the same size.
fn differing_cells(old_grid: &Grid, new_grid: &Grid) -> impl Iterator<Item = Cell> {
    const CHUNK_LENGTH: usize = 1024;
    // A fold without an early exit is vectorized.
    let are_equal = |a: &[Option<Digit>], b: &[Option<Digit>]| {
        let differences = a
            .iter()
            .zip(b)
            .map(|(&a, &b)| encode_cell(a) ^ encode_cell(b));
        differences.fold(0, |union, difference| union | difference) == 0
    };
    let (old, new, size) = (old_grid.digits(), new_grid.digits(), old_grid.size());
    (0..old.len())
        .step_by(CHUNK_LENGTH)
        .map(|start| start..old.len().min(start + CHUNK_LENGTH))
        .filter(move |chunk| !are_equal(&old[chunk.clone()], &new[chunk.clone()]))
        .flatten()
        .filter(move |&index| old[index] != new[index])
        .map(move |index| size.get_cell(index))
}

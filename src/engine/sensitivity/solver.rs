//! A solved grid, whose missing numbers are updated after an edit of a few cells anywhere in it.

use std::{iter, sync::Arc};

use super::{local_subgrid::LocalSubgrid, lost_numbers::find_lost_numbers};
use crate::{
    engine::{Board, Canceled, Control, Explanation, MAX_NUMBER, Number, board::encode_cell},
    grid::{Cell, Digit, Grid, Region, Rules, SizeError},
};

/// With more edited cells than this, a full search is faster.
const MAX_EDITED_CELLS: usize = 64;
/// Bounds the time in which an edit tests the known missing numbers.
const MAX_MISSING_COUNT: usize = 1024;

/// The most missing numbers that [`Solver::missing_numbers`] finds in one search.
const MAX_BATCH_LENGTH: usize = 4096;
const NEVER_CANCELED: &str = "the control is not shared, so it cannot be canceled";

/// A grid with its answer. After an edit it searches only near the edited cell.
///
/// ```
/// use digitwalk::{Solver, grid::{Cell, Digit, Rules, examples::SAMPLE}};
///
/// let mut solver = Solver::new(SAMPLE.grid(), Rules::default())?;
/// assert_eq!(solver.answer(), 17);
/// solver.set_cell(Cell::new(3, 1), Digit::new(7));
/// assert!(solver.explain(17).is_spelled());
/// assert_eq!(Vec::from_iter(solver.missing_numbers().take(3)), [18, 19, 20]);
/// # Ok::<(), digitwalk::grid::SizeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    pub(super) board: Arc<Board>,
    /// Missing numbers in ascending order, starting with the answer.
    pub(super) missing_numbers: Vec<Number>,
    /// Every number up to this one is either spelled or in `missing_numbers`. With `Rules::stay`,
    /// that excludes the numbers with two equal consecutive digits, which are never the answer.
    max_verified: Number,
    is_incremental: bool,
}

impl Solver {
    /// Solves `grid` on every core.
    ///
    /// # Errors
    /// If `grid` has more cells than `rules` allow.
    pub fn new(grid: Grid, rules: Rules) -> Result<Self, SizeError> {
        rules.admit(grid.size())?;
        let board = Board::from_shared_grid(grid.into(), rules);
        Ok(Self::from_board(board, &Control::default()).expect(NEVER_CANCELED))
    }

    /// Like [`Self::new`], with the threads, the progress and the cancellation of [`Board::answer`].
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn from_board(board: impl Into<Arc<Board>>, control: &Control) -> Result<Self, Canceled> {
        let board = board.into();
        let answer = board.answer(control)?;
        Ok(Self::from_answer(board, answer))
    }

    pub(super) fn from_answer(board: Arc<Board>, answer: Number) -> Self {
        Self {
            board,
            missing_numbers: vec![answer],
            max_verified: answer,
            is_incremental: false,
        }
    }

    /// Returns the smallest missing number.
    pub fn answer(&self) -> Number {
        self.missing_numbers[0]
    }

    /// Returns the grid with every edit so far.
    pub fn grid(&self) -> &Grid {
        self.board.grid()
    }

    /// Returns the board of [`Self::grid`], for further queries.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Explains why `number` is missing or spelled.
    pub fn explain(&self, number: Number) -> Explanation {
        self.board.explain(number)
    }

    /// Iterates over the missing numbers in ascending order, from the answer to [`MAX_NUMBER`].
    pub fn missing_numbers(&self) -> impl Iterator<Item = Number> {
        let (mut last, mut batch_length) = (self.answer(), 1);
        let batches = iter::from_fn(move || {
            let batch = self.board.collect_missing(
                last + 1..MAX_NUMBER + 1,
                batch_length,
                &Control::default(),
            );
            let batch = batch.expect(NEVER_CANCELED);
            (last, batch_length) = (*batch.last()?, MAX_BATCH_LENGTH.min(2 * batch_length));
            Some(batch)
        });
        iter::once(self.answer()).chain(batches.flatten())
    }

    /// Writes `digit` in `cell`, or empties it, and updates the answer.
    ///
    /// # Panics
    /// If `cell` is outside the grid.
    pub fn set_cell(&mut self, cell: Cell, digit: Option<Digit>) {
        *self = self
            .solve_with_cell(cell, digit, &Control::default())
            .expect(NEVER_CANCELED);
    }

    /// Like [`Self::set_cell`], on a copy.
    pub(crate) fn solve_with_cell(
        &self,
        cell: Cell,
        digit: Option<Digit>,
        control: &Control,
    ) -> Result<Self, Canceled> {
        let mut grid = self.grid().clone();
        grid[cell] = digit;
        self.solve_edited(
            Board::from_shared_grid(grid.into(), self.board.rules),
            control,
        )
    }

    /// Returns `false` if the answer came from a full search.
    #[doc(hidden)]
    pub const fn is_incremental(&self) -> bool {
        self.is_incremental
    }

    /// Like [`Self::from_board`], and much faster if `board` differs from this grid in a few cells.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn solve_edited(
        &self,
        board: impl Into<Arc<Board>>,
        control: &Control,
    ) -> Result<Self, Canceled> {
        let board = board.into();
        let Some(missing_numbers) = self.update_missing_numbers(&board, control)? else {
            return Self::from_board(board, control);
        };
        let mut solver = Self {
            board,
            missing_numbers,
            max_verified: self.max_verified,
            is_incremental: true,
        };
        if solver.missing_numbers.len() > MAX_MISSING_COUNT {
            solver.missing_numbers.truncate(MAX_MISSING_COUNT);
            solver.max_verified = solver.missing_numbers[MAX_MISSING_COUNT - 1];
        }
        solver.extend_missing_numbers(1, control)?;
        Ok(solver)
    }

    /// Continues the ordinary search until at least `min_count` missing numbers are known.
    pub(super) fn extend_missing_numbers(
        &mut self,
        min_count: usize,
        control: &Control,
    ) -> Result<(), Canceled> {
        if self.missing_numbers.len() < min_count {
            let count = min_count - self.missing_numbers.len();
            let range = self.max_verified + 1..Number::MAX;
            self.missing_numbers
                .extend(self.board.collect_missing(range, count, control)?);
            self.max_verified = self.missing_numbers[min_count - 1];
        }
        Ok(())
    }

    /// Returns the missing numbers of `board` up to `max_verified`, or `None` if a full search is needed.
    fn update_missing_numbers(
        &self,
        board: &Board,
        control: &Control,
    ) -> Result<Option<Vec<Number>>, Canceled> {
        let grid = board.grid();
        if (board.rules, grid.size()) != (self.board.rules, self.board.size()) {
            return Ok(None);
        }
        let edited_cells: Vec<_> = differing_cells(self.grid(), grid)
            .take(MAX_EDITED_CELLS + 1)
            .collect();
        if edited_cells.len() > MAX_EDITED_CELLS {
            return Ok(None);
        }
        // No walk passed through an empty cell.
        let mut overwritten_cells = edited_cells.clone();
        overwritten_cells.retain(|&cell| self.grid()[cell].is_some());
        let Some(lost_numbers) = find_lost_numbers(
            self.grid(),
            board,
            &overwritten_cells,
            self.max_verified,
            control,
        )?
        else {
            return Ok(None);
        };
        // A number that was missing can only be spelled through an edited cell.
        let mut missing_numbers = self.missing_numbers.clone();
        for cell in edited_cells {
            let region = Region::between(cell, cell);
            let local_board =
                LocalSubgrid::new(region, self.max_verified, grid, board.rules).build_board();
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
        .map(move |index| size.cell_at(index))
}

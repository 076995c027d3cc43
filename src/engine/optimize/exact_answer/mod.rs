//! Generation of a grid with an exact answer: it must spell every smaller number, but not the answer.
//!
//! | Module | Job |
//! |---|---|
//! | `editor` | Edits to a grid that never create a walk for the answer |
//! | `planting` | Repairs a random grid, one missing number at a time |
//! | `restarts` | Annealing with restarts, for an answer at which planting stalls |
//! | `small_grids` | Exhaustive search, for an answer near or beyond the optimum of a small grid |
//!
//! Only the solver uses several threads, and no decision depends on the time, so the seed determines the grid.

mod editor;
mod planting;
mod restarts;
mod small_grids;

use std::ops::ControlFlow;

use self::{planting::Planter, restarts::RestartSearch, small_grids::check_answer_with_search};
use super::feasibility::{GenerateError, check_digits};
use crate::{
    catalog::all_examples,
    engine::{Board, Control, Number},
    grid::{Axis, Grid, RandomGridSpec, Rules, Transform},
};

/// A scan for missing numbers reports its progress once in this many numbers.
const SCAN_CHUNK_LENGTH: Number = 20_000_000;
/// Up to this size, the search reaches even the optimum at once, and gives each seed its own grid.
const MAX_SEARCHED_CELL_COUNT: usize = 25;

/// Generates a grid with the size and digits of `spec` whose answer under `rules` is exactly `answer`.
/// The same arguments give the same grid, unless the search is canceled. The progress of `control` is
/// the count of smaller numbers that were missing or unchecked in the latest scan, minus those planted
/// since, and 0 before the first scan.
///
/// ```
/// use digitwalk::{engine::{Board, Control, optimize::generate_with_answer}, grid::{RandomGridSpec, Rules, Size}};
///
/// let (rules, control) = (Rules::default(), Control::default());
/// let grid = generate_with_answer(RandomGridSpec::new(Size::new(9, 9)?, 1), rules, 123, &control)?;
/// assert_eq!(Board::new(&grid, rules).answer(&control)?, 123);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails if [`check_answer`](super::check_answer) does, if `spec.digits` cannot give `answer`, or if `control` is
/// canceled. An infeasible `answer` can pass the checks, and then only `control` ends the search.
pub fn generate_with_answer(
    spec: RandomGridSpec,
    rules: Rules,
    answer: Number,
    control: &Control,
) -> Result<Grid, GenerateError> {
    check_answer_with_search(spec.size, rules, answer, control)?;
    check_digits(spec.digits, rules, answer)?;
    let problem = GenerationProblem {
        spec,
        rules,
        answer,
        control,
    };
    let mut planter = Planter::new(&problem);
    loop {
        if let Some(grid) = planter.run_until_stalled()? {
            return Ok(grid);
        }
        if let Some(grid) = problem.find_stored_grid()? {
            return Ok(grid);
        }
        if let Some(search) = RestartSearch::new(&problem) {
            return search.run_until_solved();
        }
    }
}

/// The arguments of [`generate_with_answer`].
struct GenerationProblem<'a> {
    spec: RandomGridSpec,
    rules: Rules,
    answer: Number,
    control: &'a Control,
}

impl GenerationProblem<'_> {
    /// Returns a built-in grid with the size and the answer, in a reflection that the seed selects.
    /// Such a grid took minutes or hours to find.
    fn find_stored_grid(&self) -> Result<Option<Grid>, GenerateError> {
        let RandomGridSpec { size, seed, .. } = self.spec;
        for example in all_examples().filter(|example| example.answer == self.answer) {
            let mut grid = example.grid();
            if grid.size() != size {
                grid.transform(Transform::Transpose);
            }
            if grid.size() == size
                && size.cell_count() > MAX_SEARCHED_CELL_COUNT
                && Board::new(&grid, self.rules).answer(&self.control.create_child())?
                    == self.answer
            {
                for (bit, axis) in [(1, Axis::Row), (2, Axis::Column)] {
                    if seed & bit != 0 {
                        grid.transform(Transform::Flip(axis));
                    }
                }
                return Ok(Some(grid));
            }
        }
        Ok(None)
    }

    /// Reports the missing count of `board` as the progress. An interrupted scan is not an error here, since the
    /// caller detects cancellation by itself.
    fn update_progress(&self, board: &Board) {
        let _ = self.scan_missing(board);
    }

    /// Returns the missing numbers below `answer` in ascending order, and reports the progress.
    /// The count is limited to the cell count, since each planted number changes a cell.
    fn scan_missing(&self, board: &Board) -> Result<Vec<Number>, GenerateError> {
        let max_count = self.spec.size.cell_count();
        let scan_control = self.control.create_child();
        let mut missing = Vec::new();
        let mut scanned_end = self.rules.first_number();
        while scanned_end < self.answer && missing.len() < max_count {
            let chunk_end = (scanned_end + 1).next_multiple_of(SCAN_CHUNK_LENGTH);
            let range = scanned_end..self.answer.min(chunk_end);
            scanned_end = range.end;
            board.for_each_missing(range, &scan_control, |number| {
                missing.push(number);
                if missing.len() < max_count {
                    return ControlFlow::Continue(());
                }
                scanned_end = number + 1;
                ControlFlow::Break(())
            })?;
            let unchecked_count = self.answer - scanned_end;
            self.control
                .set_progress(missing.len() as u64 + unchecked_count);
        }
        Ok(missing)
    }
}

//! Greedy reduction of a failing grid: fewer rows and columns, then smaller digits.

use std::{iter, mem, time::Instant};

use super::{
    CheckError, Outcome, Progress, Run,
    cases::solve_grid,
    runner::{BatchEnd, Runner},
    sampling::create_square_size,
};
use crate::{
    engine::optimize::ScoredGrid,
    grid::{Axis, Cell, Digit, Grid},
};

/// A failure on a larger grid is also searched for among the pool's grids of at most this side.
const TARGET_SIDE: usize = 6;
/// Larger grids get only the reductions whose count is linear in the side.
const MAX_EXHAUSTIVE_SIDE: usize = 10;

/// Returns the smallest run found by `deadline` that fails in the same way as `failure`.
pub fn shrink_failure(
    runner: &mut Runner,
    failure: Run,
    pool: &[ScoredGrid],
    deadline: Instant,
) -> Result<Run, CheckError> {
    runner.deadline = Some(deadline);
    let mut shrinker = Shrinker { runner, failure };
    if shrinker.failure.outcome == Outcome::Timeout {
        shrinker.shrink_timeout()?;
        return Ok(shrinker.failure);
    }
    if shrinker.failure.side() > TARGET_SIDE {
        shrinker.search_pool(pool, deadline)?;
    }
    shrinker.reduce_size()?;
    // Smaller digits can make a row removable.
    while shrinker.reduce_digits()? && shrinker.reduce_size()? {}
    Ok(shrinker.failure)
}

struct Shrinker<'a, 'b> {
    runner: &'a mut Runner<'b>,
    /// The smallest failure so far.
    failure: Run,
}

impl Shrinker<'_, '_> {
    /// Adopts the first of `grids` that fails in the same way, and returns its index.
    fn try_grids(
        &mut self,
        grids: impl Iterator<Item = Grid> + Send,
    ) -> Result<Option<usize>, CheckError> {
        let side = self.failure.side();
        self.runner.set_progress(Progress::Shrinking { side });
        let (rules, control) = (self.runner.options.spec.rules, self.runner.control);
        let inputs = grids.map_while(|grid| solve_grid(grid, rules, control).ok());
        let is_match = |run: &Run| is_same_failure(run, &self.failure);
        match self.runner.run_until(inputs, is_match)? {
            BatchEnd::Matched(index, run) => {
                self.failure = run;
                Ok(Some(index))
            }
            BatchEnd::Completed | BatchEnd::Stopped => Ok(None),
        }
    }

    /// Bisects the side, since each timeout is expensive. The runs are sequential and get extra
    /// time, so that the result exceeds the limit on every run.
    fn shrink_timeout(&mut self) -> Result<(), CheckError> {
        let time_limit = self.runner.time_limit;
        self.runner.time_limit = time_limit.saturating_add(time_limit / 4);
        *self.runner.is_sequential.get_mut() = true;
        let mut passing_side = 0;
        while passing_side + 1 < self.failure.side() {
            let side = passing_side.midpoint(self.failure.side());
            let grid = &self.failure.input.grid;
            let corner = grid.window(Cell::default(), create_square_size(side));
            if self.try_grids(iter::once(corner))?.is_none() {
                passing_side = side;
            }
        }
        Ok(())
    }

    /// Removing a row of a large grid usually makes a smaller number missing, which masks the bug.
    /// So unrelated small grids get a third of the time.
    fn search_pool(&mut self, pool: &[ScoredGrid], deadline: Instant) -> Result<(), CheckError> {
        let now = Instant::now();
        self.runner.deadline = Some(now + deadline.saturating_duration_since(now) / 3);
        let grids = pool.iter().map(|input| Grid::clone(&input.grid));
        self.try_grids(grids.filter(|grid| grid.size().rows() <= TARGET_SIDE))?;
        self.runner.deadline = Some(deadline);
        Ok(())
    }

    /// Returns `true` if the grid became smaller.
    fn reduce_size(&mut self) -> Result<bool, CheckError> {
        let initial_side = self.failure.side();
        loop {
            let grid = Grid::clone(&self.failure.input.grid);
            let smaller_grids = corner_subgrids(&grid).chain(line_removals(&grid));
            if self.try_grids(smaller_grids)?.is_none() {
                return Ok(self.failure.side() < initial_side);
            }
        }
    }

    /// Replaces ever shorter runs of cells with 0, and then single cells with 1. Returns `true` if any changed.
    fn reduce_digits(&mut self) -> Result<bool, CheckError> {
        let initial_input = self.failure.input.clone();
        let side = self.failure.side();
        let is_exhaustive = side <= MAX_EXHAUSTIVE_SIDE;
        let min_length = if is_exhaustive { 1 } else { side };
        for length in successive_halves(side * side).take_while(|&length| length >= min_length) {
            self.clamp_chunks(length, Digit::ZERO)?;
        }
        if is_exhaustive {
            self.clamp_chunks(1, Digit::from_last_digit(1))?;
        }
        Ok(self.failure.input != initial_input)
    }

    /// Tries once, for each chunk of `length` cells in row-major order, to limit its digits to `max_digit`.
    fn clamp_chunks(&mut self, length: usize, max_digit: Digit) -> Result<(), CheckError> {
        let mut first_index = 0;
        loop {
            let grid = Grid::clone(&self.failure.input.grid);
            let cell_count = grid.size().cell_count();
            let get_chunk = |start: usize| start..cell_count.min(start + length);
            let exceeds_limit = |&digit: &Option<Digit>| digit > Some(max_digit);
            let starts: Vec<_> = (first_index..cell_count)
                .step_by(length)
                .filter(|&start| grid.digits()[get_chunk(start)].iter().any(exceeds_limit))
                .collect();
            let clamp_chunk = |&start: &usize| {
                let mut digits = grid.digits().to_vec();
                for digit in &mut digits[get_chunk(start)] {
                    *digit = Some(max_digit).min(*digit);
                }
                Grid::new(grid.size(), digits)
            };
            match self.try_grids(starts.iter().map(clamp_chunk))? {
                Some(index) => first_index = starts[index] + length,
                None => return Ok(()),
            }
        }
    }
}

/// A wrong number must err in the same direction, and a crash must have the same status.
fn is_same_failure(run: &Run, failure: &Run) -> bool {
    match (&run.outcome, &failure.outcome) {
        (Outcome::Number(output), Outcome::Number(original)) => {
            output.cmp(&run.input.answer) == original.cmp(&failure.input.answer)
        }
        (
            Outcome::Crash { status, .. },
            Outcome::Crash {
                status: original, ..
            },
        ) => status == original,
        (outcome, original) => mem::discriminant(outcome) == mem::discriminant(original),
    }
}

/// For 13, yields 13, 6, 3 and 1.
fn successive_halves(start: usize) -> impl Iterator<Item = usize> {
    iter::successors(Some(start), |value| Some(value / 2)).take_while(|&value| value > 0)
}

/// Yields the square subgrids in the four corners, smallest first.
fn corner_subgrids(grid: &Grid) -> impl Iterator<Item = Grid> {
    let side = grid.size().rows();
    successive_halves(side / 2).flat_map(move |margin| {
        let size = create_square_size(side - margin);
        [(0, 0), (margin, margin), (0, margin), (margin, 0)]
            .map(|(row, column)| grid.window(Cell::new(row, column), size))
    })
}

/// Yields the grids that lack one row and one column.
fn line_removals(grid: &Grid) -> impl Iterator<Item = Grid> {
    let is_exhaustive = grid.size().rows() <= MAX_EXHAUSTIVE_SIDE;
    grid.size()
        .cells()
        .filter(move |cell| is_exhaustive || cell.row == cell.column)
        .filter_map(|cell| {
            let mut smaller_grid = grid.clone();
            smaller_grid.remove(Axis::Row, cell.row).ok()?;
            smaller_grid.remove(Axis::Column, cell.column).ok()?;
            Some(smaller_grid)
        })
}

//! Repairs a random grid by *planting* a walk for each missing number below the requested answer.
//!
//! Planting changes one cell. For 12345, a cell that is adjacent both to the end of a walk for 12 and to
//! the start of a walk for 45 becomes a 3. That may break the last walk for another number, so scanning
//! and planting alternate until the solver finds no missing number.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{GenerateError, GenerationProblem, editor::GridEditor};
use crate::{
    engine::{Board, CellSet, Number, decimal_digits},
    grid::{Digit, Grid},
};

/// Planting has stalled after this many rounds without a new minimum of the missing count.
const MAX_STALLED_ROUNDS: usize = 32;

pub(super) struct Planter<'a> {
    problem: &'a GenerationProblem<'a>,
    editor: GridEditor,
    /// How many planted walks visit each cell, in row-major order. A number that was missing has few
    /// other walks, so the cells with the lowest count are changed first.
    visit_counts: Vec<u32>,
    rng: Xoshiro256PlusPlus,
}

impl<'a> Planter<'a> {
    pub fn new(problem: &'a GenerationProblem<'a>) -> Self {
        Self {
            problem,
            editor: GridEditor::new(problem.spec.generate_grid(), problem.rules, problem.answer),
            visit_counts: vec![0; problem.spec.size.cell_count()],
            // The seed is inverted, since `spec.seed` would repeat the random sequence that filled the grid.
            rng: Xoshiro256PlusPlus::seed_from_u64(!problem.spec.seed),
        }
    }

    /// Returns a grid with the requested answer, or `None` once the missing count stops decreasing.
    pub fn run_until_stalled(&mut self) -> Result<Option<Grid>, GenerateError> {
        let problem = self.problem;
        let cell_count = problem.spec.size.cell_count();
        let mut min_missing_count = usize::MAX;
        let (mut stalled_round_count, mut stalled_plant_count) = (0, 0);
        self.visit_counts.fill(0);
        while stalled_round_count < MAX_STALLED_ROUNDS && stalled_plant_count < cell_count {
            problem.control.check_canceled()?;
            self.editor
                .break_forbidden_walks(problem.spec.digits, &mut self.rng);
            // The result is confirmed on a new board, which does not depend on incremental updates.
            let board = Board::new(self.editor.board().grid(), problem.rules);
            let missing = problem.scan_missing(&board)?;
            if missing.is_empty() && !board.can_spell(problem.answer) {
                return Ok(Some(self.editor.board().grid().clone()));
            }
            if missing.len() < min_missing_count {
                min_missing_count = missing.len();
                (stalled_round_count, stalled_plant_count) = (0, 0);
            }
            stalled_round_count += 1;
            stalled_plant_count += missing.len();
            self.plant_numbers(&missing)?;
        }
        Ok(None)
    }

    /// Plants each of `numbers`, and counts down the progress that their scan reported. The progress
    /// includes the current number, so it stays above 0.
    fn plant_numbers(&mut self, numbers: &[Number]) -> Result<(), GenerateError> {
        let control = self.problem.control;
        let initial_progress = control.progress();
        for (planted_count, &number) in (0..).zip(numbers) {
            self.problem.control.check_canceled()?;
            control.set_progress(initial_progress.saturating_sub(planted_count));
            self.plant_number(number);
        }
        Ok(())
    }

    /// Changes one cell so that `number` is spelled, unless it already is or no allowed change does that.
    fn plant_number(&mut self, number: Number) {
        let board = self.editor.board();
        let size = board.size();
        let digits: Vec<_> = decimal_digits(number).collect();
        let after_prefix = compute_reachable_cells(board, digits.iter());
        let last_index = digits.len() - 1;
        if after_prefix[last_index].intersects_with(board.digit_cells(digits[last_index])) {
            return;
        }
        let mut before_suffix = compute_reachable_cells(board, digits.iter().rev());
        before_suffix.reverse();

        let mut edits = Vec::new();
        for (index, cells) in after_prefix.into_iter().enumerate() {
            for cell in cells.compute_intersection(&before_suffix[index]).iter() {
                let visit_count = self.visit_counts[size.cell_index(cell)];
                edits.push(((visit_count, self.rng.next_u32()), cell, digits[index]));
            }
        }
        edits.sort_by_key(|&(priority, ..)| priority);
        let planted_walk = edits
            .into_iter()
            .find_map(|(_, cell, digit)| self.editor.try_complete_walk(cell, digit, &digits));
        for cell in planted_walk.into_iter().flatten() {
            self.visit_counts[size.cell_index(cell)] += 1;
        }
    }
}

/// Returns, for each of `digits`, the cells that a walk can enter after spelling the digits before it.
fn compute_reachable_cells<'a>(
    board: &Board,
    digits: impl ExactSizeIterator<Item = &'a Digit>,
) -> Vec<CellSet> {
    let move_count = digits.len() - 1;
    let mut reachable = vec![board.nonempty_cells.clone()];
    for (index, &digit) in digits.take(move_count).enumerate() {
        let frontier = reachable[index].compute_intersection(board.digit_cells(digit));
        reachable.push(board.compute_neighbors(&frontier));
    }
    reachable
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::Control,
        grid::{RandomGridSpec, Rules},
    };

    #[test]
    fn planting_counts_the_progress_down_to_the_last_number() {
        let control = Control::default();
        let problem = GenerationProblem {
            spec: RandomGridSpec::new("12".parse().unwrap(), 1),
            rules: Rules::default(),
            answer: 198,
            control: &control,
        };
        let mut planter = Planter::new(&problem);
        let missing = problem.scan_missing(planter.editor.board()).unwrap();
        assert!(control.progress() > 1);
        planter.plant_numbers(&missing).unwrap();
        assert_eq!(control.progress(), 1);
    }
}

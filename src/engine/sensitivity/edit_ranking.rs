//! Ranks the single-cell edits that raise the answer, by branch and bound.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    iter,
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use super::{Solver, local_subgrid::find_first_missing_after};
use crate::{
    engine::{Board, Canceled, CellSet, Control, Number, decimal_digits, parallel},
    grid::{Cell, Digit},
};

/// The most missing numbers that a ranking covers. An edit that makes all of them spelled requires
/// a further search.
const MAX_LOOKAHEAD: usize = 6;
/// With more repair candidates than this, a longer lookahead pays by pruning whole digits.
const MAX_CANDIDATES_FOR_SHORT_LOOKAHEAD: usize = 50_000;

/// A change to one cell, and the answer that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScoredEdit {
    /// The edited cell.
    pub cell: Cell,
    /// The new digit.
    pub digit: Digit,
    /// The answer of the edited grid.
    pub answer: Number,
}

/// Finds the best edits of one grid. On a large grid it is much faster than [`WhatIf`](super::WhatIf),
/// which analyzes every cell.
#[derive(Debug)]
pub struct EditRanker {
    /// Has the first few missing numbers.
    pub(super) solver: Solver,
    /// For each digit, the cells in which writing that digit may make the answer spelled.
    repair_candidates: Vec<(Digit, CellSet)>,
}

impl EditRanker {
    /// The progress of `control` is the end of the range searched so far.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn new(solver: &Solver, control: &Control) -> Result<Self, Canceled> {
        // After edits, `solver` may know many more missing numbers than a ranking should cover.
        let board = solver.board();
        let solver = Solver::from_answer(Arc::clone(&solver.board), solver.answer());
        let mut ranker = Self {
            repair_candidates: find_repair_candidates(board, solver.answer()),
            solver,
        };
        // Each further missing number may cost as much as the answer. So the search stops once no
        // single edit can make all of them spelled.
        let can_stop_early = ranker.count_candidates() <= MAX_CANDIDATES_FOR_SHORT_LOOKAHEAD;
        let mut common_candidates = ranker.repair_candidates.clone();
        for count in 2..=MAX_LOOKAHEAD {
            ranker.solver.extend_missing_numbers(count, control)?;
            let candidates =
                find_repair_candidates(board, ranker.solver.missing_numbers[count - 1]);
            common_candidates.retain_mut(|(digit, cells)| {
                let Some((_, other_cells)) = candidates.iter().find(|(other, _)| other == digit)
                else {
                    return false;
                };
                *cells = cells.compute_intersection(other_cells);
                !cells.is_empty()
            });
            if can_stop_early && common_candidates.is_empty() {
                break;
            }
        }
        Ok(ranker)
    }

    /// Returns the answer of the unedited grid.
    pub fn answer(&self) -> Number {
        self.solver.answer()
    }

    /// Returns the most edits that [`Self::find_best_edits`] evaluates.
    pub fn count_candidates(&self) -> usize {
        let candidates = self.repair_candidates.iter();
        candidates.map(|(_, cells)| cells.len()).sum()
    }

    /// Returns the same edits as [`WhatIf::best_edits`](super::WhatIf::best_edits), with the same progress.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn find_best_edits(
        &self,
        max_count: usize,
        control: &Control,
    ) -> Result<Vec<ScoredEdit>, Canceled> {
        // On a large grid the edits with the highest bounds usually attain them. Solving those
        // first prunes all the others.
        let likely_edits =
            self.rank_edits(max_count, &[], &control.create_child(), |cell, digit| {
                Ok(self.compute_upper_bound(cell, digit).unwrap_or(Number::MAX))
            })?;
        let solve_edit = |(): &mut (), edit: ScoredEdit| {
            let answer = self.solve_after_edit(edit.cell, edit.digit, control)?;
            Ok(ScoredEdit { answer, ..edit })
        };
        let mut solved_edits = Vec::new();
        parallel::map_parallel_ordered(control, likely_edits.into_iter(), solve_edit, |edit| {
            control.set_progress(control.progress() + 1);
            solved_edits.push(edit);
            ControlFlow::Continue(())
        })?;
        self.rank_edits(max_count, &solved_edits, control, |cell, digit| {
            self.solve_after_edit(cell, digit, control)
        })
    }

    /// Returns the first known missing number that the edit leaves missing.
    fn compute_upper_bound(&self, cell: Cell, digit: Digit) -> Option<Number> {
        let solver = &self.solver;
        find_first_missing_after(cell, digit, &solver.missing_numbers, solver.board())
    }

    /// Returns the answer of the grid with `digit` written in `cell`, on one thread.
    pub(super) fn solve_after_edit(
        &self,
        cell: Cell,
        digit: Digit,
        control: &Control,
    ) -> Result<Number, Canceled> {
        let control = control.create_single_threaded_child();
        Ok(self
            .solver
            .solve_with_cell(cell, Some(digit), &control)?
            .answer())
    }

    /// Calls `compute_answer` only for the edits whose upper bound would be among the best so far.
    /// The best edits are initialized from `solved_edits`, which has at most `max_count` entries.
    pub(super) fn rank_edits(
        &self,
        max_count: usize,
        solved_edits: &[ScoredEdit],
        control: &Control,
        compute_answer: impl Fn(Cell, Digit) -> Result<Number, Canceled> + Sync,
    ) -> Result<Vec<ScoredEdit>, Canceled> {
        let missing_numbers = &self.solver.missing_numbers;
        let solved_keys: BTreeSet<_> = solved_edits
            .iter()
            .map(|edit| (edit.cell, edit.digit))
            .collect();
        let improvements = solved_edits
            .iter()
            .filter(|edit| edit.answer > self.answer());
        let best: BTreeSet<_> = improvements
            .map(|edit| (Reverse(edit.answer), edit.cell, edit.digit))
            .collect();
        let best = Mutex::new(best);
        let lock_best = || {
            best.lock()
                .expect("no thread panics while it holds the lock")
        };
        // `None` stands for an answer above all of `missing_numbers`.
        let can_rank = |answer: Option<Number>, cell, digit| {
            let (answer, best) = (answer.unwrap_or(Number::MAX), lock_best());
            let is_better = |&worst| (Reverse(answer), cell, digit) < worst;
            answer > self.answer() && (best.len() < max_count || best.last().is_some_and(is_better))
        };
        // Only an edit that makes the answer spelled can raise it.
        for &(digit, ref cells) in &self.repair_candidates {
            // A missing number that does not contain `digit` stays missing.
            let lacks_digit =
                |number: &&Number| decimal_digits(**number).all(|other| other != digit);
            let digit_bound = missing_numbers.iter().find(lacks_digit).copied();
            let score_edit = |(): &mut (), cell| {
                let bound = self.compute_upper_bound(cell, digit);
                let answer = can_rank(bound, cell, digit).then(|| compute_answer(cell, digit));
                Ok((cell, answer.transpose()?))
            };
            let unsolved_cells = cells
                .iter()
                .filter(|&cell| !solved_keys.contains(&(cell, digit)));
            parallel::map_parallel_ordered(
                control,
                unsolved_cells,
                score_edit,
                |(cell, answer)| {
                    control.set_progress(control.progress() + 1);
                    if let Some(answer) = answer.filter(|&answer| answer > self.answer()) {
                        let mut best = lock_best();
                        best.insert((Reverse(answer), cell, digit));
                        if best.len() > max_count {
                            best.pop_last();
                        }
                    }
                    if can_rank(digit_bound, cell, digit) {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                },
            )?;
        }
        let create_edit = |&(Reverse(answer), cell, digit)| ScoredEdit {
            cell,
            digit,
            answer,
        };
        Ok(lock_best().iter().map(create_edit).collect())
    }
}

/// For each distinct digit of the missing `number`, returns a superset of the cells in which
/// writing that digit makes `number` spelled.
fn find_repair_candidates(board: &Board, number: Number) -> Vec<(Digit, CellSet)> {
    // An edit may fill an empty cell.
    let all_cells = board.build_full_set();
    let dilate = |frontier: &CellSet| frontier.dilate_within(&board.move_offsets, &all_cells);
    let digits: Vec<_> = decimal_digits(number).collect();
    // Element `i` contains the cells that a walk can enter after `i` digits.
    let compute_reachable_cells = |frontiers: Vec<CellSet>| -> Vec<CellSet> {
        iter::once(all_cells.clone())
            .chain(frontiers.iter().map(dilate))
            .take(digits.len())
            .collect()
    };
    let after_prefixes = compute_reachable_cells(board.compute_frontiers(number));
    let before_suffixes =
        compute_reachable_cells(board.compute_digit_frontiers(decimal_digits(number).rev()));

    let mut candidates: Vec<(Digit, CellSet)> = Vec::new();
    for (first_visit, after_prefix) in after_prefixes.iter().enumerate() {
        let digit = digits[first_visit];
        for (last_visit, before_suffix) in (first_visit..digits.len()).rev().zip(&before_suffixes) {
            if digits[last_visit] != digit {
                continue;
            }
            let mut cells = after_prefix.compute_intersection(before_suffix);
            // The segment from `first_visit` to the next occurrence of `digit` also avoids the edited cell.
            let segment: Vec<_> = digits[first_visit..last_visit]
                .iter()
                .copied()
                .skip(1)
                .take_while(|&other| other != digit)
                .collect();
            let mut frontiers = board.compute_digit_frontiers(segment.into_iter().rev());
            if let Some(segment_starts) = frontiers.pop() {
                cells = cells.compute_intersection(&dilate(&segment_starts));
            }
            match candidates.iter_mut().find(|(other, _)| *other == digit) {
                Some((_, existing)) => *existing = cells.into_union(existing),
                None => candidates.push((digit, cells)),
            }
        }
    }
    candidates
}

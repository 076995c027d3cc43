//! Finds the single-cell edits that may make a missing number spelled.
//!
//! A walk that an edit creates visits the edited cell. Before its first visit it spells a prefix in
//! the unedited grid, and after its last visit a suffix. The cell is therefore adjacent to the
//! frontier of that prefix and to the frontier of the reversed suffix.

use std::iter;

use crate::{
    engine::{Board, CellSet, Number, decimal_digits},
    grid::Digit,
};

/// For each distinct digit of the missing `number`, returns a superset of the cells in which
/// writing that digit makes `number` spelled.
pub(super) fn find_repair_candidates(board: &Board, number: Number) -> Vec<(Digit, CellSet)> {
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
            let mut cells = after_prefix.clone().into_intersection(before_suffix);
            // The segment from the first visit to the next occurrence of `digit` avoids the cell too.
            let segment: Vec<_> = digits[first_visit..last_visit]
                .iter()
                .copied()
                .skip(1)
                .take_while(|&other| other != digit)
                .collect();
            let mut frontiers = board.compute_digit_frontiers(segment.into_iter().rev());
            if let Some(segment_starts) = frontiers.pop() {
                cells = cells.into_intersection(&dilate(&segment_starts));
            }
            match candidates.iter_mut().find(|(other, _)| *other == digit) {
                Some((_, existing)) => *existing = cells.into_union(existing),
                None => candidates.push((digit, cells)),
            }
        }
    }
    candidates
}

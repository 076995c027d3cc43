//! A slow exhaustive search for goals from 11 to 100, which shares no code or method with the engine.
//!
//! Such a goal needs every digit, and certain pairs of digits on adjacent cells. The search fills the
//! cells in order, and backtracks when too few cells or edges are left for what is still missing.

use digitwalk::grid::{Rules, Size};

use crate::support::reference_solver::is_move;

type PairTable = [[bool; 10]; 10];

pub fn is_reachable(size: Size, rules: Rules, goal: u64) -> bool {
    assert!((11..=100).contains(&goal));
    let mut missing_pairs = [[false; 10]; 10];
    for (a, b) in (10..goal as usize).map(|number| (number / 10, number % 10)) {
        let is_required = a != b || !rules.stay;
        (missing_pairs[a][b], missing_pairs[b][a]) = (is_required, is_required);
    }
    let list_earlier_neighbors = |cell| {
        let is_adjacent = |&other: &usize| is_move(rules, size.cell_at(cell), size.cell_at(other));
        (0..cell).filter(is_adjacent).collect()
    };
    let search = PlainSearch {
        earlier_neighbors: (0..size.cell_count()).map(list_earlier_neighbors).collect(),
        required_pairs: missing_pairs,
    };
    search.can_complete(&mut Vec::new(), missing_pairs)
}

struct PlainSearch {
    earlier_neighbors: Vec<Vec<usize>>,
    required_pairs: PairTable,
}

impl PlainSearch {
    fn can_complete(&self, digits: &mut Vec<usize>, missing_pairs: PairTable) -> bool {
        let unused_digits: Vec<_> = (0..10).filter(|digit| !digits.contains(digit)).collect();
        let empty_cells = &self.earlier_neighbors[digits.len()..];
        let missing_pair_count = (0..10)
            .flat_map(|a| &missing_pairs[a][a..])
            .filter(|&&is_missing| is_missing)
            .count();
        if unused_digits.len() > empty_cells.len()
            || missing_pair_count > empty_cells.iter().map(Vec::len).sum()
        {
            return false;
        }
        let Some(neighbors) = empty_cells.first() else {
            return true;
        };
        (0..10).any(|digit| {
            // Of the unused digits that are interchangeable, only the smallest is tried.
            let is_smaller_and_interchangeable =
                |&other: &usize| other < digit && self.can_swap(digit, other);
            if unused_digits.contains(&digit)
                && unused_digits.iter().any(is_smaller_and_interchangeable)
            {
                return false;
            }
            let mut missing_pairs = missing_pairs;
            for other in neighbors.iter().map(|&neighbor| digits[neighbor]) {
                (missing_pairs[digit][other], missing_pairs[other][digit]) = (false, false);
            }
            digits.push(digit);
            let can_complete = self.can_complete(digits, missing_pairs);
            digits.pop();
            can_complete
        })
    }

    fn can_swap(&self, a: usize, b: usize) -> bool {
        let pairs = &self.required_pairs;
        pairs[a][a] == pairs[b][b]
            && (0..10).all(|other| other == a || other == b || pairs[a][other] == pairs[b][other])
    }
}

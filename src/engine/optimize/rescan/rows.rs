//! The numbers below a goal, as a trie of prefixes with a bitset of three-digit suffixes for each.

use std::{array, ops::ControlFlow};

use super::{suffix_set::SuffixSet, suffix_table::SuffixTable};
use crate::{
    engine::{
        Number,
        number::{count_digits, has_repeated_digit, power_of_ten},
    },
    grid::Rules,
};

/// One prefix of the trie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The suffixes that complete `prefix` to a required number.
    pub required: SuffixSet,
    pub has_children: bool,
    pub prefix: Number,
    /// The digit count of `prefix`, less 1.
    pub depth: usize,
    pub last_digit: usize,
}

/// Covers prefixes of up to seven digits.
const MAX_DEPTH: usize = 8;

/// Calls `on_row` with the index of each row and its missing suffixes, until it returns `Break`.
#[inline(always)]
pub(super) fn scan_rows<B>(
    table: &mut SuffixTable,
    rows: &[Row],
    mut on_row: impl FnMut(usize, &SuffixSet) -> ControlFlow<B>,
) -> ControlFlow<B> {
    table.update_entries();
    // Element `depth` is the union over the frontier of the current row's ancestor with that many digits.
    let mut ancestors = [table.root; MAX_DEPTH];
    for (index, row) in rows.iter().enumerate() {
        let mut frontier = ancestors[row.depth % MAX_DEPTH].get_slots(row.last_digit);
        let entries = &table.entries[row.last_digit];
        let mut spelled = SuffixSet::default();
        while frontier != 0 {
            spelled = spelled.compute_union(&entries[frontier.trailing_zeros() as usize]);
            frontier &= frontier - 1;
        }
        if row.has_children {
            ancestors[(row.depth + 1) % MAX_DEPTH] = spelled;
        }
        on_row(index, &row.required.compute_difference(&spelled))?;
    }
    ControlFlow::Continue(())
}

/// Builds the rows for any goal under one set of rules.
pub(super) struct RowBuilder {
    stay: bool,
    /// For the first and the last digit of a prefix, the suffixes that no smaller number implies.
    suffix_sets: Box<[[SuffixSet; 10]; 10]>,
}

impl RowBuilder {
    pub fn new(rules: Rules) -> Self {
        let build_set = |first: Number, last: Number| {
            SuffixSet::from_predicate(|suffix| {
                let is_reversal_smaller = (1..first).contains(&(suffix % 10));
                // A nonzero digit other than `last` is prepended, so that 0 is not a leading zero.
                let has_repeat =
                    has_repeated_digit(((last + 1) % 9 + 1) * 10_000 + last * 1000 + suffix);
                !is_reversal_smaller && !(rules.stay && has_repeat)
            })
        };
        Self {
            stay: rules.stay,
            suffix_sets: Box::new(array::from_fn(|first| {
                array::from_fn(|last| build_set(first as Number, last as Number))
            })),
        }
    }

    /// Returns the rows in depth-first order.
    pub fn build_rows(&self, goal: Number) -> Vec<Row> {
        let mut rows = Vec::new();
        for prefix in 1..10 {
            self.add_subtree(prefix, goal, &mut rows);
        }
        rows
    }

    fn add_subtree(&self, prefix: Number, goal: Number, rows: &mut Vec<Row>) {
        if prefix * 1000 >= goal || self.stay && has_repeated_digit(prefix) {
            return;
        }
        let index = rows.len();
        let required = self.find_required_suffixes(prefix, goal);
        rows.push(Row {
            required,
            has_children: false,
            prefix,
            depth: count_digits(prefix) - 1,
            last_digit: (prefix % 10) as usize,
        });
        for digit in 0..10 {
            self.add_subtree(prefix * 10 + digit, goal, rows);
        }
        rows[index].has_children = rows.len() > index + 1;
        if !rows[index].has_children && required.is_empty() {
            rows.pop();
        }
    }

    fn find_required_suffixes(&self, prefix: Number, goal: Number) -> SuffixSet {
        let (end, scale) = ((prefix + 1) * 1000, power_of_ten(count_digits(prefix) - 1));
        let first_digit = prefix / scale;
        // 2345 is implied by 23450, and also by 12345.
        let is_implied = end * 10 <= goal || first_digit > 1 && scale * 10_000 + end <= goal;
        if is_implied {
            return SuffixSet::default();
        }
        let suffixes = self.suffix_sets[first_digit as usize][(prefix % 10) as usize];
        if end <= goal {
            return suffixes;
        }
        suffixes.compute_difference(&SuffixSet::from_predicate(|suffix| {
            prefix * 1000 + suffix >= goal
        }))
    }
}

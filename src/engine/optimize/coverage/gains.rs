//! Move evaluation: which missing numbers each digit would spell from the removed cell.
//!
//! A walk can use that cell in its interior, adjacent to an end of its interior, or as the 1 of a two-digit
//! prefix. One function handles each case.

use super::{
    Coverage, add_digit,
    affix::AffixSet,
    bit_matrix::BitMatrix16,
    get_oriented_infix,
    table::{InfixValues, NumberIndex},
};

/// The affixes that a cell would gain from a digit in the removed cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AffixGain {
    /// `ALL` if this cell is adjacent to the removed cell, and otherwise `NONE`. A mask avoids a branch.
    adjacency_mask: AffixSet,
    /// The two-digit prefixes gained if the digit is 1.
    two_digit_prefixes: AffixSet,
}

impl Coverage {
    /// Calls `on_gain(index, digit)` for each missing number and each digit that would spell it from the
    /// removed `cell`. A pair may be reported more than once.
    #[inline(always)]
    pub fn for_each_gain(&mut self, cell: usize, mut on_gain: impl FnMut(NumberIndex, usize)) {
        let affixes_by_digit: [AffixSet; 10] =
            std::array::from_fn(|digit| self.get_supplied_affixes(cell, digit));
        self.compute_affix_gains(cell);
        self.for_each_interior_gain(cell, affixes_by_digit, &mut on_gain);
        self.for_each_adjacent_gain(cell, affixes_by_digit, &mut on_gain);
        self.for_each_prefix_gain(&mut on_gain);
        let neighbors = self.walk_index.neighbor_cells(cell);
        for modified_cell in neighbors.chain(self.prefix_gain_cells.drain(..)) {
            self.affix_gains[modified_cell] = AffixGain::default();
        }
    }

    #[inline(always)]
    fn compute_affix_gains(&mut self, removed_cell: usize) {
        for neighbor in self.walk_index.neighbor_cells(removed_cell) {
            self.affix_gains[neighbor].adjacency_mask = AffixSet::ALL;
            let prefix = 10 + self.digits[neighbor].index();
            if !self.two_digit_prefixes.contains(prefix) {
                continue;
            }
            for end_cell in self.walk_index.neighbor_cells(neighbor) {
                let gained_prefixes = &mut self.affix_gains[end_cell].two_digit_prefixes;
                if self.affixes[end_cell].contains(prefix) {
                    continue;
                }
                if *gained_prefixes == AffixSet::NONE {
                    self.prefix_gain_cells.push(end_cell);
                }
                *gained_prefixes = *gained_prefixes | AffixSet::from_affix(prefix);
            }
        }
    }

    /// The walks whose interior visits the removed `cell`.
    #[inline(always)]
    fn for_each_interior_gain(
        &self,
        cell: usize,
        affixes_by_digit: [AffixSet; 10],
        on_gain: &mut impl FnMut(NumberIndex, usize),
    ) {
        for occurrence in &self.walk_index.occurrences[cell] {
            let partial_infix = self.walk_states[occurrence.walk_id as usize].infix;
            let ends = occurrence.end_cells.map(|end| {
                (
                    self.affixes[usize::from(end)],
                    self.affix_gains[usize::from(end)],
                )
            });
            for (digit, supplied_affixes) in affixes_by_digit.into_iter().enumerate() {
                let affixes = ends.map(|(current_affixes, gain)| {
                    let prefixes = if digit == 1 {
                        gain.two_digit_prefixes
                    } else {
                        AffixSet::NONE
                    };
                    current_affixes | gain.adjacency_mask & supplied_affixes | prefixes
                });
                let infix = add_digit(partial_infix, occurrence.positional_weights, digit);
                self.table.for_each_missing_in(
                    infix,
                    affixes,
                    BitMatrix16::default(),
                    |index, _| on_gain(index, digit),
                );
            }
        }
    }

    /// The walks that step from the removed `cell` onto an interior walk. All ten digits are evaluated at once.
    #[inline(always)]
    fn for_each_adjacent_gain(
        &self,
        cell: usize,
        affixes_by_digit: [AffixSet; 10],
        on_gain: &mut impl FnMut(NumberIndex, usize),
    ) {
        let (mut all_affixes, mut same_digit_pairs) = (AffixSet::NONE, BitMatrix16::default());
        for affixes in affixes_by_digit {
            all_affixes = all_affixes | affixes;
            same_digit_pairs = same_digit_pairs | BitMatrix16::from_outer_product(affixes, affixes);
        }
        for neighbor in self.walk_index.neighbor_cells(cell) {
            self.for_each_walk_from(
                neighbor,
                #[inline(always)]
                |infix, opposite_cell| {
                    // If both ends are adjacent to `cell`, a walk can start and finish on it.
                    let is_closed = self.affix_gains[opposite_cell].adjacency_mask == AffixSet::ALL;
                    let closed_walks = if is_closed {
                        same_digit_pairs
                    } else {
                        BitMatrix16::default()
                    };
                    let affixes = [all_affixes, self.affixes[opposite_cell]];
                    self.table
                        .for_each_missing_in(infix, affixes, closed_walks, |index, affix| {
                            on_gain(index, affix % 10)
                        });
                },
            );
        }
    }

    /// The walks that start on a 1 in the removed cell, and reach an interior walk in two steps.
    #[inline(always)]
    fn for_each_prefix_gain(&self, on_gain: &mut impl FnMut(NumberIndex, usize)) {
        for &cell in &self.prefix_gain_cells {
            self.for_each_walk_from(
                cell,
                #[inline(always)]
                |infix, opposite_cell| {
                    // The 1 in the removed cell is also a suffix if `opposite_cell` is adjacent to the removed cell.
                    let gained_suffix =
                        self.affix_gains[opposite_cell].adjacency_mask & AffixSet::from_affix(1);
                    let affixes = [
                        self.affix_gains[cell].two_digit_prefixes,
                        self.affixes[opposite_cell] | gained_suffix,
                    ];
                    self.table.for_each_missing_in(
                        infix,
                        affixes,
                        BitMatrix16::default(),
                        |index, _| on_gain(index, 1),
                    );
                },
            );
        }
    }

    /// Calls `on_walk(infix, opposite_cell)` for each interior walk that has an end on `cell` and is not removed.
    #[inline(always)]
    fn for_each_walk_from(&self, cell: usize, mut on_walk: impl FnMut(InfixValues, usize)) {
        for (side, endpoints) in self.walk_index.endpoints[cell].iter().enumerate() {
            for endpoint in endpoints {
                if let Some(infix) = get_oriented_infix(&self.walk_states, endpoint, side) {
                    on_walk(infix, usize::from(endpoint.opposite_cell));
                }
            }
        }
    }
}

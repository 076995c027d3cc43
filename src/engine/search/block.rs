//! Finds the missing numbers of a block, the numbers with one prefix, in one pass over its frontier.
//!
//! The frontier is read in small batches of nearby cells, so that the suffix masks that they reach
//! stay in the CPU cache. Each batch traverses the trie of suffixes depth first and marks the numbers
//! that it spells. A subtree is *complete* when all its numbers are marked. Later batches skip it.

use std::ops::Range;

use super::suffix_masks::{get_missing_suffixes, is_full};
use crate::{
    engine::{
        Board, Canceled, CellSet, Control, Number,
        board::SuffixMask,
        decimal_digits,
        neighbor_partition::partition_neighbors,
        number::{count_digits, has_repeated_digit, power_of_ten},
        padded_layout::PaddedIndex,
    },
    grid::DigitSet,
};

/// A trie leaf covers three digits: one by a move, and two by the destination's suffix mask.
const LEAF_DIGITS: usize = 3;
/// The expected number of a batch's cells that reach each leaf. A smaller value allows an earlier
/// exit, and a larger one amortizes the traversal.
const CELLS_PER_LEAF: usize = 48;

/// Whether a search skips the numbers that have two equal consecutive digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RepeatPruning {
    Disabled,
    /// Most such numbers are treated as spelled. With `Rules::stay`, none of them is the answer.
    Enabled,
}

/// The numbers that consist of `prefix` followed by `suffix_length` digits.
#[derive(Clone, Copy, Debug)]
pub(super) struct NumberBlock {
    pub prefix: Number,
    pub suffix_length: usize,
    pub repeat_pruning: RepeatPruning,
}

impl NumberBlock {
    pub fn from_member(number: Number, suffix_length: usize) -> Self {
        Self {
            prefix: number / power_of_ten(suffix_length),
            suffix_length,
            repeat_pruning: RepeatPruning::Disabled,
        }
    }

    pub fn range(self) -> Range<Number> {
        self.prefix * power_of_ten(self.suffix_length)
            ..(self.prefix + 1) * power_of_ten(self.suffix_length)
    }
}

/// The missing numbers of a block.
#[derive(Debug)]
pub(super) enum MissingSet {
    /// The whole block, because its prefix is missing.
    Range(Range<Number>),
    /// Each `(start, bits)` contains `start + n` for each set bit `n`, where `n < 100`.
    Bitsets(Vec<(Number, u128)>),
}

impl MissingSet {
    /// Iterates over the members in `range`, in ascending order.
    pub fn members_in(&self, range: Range<Number>) -> impl DoubleEndedIterator<Item = Number> {
        let (contiguous, bitsets) = match self {
            Self::Range(all) => (all.start.max(range.start)..all.end.min(range.end), &[][..]),
            Self::Bitsets(bitsets) => (0..0, &bitsets[..]),
        };
        let overlapping = bitsets
            .iter()
            .filter(move |(start, _)| start + 100 > range.start && *start < range.end);
        let members = overlapping.flat_map(|&(start, bits)| {
            (0..100)
                .filter(move |n| bits >> n & 1 == 1)
                .map(move |n| start + n)
        });
        contiguous.chain(members.filter(move |number| range.contains(number)))
    }
}

/// Searches blocks on one thread, and reuses its buffers between them.
#[derive(Default)]
pub(super) struct BlockSearcher {
    /// Each proper prefix of the previous block's prefix, with the neighbors of its frontier.
    /// Consecutive blocks share most entries, so a block's frontier usually costs one intersection.
    prefix_path: Vec<(Number, CellSet)>,
    batch: Vec<PaddedIndex>,
    /// One mask for each 100 numbers of the block.
    spelled_suffixes: Vec<SuffixMask>,
    /// For each inner node, a bitset of the digits whose subtrees are complete. The root is node 1,
    /// and the children of node `n` are `10 * n + digit`.
    complete_children: Vec<u16>,
    /// For each trie level, a buffer in which neighbors are partitioned by digit.
    buckets: Vec<Vec<PaddedIndex>>,
}

impl BlockSearcher {
    pub fn search_block(
        &mut self,
        board: &Board,
        block: NumberBlock,
        control: &Control,
    ) -> Result<MissingSet, Canceled> {
        let start = block.range().start;
        let is_pruned =
            |prefix| block.repeat_pruning == RepeatPruning::Enabled && has_repeated_digit(prefix);
        if is_pruned(block.prefix) {
            return Ok(MissingSet::Bitsets(Vec::new()));
        }
        let frontier = &self.compute_frontier(board, block.prefix);
        if frontier.is_empty() {
            return Ok(MissingSet::Range(block.range()));
        }
        if block.suffix_length < 2 {
            // If `suffix_length` is 0, the block contains only its prefix, which is spelled.
            let mut bitsets = Vec::new();
            if block.suffix_length == 1 {
                let next = board.collect_digits(&board.compute_neighbors(frontier));
                let missing_digits = DigitSet::ALL.bits() & !next.bits();
                if missing_digits != 0 {
                    bitsets.push((start, u128::from(missing_digits)));
                }
            }
            return Ok(MissingSet::Bitsets(bitsets));
        }

        let masks = board.get_suffix_masks(control)?;
        self.spelled_suffixes.clear();
        self.spelled_suffixes.resize(
            power_of_ten(block.suffix_length - 2) as usize,
            SuffixMask::default(),
        );
        if block.suffix_length < LEAF_DIGITS {
            let mut next_word = 0;
            while !is_full(self.spelled_suffixes[0]) {
                next_word = frontier.collect_indices(next_word, CELLS_PER_LEAF, &mut self.batch);
                if self.batch.is_empty() {
                    break;
                }
                let mut suffixes = self.spelled_suffixes[0];
                for &index in &self.batch {
                    suffixes |= masks[index as usize];
                }
                self.spelled_suffixes[0] = suffixes;
            }
        } else {
            // The move count is a const parameter, so that the inner loops unroll.
            match board.move_offsets.len() {
                4 => self.traverse_trie::<4>(board, masks, block, frontier, control),
                5 => self.traverse_trie::<5>(board, masks, block, frontier, control),
                8 => self.traverse_trie::<8>(board, masks, block, frontier, control),
                _ => self.traverse_trie::<9>(board, masks, block, frontier, control),
            }?;
        }
        let mut bitsets = Vec::new();
        for (mask_start, &mask) in (start..).step_by(100).zip(&self.spelled_suffixes) {
            if !is_full(mask) && !is_pruned(mask_start / 100) {
                bitsets.push((mask_start, get_missing_suffixes(mask)));
            }
        }
        Ok(MissingSet::Bitsets(bitsets))
    }

    /// Returns the frontier of `prefix`, and updates `prefix_path`.
    fn compute_frontier(&mut self, board: &Board, prefix: Number) -> CellSet {
        let length = count_digits(prefix);
        for (depth, digit) in decimal_digits(prefix).enumerate() {
            let current_prefix = prefix / power_of_ten(length - 1 - depth);
            let is_last = depth + 1 == length;
            let is_cached = self
                .prefix_path
                .get(depth)
                .is_some_and(|&(cached_prefix, _)| cached_prefix == current_prefix);
            if is_cached && !is_last {
                continue;
            }
            self.prefix_path.truncate(depth);
            let digit_cells = board.digit_cells(digit);
            let frontier = match self.prefix_path.last() {
                Some((_, neighbors)) => neighbors.compute_intersection(digit_cells),
                None => digit_cells.clone(),
            };
            if is_last || frontier.is_empty() {
                return frontier;
            }
            let neighbors = board.compute_neighbors(&frontier);
            self.prefix_path.push((current_prefix, neighbors));
        }
        unreachable!("a number has at least one digit")
    }

    fn traverse_trie<const MOVES: usize>(
        &mut self,
        board: &Board,
        masks: &[SuffixMask],
        block: NumberBlock,
        frontier: &CellSet,
        control: &Control,
    ) -> Result<(), Canceled> {
        let level_count = block.suffix_length - LEAF_DIGITS;
        let first_leaf = power_of_ten(level_count) as usize;
        self.complete_children.clear();
        self.complete_children.resize(first_leaf / 5, 0);
        if block.repeat_pruning == RepeatPruning::Enabled {
            for (node, complete_children) in self.complete_children.iter_mut().enumerate() {
                let last_digit = if node == 1 {
                    block.prefix as usize % 10
                } else {
                    node % 10
                };
                *complete_children = 1 << last_digit;
            }
        }
        self.buckets
            .resize_with(level_count.max(self.buckets.len()), Vec::new);
        let mut traversal = TrieTraversal::<MOVES> {
            move_offsets: board.move_offsets[..]
                .try_into()
                .expect("MOVES equals move_offsets.len()"),
            digits: &board.digits,
            masks: &masks[..board.digits.len()],
            leaves: self.spelled_suffixes.as_chunks_mut().0,
            first_leaf,
            complete_children: &mut self.complete_children,
        };
        // A child node receives about `MOVES / 10` times as many cells as its parent.
        let batch_size = CELLS_PER_LEAF * first_leaf / MOVES.pow(level_count as u32);
        let mut next_word = 0;
        loop {
            control.check_canceled()?;
            next_word = frontier.collect_indices(next_word, batch_size, &mut self.batch);
            if self.batch.is_empty()
                || traversal.visit_node(&self.batch, 1, &mut self.buckets[..level_count])
            {
                return Ok(());
            }
        }
    }
}

struct TrieTraversal<'a, const MOVES: usize> {
    move_offsets: [i32; MOVES],
    digits: &'a [u8],
    masks: &'a [SuffixMask],
    leaves: &'a mut [[SuffixMask; 10]],
    first_leaf: usize,
    complete_children: &'a mut [u16],
}

impl<const MOVES: usize> TrieTraversal<'_, MOVES> {
    /// Marks the numbers below `node` that are spelled from `cells`. Returns `true` if it is complete.
    fn visit_node(
        &mut self,
        cells: &[PaddedIndex],
        node: usize,
        levels: &mut [Vec<PaddedIndex>],
    ) -> bool {
        let Some((buckets, deeper_levels)) = levels.split_first_mut() else {
            return self.fill_leaf(cells, node - self.first_leaf);
        };
        let ranges = partition_neighbors(cells, self.digits, self.move_offsets, buckets);
        for (digit, range) in ranges.into_iter().enumerate() {
            let next = &buckets[range];
            let is_complete = self.complete_children[node] >> digit & 1 == 1;
            if is_complete || next.is_empty() {
                continue;
            }
            if self.visit_node(next, node * 10 + digit, deeper_levels) {
                self.complete_children[node] |= 1 << digit;
            }
        }
        self.complete_children[node] == DigitSet::ALL.bits()
    }

    #[inline(never)]
    fn fill_leaf(&mut self, cells: &[PaddedIndex], leaf: usize) -> bool {
        // Each move has its own accumulators, so the moves of a cell have no data dependency.
        // Entries above 9 absorb the sentinel.
        let mut rows = [[SuffixMask::default(); 16]; MOVES];
        let digits = self.digits;
        // `masks` gets the length of `digits`, so that one bounds check serves both slices.
        let masks = &self.masks[..digits.len()];
        let move_offsets = self.move_offsets;
        // These are plain loops because `array::map` is not inlined across codegen units.
        for &cell in cells {
            for move_index in 0..MOVES {
                let index = cell.wrapping_add_signed(move_offsets[move_index]) as usize;
                rows[move_index][usize::from(digits[index] & 15)] |= masks[index];
            }
        }
        let mut common_suffixes = !SuffixMask::default();
        for (digit, spelled) in self.leaves[leaf].iter_mut().enumerate() {
            for row in &rows {
                *spelled |= row[digit];
            }
            common_suffixes &= *spelled;
        }
        is_full(common_suffixes)
    }
}

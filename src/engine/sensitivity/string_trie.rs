//! A trie of digit strings of one length, from which a search removes those that a board spells.
//!
//! As in the full search, the last two digits of a string are a bit in a mask, and start cells are
//! read in batches. A subtree is skipped once it is empty, so most searches read few cells.

use super::{
    suffix_cache::SuffixCache,
    work_budget::{Interruption, WorkBudget},
};
use crate::engine::{
    Board, CellSet, Number, neighbor_partition::partition_neighbors, number::power_of_ten,
    padded_layout::PaddedIndex,
};

/// Batches grow between these sizes: a small one allows an early exit, and a large one amortizes
/// the traversal.
const MIN_BATCH_SIZE: usize = 128;
const MAX_BATCH_SIZE: usize = 2048;
const CELLS_PER_EXIT_CHECK: usize = 16;

/// The strings that start with one prefix.
pub(super) enum StringTrie {
    /// The nonempty subtrees, each with its digit.
    Branch(Vec<(u8, Self)>),
    /// Bit `n` is set if the prefix followed by the suffix `n` is a member.
    Leaf(u128),
}

impl StringTrie {
    pub const fn is_empty(&self) -> bool {
        match self {
            Self::Branch(children) => children.is_empty(),
            Self::Leaf(suffixes) => *suffixes == 0,
        }
    }

    /// Appends the decimal value of each string to `values`. `prefix` is the value of this node.
    pub fn collect_values(&self, prefix: Number, suffix_length: usize, values: &mut Vec<Number>) {
        match self {
            Self::Branch(children) => {
                for (digit, child) in children {
                    child.collect_values(prefix * 10 + Number::from(*digit), suffix_length, values);
                }
            }
            Self::Leaf(suffixes) => {
                let members = (0..100).filter(|suffix| suffixes >> suffix & 1 == 1);
                values.extend(members.map(|suffix| prefix * power_of_ten(suffix_length) + suffix));
            }
        }
    }
}

/// Searches one board on one thread, and reuses its buffers between tries.
pub(super) struct TrieSearcher<'a> {
    board: &'a Board,
    budget: &'a WorkBudget<'a>,
    suffix_cache: SuffixCache<'a>,
    /// Buffers for [`partition_neighbors`] that no node of the current path uses.
    unused_buffers: Vec<Vec<PaddedIndex>>,
    /// The moves that have not yet been charged to `budget`.
    move_count: usize,
}

impl<'a> TrieSearcher<'a> {
    pub fn new(board: &'a Board, budget: &'a WorkBudget<'a>) -> Self {
        Self {
            board,
            budget,
            suffix_cache: SuffixCache::new(board),
            unused_buffers: Vec::new(),
            move_count: 0,
        }
    }

    /// Removes from `trie` the strings that a walk spells after a cell of `start_cells`.
    pub fn remove_spelled(
        &mut self,
        trie: &mut StringTrie,
        start_cells: &CellSet,
        suffix_length: usize,
    ) -> Result<(), Interruption> {
        let (mut batch, mut batch_size, mut next_word) = (Vec::new(), MIN_BATCH_SIZE, 0);
        while !trie.is_empty() {
            next_word = start_cells.collect_indices(next_word, batch_size, &mut batch);
            if batch.is_empty() {
                break;
            }
            // The move count is a const parameter, so that the inner loops unroll.
            match self.board.move_offsets.len() {
                4 => self.visit_node::<4>(trie, &batch, suffix_length),
                5 => self.visit_node::<5>(trie, &batch, suffix_length),
                8 => self.visit_node::<8>(trie, &batch, suffix_length),
                _ => self.visit_node::<9>(trie, &batch, suffix_length),
            }
            self.budget
                .charge_moves(std::mem::take(&mut self.move_count))?;
            batch_size = (batch_size + batch_size / 2).min(MAX_BATCH_SIZE);
        }
        Ok(())
    }

    fn visit_node<const MOVES: usize>(
        &mut self,
        node: &mut StringTrie,
        cells: &[PaddedIndex],
        suffix_length: usize,
    ) {
        match node {
            StringTrie::Leaf(suffixes) => {
                for &index in cells {
                    *suffixes &= !self.suffix_cache.get_suffixes(index, suffix_length);
                    if *suffixes == 0 {
                        break;
                    }
                }
            }
            // If the cache covers the board, reading every neighbor's mask is faster than partitioning by digit.
            StringTrie::Branch(children)
                if matches!(children[0].1, StringTrie::Leaf(_))
                    && self.suffix_cache.covers_board() =>
            {
                self.remove_triples::<MOVES>(children, cells);
            }
            StringTrie::Branch(children) => {
                self.move_count += cells.len() * MOVES;
                let mut buckets = self.unused_buffers.pop().unwrap_or_default();
                let (digits, move_offsets) = (&self.board.digits, self.get_move_offsets::<MOVES>());
                let ranges = partition_neighbors(cells, digits, move_offsets, &mut buckets);
                children.retain_mut(|(digit, child)| {
                    let next_cells = &buckets[ranges[usize::from(*digit)].clone()];
                    if !next_cells.is_empty() {
                        self.visit_node::<MOVES>(child, next_cells, suffix_length);
                    }
                    !child.is_empty()
                });
                self.unused_buffers.push(buckets);
            }
        }
    }

    fn get_move_offsets<const MOVES: usize>(&self) -> [i32; MOVES] {
        std::array::from_fn(|index| self.board.move_offsets[index])
    }

    /// `leaves` are the children of one node, and `cells` are in its frontier.
    #[inline(never)]
    fn remove_triples<const MOVES: usize>(
        &mut self,
        leaves: &mut Vec<(u8, StringTrie)>,
        cells: &[PaddedIndex],
    ) {
        let move_offsets = self.get_move_offsets::<MOVES>();
        for chunk in cells.chunks(CELLS_PER_EXIT_CHECK) {
            self.move_count += chunk.len() * MOVES;
            let triples = self
                .suffix_cache
                .collect_triples(chunk.iter().copied(), &move_offsets);
            leaves.retain_mut(|(digit, leaf)| {
                if let StringTrie::Leaf(suffixes) = leaf {
                    *suffixes &= !triples[usize::from(*digit)];
                }
                !leaf.is_empty()
            });
            if leaves.is_empty() {
                break;
            }
        }
    }
}

//! Bitsets of cells. Advancing a frontier costs a few shifts for each word of 64 cells.

use std::ops::Range;

use multiversion::multiversion;

use super::{
    bitset_storage::BitsetStorage,
    padded_layout::{PaddedIndex, PaddedLayout},
};
use crate::grid::{Cell, Size};

/// A set of cells of one grid, such as a frontier.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellSet {
    layout: PaddedLayout,
    words: BitsetStorage,
}

impl CellSet {
    pub(crate) fn new_empty(size: Size) -> Self {
        let layout = PaddedLayout { size };
        Self {
            layout,
            words: BitsetStorage::Dense(vec![0; layout.word_count()]),
        }
    }

    /// Creates a sparse set from strictly ascending `indices`.
    pub(super) fn from_indices(layout: PaddedLayout, indices: Vec<PaddedIndex>) -> Self {
        let words = BitsetStorage::from_indices(indices, layout.word_count());
        Self { layout, words }
    }

    /// Returns `true` if `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.layout.size.contains(cell) && self.contains_index(self.layout.get_index(cell))
    }

    #[inline]
    pub(super) fn contains_index(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Returns the number of cells in the set.
    pub fn len(&self) -> usize {
        count_ones(&self.words)
    }

    /// Returns `true` if the set has no cells.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Iterates over the cells in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.indices().map(|index| self.layout.cell_at(index))
    }

    /// Returns the first member after `cell` in row-major order, wrapping around at the end.
    pub(crate) fn find_next(&self, cell: Cell) -> Option<Cell> {
        let start = self.layout.get_index(cell) + 1;
        let next_index = set_bits(&self.words, start / 64..self.words.len())
            .find(|&index| index as usize >= start);
        next_index
            .or_else(|| self.indices().next())
            .map(|index| self.layout.cell_at(index))
    }

    /// Returns the last member before `cell` in row-major order, wrapping around at the start.
    pub(crate) fn find_previous(&self, cell: Cell) -> Option<Cell> {
        let find_last_below = |end: usize| {
            let find_last_in_word = |word: usize| {
                set_bits(&self.words, word..word + 1)
                    .filter(|&index| (index as usize) < end)
                    .last()
            };
            (0..end.div_ceil(64)).rev().find_map(find_last_in_word)
        };
        let previous_index = find_last_below(self.layout.get_index(cell))
            .or_else(|| find_last_below(self.layout.interior_range().end));
        previous_index.map(|index| self.layout.cell_at(index))
    }

    /// Returns the number of members before `cell` in row-major order, or `None` if it is not one.
    pub(crate) fn get_rank(&self, cell: Cell) -> Option<usize> {
        let index = self.layout.get_index(cell);
        self.contains(cell).then(|| {
            let lower_bits = self.words[index / 64] & ((1 << (index % 64)) - 1);
            count_ones(&self.words[..index / 64]) + count_ones(&[lower_bits])
        })
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = PaddedIndex> {
        let (indices, words) = match &self.words {
            BitsetStorage::Dense(words) => (&[][..], &words[..]),
            BitsetStorage::Sparse(sparse) => (&sparse.indices[..], &[][..]),
        };
        set_bits(words, 0..words.len()).chain(indices.iter().copied())
    }

    pub(super) fn get_words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub(crate) fn set_member(&mut self, cell: Cell, is_member: bool) {
        let index = self.layout.get_index(cell);
        let bit = 1 << (index % 64);
        if is_member {
            self.words[index / 64] |= bit;
        } else {
            self.words[index / 64] &= !bit;
        }
    }

    pub(super) fn count_intersection(&self, other: &Self) -> usize {
        count_common_ones(&self.words, &other.words)
    }

    pub(super) fn intersects_with(&self, other: &Self) -> bool {
        self.words
            .iter()
            .zip(other.words.iter())
            .any(|(a, b)| a & b != 0)
    }

    /// Returns the members of both sets. The result is sparse if `self` is.
    pub(super) fn compute_intersection(&self, other: &Self) -> Self {
        if matches!(self.words, BitsetStorage::Sparse(_)) {
            let indices = self
                .indices()
                .filter(|&index| other.contains_index(index as usize));
            return Self::from_indices(self.layout, indices.collect());
        }
        let word_pairs = self.words.iter().zip(other.words.iter());
        Self {
            layout: self.layout,
            words: BitsetStorage::Dense(word_pairs.map(|(a, b)| a & b).collect()),
        }
    }

    pub(super) fn into_union(mut self, other: &Self) -> Self {
        for (word, other) in self.words.iter_mut().zip(other.words.iter()) {
            *word |= other;
        }
        self
    }

    /// Returns the members of `mask` whose index is that of a member of `self` plus one of `offsets`.
    pub(super) fn dilate_within(&self, offsets: &[i32], mask: &Self) -> Self {
        let mut words = vec![0; self.words.len()];
        dilate_words(&mut words, &self.words, offsets, &mask.words);
        Self {
            layout: self.layout,
            words: BitsetStorage::Dense(words),
        }
    }

    /// Fills `indices` with the members of whole words, from `start_word` on, until it has at least
    /// `min_count` or the set ends. Returns the index of the first unread word.
    pub(super) fn collect_indices(
        &self,
        start_word: usize,
        min_count: usize,
        indices: &mut Vec<PaddedIndex>,
    ) -> usize {
        collect_set_bits(&self.words, start_word, min_count, indices)
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count_ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count_common_ones(a: &[u64], b: &[u64]) -> usize {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a & b).count_ones() as usize)
        .sum()
}

/// Iterates over the indices of the set bits in `words[range]`.
fn set_bits(words: &[u64], range: Range<usize>) -> impl Iterator<Item = PaddedIndex> {
    range.flat_map(|index| {
        let remainders =
            std::iter::successors(Some(words[index]), |word| Some(word & word.wrapping_sub(1)));
        remainders
            .take_while(|&remaining_bits| remaining_bits != 0)
            .map(move |remaining_bits| index as PaddedIndex * 64 + remaining_bits.trailing_zeros())
    })
}

/// Frontiers are sparse, so the exit branch of a loop over a word's bits is often mispredicted.
/// This writes entries four at a time, and advances by the word's population count.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn collect_set_bits(
    words: &[u64],
    start_word: usize,
    min_count: usize,
    indices: &mut Vec<PaddedIndex>,
) -> usize {
    indices.resize(min_count + 64, 0);
    let mut index = start_word;
    let mut length = 0;
    while length < min_count && index < words.len() {
        let mut remaining_bits = words[index];
        let output = &mut indices[length..length + 64];
        length += remaining_bits.count_ones() as usize;
        for chunk in output.as_chunks_mut::<4>().0 {
            for entry in chunk {
                *entry = index as PaddedIndex * 64 + remaining_bits.trailing_zeros();
                remaining_bits &= remaining_bits.wrapping_sub(1);
            }
            if remaining_bits == 0 {
                break;
            }
        }
        index += 1;
    }
    indices.truncate(length);
    index
}

/// Computes `target = (target | source << offset | ...) & mask` over multiword integers.
#[multiversion(targets("x86_64+avx2"))]
fn dilate_words(target: &mut [u64], source: &[u64], offsets: &[i32], mask: &[u64]) {
    for &offset in offsets {
        // Word `i` combines the high bits of source word `i - word_shift - 1` with the low bits of
        // source word `i - word_shift`.
        let word_shift = offset.div_euclid(64) as isize;
        let bit_shift = offset.rem_euclid(64) as u32;
        let funnel_shift = |low: u64, high: u64| high << bit_shift | low >> 1 >> (63 - bit_shift);
        let target_start = (word_shift + 1).max(0) as usize;
        let source_start = (-word_shift - 1).max(0) as usize;
        let pairs = source[source_start..]
            .iter()
            .zip(&source[source_start + 1..]);
        for (target, (&low, &high)) in target[target_start..].iter_mut().zip(pairs) {
            *target |= funnel_shift(low, high);
        }
        // The first and last words of `source` are paired with zero.
        let last = source.len() - 1;
        for (index, word) in [
            (word_shift, funnel_shift(0, source[0])),
            (
                last as isize + word_shift + 1,
                funnel_shift(source[last], 0),
            ),
        ] {
            if let Some(target) = target.get_mut(index as usize) {
                *target |= word;
            }
        }
    }
    for (target, mask) in target.iter_mut().zip(mask) {
        *target &= mask;
    }
}

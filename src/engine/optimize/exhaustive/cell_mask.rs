//! A fixed-width bitset of cells, which fits in one register for a grid of up to 64 cells.

use std::{
    array, iter,
    ops::{BitAnd, BitOr, Not},
};

/// Bit `i` stands for cell `i`. The words are in descending order of significance, so that the
/// derived order is that of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CellMask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> CellMask<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn from_cell(cell: usize) -> Self {
        let word_index = WORDS - 1 - cell / 64 % WORDS;
        Self(array::from_fn(|index| {
            u64::from(index == word_index) << (cell % 64)
        }))
    }

    /// Returns the cells whose index is less than `end`.
    #[inline(always)]
    pub fn from_range_below(end: usize) -> Self {
        Self(array::from_fn(|index| {
            let bit_count = end.saturating_sub((WORDS - 1 - index) * 64);
            !u64::MAX.unbounded_shl(bit_count as u32)
        }))
    }

    #[inline(always)]
    pub fn count_cells(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Removes the cell with the lowest index, and returns it.
    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<usize> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        let bit = self.0[index].trailing_zeros() as usize;
        self.0[index] &= self.0[index] - 1;
        Some((WORDS - 1 - index) * 64 + bit)
    }

    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        iter::from_fn(move || self.pop_first())
    }
}

impl<const WORDS: usize> FromIterator<usize> for CellMask<WORDS> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let masks = cells.into_iter().map(Self::from_cell);
        masks.fold(Self::EMPTY, BitOr::bitor)
    }
}

impl<const WORDS: usize> BitAnd for CellMask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> BitOr for CellMask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> Not for CellMask<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|index| !self.0[index]))
    }
}

//! A bitset of the suffixes 000 to 999, whose spare bits hold ten frontiers.
//!
//! There is one *lane* of 128 bits for each first digit. Its low 100 bits stand for the pairs that
//! can follow that digit, and its high 28 bits for the cells that hold it, by slot. So one union over
//! the frontier of a prefix gives both its spelled suffixes and the frontiers of its ten extensions.

use std::array;

use wide::u64x2;

use crate::engine::Number;

const PAIR_COUNT: usize = 100;
/// How many cells of one digit have a slot.
pub(super) const MAX_CLASS_SIZE: usize = 128 - PAIR_COUNT;
pub(super) const BIT_COUNT: usize = 10 * 128;
/// The position of slot 0 in the high word of a lane.
const SLOT_SHIFT: usize = PAIR_COUNT - 64;

/// A plain aligned array, so that its operations use the widest vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct SuffixSet([u64; 20]);

/// Returns the pairs of `digit` and any digit in the bitset `next_digits`, or none if `digit` is 10.
#[inline(always)]
pub(super) fn build_lane(digit: u8, next_digits: u16) -> u64x2 {
    let pairs = u128::from(next_digits) << ((10 * digit) & 127) & ((1 << PAIR_COUNT) - 1);
    u64x2::from_array([pairs as u64, (pairs >> 64) as u64])
}

/// Returns a lane with only the bit of `slot`.
pub(super) fn build_slot_lane(slot: u8) -> u64x2 {
    u64x2::from_array([0, 1 << SLOT_SHIFT << slot])
}

impl SuffixSet {
    pub fn from_predicate(contains: impl Fn(Number) -> bool) -> Self {
        let mut set = Self::default();
        for suffix in (0..1000).filter(|&suffix| contains(suffix)) {
            let bit = (suffix / 100 * 128 + suffix % 100) as usize;
            set.0[bit / 64] |= 1 << (bit % 64);
        }
        set
    }

    /// Adds the lowest absent slot of `digit` and returns it, or returns `None` if none is absent.
    pub fn allocate_slot(&mut self, digit: u8) -> Option<u8> {
        let slot = self.get_slots(digit.into()).trailing_ones() as u8;
        if usize::from(slot) == MAX_CLASS_SIZE {
            return None;
        }
        self.toggle_slot(digit, slot);
        Some(slot)
    }

    pub fn toggle_slot(&mut self, digit: u8, slot: u8) {
        self.0[2 * usize::from(digit) + 1] ^= 1 << SLOT_SHIFT << slot;
    }

    /// Returns the suffix that the bit at `index` stands for.
    pub const fn get_suffix(index: usize) -> Number {
        (index / 128 * 100 + index % 128) as Number
    }

    /// Returns a bitset of the slots of `digit`.
    #[inline(always)]
    pub const fn get_slots(&self, digit: usize) -> u64 {
        self.0[2 * digit + 1] >> SLOT_SHIFT
    }

    #[inline(always)]
    pub fn clear_bits(&mut self) {
        *self = Self::default();
    }

    /// ORs `lane` into the lane of `digit`, unless `digit` exceeds 9.
    #[inline(always)]
    pub fn add_lane(&mut self, digit: u8, lane: u64x2) {
        let lanes: &mut [u64x2] = bytemuck::cast_slice_mut(&mut self.0);
        if let Some(target) = lanes.get_mut(usize::from(digit)) {
            *target |= lane;
        }
    }

    #[inline(always)]
    pub fn compute_union(&self, other: &Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    pub fn compute_difference(&self, other: &Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    #[inline(always)]
    pub fn count_bits(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Calls `on_bit` with the index of each set bit, in ascending order.
    #[inline(always)]
    pub fn for_each_set_bit(&self, mut on_bit: impl FnMut(usize)) {
        // Most words are zero, and a branch on each would often be mispredicted.
        let mut nonzero_words = 0_u32;
        for (index, &word) in self.0.iter().enumerate() {
            nonzero_words |= u32::from(word != 0) << index;
        }
        while nonzero_words != 0 {
            let index = nonzero_words.trailing_zeros() as usize;
            nonzero_words &= nonzero_words - 1;
            let mut bits = self.0[index];
            while bits != 0 {
                on_bit(index * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

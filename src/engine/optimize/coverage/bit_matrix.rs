//! A 16×16 bit matrix: a set of numbers with one infix, with a row for each prefix and a column for each suffix.

use std::{
    array,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::affix::AffixSet;

pub(super) const MATRIX_SIDE: usize = 16;

/// For each 8-bit mask, eight rows: all ones where the mask has a 1, and otherwise all zeros.
static EXPANDED_ROW_MASKS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut mask = 1_usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)];
        table[mask][mask.trailing_zeros() as usize] = u16::MAX;
        mask += 1;
    }
    table
};

/// A plain aligned array, so that the compiler can keep it in one 256-bit vector register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct BitMatrix16([u16; MATRIX_SIDE]);

impl BitMatrix16 {
    /// Sets the bit of each pair of a prefix in `prefixes` and a suffix in `suffixes`.
    #[inline(always)]
    pub fn from_outer_product(prefixes: AffixSet, suffixes: AffixSet) -> Self {
        // `array::map` would not be inlined across codegen units.
        let [low, high] = prefixes.bits().to_le_bytes();
        let get_rows = |mask: u8| EXPANDED_ROW_MASKS[usize::from(mask)];
        let rows = [get_rows(low), get_rows(high)];
        Self(bytemuck::cast(rows)) & Self([suffixes.bits(); MATRIX_SIDE])
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Calls `on_bit` with the row-major index of each set bit, in ascending order.
    #[inline(always)]
    pub fn for_each_set_bit(self, mut on_bit: impl FnMut(usize)) {
        if self.is_empty() {
            return;
        }
        for (half, mut bits) in bytemuck::cast::<_, [u128; 2]>(self.0)
            .into_iter()
            .enumerate()
        {
            while bits != 0 {
                on_bit(128 * half + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

macro_rules! impl_bitwise_operator {
    ($trait:ident, $method:ident) => {
        impl $trait for BitMatrix16 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|row| self.0[row].$method(other.0[row])))
            }
        }
    };
}

impl_bitwise_operator!(BitAnd, bitand);
impl_bitwise_operator!(BitOr, bitor);
impl_bitwise_operator!(BitXor, bitxor);

impl Not for BitMatrix16 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|row| !self.0[row]))
    }
}

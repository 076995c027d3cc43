//! Affixes: the digits that extend an interior walk at one end.
//!
//! Most affixes are one digit. The first numbers above a power of ten all start with 10 to 14, so those
//! *two-digit prefixes* are affixes too. They cover one more digit with the same interior walks, whereas
//! longer interior walks would be up to eight times as many.

use std::ops::{BitAnd, BitOr, Not};

/// A digit from 0 to 9, a two-digit prefix from 10 to 14, or `EMPTY_AFFIX`.
pub(super) type Affix = usize;

/// No further digit. It is available at every cell.
pub(super) const EMPTY_AFFIX: Affix = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AffixSet(u16);

impl AffixSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u16::MAX);
    pub const DIGITS: Self = Self::from_range_below(10);

    /// Returns the set of `affix` alone, or the empty set if `affix` is from 16 to 31.
    #[inline(always)]
    pub const fn from_affix(affix: Affix) -> Self {
        Self((1_u32 << affix) as u16)
    }

    pub const fn from_range_below(end: Affix) -> Self {
        Self((1 << end) - 1)
    }

    #[inline(always)]
    pub const fn contains(self, affix: Affix) -> bool {
        self.0 & Self::from_affix(affix).0 != 0
    }

    #[inline(always)]
    pub const fn toggle_affix(&mut self, affix: Affix) {
        self.0 ^= Self::from_affix(affix).0;
    }

    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }
}

impl BitOr for AffixSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for AffixSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for AffixSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

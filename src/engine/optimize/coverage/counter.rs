//! A bit-sliced counter, which updates the cover counts of all numbers with one infix in parallel.

use super::bit_matrix::BitMatrix16;

/// 256 counters of 12 bits, stored as one matrix for each bit plane.
///
/// Counts wrap at 4096. That can make a spelled number look missing until its count changes, but never
/// the reverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// A fixed field order keeps the fields that every update reads contiguous.
#[repr(C)]
pub(super) struct BitSlicedCounter {
    low_planes: [BitMatrix16; 4],
    /// The union of `high_planes`: the counts of 16 or more. With it, most updates do not read those planes.
    high_nonzero: BitMatrix16,
    high_planes: [BitMatrix16; 8],
}

impl BitSlicedCounter {
    /// Increments or decrements the counters in `mask`. Returns the mask of all nonzero counters.
    #[inline(always)]
    pub fn update_counts<const ADD: bool>(&mut self, mask: BitMatrix16) -> BitMatrix16 {
        let carry = propagate_carry::<ADD>(&mut self.low_planes, mask);
        if !carry.is_empty() {
            propagate_carry::<ADD>(&mut self.high_planes, carry);
            self.high_nonzero = compute_union(&self.high_planes);
        }
        self.nonzero_mask()
    }

    #[inline(always)]
    pub fn nonzero_mask(&self) -> BitMatrix16 {
        compute_union(&self.low_planes) | self.high_nonzero
    }
}

/// Ripple-carry increment or decrement of the counters in `carry`. Returns the carry out of the last plane.
#[inline(always)]
fn propagate_carry<const ADD: bool>(
    planes: &mut [BitMatrix16],
    mut carry: BitMatrix16,
) -> BitMatrix16 {
    for plane in planes {
        let sum = *plane ^ carry;
        carry = carry & if ADD { *plane } else { sum };
        *plane = sum;
    }
    carry
}

#[inline(always)]
fn compute_union(planes: &[BitMatrix16]) -> BitMatrix16 {
    let mut union = BitMatrix16::default();
    for &plane in planes {
        union = union | plane;
    }
    union
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::optimize::coverage::affix::AffixSet;

    #[test]
    fn count_is_nonzero_up_to_4095_and_returns_to_zero() {
        let mask =
            BitMatrix16::from_outer_product(AffixSet::from_affix(3), AffixSet::from_affix(7));
        let mut counter = BitSlicedCounter::default();
        for count in 1..4096 {
            assert_eq!(counter.update_counts::<true>(mask), mask, "up to {count}");
        }
        for count in (1..4095).rev() {
            assert_eq!(
                counter.update_counts::<false>(mask),
                mask,
                "down to {count}"
            );
        }
        assert!(counter.update_counts::<false>(mask).is_empty());
        assert_eq!(counter, BitSlicedCounter::default());
    }
}

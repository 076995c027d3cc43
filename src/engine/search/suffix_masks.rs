//! Suffix masks: for each cell, the two-digit suffixes that a walk from it can spell next.

use std::ops::{BitOr, ControlFlow, Range};

use multiversion::multiversion;

use crate::{
    engine::{Board, Canceled, Control, board::SuffixMask, parallel},
    grid::DigitSet,
};

const FULL_LANE: u64 = (1 << 50) - 1;

/// Returns the complement of `mask`, with suffix `n` as bit `n`.
#[inline]
pub(super) fn get_missing_suffixes(mask: SuffixMask) -> u128 {
    let [low, high] = mask.to_array();
    u128::from(low ^ FULL_LANE) | u128::from(high ^ FULL_LANE) << 50
}

#[inline]
pub(super) fn is_full(mask: SuffixMask) -> bool {
    mask.to_array() == [FULL_LANE; 2]
}

impl Board {
    /// Returns the mask at each padded index. The first call builds all masks.
    pub(super) fn get_suffix_masks(&self, control: &Control) -> Result<&[SuffixMask], Canceled> {
        if let Some(masks) = self.suffix_masks.masks.get() {
            return Ok(masks);
        }
        // The lock prevents a concurrent duplicate build. `get_or_init` alone cannot be canceled.
        let _guard = self.suffix_masks.build_lock.lock();
        if let Some(masks) = self.suffix_masks.masks.get() {
            return Ok(masks);
        }
        let masks = build_suffix_masks(self, control)?;
        Ok(self.suffix_masks.masks.get_or_init(|| masks))
    }
}

/// Processes the board in bands that fit in the CPU cache.
fn build_suffix_masks(board: &Board, control: &Control) -> Result<Vec<SuffixMask>, Canceled> {
    let interior = board.layout.interior_range();
    let band_length = (8 * board.layout.max_offset()).clamp(1 << 12, 1 << 16);
    // Zeroed pages are mapped on first use, and the padding rows are never written.
    let mut masks: Vec<SuffixMask> = bytemuck::zeroed_vec(board.digits.len());
    let bands = (interior.start..)
        .step_by(band_length)
        .zip(masks[interior].chunks_mut(band_length));
    let fill = |scratch: &mut BandScratch, (start, band)| {
        fill_band(board, band, start, scratch);
        Ok(())
    };
    parallel::map_parallel_ordered(control, bands, fill, ControlFlow::Continue)?;
    Ok(masks)
}

#[derive(Default)]
struct BandScratch {
    digit_bits: Vec<u16>,
    next_digits: Vec<u16>,
    suffixes: Vec<[u64; 2]>,
}

#[multiversion(targets("x86_64+avx2+bmi2"))]
fn fill_band(board: &Board, band: &mut [SuffixMask], start: usize, scratch: &mut BandScratch) {
    let BandScratch {
        digit_bits,
        next_digits,
        suffixes,
    } = scratch;
    let offsets: Vec<i32> = board.move_offsets.iter().map(|offset| 2 * offset).collect();
    // Write first: reading an untouched page and then writing it causes two page faults.
    band.fill(SuffixMask::default());
    for neighbor_range in board.layout.expand_range(start..start + band.len()) {
        next_digits.clear();
        next_digits.resize(neighbor_range.len(), 0);
        for outer_range in board.layout.expand_range(neighbor_range.clone()) {
            digit_bits.clear();
            digit_bits.extend(
                board.digits[outer_range.clone()]
                    .iter()
                    .map(|&digit| (1_u32 << (digit & 15)) as u16 & DigitSet::ALL.bits()),
            );
            gather_or(
                next_digits,
                neighbor_range.start,
                digit_bits,
                outer_range.start,
                &board.move_offsets,
            );
        }

        // A suffix that starts on a cell is that cell's digit followed by a neighbor's digit.
        suffixes.clear();
        let cells = board.digits[neighbor_range.clone()]
            .iter()
            .zip(next_digits.iter());
        suffixes.extend(cells.map(|(&digit, &next)| build_suffix_mask(digit, next)));
        gather_or(
            bytemuck::cast_slice_mut::<_, u64>(band),
            2 * start,
            suffixes.as_flattened(),
            2 * neighbor_range.start,
            &offsets,
        );
    }
}

/// Returns the mask of `digit` followed by any digit in the bitset `next`.
/// For 7 and {0, 3}, the suffixes are 70 and 73: bits 20 and 23 of the second lane.
#[inline(always)]
fn build_suffix_mask(digit: u8, next: u16) -> [u64; 2] {
    // Without a branch or a table, the loop over the cells is vectorized. The sentinel fits in neither lane.
    let shift = 10 * u32::from(digit);
    let build_lane = |shift: u32| u64::from(next).unbounded_shl(shift) & FULL_LANE;
    [build_lane(shift), build_lane(shift.wrapping_sub(50))]
}

/// Computes `target[i] |= source[i + offset]` for each of `offsets`, in padded indices. The first
/// elements of the slices have the indices `target_start` and `source_start`.
#[inline(always)]
fn gather_or<T: Copy + BitOr<Output = T>>(
    target: &mut [T],
    target_start: usize,
    source: &[T],
    source_start: usize,
    offsets: &[i32],
) {
    let get_shift = |offset: i32| target_start as isize + offset as isize - source_start as isize;
    // The part of `range` for which `offset` stays within `source`.
    let clip_range = |range: Range<usize>, offset: i32| {
        let clamp = |index: isize| index.clamp(range.start as isize, range.end as isize) as usize;
        clamp(-get_shift(offset))..clamp(source.len() as isize - get_shift(offset))
    };
    let get_source_slice = |range: &Range<usize>, offset: i32| {
        source
            .get(range.start.wrapping_add_signed(get_shift(offset))..)
            .unwrap_or_default()
    };
    // Four offsets share one pass where all are in bounds. OR is idempotent, so one may repeat.
    for chunk in offsets.chunks(4) {
        let unrolled_offsets = [0, 1, 2, 3].map(|index| chunk[index % chunk.len()]);
        let common_range = unrolled_offsets
            .into_iter()
            .fold(0..target.len(), clip_range);
        let [a, b, c, d] = unrolled_offsets.map(|offset| get_source_slice(&common_range, offset));
        for ((((target, &a), &b), &c), &d) in target[common_range.clone()]
            .iter_mut()
            .zip(a)
            .zip(b)
            .zip(c)
            .zip(d)
        {
            *target = *target | a | b | c | d;
        }
        for remainder in [0..common_range.start, common_range.end..target.len()] {
            if remainder.is_empty() {
                continue;
            }
            for offset in unrolled_offsets {
                let range = clip_range(remainder.clone(), offset);
                let source = get_source_slice(&range, offset);
                for (target, &source) in target[range].iter_mut().zip(source) {
                    *target = *target | source;
                }
            }
        }
    }
}

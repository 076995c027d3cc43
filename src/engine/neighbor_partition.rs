//! One move of a sparse frontier, shared by the full search and the incremental one.

use std::ops::Range;

use super::padded_layout::PaddedIndex;

/// The size of the direct-mapped table that filters duplicate cells. A miss costs only time.
const DEDUP_TABLE_SIZE: usize = 1024;

/// Partitions the neighbors of `cells` by their entry in `digits`, without most duplicates.
/// Returns the range of `buckets` for each digit.
#[inline(never)]
pub(super) fn partition_neighbors<const MOVES: usize>(
    cells: &[PaddedIndex],
    digits: &[u8],
    move_offsets: [i32; MOVES],
    buckets: &mut Vec<PaddedIndex>,
) -> [Range<usize>; 10] {
    let capacity = cells.len() * MOVES;
    // The eleventh bucket absorbs the sentinel.
    buckets.resize(buckets.len().max(11 * capacity), 0);
    let (mut dedup_table, buckets) = ([0; DEDUP_TABLE_SIZE], &mut buckets[..]);
    let mut ends: [usize; 16] = std::array::from_fn(|digit| digit * capacity);
    for &cell in cells {
        for offset in move_offsets {
            let index = cell.wrapping_add_signed(offset);
            let end = &mut ends[usize::from(digits[index as usize] & 15)];
            let hash = index.wrapping_mul(0x9e37_79b1) >> (32 - DEDUP_TABLE_SIZE.ilog2());
            let entry = &mut dedup_table[hash as usize];
            // A duplicate is written and later overwritten, which avoids an unpredictable branch.
            buckets[*end] = index;
            *end += usize::from(*entry != index);
            *entry = index;
        }
    }
    std::array::from_fn(|digit| digit * capacity..ends[digit])
}

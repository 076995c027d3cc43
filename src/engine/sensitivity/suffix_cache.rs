//! Computes suffix masks on demand, since building all of a large board's takes longer than a frame.

use wide::u64x2;

use crate::engine::{Board, padded_layout::PaddedIndex};

/// The most digits that a mask covers.
pub(super) const MAX_SUFFIX_LENGTH: usize = 2;
/// The maximum entry count. It covers every board that king moves allow, unless the board is very narrow.
const MAX_CACHE_SIZE: usize = 1 << 15;

/// A direct-mapped cache. Suffix `n` is bit `n` of a mask.
pub(super) struct SuffixCache<'a> {
    board: &'a Board,
    /// The cell of each entry of `masks`. Index 0 is padding, so it marks an unused entry.
    tags: Vec<PaddedIndex>,
    masks: Vec<u64x2>,
}

impl<'a> SuffixCache<'a> {
    pub fn new(board: &'a Board) -> Self {
        let size = board.digits.len().next_power_of_two().min(MAX_CACHE_SIZE);
        Self {
            board,
            tags: vec![0; size],
            masks: bytemuck::zeroed_vec(size),
        }
    }

    /// Returns `true` if no mask is computed twice.
    pub const fn covers_board(&self) -> bool {
        self.board.digits.len() <= self.tags.len()
    }

    /// Returns the strings of `length` digits that a walk can spell after the cell at `index`.
    #[inline]
    pub fn get_suffixes(&mut self, index: PaddedIndex, length: usize) -> u128 {
        match length {
            0 => 1,
            1 => collect_next_digits(self.board, index).into(),
            _ => bytemuck::cast(get_pairs(
                self.board,
                &mut self.tags,
                &mut self.masks,
                index,
            )),
        }
    }

    /// For each digit, returns the two-digit strings that can follow it after one of `cells`.
    /// `move_offsets` are the board's. If their count is a constant, the inner loop unrolls.
    #[inline(always)]
    pub fn collect_triples(
        &mut self,
        cells: impl Iterator<Item = PaddedIndex>,
        move_offsets: &[i32],
    ) -> [u128; 16] {
        let (digits, tags) = (&self.board.digits[..], &mut self.tags[..]);
        let masks = &mut self.masks[..tags.len()];
        // Entries above 9 absorb the sentinel, which avoids a branch.
        let mut triples = [u64x2::default(); 16];
        for cell in cells {
            for &offset in move_offsets {
                let index = cell.wrapping_add_signed(offset);
                let pairs = get_pairs(self.board, tags, masks, index);
                triples[usize::from(digits[index as usize] & 15)] |= pairs;
            }
        }
        bytemuck::cast(triples)
    }
}

/// Takes the fields of a [`SuffixCache`] as slices, which a caller's loop can keep in registers.
#[inline(always)]
fn get_pairs(
    board: &Board,
    tags: &mut [PaddedIndex],
    masks: &mut [u64x2],
    index: PaddedIndex,
) -> u64x2 {
    let slot = index as usize & (tags.len() - 1);
    if tags[slot] != index {
        tags[slot] = index;
        masks[slot] = bytemuck::cast(collect_next_pairs(board, index));
    }
    masks[slot]
}

#[inline]
fn collect_next_digits(board: &Board, index: PaddedIndex) -> u32 {
    let neighbors = board.neighbor_digits(index);
    neighbors.fold(0, |digits, (_, digit)| digits | 1 << digit) & 0x3ff
}

#[inline(never)]
fn collect_next_pairs(board: &Board, index: PaddedIndex) -> u128 {
    // A move from the padding could leave the board.
    if board.digits[index as usize] >= 10 {
        return 0;
    }
    let neighbors = board.neighbor_digits(index);
    neighbors
        .filter(|&(_, digit)| digit < 10)
        .fold(0, |pairs, (neighbor, digit)| {
            pairs | u128::from(collect_next_digits(board, neighbor)) << (10 * digit)
        })
}

//! A grid and its rules in the representation that the search uses.

use std::sync::{Arc, Mutex, OnceLock};

use wide::{u8x16, u64x2};

use super::{
    CellSet,
    padded_layout::{PaddedIndex, PaddedLayout},
};
use crate::grid::{Cell, Digit, Grid, Rules, Size};

/// The entry of `Board::digits` for padding and for an empty cell.
const SENTINEL: u8 = 10;

#[inline]
pub(super) fn encode_cell(cell: Option<Digit>) -> u8 {
    cell.map_or(SENTINEL, Digit::value)
}

/// A bitset of the suffixes 00 to 99, with 50 in each lane. A union is one vector instruction.
pub(super) type SuffixMask = u64x2;

/// The first search that needs `masks` builds them, while it holds `build_lock`.
#[derive(Debug, Default)]
pub(super) struct SuffixMaskCache {
    pub masks: OnceLock<Vec<SuffixMask>>,
    pub build_lock: Mutex<()>,
}

impl Clone for SuffixMaskCache {
    /// A copy of the masks would take 16 bytes for each cell, so a clone starts empty.
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A grid that is prepared for queries under one set of rules. Threads can share it.
///
/// ```
/// use digitwalk::{engine::{Board, Control}, grid::{Grid, Rules}};
///
/// let board = Board::new(&Grid::from_rows([[1, 2], [3, 4]])?, Rules::default());
/// assert_eq!(board.answer(&Control::default())?, 5);
/// assert!(board.can_spell(1243));
/// assert!(!board.can_spell(14));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    grid: Arc<Grid>,
    pub(super) rules: Rules,
    pub(super) layout: PaddedLayout,
    /// The digit or `SENTINEL` at each padded index.
    pub(super) digits: Vec<u8>,
    /// The difference between padded indices for each move that `rules` allow.
    pub(super) move_offsets: Vec<i32>,
    pub(super) digit_bitsets: [CellSet; 10],
    pub(super) nonempty_cells: CellSet,
    pub(super) suffix_masks: SuffixMaskCache,
}

impl Board {
    /// Prepares `grid` for queries, in time linear in its cell count.
    ///
    /// # Panics
    /// If `grid` has more cells than `rules` allow, since a search would not end in practical time.
    /// [`Rules::admit`] does the same check and returns an error.
    #[track_caller]
    pub fn new(grid: &Grid, rules: Rules) -> Self {
        Self::from_shared_grid(Arc::new(grid.clone()), rules)
    }

    /// Like [`Self::new`], without a copy of `grid`.
    #[track_caller]
    pub fn from_shared_grid(grid: Arc<Grid>, rules: Rules) -> Self {
        let size = grid.size();
        if let Err(error) = rules.admit(size) {
            panic!("cannot solve the grid: {error}; check the size with Rules::admit first");
        }
        let layout = PaddedLayout { size };
        let mut digits = vec![SENTINEL; layout.word_count() * 64];
        let padded_rows = digits[layout.interior_range()].chunks_mut(layout.stride());
        for (padded_row, row) in padded_rows.zip(grid.rows()) {
            for (entry, &cell) in padded_row.iter_mut().zip(row) {
                *entry = encode_cell(cell);
            }
        }
        let digit_bitsets: [_; 10] =
            std::array::from_fn(|digit| build_bitset(&digits, digit as u8, size));
        let move_offsets = rules
            .move_offsets()
            .map(|(down, right)| (down * layout.stride() as isize + right) as i32)
            .collect();
        let nonempty_cells = digit_bitsets
            .iter()
            .fold(CellSet::new_empty(size), CellSet::into_union);
        Self {
            grid,
            rules,
            layout,
            digits,
            move_offsets,
            digit_bitsets,
            nonempty_cells,
            suffix_masks: SuffixMaskCache::default(),
        }
    }

    /// Returns the grid that the board was built from.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Replaces the digit in `cell`, which must not be empty, and returns the old digit.
    pub(super) fn replace_digit(&mut self, cell: Cell, digit: Digit) -> Digit {
        let old_digit = Arc::make_mut(&mut self.grid)[cell]
            .replace(digit)
            .expect("the cell is not empty");
        self.digits[self.layout.get_index(cell)] = digit.value();
        self.digit_bitsets[old_digit.index()].set_member(cell, false);
        self.digit_bitsets[digit.index()].set_member(cell, true);
        self.suffix_masks.masks.take();
        old_digit
    }

    /// Returns the size of the grid.
    pub const fn size(&self) -> Size {
        self.layout.size
    }

    /// Returns the rules that the board was built with.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the cells that contain `digit`.
    pub const fn digit_cells(&self, digit: Digit) -> &CellSet {
        &self.digit_bitsets[digit.index()]
    }

    /// Iterates over the index and the entry of `digits` after each move from the cell at `index`.
    #[inline]
    pub(super) fn neighbor_digits(
        &self,
        index: PaddedIndex,
    ) -> impl Iterator<Item = (PaddedIndex, u8)> {
        self.move_offsets.iter().map(move |&offset| {
            let neighbor = index.wrapping_add_signed(offset);
            (neighbor, self.digits[neighbor as usize])
        })
    }

    /// Returns every cell of the grid, including the empty ones.
    pub(super) fn build_full_set(&self) -> CellSet {
        let mut digits = vec![SENTINEL; self.digits.len()];
        for row in digits[self.layout.interior_range()].chunks_mut(self.layout.stride()) {
            row[..self.size().columns()].fill(0);
        }
        build_bitset(&digits, 0, self.size())
    }
}

/// Returns the cells whose entry in the padded array `digits` equals `digit`.
fn build_bitset(digits: &[u8], digit: u8, size: Size) -> CellSet {
    let mut cells = CellSet::new_empty(size);
    for (word, entries) in cells
        .get_words_mut()
        .iter_mut()
        .zip(digits.as_chunks::<64>().0)
    {
        // A local variable stays in a register, which `*word` would not.
        let mut bits = 0;
        for (quarter, &lanes) in entries.as_chunks::<16>().0.iter().enumerate() {
            let matches = u8x16::from_array(lanes).simd_eq(u8x16::splat(digit));
            bits |= u64::from(matches.to_bitmask()) << (16 * quarter);
        }
        *word = bits;
    }
    cells
}

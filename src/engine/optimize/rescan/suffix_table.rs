//! For each cell of a grid, the three digits that a walk from it can spell next with king moves.

use wide::u64x2;

use super::suffix_set::{MAX_CLASS_SIZE, SuffixSet, build_lane, build_slot_lane};
use crate::grid::{Cell, Digit, Size};

/// The most rows or columns of a grid.
pub(super) const MAX_SIDE: usize = 16;
/// The digit of the border, of an empty cell and of a removed one.
const NO_DIGIT: u8 = 10;
/// The positions of a cell's neighbors in a [`Layer`], where the cell itself is at (1, 1).
const NEIGHBORS: [(usize, usize); 8] = [
    (0, 0),
    (0, 1),
    (0, 2),
    (1, 0),
    (1, 2),
    (2, 0),
    (2, 1),
    (2, 2),
];

/// A value for each cell, within a border. The fixed size makes every neighbor a constant offset.
struct Layer<T>([[T; MAX_SIDE + 2]; MAX_SIDE + 2]);

impl<T: Copy> Layer<T> {
    const fn new(value: T) -> Self {
        Self([[value; MAX_SIDE + 2]; MAX_SIDE + 2])
    }

    /// `cell.row` and `cell.column` are already below `MAX_SIDE`; `%` lets the compiler drop the bounds checks.
    #[inline(always)]
    const fn get_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.row % MAX_SIDE + 1][cell.column % MAX_SIDE + 1]
    }

    #[inline(always)]
    const fn get_neighbor(&self, cell: Cell, (row, column): (usize, usize)) -> T {
        self.0[cell.row % MAX_SIDE + row][cell.column % MAX_SIDE + column]
    }
}

pub(super) struct SuffixTable {
    pub size: Size,
    digits: Layer<u8>,
    /// Each cell's index among the cells with its digit, or `None` if all `MAX_CLASS_SIZE` slots are in use. A cell
    /// without a slot is in no prefix's frontier, so the missing count is overestimated.
    slots: Layer<Option<u8>>,
    /// The pairs of digits that start on each cell.
    own_pairs: Layer<u64x2>,
    /// The pairs that can follow each cell, and its slot.
    lanes: Layer<u64x2>,
    /// For each digit and slot, the three-digit suffixes that can follow the cell, and the slots of its neighbors.
    pub entries: [[SuffixSet; MAX_CLASS_SIZE]; 10],
    /// The slots of all cells, which are the frontiers of the one-digit prefixes.
    pub root: SuffixSet,
    /// The corners of a rectangle around the cells that changed since the last update.
    dirty_corners: Option<[Cell; 2]>,
}

impl SuffixTable {
    /// All cells start empty.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            digits: Layer::new(NO_DIGIT),
            slots: Layer::new(None),
            own_pairs: Layer::new(u64x2::ZERO),
            lanes: Layer::new(u64x2::ZERO),
            entries: Default::default(),
            root: SuffixSet::default(),
            dirty_corners: None,
        }
    }

    /// `index` is row-major. The entries are stale until [`Self::update_entries`] is called.
    pub fn set_digit(&mut self, index: usize, digit: Option<Digit>) {
        let cell = self.size.cell_at(index);
        if let Some(old_slot) = *self.slots.get_mut(cell) {
            self.root.toggle_slot(*self.digits.get_mut(cell), old_slot);
        }
        *self.slots.get_mut(cell) = digit.and_then(|digit| self.root.allocate_slot(digit.value()));
        *self.digits.get_mut(cell) = digit.map_or(NO_DIGIT, Digit::value);
        let [first, last] = self.dirty_corners.unwrap_or([cell; 2]);
        self.dirty_corners = Some([
            Cell::new(first.row.min(cell.row), first.column.min(cell.column)),
            Cell::new(last.row.max(cell.row), last.column.max(cell.column)),
        ]);
    }

    /// Sets several cells. All their slots are released first, so that no class overflows in between.
    pub fn set_digits(&mut self, changes: impl Iterator<Item = (usize, Digit)> + Clone) {
        for (index, _) in changes.clone().skip(1) {
            self.set_digit(index, None);
        }
        for (index, digit) in changes {
            self.set_digit(index, Some(digit));
        }
    }

    /// Each of three passes extends the suffixes by one digit, and so reaches one cell further.
    #[inline(always)]
    pub fn update_entries(&mut self) {
        let Some(corners) = self.dirty_corners.take() else {
            return;
        };
        for_each_cell_near(
            corners,
            1,
            self.size,
            #[inline(always)]
            |cell| {
                let mut next_digits = 0_u16;
                for neighbor in NEIGHBORS {
                    next_digits |= 1 << self.digits.get_neighbor(cell, neighbor);
                }
                *self.own_pairs.get_mut(cell) =
                    build_lane(*self.digits.get_mut(cell), next_digits & 0x3ff);
            },
        );
        for_each_cell_near(
            corners,
            2,
            self.size,
            #[inline(always)]
            |cell| {
                let mut lane = self.slots.get_mut(cell).map_or_default(build_slot_lane);
                for neighbor in NEIGHBORS {
                    lane |= self.own_pairs.get_neighbor(cell, neighbor);
                }
                *self.lanes.get_mut(cell) = lane;
            },
        );
        for_each_cell_near(
            corners,
            3,
            self.size,
            #[inline(always)]
            |cell| {
                let Some(slot) = *self.slots.get_mut(cell) else {
                    return;
                };
                // All digits are read before any store, since a load may wait for a store's address.
                let mut digits = [0; 8];
                for (digit, neighbor) in digits.iter_mut().zip(NEIGHBORS) {
                    *digit = self.digits.get_neighbor(cell, neighbor);
                }
                let entry =
                    &mut self.entries[usize::from(*self.digits.get_mut(cell))][usize::from(slot)];
                entry.clear_bits();
                for (digit, neighbor) in digits.into_iter().zip(NEIGHBORS) {
                    entry.add_lane(digit, self.lanes.get_neighbor(cell, neighbor));
                }
            },
        );
    }
}

/// Calls `on_cell` for each cell within `distance` of the rectangle from `first` to `last`.
#[inline(always)]
fn for_each_cell_near(
    [first, last]: [Cell; 2],
    distance: usize,
    size: Size,
    mut on_cell: impl FnMut(Cell),
) {
    for row in first.row.saturating_sub(distance)..(last.row + distance + 1).min(size.rows()) {
        let end_column = (last.column + distance + 1).min(size.columns());
        for column in first.column.saturating_sub(distance)..end_column {
            on_cell(Cell::new(row, column));
        }
    }
}

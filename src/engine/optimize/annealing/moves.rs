//! The moves of the local search.

use crate::{
    engine::optimize::adjacency::Adjacency,
    grid::{Digit, Region, Size},
};

/// Cells are row-major indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchMove {
    /// Samples a digit for the cell from all ten.
    Resample(usize),
    Assign(usize, Digit),
    /// Swaps two adjacent cells with common neighbors, which exist only with king moves. A swap preserves most of
    /// their adjacent digit pairs, so it often costs far less than any new digit in one of the cells.
    Swap([usize; 2]),
    /// Exchanges the two digits that `cells` hold throughout `region` of a grid of `size`.
    Exchange {
        cells: [usize; 2],
        region: Region,
        size: Size,
    },
    /// Exchanges two digits in the whole grid. The partition of the cells by digit is unchanged, but another
    /// digit gets the best cells, which no sequence of local moves could achieve.
    Relabel([Digit; 2]),
}

impl SearchMove {
    pub(super) const KIND_COUNT: usize = 4;

    pub(super) const fn kind_index(self) -> usize {
        match self {
            Self::Resample(_) | Self::Assign(..) => 0,
            Self::Swap(_) => 1,
            Self::Exchange { .. } => 2,
            Self::Relabel(_) => 3,
        }
    }

    /// Returns the cells of a local move, or none for a global one.
    pub(super) fn cells(&self) -> &[usize] {
        match self {
            Self::Resample(cell) | Self::Assign(cell, _) => std::slice::from_ref(cell),
            Self::Swap(cells) | Self::Exchange { cells, .. } => cells,
            Self::Relabel(_) => &[],
        }
    }

    /// Sets `changes` to each cell that the move changes in `digits`, with its new digit.
    /// `Resample` does not specify a digit, so it leaves `changes` empty.
    pub fn collect_changes(self, digits: &[Digit], changes: &mut Vec<(usize, Digit)>) {
        changes.clear();
        let exchange_digits = |[a, b]: [Digit; 2]| {
            move |cell: usize| match digits[cell] {
                digit if digit == a => Some((cell, b)),
                digit if digit == b => Some((cell, a)),
                _ => None,
            }
        };
        match self {
            Self::Resample(_) => {}
            Self::Assign(cell, digit) => changes.push((cell, digit)),
            Self::Swap([a, b]) => changes.extend([(a, digits[b]), (b, digits[a])]),
            Self::Exchange {
                cells,
                region,
                size,
            } => {
                let region_cells = region.cells().map(|cell| size.cell_index(cell));
                changes.extend(
                    region_cells.filter_map(exchange_digits(cells.map(|cell| digits[cell]))),
                );
                // An `Exchange` that changes only two cells duplicates a `Swap`.
                if changes.len() == 2 {
                    changes.clear();
                }
            }
            Self::Relabel(pair) => {
                changes.extend((0..digits.len()).filter_map(exchange_digits(pair)))
            }
        }
        changes.retain(|&(cell, digit)| digits[cell] != digit);
    }
}

/// Pairs `cell` with each lower index in the sorted `free_cells` that is eligible for a `Swap` with `cell`.
pub(crate) fn swap_pairs(
    cell: usize,
    adjacency: &Adjacency,
    free_cells: &[usize],
) -> impl Iterator<Item = [usize; 2]> {
    let has_common_neighbor = move |other: usize| {
        adjacency[other]
            .iter()
            .any(|third| adjacency[cell].contains(third))
    };
    let neighbors = adjacency[cell].iter().copied().map(usize::from);
    neighbors
        .filter(move |&other| {
            other < cell && has_common_neighbor(other) && free_cells.binary_search(&other).is_ok()
        })
        .map(move |other| [cell, other])
}

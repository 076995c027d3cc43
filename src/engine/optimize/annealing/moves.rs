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
    /// Adjacent cells with common neighbors, which need king moves. A swap preserves most of their adjacent
    /// digit pairs, so it often costs far less than any new digit in one of them.
    Swap([usize; 2]),
    /// Exchanges the two digits that `cells` hold throughout `region` of a grid of `size`.
    Exchange {
        cells: [usize; 2],
        region: Region,
        size: Size,
    },
    /// Exchanges two digits in the whole grid. It keeps the pattern, and changes which digit has
    /// the best cells in it, as no sequence of local moves could.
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
    /// `Resample` has no digit of its own, and so gives none.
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
                // That would only repeat a swap.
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

/// Pairs `cell` with each earlier one of the sorted `free_cells` that it can be swapped with.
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

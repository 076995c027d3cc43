//! Enumerates the candidates for one class: the subsets of the free cells that have a given size,
//! meet every quota, and leave enough edges.

use super::{cell_mask::CellMask, graph::CellGraph};

/// A class must have from `min_count` to `max_count` of `cells`.
#[derive(Clone, Copy)]
pub(super) struct Quota<const WORDS: usize> {
    pub cells: CellMask<WORDS>,
    pub min_count: usize,
    pub max_count: usize,
}

/// The cells that belong to no class yet.
#[derive(Clone, Copy)]
pub(super) struct FreeCells<const WORDS: usize> {
    pub cells: CellMask<WORDS>,
    /// The count of edges between two of `cells`.
    pub edge_count: usize,
}

/// A partial subset. It grows in descending order of cells, so each subset is reached once.
#[derive(Clone, Copy)]
struct Frame<const WORDS: usize> {
    selected: CellMask<WORDS>,
    /// The cells that are still to be tried as the next member.
    candidates: CellMask<WORDS>,
    free: FreeCells<WORDS>,
}

#[derive(Default)]
pub(super) struct SubsetEnumerator<const WORDS: usize> {
    pub quotas: Vec<Quota<WORDS>>,
    pub min_edge_count: usize,
    size: usize,
    stack: Vec<Frame<WORDS>>,
}

impl<const WORDS: usize> SubsetEnumerator<WORDS> {
    /// Restarts with the subsets of `size` cells whose last cell is at least `min_last_cell`.
    #[inline(always)]
    pub fn restart_enumeration(
        &mut self,
        free: FreeCells<WORDS>,
        size: usize,
        min_last_cell: usize,
    ) {
        self.size = size;
        self.stack.clear();
        self.push_frame(Frame {
            selected: CellMask::EMPTY,
            candidates: free.cells & !CellMask::from_range_below(min_last_cell),
            free,
        });
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.stack.is_empty()
    }

    /// Tries one more cell. If that completes a subset, returns it and the cells that it leaves free.
    /// Subsets are completed in ascending order.
    #[inline(always)]
    pub fn try_next_cell(
        &mut self,
        graph: &CellGraph<WORDS>,
    ) -> Option<(CellMask<WORDS>, FreeCells<WORDS>)> {
        let frame = self.stack.last_mut()?;
        let Some(cell) = frame.candidates.pop_first() else {
            self.stack.pop();
            return None;
        };
        let selected = frame.selected | CellMask::from_cell(cell);
        let free = FreeCells {
            cells: frame.free.cells & !selected,
            edge_count: frame.free.edge_count
                - (graph.neighbors[cell] & frame.free.cells).count_cells(),
        };
        if free.edge_count < self.min_edge_count {
            return None;
        }
        if self.stack.len() == self.size {
            return Some((selected, free));
        }
        self.push_frame(Frame {
            selected,
            candidates: free.cells & CellMask::from_range_below(cell),
            free,
        });
        None
    }

    /// Pushes `frame` with only the candidates that the quotas allow, unless a quota is out of reach.
    #[inline(always)]
    fn push_frame(&mut self, mut frame: Frame<WORDS>) {
        let remaining_count = self.size - self.stack.len();
        for quota in &self.quotas {
            let count = (frame.selected & quota.cells).count_cells();
            if count + remaining_count < quota.min_count {
                return;
            }
            if count + remaining_count == quota.min_count {
                frame.candidates = frame.candidates & quota.cells;
            }
            if count == quota.max_count {
                frame.candidates = frame.candidates & !quota.cells;
            }
        }
        self.stack.push(frame);
    }
}

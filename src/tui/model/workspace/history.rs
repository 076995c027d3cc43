//! The undo history of one document, as two stacks of changes.
//!
//! Applying a change returns its inverse, so editing, undo and redo share one code path. The
//! history is linear: an edit clears the redo stack. It knows nothing of files. The workspace
//! bounds its memory by dropping its oldest entries.

use std::{collections::VecDeque, sync::Arc};

use super::origin::Origin;
use crate::grid::{Axis, Cell, Digit, Grid, Region, Rules, Size, Transform};

/// Identifies the cells of one document at one time. Undo restores the earlier version, so equal
/// versions imply equal cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ContentVersion(pub(super) u32);

/// A reversible change to a document. The caller has validated the resulting size.
#[derive(Debug)]
pub(super) enum Change {
    /// Sets the entry's cell.
    SetCell(Option<Digit>),
    /// Overwrites the rectangle whose top left corner is the entry's cell.
    Patch(Box<Grid>),
    Resize(Box<Resize>),
    Transform(Transform),
    /// Inserts a row or column at an index.
    InsertLine(Axis, usize, Box<[Option<Digit>]>),
    RemoveLine(Axis, usize),
    SetRules(Rules),
    Replace(Box<Replacement>),
}

/// A grid that takes over a document: an optimizer result or a reloaded file.
#[derive(Debug)]
pub(super) struct Replacement {
    pub grid: Arc<Grid>,
    pub rules: Rules,
    pub origin: Origin,
    pub base_version: ContentVersion,
}

/// A new size, and the patches that fill the added cells. Added cells without a patch are empty.
#[derive(Debug)]
pub(super) struct Resize {
    pub size: Size,
    pub patches: Vec<(Cell, Grid)>,
}

impl Resize {
    /// Resizes `grid` and returns the inverse, which stores only the cropped cells.
    pub fn apply_to(self, grid: &mut Arc<Grid>) -> Self {
        let cropped = get_resize_regions(grid.size(), self.size)
            .map(|region| (region.corner, grid.window(region.corner, region.size)));
        let inverse = Self {
            size: grid.size(),
            patches: cropped.collect(),
        };
        let mut resized = grid.window(Cell::default(), self.size);
        for (corner, mut patch) in self.patches {
            resized.swap_with(corner, &mut patch);
        }
        *grid = Arc::new(resized);
        inverse
    }
}

/// Returns the cells of `outer` that lie outside `inner`, as a right strip and a bottom strip.
pub(super) fn get_resize_regions(outer: Size, inner: Size) -> impl Iterator<Item = Region> {
    let shared_row_count = outer.rows().min(inner.rows());
    let right_strip = (
        Cell::new(0, inner.columns()),
        Cell::new(shared_row_count - 1, outer.columns() - 1),
    );
    let bottom_strip = (Cell::new(inner.rows(), 0), outer.last_cell());
    [right_strip, bottom_strip]
        .into_iter()
        .filter(move |&(first, _)| outer.contains(first))
        .map(|(first, last)| Region::between(first, last))
}

/// A change, the cell where it was made, and the document's metadata after it.
#[derive(Debug)]
pub(super) struct UndoEntry {
    pub change: Change,
    pub cell: Cell,
    pub version: ContentVersion,
    pub has_user_edits: bool,
}

impl UndoEntry {
    /// Estimates the entry's memory, at one byte per stored cell.
    fn count_bytes(&self) -> usize {
        let cell_count = match &self.change {
            Change::Patch(patch) => patch.size().cell_count(),
            Change::Resize(resize) => {
                let patches = resize.patches.iter();
                patches.map(|(_, patch)| patch.size().cell_count()).sum()
            }
            Change::InsertLine(_, _, cells) => cells.len(),
            Change::Replace(replacement) => replacement.grid.size().cell_count(),
            Change::SetCell(_)
            | Change::Transform(_)
            | Change::RemoveLine(..)
            | Change::SetRules(_) => 0,
        };
        size_of::<Self>() + cell_count
    }
}

/// A stack of entries that tracks their total memory.
#[derive(Debug, Default)]
pub(super) struct UndoStack {
    entries: VecDeque<UndoEntry>,
    byte_count: usize,
    dropped_count: usize,
}

impl UndoStack {
    pub fn push(&mut self, entry: UndoEntry) {
        self.byte_count += entry.count_bytes();
        self.entries.push_back(entry);
    }

    pub fn pop(&mut self) -> Option<UndoEntry> {
        let entry = self.entries.pop_back()?;
        self.byte_count -= entry.count_bytes();
        Some(entry)
    }

    /// Frees the bottom entry. Returns `false` if the stack is empty.
    pub fn drop_oldest_entry(&mut self) -> bool {
        let Some(entry) = self.entries.pop_front() else {
            return false;
        };
        self.byte_count -= entry.count_bytes();
        self.dropped_count += 1;
        true
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    pub undo_stack: UndoStack,
    pub redo_stack: UndoStack,
}

impl History {
    /// Returns the number of changes in effect, including those whose entries were dropped.
    pub fn depth(&self) -> usize {
        self.undo_stack.dropped_count + self.undo_stack.entries.len()
    }

    pub const fn count_bytes(&self) -> usize {
        self.undo_stack.byte_count + self.redo_stack.byte_count
    }
}

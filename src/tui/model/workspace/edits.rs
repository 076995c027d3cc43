//! The changes that can be made to the active document. Each is one undo step.

use std::sync::Arc;

use super::{
    CellChange, Workspace,
    history::{Change, Replacement, Resize, UndoEntry, get_resize_regions},
    origin::Origin,
};
use crate::{
    grid::{Axis, Cell, Digit, Grid, Region, Rules, Size, SizeError, Transform},
    storage::Puzzle,
};

// A change that has no cell of its own records the cursor, to which undo and redo return.
impl Workspace {
    pub fn set_cell(&mut self, cell: Cell, new: Option<Digit>) {
        let old = self.grid()[cell];
        if old != new {
            self.commit_user_edit(Change::SetCell(new), cell);
            self.cell_change = Some((self.generation, CellChange { cell, old, new }));
        }
    }

    /// Overwrites the rectangle at `corner` with `patch`, which must fit in the grid.
    pub fn apply_patch(&mut self, corner: Cell, patch: Grid) {
        if self.grid().window(corner, patch.size()) != patch {
            self.commit_user_edit(Change::Patch(Box::new(patch)), corner);
        }
    }

    pub fn apply_transform(&mut self, transform: Transform) {
        self.commit_user_edit(Change::Transform(transform), self.cursor());
    }

    /// Inserts a row or column of empty cells at `index`.
    pub fn insert_line(&mut self, axis: Axis, index: usize) -> Result<(), SizeError> {
        let size = self.grid().get_resized_size(axis, 1)?;
        self.rules().admit(size)?;
        let change = Change::InsertLine(axis, index, Box::default());
        self.commit_user_edit(change, self.cursor());
        Ok(())
    }

    /// Removes the row or column that contains the cursor.
    pub fn remove_line(&mut self, axis: Axis) -> Result<(), SizeError> {
        self.grid().get_resized_size(axis, -1)?;
        let change = Change::RemoveLine(axis, self.cursor().coordinate_on(axis));
        self.commit_user_edit(change, self.cursor());
        Ok(())
    }

    /// Crops the grid, or pads it with empty cells.
    pub fn resize_grid(&mut self, size: Size) -> Result<(), SizeError> {
        self.rules().admit(size)?;
        if size != self.size() {
            let patches = Vec::new();
            let change = Change::Resize(Box::new(Resize { size, patches }));
            self.commit_user_edit(change, self.cursor());
        }
        Ok(())
    }

    /// Crops the grid, or pads it. Added cells are those that an earlier call cropped, or else those
    /// that `create_patch` returns for each added strip. This does not count as a user edit, so it does
    /// not make a random grid unsaved work.
    pub fn resize_and_fill(
        &mut self,
        size: Size,
        mut create_patch: impl FnMut(Size) -> Grid,
    ) -> Result<(), SizeError> {
        self.rules().admit(size)?;
        let document = self.get_document_mut();
        let mut uncropped_grid = document
            .uncropped_grid
            .take()
            .unwrap_or_else(|| Grid::clone(&document.grid));
        uncropped_grid.swap_with(Cell::default(), &mut Grid::clone(&document.grid));
        let is_restorable = uncropped_grid.size().contains(size.last_cell());
        let get_patch = |region: Region| {
            let patch = if is_restorable {
                uncropped_grid.window(region.corner, region.size)
            } else {
                create_patch(region.size)
            };
            (region.corner, patch)
        };
        let patches = get_resize_regions(size, document.grid.size())
            .map(get_patch)
            .collect();
        let entry = UndoEntry {
            change: Change::Resize(Box::new(Resize { size, patches })),
            cell: document.selection.cursor(),
            version: document.allocate_version(),
            has_user_edits: document.has_user_edits,
        };
        self.commit_entry(entry);
        self.get_document_mut().uncropped_grid = is_restorable.then_some(uncropped_grid);
        self.get_document_mut().restore_base_version();
        Ok(())
    }

    pub fn set_rules(&mut self, rules: Rules) -> Result<(), SizeError> {
        rules.admit(self.size())?;
        let document = self.document();
        self.commit_entry(UndoEntry {
            change: Change::SetRules(rules),
            cell: self.cursor(),
            version: document.version,
            has_user_edits: document.has_user_edits,
        });
        Ok(())
    }

    /// Replaces the grid and the rules, keeping the document's file and history.
    pub fn replace_puzzle(&mut self, puzzle: Puzzle, origin: Origin) {
        let version = self.get_document_mut().allocate_version();
        let replacement = Replacement {
            grid: puzzle.grid,
            rules: puzzle.rules,
            origin,
            base_version: version,
        };
        self.commit_entry(UndoEntry {
            change: Change::Replace(Box::new(replacement)),
            cell: self.cursor(),
            version,
            has_user_edits: false,
        });
    }

    /// Shows the first improvement of an optimizer run.
    pub fn apply_optimizer_result(&mut self, grid: Arc<Grid>) {
        let rules = self.rules();
        self.replace_puzzle(Puzzle { grid, rules }, Origin::Optimized);
    }

    /// Shows a later improvement, and merges it with the previous one so that a run is one undo step.
    pub fn amend_optimizer_result(&mut self, grid: Arc<Grid>) {
        self.apply_optimizer_result(grid);
        self.get_document_mut().history.undo_stack.pop();
    }

    fn commit_user_edit(&mut self, change: Change, cell: Cell) {
        let version = self.get_document_mut().allocate_version();
        self.commit_entry(UndoEntry {
            change,
            cell,
            version,
            has_user_edits: true,
        });
    }
}

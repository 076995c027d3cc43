//! An open grid, with its rules, its cursor, its undo history and its file.

use std::{mem, sync::Arc};

use super::{
    collection::CollectionEntry,
    history::{Change, ContentVersion, History, Replacement, UndoEntry, UndoStack},
    origin::Origin,
    selection::Selection,
};
use crate::{
    catalog::{self, Record},
    grid::{Cell, DigitSet, Grid, Rules, examples::Example},
    storage::{Puzzle, RulesLine, SourceFile},
    tui::action::DocumentId,
};

/// The file that a document was opened from or last saved to. Undo does not change it.
#[derive(Clone, Debug)]
pub struct BackingFile {
    pub source: SourceFile,
    /// The version of the document that the file holds; `None` for a recovered document.
    pub saved_version: Option<ContentVersion>,
    /// The document's rules when the file was last read or written. They differ from the file's
    /// rules line if flags override it. `None` if they are unknown.
    pub saved_rules: Option<Rules>,
    /// Another program has removed the file or made it unreadable, so it no longer holds the grid.
    pub is_lost: bool,
}

#[derive(Debug)]
pub struct Document {
    pub id: DocumentId,
    /// Shared with the analysis and its tasks, so an edit copies the grid.
    pub grid: Arc<Grid>,
    /// Invariant: the rules admit the grid's size.
    pub rules: Rules,
    /// Invariant: it is inside the grid.
    pub selection: Selection,
    pub origin: Origin,
    pub version: ContentVersion,
    pub file: Option<BackingFile>,
    /// Set if the grid is one of several that were read together.
    pub collection_entry: Option<CollectionEntry>,
    /// Whether the user changed the cells by other means than `+` and `-`.
    pub has_user_edits: bool,
    /// The version that `origin` produced.
    base_version: ContentVersion,
    last_allocated_version: ContentVersion,
    pub(super) history: History,
    /// The grid before consecutive `-` steps, from which `+` restores cells. Cleared when cells move.
    pub(super) uncropped_grid: Option<Grid>,
}

impl Document {
    pub fn new(puzzle: Puzzle, origin: Origin) -> Self {
        Self {
            id: DocumentId::allocate_range(1),
            grid: puzzle.grid,
            rules: puzzle.rules,
            selection: Selection::default(),
            origin,
            version: ContentVersion::default(),
            file: None,
            collection_entry: None,
            has_user_edits: false,
            base_version: ContentVersion::default(),
            last_allocated_version: ContentVersion::default(),
            history: History::default(),
            uncropped_grid: None,
        }
    }

    /// Creates a document from the grid of `entry` as it was read.
    pub fn from_entry(entry: CollectionEntry) -> Self {
        let puzzle = entry.collection.puzzles[entry.index].clone();
        let mut document = Self::new(puzzle, entry.collection.origin);
        document.id = entry.document_id();
        document.collection_entry = Some(entry);
        document
    }

    pub fn puzzle(&self) -> Puzzle {
        Puzzle {
            grid: Arc::clone(&self.grid),
            rules: self.rules,
        }
    }

    /// Describes where the grid came from, such as `seed 7` or `log.txt, grid 2 of 3`.
    pub fn format_label(&self) -> String {
        let origin = self.origin.format_label();
        match &self.collection_entry {
            Some(entry) if self.origin == Origin::Optimized => format!("{entry}, {origin}"),
            Some(entry) => entry.to_string(),
            // A seed is shown only while it reproduces the grid.
            None if self.is_modified() && matches!(self.origin, Origin::Random(_)) => {
                "random, changed".into()
            }
            None if self.is_modified() && self.is_reproducible() => format!("{origin}, resized"),
            None => origin,
        }
    }

    /// Returns the best known grid for this size and these rules.
    pub fn find_record(&self) -> Option<&'static Record> {
        catalog::find_record(self.grid.size(), self.rules)
    }

    /// Returns the digits from which a similar random grid is drawn.
    pub const fn random_digits(&self) -> DigitSet {
        match self.origin {
            Origin::Random(spec) => spec.digits,
            _ => DigitSet::ALL,
        }
    }

    /// Returns `true` if the cells differ from those that `origin` produced.
    pub fn is_modified(&self) -> bool {
        self.version != self.base_version
    }

    /// Restores `base_version` if `origin` is a seed or an example that produces the current cells.
    pub(super) fn restore_base_version(&mut self) {
        let origin_grid = match self.origin {
            Origin::Random(spec) if spec.size == self.grid.size() => Some(spec.generate_grid()),
            Origin::Example(name) => catalog::all_examples()
                .find(|example| example.name == name)
                .map(Example::grid),
            _ => None,
        };
        if origin_grid.as_ref() == Some(&self.grid) {
            self.version = self.base_version;
        }
    }

    pub fn is_optimizer_result(&self) -> bool {
        self.origin == Origin::Optimized && !self.is_modified()
    }

    /// Returns `true` if closing the document would lose work.
    pub fn is_unsaved(&self) -> bool {
        self.has_unsaved_changes() || self.file.as_ref().is_some_and(|file| file.is_lost)
    }

    /// Like [`Self::is_unsaved`], but ignores what other programs have done to the file.
    pub fn has_unsaved_changes(&self) -> bool {
        match &self.file {
            Some(file) => {
                file.saved_version != Some(self.version) || file.saved_rules != Some(self.rules)
            }
            None => !self.is_reproducible(),
        }
    }

    fn is_reproducible(&self) -> bool {
        // An unedited entry is stored by its collection, which is tracked as a whole.
        let is_in_collection = self.collection_entry.is_some() && self.origin != Origin::Optimized;
        !self.has_user_edits && (is_in_collection || self.origin.is_reproducible())
    }

    /// A save updates the file's rules line only if the user has changed the rules.
    pub fn rules_line_policy(&self) -> RulesLine {
        match &self.file {
            Some(file) if file.saved_rules == Some(self.rules) => RulesLine::Keep,
            _ => RulesLine::Update,
        }
    }

    /// Records that `source` holds the current version.
    pub fn attach_file(&mut self, source: SourceFile) {
        self.file = Some(BackingFile {
            source,
            saved_version: Some(self.version),
            saved_rules: Some(self.rules),
            is_lost: false,
        });
    }

    /// Removes the file after another document was saved to it. If this document was saved, the
    /// user has replaced it knowingly, so it does not become unsaved work.
    pub(super) fn detach_file(&mut self) {
        self.has_user_edits = self.is_unsaved();
        if !self.has_user_edits {
            self.origin = Origin::File;
            self.base_version = self.version;
        }
        self.file = None;
    }

    pub(super) const fn allocate_version(&mut self) -> ContentVersion {
        self.last_allocated_version.0 += 1;
        self.last_allocated_version
    }

    /// Applies `entry` as a new undo step.
    pub(super) fn commit_entry(&mut self, entry: UndoEntry) {
        let inverse = self.apply_entry(entry);
        self.history.undo_stack.push(inverse);
        self.history.redo_stack = UndoStack::default();
    }

    /// Reverts the last change. Returns `None` if the undo stack is empty.
    pub(super) fn undo_change(&mut self) -> Option<()> {
        let entry = self.history.undo_stack.pop()?;
        let inverse = self.replay_entry(entry);
        self.history.redo_stack.push(inverse);
        Some(())
    }

    /// Reapplies the last undone change. Returns `None` if the redo stack is empty.
    pub(super) fn redo_change(&mut self) -> Option<()> {
        let entry = self.history.redo_stack.pop()?;
        let inverse = self.replay_entry(entry);
        self.history.undo_stack.push(inverse);
        Some(())
    }

    /// Like [`Self::apply_entry`], and moves the cursor to the entry's cell unless that is selected.
    fn replay_entry(&mut self, entry: UndoEntry) -> UndoEntry {
        let inverse = self.apply_entry(entry);
        if !self
            .selection
            .region()
            .is_some_and(|region| region.contains(inverse.cell))
        {
            self.set_cursor(inverse.cell);
        }
        inverse
    }

    /// Moves the cursor to the cell that is nearest to `cell`, and ends the selection.
    pub fn set_cursor(&mut self, cell: Cell) {
        self.selection = Selection::from_cursor(self.grid.size().clamp_cell(cell));
    }

    /// Applies `entry` and returns its inverse.
    fn apply_entry(&mut self, entry: UndoEntry) -> UndoEntry {
        let old_size = self.grid.size();
        let change = self.apply_change(entry.change, entry.cell);
        if self.grid.size() != old_size {
            self.set_cursor(self.selection.cursor());
        }
        UndoEntry {
            change,
            cell: entry.cell,
            version: mem::replace(&mut self.version, entry.version),
            has_user_edits: mem::replace(&mut self.has_user_edits, entry.has_user_edits),
        }
    }

    fn apply_change(&mut self, change: Change, cell: Cell) -> Change {
        const VALIDATED: &str = "the size was validated before the change was committed";
        if !matches!(
            change,
            Change::SetCell(_) | Change::Patch(_) | Change::SetRules(_)
        ) {
            self.uncropped_grid = None;
        }
        match change {
            Change::SetCell(digit) => {
                let grid = Arc::make_mut(&mut self.grid);
                Change::SetCell(mem::replace(&mut grid[cell], digit))
            }
            Change::Patch(mut patch) => {
                Arc::make_mut(&mut self.grid).swap_with(cell, &mut patch);
                Change::Patch(patch)
            }
            Change::Resize(resize) => Change::Resize(Box::new(resize.apply_to(&mut self.grid))),
            Change::Transform(transform) => {
                Arc::make_mut(&mut self.grid).transform(transform);
                Change::Transform(transform.inverse())
            }
            Change::InsertLine(axis, index, cells) => {
                let grid = Arc::make_mut(&mut self.grid);
                grid.insert(axis, index, &cells).expect(VALIDATED);
                Change::RemoveLine(axis, index)
            }
            Change::RemoveLine(axis, index) => {
                let grid = Arc::make_mut(&mut self.grid);
                let cells = grid.remove(axis, index).expect(VALIDATED);
                Change::InsertLine(axis, index, cells.into())
            }
            Change::SetRules(rules) => Change::SetRules(mem::replace(&mut self.rules, rules)),
            Change::Replace(replacement) => Change::Replace(Box::new(Replacement {
                grid: mem::replace(&mut self.grid, replacement.grid),
                rules: mem::replace(&mut self.rules, replacement.rules),
                origin: mem::replace(&mut self.origin, replacement.origin),
                base_version: mem::replace(&mut self.base_version, replacement.base_version),
            })),
        }
    }
}

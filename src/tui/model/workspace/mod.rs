//! The open documents, and the order in which they were shown. Every change to a grid passes
//! through the [`Workspace`].
//!
//! Each document owns its undo history. The workspace adds a back stack and a forward stack of
//! visits, like a browser's. Undo reverts the changes of the current visit and then returns to the
//! previous visit, so `u` after `r` restores the earlier grid.

mod collection;
mod document;
mod edits;
mod history;
mod origin;
mod selection;
mod unsaved;

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    mem,
    sync::Arc,
};

use self::history::{History, UndoEntry};
pub use self::{
    collection::{CollectionEntry, GridCollection},
    document::{BackingFile, Document},
    history::ContentVersion,
    origin::Origin,
    selection::Selection,
    unsaved::UnsavedWork,
};
use crate::{
    grid::{Cell, Digit, Grid, Rules, Size},
    storage::{Puzzle, SourceFile},
    tui::action::DocumentId,
};

/// The limit on memory that is held only for undo. Beyond it the oldest steps are dropped.
const MAX_UNDO_BYTES: usize = 160 << 20;
const MAX_BACK_STACK_LENGTH: usize = 10_000;

/// Increases with every change, undo, redo and switch of document. Derived values use it as their key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Generation(u64);

impl Generation {
    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// An edit of a single cell.
#[derive(Clone, Copy, Debug)]
pub struct CellChange {
    pub cell: Cell,
    pub old: Option<Digit>,
    pub new: Option<Digit>,
}

/// A period during which one document was active.
#[derive(Debug)]
struct Visit {
    document_id: DocumentId,
    /// The depth of the document's history when the visit began.
    start_depth: usize,
    /// The depth when the visit ended; `None` for the newest visit.
    end_depth: Option<usize>,
}

#[derive(Debug)]
pub struct Workspace {
    /// Invariant: contains the document of every visit.
    documents: BTreeMap<DocumentId, Document>,
    unsaved_collections: Vec<Arc<GridCollection>>,
    current_visit: Visit,
    back_stack: VecDeque<Visit>,
    forward_stack: Vec<Visit>,
    generation: Generation,
    /// The generation that the last call of [`Self::select_collection_entry`] produced.
    selection_generation: Option<Generation>,
    /// The last single-cell edit, and the generation that it produced.
    cell_change: Option<(Generation, CellChange)>,
}

impl Workspace {
    pub fn new(document: Document) -> Self {
        let mut workspace = Self {
            documents: BTreeMap::new(),
            unsaved_collections: Vec::new(),
            current_visit: Visit {
                document_id: document.id,
                start_depth: 0,
                end_depth: None,
            },
            back_stack: VecDeque::new(),
            forward_stack: Vec::new(),
            generation: Generation::default(),
            selection_generation: None,
            cell_change: None,
        };
        workspace.insert_document(document);
        workspace
    }

    /// Returns the active document.
    pub fn document(&self) -> &Document {
        &self.documents[&self.current_visit.document_id]
    }

    pub(super) fn get_document_mut(&mut self) -> &mut Document {
        let document = self.documents.get_mut(&self.current_visit.document_id);
        document.expect("every visit has a document")
    }

    pub fn find_document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.get(&id)
    }

    pub fn grid(&self) -> &Grid {
        &self.document().grid
    }

    pub fn size(&self) -> Size {
        self.grid().size()
    }

    pub fn rules(&self) -> Rules {
        self.document().rules
    }

    pub fn cursor(&self) -> Cell {
        self.document().selection.cursor()
    }

    pub const fn generation(&self) -> Generation {
        self.generation
    }

    /// Returns the last step, if it was an edit of a single cell.
    pub fn cell_change(&self) -> Option<CellChange> {
        let (generation, change) = self.cell_change?;
        (generation == self.generation).then_some(change)
    }

    /// Adds `document` and makes it active.
    pub fn open_document(&mut self, document: Document) {
        let id = document.id;
        self.insert_document(document);
        self.start_visit(id);
    }

    /// Activates an open document, or the first grid of an unsaved collection.
    pub fn show_work(&mut self, id: DocumentId) {
        let mut collections = self.unsaved_collections.iter();
        if let Some(collection) = collections.find(|collection| collection.id == id) {
            let collection = Arc::clone(collection);
            self.select_collection_entry(CollectionEntry {
                collection,
                index: 0,
            });
        } else if self.documents.contains_key(&id) {
            self.start_visit(id);
        }
    }

    /// Activates the document of `entry`. The cursor stays, and consecutive selections are one undo step.
    pub fn select_collection_entry(&mut self, entry: CollectionEntry) {
        let (id, cursor) = (entry.document_id(), self.cursor());
        if id == self.current_visit.document_id {
            return;
        }
        if self.selection_generation == Some(self.generation)
            && let Some(previous_visit) = self.back_stack.pop_back()
        {
            self.current_visit = previous_visit;
        }
        let document = self.documents.entry(id);
        document
            .or_insert_with(|| Document::from_entry(entry))
            .set_cursor(cursor);
        self.start_visit(id);
        self.selection_generation = Some(self.generation);
    }

    /// Replaces the active document with `puzzle`, which another program has written to its file.
    pub fn reload_document(&mut self, puzzle: Puzzle, source: SourceFile) {
        if (&*puzzle.grid, puzzle.rules) != (self.grid(), self.rules()) {
            self.replace_puzzle(puzzle, Origin::File);
        }
        self.get_document_mut().attach_file(source);
    }

    /// Reverts one step. Returns `None` if there is none.
    pub fn undo_step(&mut self) -> Option<()> {
        if self.undo_in_current_visit().is_none() {
            let previous_visit = self.back_stack.pop_back()?;
            let undone_visit = mem::replace(&mut self.current_visit, previous_visit);
            self.forward_stack.push(undone_visit);
        }
        self.generation.0 += 1;
        Some(())
    }

    fn undo_in_current_visit(&mut self) -> Option<()> {
        let start_depth = self.current_visit.start_depth;
        let document = self.get_document_mut();
        if document.history.depth() <= start_depth {
            return None;
        }
        let version = document.version;
        let has_unsaved_result = document.is_optimizer_result() && document.is_unsaved();
        let result = has_unsaved_result.then(|| document.puzzle());
        document.undo_change()?;
        // An optimizer result may have taken hours, so undoing it keeps it as a separate document.
        if let Some(result) = result
            && document.version != version
        {
            self.insert_document(Document::new(result, Origin::Optimized));
        }
        Some(())
    }

    /// Repeats one undone step. Returns `None` if there is none.
    pub fn redo_step(&mut self) -> Option<()> {
        let depth = self.document().history.depth();
        let is_visit_complete = self.current_visit.end_depth.is_some_and(|end| depth >= end);
        if is_visit_complete {
            let next_visit = self.forward_stack.pop()?;
            let previous_visit = mem::replace(&mut self.current_visit, next_visit);
            self.back_stack.push_back(previous_visit);
        } else {
            self.get_document_mut().redo_change()?;
            self.discard_copy_of_optimizer_result();
        }
        self.generation.0 += 1;
        Some(())
    }

    /// Closes the document that undo made of an optimizer result, once redo has restored the result.
    fn discard_copy_of_optimizer_result(&mut self) {
        let active = self.document();
        let copy = self.documents.values().find(|other| {
            other.id != active.id
                && other.is_optimizer_result()
                && Arc::ptr_eq(&other.grid, &active.grid)
        });
        if let Some(copy) = copy {
            self.discard_work(copy.id);
        }
    }

    fn insert_document(&mut self, document: Document) {
        if let Some(CollectionEntry { collection, .. }) = &document.collection_entry
            && !collection.origin.is_reproducible()
        {
            self.unsaved_collections.push(Arc::clone(collection));
        }
        self.documents.insert(document.id, document);
    }

    fn start_visit(&mut self, document_id: DocumentId) {
        self.current_visit.end_depth = Some(self.document().history.depth());
        let visit = Visit {
            document_id,
            start_depth: self.documents[&document_id].history.depth(),
            end_depth: None,
        };
        self.get_document_mut().selection.clear_anchor();
        let previous_visit = mem::replace(&mut self.current_visit, visit);
        self.back_stack.push_back(previous_visit);
        if self.back_stack.len() > MAX_BACK_STACK_LENGTH {
            self.back_stack.pop_front();
        }
        self.finish_step();
    }

    fn commit_entry(&mut self, entry: UndoEntry) {
        self.get_document_mut().commit_entry(entry);
        self.current_visit.end_depth = None;
        self.finish_step();
    }

    /// Clears what the new step made unreachable, and enforces [`MAX_UNDO_BYTES`].
    fn finish_step(&mut self) {
        self.generation.0 += 1;
        self.forward_stack.clear();
        self.close_unreachable_documents();
        while self.count_undo_bytes() > MAX_UNDO_BYTES && self.drop_oldest_step() {}
    }

    /// Closes each document that undo cannot reach, unless it is unsaved or a saved grid of a
    /// collection. Those lose only their history.
    fn close_unreachable_documents(&mut self) {
        let visits = self.back_stack.iter().chain([&self.current_visit]);
        let reachable_ids: HashSet<_> = visits.map(|visit| visit.document_id).collect();
        self.documents.retain(|id, document| {
            if reachable_ids.contains(id) {
                return true;
            }
            document.history = History::default();
            let is_saved_entry = document.collection_entry.is_some() && document.file.is_some();
            document.is_unsaved() || is_saved_entry
        });
    }

    /// Estimates the memory of all histories, and of the inactive documents that are not unsaved.
    fn count_undo_bytes(&self) -> usize {
        let mut byte_count = 0;
        for document in self.documents.values() {
            byte_count += document.history.count_bytes();
            if document.id != self.current_visit.document_id && !document.is_unsaved() {
                let file = document.file.as_ref();
                let contents = file.and_then(|file| file.source.contents.as_ref());
                let uncropped_grid = document.uncropped_grid.as_ref();
                byte_count += document.grid.size().cell_count();
                byte_count += uncropped_grid.map_or(0, |grid| grid.size().cell_count());
                byte_count += contents.map_or(0, |contents| contents.as_bytes().len());
            }
        }
        byte_count
    }

    /// Frees the oldest undo entry or visit. Returns `false` if there is none.
    fn drop_oldest_step(&mut self) -> bool {
        let oldest_visit = self.back_stack.front().unwrap_or(&self.current_visit);
        let document = self.documents.get_mut(&oldest_visit.document_id);
        let history = &mut document.expect("every visit has a document").history;
        if history.undo_stack.drop_oldest_entry() {
            return true;
        }
        let dropped_visit = self.back_stack.pop_front();
        self.close_unreachable_documents();
        dropped_visit.is_some()
    }
}

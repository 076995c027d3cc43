//! The work that quitting would lose.

use std::path::Path;

use super::{
    Workspace,
    collection::GridCollection,
    document::{BackingFile, Document},
    history::ContentVersion,
};
use crate::{
    grid::Rules,
    storage::{RecoveryData, RulesLine, SourceFile, format_path},
    tui::action::DocumentId,
};

/// The limit on the cells of unsaved documents that are not on screen, at one byte per cell.
const MAX_INACTIVE_UNSAVED_BYTES: usize = 96 << 20;

/// Grids that are in no file and cannot be reproduced.
#[derive(Clone, Copy)]
pub enum UnsavedWork<'a> {
    Document(&'a Document),
    /// All the grids of a paste or a pipe, which share one recovery file.
    Collection(&'a GridCollection),
}

impl<'a> UnsavedWork<'a> {
    pub const fn id(self) -> DocumentId {
        match self {
            Self::Document(document) => document.id,
            Self::Collection(collection) => collection.id,
        }
    }

    pub fn path(self) -> Option<&'a Path> {
        match self {
            Self::Document(document) => Some(&document.file.as_ref()?.source.path),
            Self::Collection(_) => None,
        }
    }

    /// Returns a name for lists, such as `grid.txt (4×4)` or `pasted (40 grids)`.
    pub fn format_name(self) -> String {
        match self {
            Self::Document(document) => {
                let path = self.path();
                let name = path.map_or_else(|| document.format_label(), format_path);
                format!("{name} ({})", document.grid.size())
            }
            Self::Collection(collection) => {
                format!("{} ({} grids)", collection.name, collection.puzzles.len())
            }
        }
    }

    pub fn to_recovery_data(self) -> RecoveryData {
        let (puzzles, rules_from_flags) = match self {
            Self::Document(document) => (
                vec![document.puzzle()],
                matches!(document.rules_line_policy(), RulesLine::Keep),
            ),
            Self::Collection(collection) => (collection.puzzles.clone(), false),
        };
        RecoveryData {
            puzzles,
            file: self.path().map(Path::to_owned),
            rules_from_flags,
        }
    }
}

impl Workspace {
    /// Returns all unsaved work: collections, then documents, each oldest first.
    pub fn unsaved_work(&self) -> impl DoubleEndedIterator<Item = UnsavedWork<'_>> {
        let collections = self.unsaved_collections.iter();
        let documents = self.documents.values();
        let unsaved_documents = documents.filter(|document| document.is_unsaved());
        collections
            .map(|collection| UnsavedWork::Collection(collection))
            .chain(unsaved_documents.map(UnsavedWork::Document))
    }

    /// Records that `source` holds document `id` at `version` under `rules`. Any other document
    /// with the same file is detached from it.
    pub fn mark_saved(
        &mut self,
        id: DocumentId,
        version: ContentVersion,
        rules: Rules,
        source: SourceFile,
    ) {
        for document in self.documents.values_mut() {
            let file = document.file.as_ref();
            if document.id == id {
                document.file = Some(BackingFile {
                    source: source.clone(),
                    saved_version: Some(version),
                    saved_rules: Some(rules),
                    is_lost: false,
                });
            } else if file.is_some_and(|file| file.source.canonical_path == source.canonical_path) {
                document.detach_file();
            }
        }
    }

    /// Records whether the active document's file has been removed or become unreadable.
    pub fn set_file_lost(&mut self, is_lost: bool) {
        if let Some(file) = &mut self.get_document_mut().file {
            file.is_lost = is_lost;
        }
    }

    /// Stops tracking a collection, or closes a document other than the active one.
    pub fn discard_work(&mut self, id: DocumentId) {
        self.unsaved_collections
            .retain(|collection| collection.id != id);
        if id != self.document().id {
            self.documents.remove(&id);
            self.back_stack.retain(|visit| visit.document_id != id);
            self.forward_stack.retain(|visit| visit.document_id != id);
        }
    }

    /// Returns the oldest inactive unsaved document if those exceed
    /// [`MAX_INACTIVE_UNSAVED_BYTES`] together.
    pub fn find_document_to_evict(&self) -> Option<&Document> {
        let active_id = self.document().id;
        let documents = self.documents.values();
        let mut inactive =
            documents.filter(|document| document.id != active_id && document.is_unsaved());
        let sizes = inactive
            .clone()
            .map(|document| document.grid.size().cell_count());
        if sizes.sum::<usize>() > MAX_INACTIVE_UNSAVED_BYTES {
            inactive.next()
        } else {
            None
        }
    }
}

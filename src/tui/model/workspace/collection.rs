//! The grids of an input that holds several.

use std::{fmt, sync::Arc};

use super::origin::Origin;
use crate::{
    storage::{Puzzle, SourceFile, format_path},
    tui::action::DocumentId,
};

/// The grids of one file, pipe or paste, as they were read. Each becomes a document when it is
/// shown, so edits never change the collection.
#[derive(Debug)]
pub struct GridCollection {
    /// Followed by one reserved identifier for each puzzle, so that an entry is the same document
    /// on every visit.
    pub id: DocumentId,
    /// The name of the input, without control characters.
    pub name: String,
    pub puzzles: Vec<Puzzle>,
    pub origin: Origin,
    /// The file that it was read from, which a save of one grid must not replace.
    pub source: Option<SourceFile>,
}

impl GridCollection {
    pub fn new(puzzles: Vec<Puzzle>, origin: Origin, source: Option<SourceFile>) -> Self {
        Self {
            id: DocumentId::allocate_range(1 + puzzles.len()),
            name: source
                .as_ref()
                .map_or_else(|| origin.format_label(), |source| format_path(&source.path)),
            puzzles,
            origin,
            // The bytes may be many, and only the path and the size hint are used.
            source: source.map(|source| SourceFile {
                contents: None,
                ..source
            }),
        }
    }
}

/// A reference to one grid of a collection.
#[derive(Clone, Debug)]
pub struct CollectionEntry {
    pub collection: Arc<GridCollection>,
    pub index: usize,
}

impl CollectionEntry {
    pub fn with_index(&self, index: usize) -> Self {
        Self {
            collection: Arc::clone(&self.collection),
            index,
        }
    }

    pub fn document_id(&self) -> DocumentId {
        DocumentId(self.collection.id.0 + 1 + self.index)
    }
}

impl fmt::Display for CollectionEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GridCollection { name, puzzles, .. } = &*self.collection;
        write!(f, "{name}, grid {} of {}", self.index + 1, puzzles.len())
    }
}

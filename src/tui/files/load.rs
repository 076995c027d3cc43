//! Turns a file, a pipe, a paste or a recovery file into a document.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};

use crate::{
    grid::{Grid, Rules, Size, file::Contents},
    storage::{
        LoadOptions, LoadedPuzzles, Puzzle, RecoveryData, RecoveryStore, SourceFile, format_path,
    },
    tui::model::{BackingFile, CollectionEntry, Document, GridCollection, Origin},
};

/// The side length of a new file's grid until the user gives a size.
const DEFAULT_SIDE_LENGTH: usize = 4;

/// A document that is ready to be opened.
#[derive(Debug)]
pub struct LoadResult {
    pub document: Document,
    /// How the input was interpreted, where the user should know: an inferred size, or overridden rules.
    pub warnings: Vec<String>,
    /// The input holds several grids and none was requested.
    pub shows_collection: bool,
    /// The file does not exist, and the user has yet to give the size of its grid.
    pub needs_size: bool,
    /// The claimed recovery file that the document was read from.
    pub(super) recovery_path: Option<PathBuf>,
}

impl LoadResult {
    /// Wraps a grid that has no file. `rules` must admit its size.
    pub fn new(grid: Grid, rules: Rules, origin: Origin) -> Self {
        Self::from_document(Document::new(Puzzle::new(grid, rules), origin))
    }

    /// Reads `path`. The document gets it as its file only if it is a regular file with one grid.
    ///
    /// # Errors
    /// If the file cannot be read or parsed, or a grid is too large for its rules.
    pub fn from_file(path: &Path, options: LoadOptions) -> Result<Self> {
        Self::load_file(path, options).with_context(|| format_path(path))
    }

    fn load_file(path: &Path, options: LoadOptions) -> Result<Self> {
        let absolute_path = std::path::absolute(path)?;
        if !path.exists() && absolute_path.parent().is_some_and(Path::is_dir) {
            return Self::from_missing_file(path, options);
        }
        let contents = Contents::open(path)?;
        if !path.is_file() {
            return Self::from_pipe(&contents, options);
        }
        let loaded = LoadedPuzzles::parse(&contents, options)?;
        let source = SourceFile::new(path, options.size, Some(contents));
        Self::from_puzzles(loaded, Origin::File, Some(source))
    }

    /// # Errors
    /// If `contents` cannot be parsed, or a grid is too large for its rules.
    pub fn from_pipe(contents: &Contents, options: LoadOptions) -> Result<Self> {
        Self::from_puzzles(
            LoadedPuzzles::parse(contents, options)?,
            Origin::Piped,
            None,
        )
    }

    /// Reads pasted text. Grids without a rules line keep `current_rules`.
    pub(super) fn from_paste(
        text: String,
        rule_flags: Option<Rules>,
        current_rules: Rules,
    ) -> Result<Self> {
        let options = LoadOptions {
            rule_flags,
            fallback_rules: Some(current_rules),
            ..LoadOptions::default()
        };
        let loaded = LoadedPuzzles::parse(&text.into(), options).context("cannot use the paste")?;
        Self::from_puzzles(loaded, Origin::Pasted, None)
    }

    /// Claims a recovery file of a process that has ended, and reads it.
    pub(super) fn from_recovery_file(path: &Path, store: &RecoveryStore) -> Result<Self> {
        let data = RecoveryData::read(path)?;
        let loaded = LoadedPuzzles {
            puzzles: data.puzzles,
            requested_index: None,
            warnings: Vec::new(),
        };
        let mut result = Self::from_puzzles(loaded, Origin::Recovered, None)?;
        result.document.file = data.file.map(|file| BackingFile {
            source: SourceFile::new(&file, None, None),
            saved_version: None,
            saved_rules: data.rules_from_flags.then_some(result.document.rules),
            is_lost: false,
        });
        result.recovery_path = Some(store.claim_file(path)?);
        Ok(result)
    }

    fn from_missing_file(path: &Path, options: LoadOptions) -> Result<Self> {
        let default_size = Size::new(DEFAULT_SIDE_LENGTH, DEFAULT_SIDE_LENGTH)?;
        let size = options.size.unwrap_or(default_size);
        let rules = options.rule_flags.unwrap_or_default();
        rules.admit(size)?;
        let mut result = Self::new(Grid::new_empty(size), rules, Origin::New);
        let source = SourceFile::new(path, None, Some(String::new().into()));
        result.document.attach_file(source);
        result.needs_size = options.size.is_none();
        Ok(result)
    }

    fn from_puzzles(
        mut loaded: LoadedPuzzles,
        origin: Origin,
        source: Option<SourceFile>,
    ) -> Result<Self> {
        let count = loaded.puzzles.len();
        (0..count).try_for_each(|index| loaded.check_size_limit(index))?;
        let document = if count == 1 {
            let mut document = Document::new(loaded.puzzles.remove(0), origin);
            if let Some(source) = source {
                document.attach_file(source);
            }
            document
        } else {
            let entry = CollectionEntry {
                collection: Arc::new(GridCollection::new(loaded.puzzles, origin, source)),
                index: loaded.requested_index.unwrap_or(0),
            };
            Document::from_entry(entry)
        };
        Ok(Self {
            warnings: loaded.warnings,
            shows_collection: count > 1 && loaded.requested_index.is_none(),
            ..Self::from_document(document)
        })
    }

    const fn from_document(document: Document) -> Self {
        Self {
            document,
            warnings: Vec::new(),
            shows_collection: false,
            needs_size: false,
            recovery_path: None,
        }
    }
}

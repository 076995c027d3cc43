//! A save in two steps: prepare the bytes and list what they would lose, then commit them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use super::{
    existing_file::{ExistingFile, LockedFile, WriteKind},
    format_path,
    paths::canonicalize_path,
};
use crate::grid::{
    Grid, Rules, Size,
    file::{Contents, PatchError, PatchedContents},
    text::{self, Format},
};

/// A document's own file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path as the user gave it.
    pub path: PathBuf,
    /// Identifies the file, whichever path leads to it.
    pub canonical_path: PathBuf,
    /// The size that the user gave for reading the file, if any.
    pub size_hint: Option<Size>,
    /// What was last read or written. It is empty if the file did not exist, and `None` for the file
    /// of a recovered grid, which this process has not read.
    pub contents: Option<Arc<Contents>>,
}

impl SourceFile {
    /// Resolves `path`, and does not read the file.
    pub fn new(path: &Path, size_hint: Option<Size>, contents: Option<Contents>) -> Self {
        Self {
            path: path.to_owned(),
            canonical_path: canonicalize_path(path),
            size_hint,
            contents: contents.map(Arc::new),
        }
    }
}

/// What a save does to the rules line of a file whose layout it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulesLine {
    /// Leaves the line, or its absence, as it is.
    Keep,
    /// Adds, changes or removes the line so that it states the grid's rules.
    Update,
}

/// A write that is ready to be confirmed and committed. Dropping it changes nothing on disk.
#[derive(Debug)]
pub struct PendingWrite {
    path: PathBuf,
    existing: ExistingFile,
    contents: Contents,
    /// The size with which `contents` must be read, if any.
    size_hint: Option<Size>,
    kind: WriteKind,
    conflicts: Vec<OverwriteConflict>,
}

/// The result of a successful write.
#[derive(Debug)]
pub struct WriteReceipt {
    /// The file as it is now.
    pub file: SourceFile,
    /// Where the previous contents are, if the write dropped text that digitwalk did not write.
    pub backup_path: Option<PathBuf>,
}

impl PendingWrite {
    /// Prepares to write `grid` in the layout of `source`, or else in the plain contest format.
    ///
    /// # Errors
    /// If `path` is unreadable, is not a regular file, or holds several grids.
    pub fn prepare_grid(
        path: &Path,
        grid: &Grid,
        rules: Rules,
        rules_line: RulesLine,
        source: Option<&SourceFile>,
    ) -> Result<Self> {
        let existing = ExistingFile::read(path).with_context(|| format_failure(path))?;
        let is_own_file = source.is_some_and(|file| file.canonical_path == canonicalize_path(path));
        let size_hint = source.and_then(|file| file.size_hint);
        let last_seen = source.and_then(|file| file.contents.as_deref());
        let on_disk = existing.contents();

        if let Some(contents) = on_disk {
            let grid_count = count_grids(contents, size_hint, grid.size(), is_own_file);
            ensure!(
                grid_count <= 1,
                "{}: it holds {grid_count} grids, and the others would be lost; choose another name",
                format_failure(path)
            );
        }

        let mut conflicts = Vec::new();
        if existing != ExistingFile::Absent {
            if !is_own_file {
                conflicts.push(OverwriteConflict::OtherFile);
            } else if last_seen.is_none() {
                conflicts.push(OverwriteConflict::UnreadFile);
            } else if on_disk != last_seen {
                conflicts.push(OverwriteConflict::ChangedOnDisk);
            }
        }

        // The version on disk comes first, so that notes added by another program are kept.
        let own_on_disk = on_disk.filter(|_| is_own_file);
        let layouts = [own_on_disk, last_seen.filter(|_| last_seen != own_on_disk)];
        let new_rules = (rules_line == RulesLine::Update).then_some(rules);
        let patch = patch_first_layout(layouts, size_hint, grid, new_rules);

        let mut pending = Self {
            path: path.to_owned(),
            contents: Contents::from(Vec::new()),
            size_hint: None,
            kind: WriteKind::Replacement,
            conflicts,
            existing,
        };
        match patch {
            Some(Ok(patched)) => {
                if pending.conflicts.is_empty() {
                    pending.kind = WriteKind::Patch;
                }
                if patched.omits_rules {
                    let conflict = OverwriteConflict::RulesOmitted(rules);
                    pending.conflicts.push(conflict);
                }
                pending.contents = patched.contents;
                pending.size_hint = size_hint.and(Some(grid.size()));
                return Ok(pending);
            }
            // Under another name no layout is lost, because the source file stays as it is.
            Some(Err(error)) if is_own_file && pending.existing != ExistingFile::Absent => {
                pending.conflicts.push(OverwriteConflict::LayoutLost(error));
            }
            _ => {}
        }
        pending.contents = text::write_with_rules(grid, rules, Format::Contest).into();
        Ok(pending)
    }

    /// Prepares to write an SVG picture or a text of several grids.
    ///
    /// # Errors
    /// If `path` is unreadable, is not a regular file, or holds grids. An open document of that file
    /// would otherwise count as saved while no file holds it.
    pub fn prepare_export(path: &Path, contents: Contents) -> Result<Self> {
        let existing = ExistingFile::read(path).with_context(|| format_failure(path))?;
        if let Some(on_disk) = existing.contents() {
            // The coordinates in an SVG picture could parse as a grid.
            let is_markup = on_disk.as_bytes().starts_with(b"<");
            ensure!(
                is_markup || *on_disk == contents || on_disk.grids(None).is_err(),
                "{}: it holds a grid, which would be lost; choose another name",
                format_failure(path)
            );
        }
        let mut conflicts = Vec::new();
        if existing != ExistingFile::Absent {
            conflicts.push(OverwriteConflict::OtherFile);
        }
        Ok(Self {
            path: path.to_owned(),
            existing,
            contents,
            size_hint: None,
            kind: WriteKind::Replacement,
            conflicts,
        })
    }

    /// Returns the confirmation that names every loss, or `None` if nothing would be lost.
    pub fn format_question(&self) -> Option<String> {
        if self.conflicts.is_empty() {
            return None;
        }
        let name = format_path(&self.path);
        let mut sentences = Vec::new();
        for conflict in &self.conflicts {
            sentences.push(conflict.format_sentence(&name));
        }
        let question = match (&self.existing, self.conflicts.last()) {
            (ExistingFile::Absent, _) => "Save it anyway?",
            (_, Some(OverwriteConflict::LayoutLost(_))) => "Replace it with the plain grid?",
            _ if self.kind == WriteKind::Patch => "Save only the cells?",
            _ => "Replace it?",
        };
        sentences.push(question.to_owned());
        if self.existing.needs_backup(&self.contents, self.kind) {
            sentences.push("A backup will be made.".to_owned());
        }
        Some(sentences.join(" "))
    }

    /// Writes the file, after a backup if text that digitwalk did not write would be dropped.
    pub fn commit(self) -> Result<WriteReceipt> {
        let backup_path = self
            .lock_and_write()
            .with_context(|| format_failure(&self.path))?;
        Ok(WriteReceipt {
            file: SourceFile::new(&self.path, self.size_hint, Some(self.contents)),
            backup_path,
        })
    }

    fn lock_and_write(&self) -> Result<Option<PathBuf>> {
        let file = LockedFile::lock_and_read(&self.path)?;
        // The file may have changed while the question was on screen.
        let kind = if *file.existing() == self.existing {
            self.kind
        } else {
            WriteKind::Replacement
        };
        file.write_contents(&self.contents, kind)
    }
}

/// Returns the first successful patch, or else the first error, or `None` if there is no layout.
fn patch_first_layout(
    layouts: [Option<&Contents>; 2],
    size_hint: Option<Size>,
    grid: &Grid,
    rules: Option<Rules>,
) -> Option<Result<PatchedContents, PatchError>> {
    let mut first_error = None;
    for layout in layouts.into_iter().flatten() {
        if layout.is_empty() {
            continue;
        }
        match layout.patch_grid(size_hint, grid, rules) {
            Ok(patched) => return Some(Ok(patched)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map(Err)
}

/// Counts the grids in `contents`, parsed with `size_hint`, with no size and with `grid_size`.
///
/// The document's own file is read as it was opened, so the first successful parse decides. For any
/// other file the largest count is used: a log with one grid on each line also parses as a single grid.
fn count_grids(
    contents: &Contents,
    size_hint: Option<Size>,
    grid_size: Size,
    is_own_file: bool,
) -> usize {
    let mut sizes = vec![size_hint, None, Some(grid_size)];
    sizes.dedup();
    let mut counts = sizes
        .into_iter()
        .filter_map(|size| Some(contents.grids(size).ok()?.len()));
    let count = if is_own_file {
        counts.next()
    } else {
        counts.max()
    };
    count.unwrap_or(0)
}

fn format_failure(path: &Path) -> String {
    format!("cannot save {}", format_path(path))
}

/// A loss that the user must confirm.
#[derive(Debug)]
enum OverwriteConflict {
    /// The destination exists and is not the document's own file.
    OtherFile,
    /// The destination is a recovered document's file, which this process has not read.
    UnreadFile,
    ChangedOnDisk,
    LayoutLost(PatchError),
    RulesOmitted(Rules),
}

impl OverwriteConflict {
    pub fn format_sentence(&self, name: &str) -> String {
        match self {
            Self::OtherFile => format!("{name} already exists."),
            Self::UnreadFile => {
                format!("{name} already exists, and may have changed since these edits.")
            }
            Self::ChangedOnDisk => format!("{name} has changed on disk."),
            Self::LayoutLost(error) => {
                format!("The layout and notes of {name} cannot be kept: {error}.")
            }
            Self::RulesOmitted(rules) => {
                format!("The rules ({rules}) cannot be kept: {name} cannot hold a rules line.")
            }
        }
    }
}

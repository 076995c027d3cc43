//! The regular file in which `digitwalk optimize -o` keeps its best grid.
//!
//! Other processes may write it too, so it is locked and read before each write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::{
    cli::output::format_write_failure,
    engine::{
        Number,
        optimize::{self, ScoredGrid},
    },
    grid::{
        Grid, Rules, Size,
        file::Contents,
        text::{self, Format, ParsedGrid},
    },
    storage::{LockedFile, WriteKind},
};

pub(super) struct CheckpointFile<'a> {
    pub path: &'a Path,
    /// The answer of the file's grid after the last call of [`Self::write_if_better`].
    pub stored_answer: Option<Number>,
    format: Format,
    rules: Rules,
    last_written: Option<Contents>,
    has_made_backup: bool,
}

/// The only grid of the file.
struct StoredGrid<'a> {
    contents: &'a Contents,
    /// The size with which `contents` was parsed.
    size_hint: Option<Size>,
    parsed: ParsedGrid,
}

impl<'a> CheckpointFile<'a> {
    pub const fn new(path: &'a Path, format: Format, rules: Rules) -> Self {
        Self {
            path,
            stored_answer: None,
            format,
            rules,
            last_written: None,
            has_made_backup: false,
        }
    }

    /// Writes `record` unless the file's grid is at least as good. Returns the path of any backup.
    pub fn write_if_better(&mut self, record: &ScoredGrid) -> Result<Option<PathBuf>> {
        self.compare_and_write(record)
            .with_context(|| format_write_failure(self.path))
    }

    /// Returns `true` if the file holds a grid for `run_size` and no rules line.
    pub fn lacks_rules_line(&self, run_size: Size) -> bool {
        let contents = Contents::open(self.path).ok();
        let stored = contents
            .as_ref()
            .and_then(|it| parse_only_grid(it, run_size));
        stored.is_some_and(|stored| stored.parsed.rules.is_none())
    }

    fn compare_and_write(&mut self, record: &ScoredGrid) -> Result<Option<PathBuf>> {
        let size = record.grid.size();
        let file = LockedFile::lock_and_read(self.path)?;
        let on_disk = file.existing().contents();
        let stored = on_disk.and_then(|contents| parse_only_grid(contents, size));

        let mut patched = None;
        let mut kind = WriteKind::Replacement;
        if let Some(stored) = &stored {
            let existing_answer = self.compute_answer_to_beat(&stored.parsed.grid, size);
            if existing_answer >= Some(record.answer) {
                self.stored_answer = existing_answer;
                return Ok(None);
            }
            patched = self.patch_cells(stored, &record.grid);
            if patched.is_some() && self.is_safe_to_replace(stored, &record.grid) {
                kind = WriteKind::Patch;
            }
        }

        let contents = patched.unwrap_or_else(|| self.format_plain(&record.grid));
        let backup_path = file.write_contents(&contents, kind)?;
        self.has_made_backup |= backup_path.is_some();
        self.last_written = Some(contents);
        self.stored_answer = Some(record.answer);
        Ok(backup_path)
    }

    /// Solves `stored_grid` under this run's rules. Returns `None` for a grid that the file held at
    /// the start and whose size is not `run_size`, since the user then asked to replace it.
    fn compute_answer_to_beat(&self, stored_grid: &Grid, run_size: Size) -> Option<Number> {
        let is_first_read = self.stored_answer.is_none();
        if is_first_read && stored_grid.size() != run_size {
            return None;
        }
        optimize::admit(stored_grid.size(), self.rules).ok()?;
        Some(ScoredGrid::from_grid(stored_grid.clone(), self.rules).answer)
    }

    /// Returns the file with the cells of `grid`, or `None` if its other text cannot be kept.
    fn patch_cells(&self, stored: &StoredGrid, grid: &Grid) -> Option<Contents> {
        if stored.parsed.grid.size() != grid.size() {
            return None;
        }
        if *stored.contents == self.format_plain(&stored.parsed.grid) {
            return Some(self.format_plain(grid));
        }
        if self.format == Format::Bare {
            return None;
        }
        // A rules line is corrected, and never added.
        let is_mislabeled = stored.parsed.rules.is_some_and(|line| line != self.rules);
        let rules = is_mislabeled.then_some(self.rules);
        let patched = stored.contents.patch_grid(stored.size_hint, grid, rules);
        Some(patched.ok()?.contents)
    }

    /// Whether `grid` supersedes a stored grid of the same size with a lower answer.
    fn is_safe_to_replace(&self, stored: &StoredGrid, grid: &Grid) -> bool {
        if self.last_written.as_ref() == Some(stored.contents) {
            return true;
        }
        let mut cell_pairs = stored.parsed.grid.digits().iter().zip(grid.digits());
        if cell_pairs.any(|(old, new)| old.is_none() != new.is_none()) {
            return false;
        }
        match stored.parsed.rules {
            Some(rules) => rules == self.rules,
            // The first such grid may be a record under other rules. Later ones are taken to be
            // checkpoints of the runs that share the file.
            None => self.has_made_backup,
        }
    }

    fn format_plain(&self, grid: &Grid) -> Contents {
        text::write_with_rules(grid, self.rules, self.format).into()
    }
}

/// Prefers a parse that gives `run_size`, which a grid on a single line has only with that hint.
fn parse_only_grid(contents: &Contents, run_size: Size) -> Option<StoredGrid<'_>> {
    let parse = |size_hint| {
        let [parsed] = contents.grids(size_hint).ok()?.try_into().ok()?;
        Some(StoredGrid {
            contents,
            size_hint,
            parsed,
        })
    };
    match parse(None) {
        Some(stored) if stored.parsed.grid.size() == run_size => Some(stored),
        other_size => parse(Some(run_size)).or(other_size),
    }
}

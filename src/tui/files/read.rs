//! What a read task does: it opens a file, or lists the unsaved work that is not on screen.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::HumanDuration;

use super::load::LoadResult;
use crate::{
    grid::file::ReadError,
    storage::{LoadOptions, RecoveryData, RecoveryStore, format_path},
    tui::{action::RecoverySource, model::Workspace},
};

/// The result of a task that reads from disk.
pub(super) enum ReadOutcome {
    Loaded(Box<LoadResult>),
    /// The file can be opened only with a size, for this reason.
    SizeRequired(PathBuf, String),
    RecoveryList(Vec<RecoveryItem>),
}

pub(super) fn open_file(path: PathBuf, options: LoadOptions) -> Result<ReadOutcome> {
    match LoadResult::from_file(&path, options) {
        Ok(result) if result.needs_size => {
            let reason = "that file does not exist yet; give a size to start a new grid in it";
            Ok(ReadOutcome::SizeRequired(path, reason.into()))
        }
        Ok(result) => Ok(ReadOutcome::Loaded(Box::new(result))),
        Err(error) => match error.downcast_ref() {
            Some(ReadError::Parse(cause)) if cause.is_resolved_by_size() => {
                Ok(ReadOutcome::SizeRequired(path, format!("{error:#}")))
            }
            _ => Err(error),
        },
    }
}

/// The name, the description and the source of an item.
pub(super) type RecoveryItem = (String, String, RecoverySource);

/// Lists the unsaved work of this process other than the active document, newest first.
pub(super) fn list_workspace_items(workspace: &Workspace) -> Vec<RecoveryItem> {
    let active_id = workspace.document().id;
    workspace
        .unsaved_work()
        .rev()
        .filter(|work| work.id() != active_id)
        .map(|work| {
            let source = RecoverySource::Workspace(work.id());
            (work.format_name(), "this run".into(), source)
        })
        .collect()
}

/// Reads each recoverable file to describe its contents, newest first.
pub(super) fn list_file_items(store: &RecoveryStore) -> Vec<RecoveryItem> {
    let mut items = Vec::new();
    for path in store.list_recoverable_files() {
        let (name, description) = match RecoveryData::read(&path) {
            Ok(data) => (format_name(&data), format_age(&path)),
            Err(error) => ("unreadable".into(), format!("{error:#}")),
        };
        items.push((name, description, RecoverySource::File(path)));
    }
    items
}

fn format_name(data: &RecoveryData) -> String {
    let file_name = data.file.as_deref().and_then(Path::file_name);
    let name = file_name.map_or("no file".into(), |name| format_path(name.as_ref()));
    match data.puzzles.as_slice() {
        [puzzle] => format!("{name} ({})", puzzle.grid.size()),
        puzzles => format!("{name} ({} grids)", puzzles.len()),
    }
}

fn format_age(path: &Path) -> String {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    let age = modified.ok().and_then(|time| time.elapsed().ok());
    format!("written {} ago", HumanDuration(age.unwrap_or_default()))
}

//! Detects that another program has rewritten the active document's file.
//!
//! A task polls the file's metadata, which also works on network file systems. It wakes the event
//! loop only when the contents have changed, so an idle explorer draws nothing.

use std::{fs, path::Path, sync::Arc, thread, time::Duration};

use anyhow::{Result, ensure};

use crate::{
    engine::Canceled,
    grid::{Rules, file::Contents},
    storage::{LoadOptions, LoadedPuzzles, Puzzle, SourceFile, format_path},
    tui::{
        model::Workspace,
        tasks::{Scheduling, TaskContext, TaskHandle, TaskSpawner, TaskUpdate},
    },
};

/// A change is reported within two intervals.
const POLL_INTERVAL: Duration = Duration::from_millis(400);

enum FileState {
    Unchanged,
    Changed(Box<ChangedFile>),
    Unreadable(anyhow::Error),
}

struct ChangedFile {
    puzzle: Puzzle,
    source: SourceFile,
    warnings: Vec<String>,
}

pub(super) struct FileWatcher {
    /// The contents that the task compares with. The pointer identifies one read or write.
    baseline: Arc<Contents>,
    task: TaskHandle<FileState>,
    /// A change that is applied once the document has no unsaved edits.
    deferred_change: Option<Box<ChangedFile>>,
}

impl FileWatcher {
    /// Points `slot` at the active document's file, and reloads the document if that file has
    /// changed and the document has no unsaved edits. Returns a status message.
    pub fn poll_file(
        slot: &mut Option<Self>,
        workspace: &mut Workspace,
        rule_flags: Option<Rules>,
        spawner: &TaskSpawner,
    ) -> Option<String> {
        let document = workspace.document();
        let source = document.file.as_ref().map(|file| &file.source);
        let Some((source, baseline)) = source.and_then(|it| Some((it, it.contents.as_ref()?)))
        else {
            *slot = None;
            return None;
        };
        if !slot
            .as_ref()
            .is_some_and(|watcher| Arc::ptr_eq(&watcher.baseline, baseline))
        {
            let source = source.clone();
            *slot = Some(Self {
                baseline: Arc::clone(baseline),
                task: spawner.spawn_task("watch", Scheduling::Background, move |task| {
                    watch_file(&source, rule_flags, task)
                }),
                deferred_change: None,
            });
        }
        let watcher = slot.as_mut()?;

        let name = format_path(&source.path);
        let mut message = None;
        if let Some(TaskUpdate::Partial(state)) = watcher.task.poll_update() {
            watcher.deferred_change = None;
            workspace.set_file_lost(matches!(state, FileState::Unreadable(_)));
            match state {
                FileState::Unchanged => {}
                FileState::Changed(change) => {
                    watcher.deferred_change = Some(change);
                    message = Some(format!(
                        "{name} has changed on disk. It was not reloaded, since you have unsaved edits."
                    ));
                }
                FileState::Unreadable(error) => {
                    message = Some(format!(
                        "{name} has changed on disk and was not reloaded: {error:#}"
                    ));
                }
            }
        }
        if !workspace.document().has_unsaved_changes()
            && let Some(change) = watcher.deferred_change.take()
        {
            let mut lines = vec![format!("Reloaded {name}, which changed on disk.")];
            lines.extend(change.warnings);
            workspace.reload_document(change.puzzle, change.source);
            message = Some(lines.join("\n"));
        }
        message
    }
}

/// Publishes the file's state at the start and after each change of its metadata. Runs until it is
/// canceled.
fn watch_file(
    source: &SourceFile,
    rule_flags: Option<Rules>,
    task: &TaskContext<FileState>,
) -> Result<FileState, Canceled> {
    let mut reported_fingerprint = None;
    loop {
        let has_changed = Some(get_fingerprint(&source.path)) != reported_fingerprint;
        // Sleeping before the read lets a non-atomic write finish.
        thread::sleep(POLL_INTERVAL);
        task.control.check_canceled()?;
        if has_changed {
            reported_fingerprint = Some(get_fingerprint(&source.path));
            task.publish_partial(
                read_state(source, rule_flags).unwrap_or_else(FileState::Unreadable),
            );
        }
    }
}

/// Tools such as `cp -p` and `rsync -t` preserve the modification time, but cannot set the change time.
fn get_fingerprint(path: &Path) -> Option<impl PartialEq + use<>> {
    let metadata = fs::metadata(path).ok()?;
    let identity = cfg_select! {
        unix => {{
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        }}
        _ => metadata.created().ok(),
    };
    Some((metadata.modified().ok()?, metadata.len(), identity))
}

fn read_state(source: &SourceFile, rule_flags: Option<Rules>) -> Result<FileState> {
    let baseline = source.contents.as_deref();
    if !source.path.is_file() {
        // The file of a new document does not exist until it is saved.
        ensure!(baseline.is_some_and(Contents::is_empty), "it was removed");
        return Ok(FileState::Unchanged);
    }
    let contents = Contents::open(&source.path)?;
    if Some(&contents) == baseline {
        return Ok(FileState::Unchanged);
    }
    let options = LoadOptions {
        rule_flags,
        size: source.size_hint,
        ..LoadOptions::default()
    };
    let mut loaded = LoadedPuzzles::parse(&contents, options)?;
    ensure!(loaded.puzzles.len() == 1, "it now holds several grids");
    loaded.check_size_limit(0)?;
    Ok(FileState::Changed(Box::new(ChangedFile {
        puzzle: loaded.puzzles.remove(0),
        source: SourceFile::new(&source.path, source.size_hint, Some(contents)),
        warnings: loaded.warnings,
    })))
}

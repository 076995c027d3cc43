//! Opening, saving, recovering and quitting.
//!
//! [`crate::storage`] decides what a write may replace. This module runs it in tasks, asks the
//! user, and keeps unsaved work in recovery files until the user saves or discards it.

mod checkpoint;
mod load;
mod read;
mod save;
mod watcher;

use std::{path::PathBuf, sync::Arc, time::Instant};

use anyhow::{Context, Result};

pub use self::load::LoadResult;
use self::{
    checkpoint::Checkpointer,
    read::ReadOutcome,
    save::{SaveEvent, SaveState},
    watcher::FileWatcher,
};
use super::{
    action::{Action, DialogKind, Effect, FileCommand, RecoverySource, TerminalCommand, ViewId},
    keymap,
    model::{BackingFile, UnsavedWork, Workspace},
    tasks::{AsyncMemo, Scheduling, TaskHandle, TaskSpawner, take_newest_value},
};
use crate::{
    grid::Rules,
    storage::{self, LoadOptions, RecoveryStore, format_path},
};

pub struct FileController {
    rule_flags: Option<Rules>,
    spawner: TaskSpawner,
    save_state: SaveState,
    quits_after_save: bool,
    quits_after_checkpoint: bool,
    read_task: Option<TaskHandle<Result<ReadOutcome>>>,
    watcher: Option<FileWatcher>,
    checkpointer: Checkpointer,
    /// Newest first, as last read from the state directory.
    pub(super) recent_files: Vec<PathBuf>,
    /// The file that was last added to the recent files, and the task that adds it.
    recent_file_update: AsyncMemo<PathBuf, Vec<PathBuf>>,
}

impl FileController {
    pub(super) fn new(
        store: RecoveryStore,
        rule_flags: Option<Rules>,
        spawner: TaskSpawner,
    ) -> Self {
        Self {
            rule_flags,
            spawner,
            save_state: SaveState::Idle,
            quits_after_save: false,
            quits_after_checkpoint: false,
            read_task: None,
            watcher: None,
            recent_files: storage::read_recent_files(store.directory()),
            recent_file_update: AsyncMemo::default(),
            checkpointer: Checkpointer::new(store),
        }
    }

    /// Returns the header's label for the running operation.
    pub const fn activity_label(&self) -> Option<&'static str> {
        if self.is_saving() {
            Some("saving…")
        } else if self.read_task.is_some() {
            Some("opening…")
        } else {
            None
        }
    }

    pub(super) const fn is_saving(&self) -> bool {
        self.save_state.is_busy()
    }

    pub const fn is_checkpointing(&self) -> bool {
        self.checkpointer.is_writing()
    }

    /// Returns `true` if a running task may open a document or a dialog, so that input should wait.
    pub(super) const fn may_change_focus(&self) -> bool {
        self.quits_after_checkpoint
            || self.read_task.is_some()
            || matches!(self.save_state, SaveState::Checking(..))
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.checkpointer.deadline()
    }

    /// Reads the state directory, so it is called only at startup.
    pub(super) fn has_recoverable_files(&self) -> bool {
        !self.checkpointer.store.list_recoverable_files().is_empty()
    }

    /// Cancels a pending confirmation, quit or read. Returns `true` if a read was running.
    pub(super) fn cancel_pending_operation(&mut self) -> bool {
        self.save_state.cancel_confirmation();
        (self.quits_after_save, self.quits_after_checkpoint) = (false, false);
        self.read_task.take().is_some()
    }

    pub(super) fn handle_command(
        &mut self,
        command: FileCommand,
        workspace: &mut Workspace,
    ) -> Result<Vec<Effect>> {
        let document = workspace.document();
        match command {
            FileCommand::Save => match &document.file {
                Some(file) => {
                    let path = file.source.path.clone();
                    self.save_state
                        .save_document(document, path, &self.spawner)?;
                }
                None => return Ok(vec![Effect::OpenDialog(DialogKind::SaveAs)]),
            },
            FileCommand::SaveAs(path) => {
                self.save_state
                    .save_document(document, path, &self.spawner)?
            }
            FileCommand::SaveCollection(id, path) => {
                let work = workspace.unsaved_work().find(|work| work.id() == id);
                if let Some(UnsavedWork::Collection(collection)) = work {
                    self.save_state
                        .save_collection(collection, path, &self.spawner)?;
                }
            }
            FileCommand::ConfirmOverwrite => self.save_state.confirm_write(&self.spawner),
            FileCommand::Open(path, size) => {
                let options = LoadOptions {
                    rule_flags: self.rule_flags,
                    size,
                    ..LoadOptions::default()
                };
                self.start_read(move || read::open_file(path, options));
            }
            FileCommand::Paste(text) => {
                let result = LoadResult::from_paste(text, self.rule_flags, document.rules)?;
                return Ok(self.open_document(result, workspace));
            }
            FileCommand::ListUnsaved => self.list_unsaved_work(workspace, None),
            FileCommand::Recover(RecoverySource::Workspace(id)) => workspace.show_work(id),
            FileCommand::Recover(RecoverySource::File(path)) => {
                let store = Arc::clone(&self.checkpointer.store);
                self.start_read(move || {
                    let result = LoadResult::from_recovery_file(&path, &store);
                    let result = result.with_context(|| format_path(&path))?;
                    Ok(ReadOutcome::Loaded(Box::new(result)))
                });
            }
            FileCommand::Discard(RecoverySource::Workspace(id)) => {
                workspace.discard_work(id);
                self.list_unsaved_work(workspace, None);
            }
            FileCommand::Discard(RecoverySource::File(path)) => {
                self.list_unsaved_work(workspace, Some(path));
            }
            FileCommand::Quit => return Ok(vec![self.request_quit(workspace)]),
            FileCommand::SaveAndQuit => return Ok(vec![self.save_before_quit(workspace)]),
            FileCommand::DiscardAndQuit => {
                return Ok(vec![Effect::Terminal(TerminalCommand::Quit)]);
            }
            FileCommand::KeepAndQuit => {
                self.quits_after_checkpoint = true;
                self.checkpointer.request_write(self.spawner.now());
            }
        }
        Ok(Vec::new())
    }

    pub(super) fn save_screenshot(&mut self, svg: String, path: PathBuf) -> Result<()> {
        self.save_state.save_screenshot(svg, path, &self.spawner)
    }

    /// Applies the results of save, read and watch tasks.
    pub(super) fn poll_tasks(&mut self, workspace: &mut Workspace) -> Result<Vec<Effect>> {
        let save_event = self.save_state.poll_task(workspace, &self.spawner);
        if save_event.is_err() {
            self.quits_after_save = false;
        }
        if let Some(event) = save_event? {
            return Ok(vec![match event {
                SaveEvent::ConfirmationRequired(text) => {
                    Effect::OpenDialog(DialogKind::ConfirmOverwrite(text))
                }
                SaveEvent::Finished(_) if self.quits_after_save => self.request_quit(workspace),
                SaveEvent::Finished(message) => Effect::ShowMessage(message),
            }]);
        }
        if let Some(outcome) = take_newest_value(&mut self.read_task) {
            return Ok(self.apply_read_outcome(outcome?, workspace));
        }
        if !matches!(self.save_state, SaveState::Idle) {
            // The watcher would report this process's own write as an external change.
            self.watcher = None;
            return Ok(Vec::new());
        }
        let message =
            FileWatcher::poll_file(&mut self.watcher, workspace, self.rule_flags, &self.spawner);
        Ok(Vec::from_iter(message.map(Effect::ShowMessage)))
    }

    /// Brings the recent files and the recovery files up to date with `workspace`.
    pub(super) fn update_state_files(
        &mut self,
        workspace: &mut Workspace,
    ) -> Result<Option<Effect>> {
        self.update_recent_files(workspace);
        let result = self.checkpointer.update_files(workspace, &self.spawner);
        self.quits_after_checkpoint &= result.is_ok();
        let has_evicted = result?;
        if self.quits_after_checkpoint && self.checkpointer.is_up_to_date() {
            self.quits_after_checkpoint = false;
            return Ok(Some(Effect::Terminal(TerminalCommand::KeepAndQuit)));
        }
        Ok(has_evicted.then(|| {
            let key = keymap::format_key_for(&Action::File(FileCommand::ListUnsaved));
            Effect::ShowMessage(format!(
                "To limit memory, the oldest unsaved grids moved to recovery files. {key} lists them."
            ))
        }))
    }

    fn update_recent_files(&mut self, workspace: &Workspace) {
        let file = workspace.document().file.as_ref();
        // The file of a new document does not exist until it is saved.
        let has_contents = |file: &&BackingFile| {
            file.source
                .contents
                .as_ref()
                .is_some_and(|contents| !contents.is_empty())
        };
        let Some(file) = file.filter(has_contents) else {
            return;
        };
        let (path, store) = (
            file.source.canonical_path.clone(),
            Arc::clone(&self.checkpointer.store),
        );
        self.recent_file_update.request_value(path.clone(), || {
            self.spawner
                .spawn_task("recent files", Scheduling::BlockingIo, move |_| {
                    // The list is a convenience, so a failure to write it is not reported.
                    let _ = storage::add_recent_file(store.directory(), &path);
                    Ok(storage::read_recent_files(store.directory()))
                })
        });
        if let Some(paths) = self.recent_file_update.value() {
            self.recent_files.clone_from(paths);
        }
    }

    /// Ends a session whose work the user has saved or discarded.
    pub(super) fn close_session(&mut self) {
        self.save_state.join_write();
        self.checkpointer.delete_files();
    }

    /// Ends a session and leaves its unsaved work for the next. Returns the recovery files.
    pub(super) fn flush_recovery_files(&mut self, workspace: &Workspace) -> Result<Vec<PathBuf>> {
        // The recovery files come first, in case the save is blocked.
        let result = self.checkpointer.flush_files(workspace);
        self.save_state.join_write();
        result?;
        self.checkpointer.release_files()
    }

    fn apply_read_outcome(
        &mut self,
        outcome: ReadOutcome,
        workspace: &mut Workspace,
    ) -> Vec<Effect> {
        let effect = match outcome {
            ReadOutcome::Loaded(result) => return self.open_document(*result, workspace),
            ReadOutcome::SizeRequired(path, reason) => {
                Effect::OpenDialog(DialogKind::OpenWithSize(path, reason))
            }
            ReadOutcome::RecoveryList(items) if items.is_empty() => {
                Effect::ShowMessage("No other grid is unsaved.".into())
            }
            ReadOutcome::RecoveryList(items) => Effect::OpenDialog(DialogKind::Recovery(items)),
        };
        vec![effect]
    }

    fn open_document(&mut self, result: LoadResult, workspace: &mut Workspace) -> Vec<Effect> {
        if let Some(path) = result.recovery_path {
            let entry = result.document.collection_entry.as_ref();
            let id = entry.map_or(result.document.id, |entry| entry.collection.id);
            self.checkpointer.register_file(id, path);
        }
        workspace.open_document(result.document);
        let mut effects = Vec::new();
        if result.shows_collection {
            effects.push(Effect::Dispatch(Action::ShowView(ViewId::Grids)));
        }
        if !result.warnings.is_empty() {
            effects.push(Effect::ShowMessage(result.warnings.join("\n")));
        }
        effects
    }

    fn request_quit(&mut self, workspace: &Workspace) -> Effect {
        self.cancel_pending_operation();
        let unsaved_work = workspace.unsaved_work().rev();
        let names: Vec<_> = unsaved_work.map(UnsavedWork::format_name).collect();
        if names.is_empty() {
            Effect::Terminal(TerminalCommand::Quit)
        } else {
            let text = format!("There are unsaved edits in: {}.", format_name_list(&names));
            Effect::OpenDialog(DialogKind::ConfirmQuit(text))
        }
    }

    fn save_before_quit(&mut self, workspace: &mut Workspace) -> Effect {
        self.quits_after_save = true;
        if !workspace.document().is_unsaved() {
            let newest_work = workspace.unsaved_work().next_back();
            match newest_work {
                None => return self.request_quit(workspace),
                Some(UnsavedWork::Collection(collection)) => {
                    return Effect::OpenDialog(DialogKind::SaveCollection(collection.id));
                }
                Some(UnsavedWork::Document(document)) => workspace.show_work(document.id),
            }
        }
        Effect::Dispatch(Action::File(FileCommand::Save))
    }

    fn start_read(&mut self, read: impl FnOnce() -> Result<ReadOutcome> + Send + 'static) {
        self.read_task = Some(
            self.spawner
                .spawn_task("read", Scheduling::BlockingIo, move |_| Ok(read())),
        );
    }

    /// Starts to list the unsaved work, after deleting the recovery file at `discarded_path`.
    fn list_unsaved_work(&mut self, workspace: &Workspace, discarded_path: Option<PathBuf>) {
        let mut items = read::list_workspace_items(workspace);
        let store = Arc::clone(&self.checkpointer.store);
        self.start_read(move || {
            if let Some(path) = discarded_path {
                store.delete_file(&store.claim_file(&path)?)?;
            }
            items.extend(read::list_file_items(&store));
            Ok(ReadOutcome::RecoveryList(items))
        });
    }
}

fn format_name_list(names: &[String]) -> String {
    const MAX_LISTED_NAMES: usize = 4;
    match names.split_at_checked(MAX_LISTED_NAMES) {
        Some((listed, omitted @ [_, ..])) => {
            format!("{}, and {} more", listed.join(", "), omitted.len())
        }
        _ => names.join(", "),
    }
}

//! The state machine of a save: check what it would lose, confirm that, and write.

use std::{mem, path::PathBuf};

use anyhow::{Result, ensure};

use crate::{
    grid::{
        Rules,
        file::Contents,
        text::{self, Format},
    },
    storage::{PendingWrite, SourceFile, WriteReceipt, canonicalize_path, format_path},
    tui::{
        action::DocumentId,
        model::{ContentVersion, Document, GridCollection, Workspace},
        tasks::{Scheduling, TaskHandle, TaskSpawner},
    },
};

/// What a save writes, and so what becomes saved when it ends.
#[derive(Clone, Copy)]
pub(super) enum SaveSubject {
    Document(DocumentId, ContentVersion, Rules),
    Collection(DocumentId),
    Screenshot,
}

#[derive(Default)]
pub(super) enum SaveState {
    #[default]
    Idle,
    Checking(SaveSubject, TaskHandle<Result<PendingWrite>>),
    /// Entered only if the write would lose something.
    Confirming(SaveSubject, Box<PendingWrite>),
    /// The task also returns the status message, since composing it scans the contents.
    Writing(SaveSubject, TaskHandle<Result<(WriteReceipt, String)>>),
}

pub(super) enum SaveEvent {
    /// The user must answer this question.
    ConfirmationRequired(String),
    /// The write has succeeded, with this status message.
    Finished(String),
}

impl SaveState {
    /// Returns `true` while a task runs.
    pub const fn is_busy(&self) -> bool {
        matches!(self, Self::Checking(..) | Self::Writing(..))
    }

    pub fn save_document(
        &mut self,
        document: &Document,
        path: PathBuf,
        spawner: &TaskSpawner,
    ) -> Result<()> {
        let subject = SaveSubject::Document(document.id, document.version, document.rules);
        let (puzzle, rules_line) = (document.puzzle(), document.rules_line_policy());
        let source = document.file.as_ref().map(|file| file.source.clone());
        let entry = document.collection_entry.as_ref();
        let collection_source = entry.and_then(|entry| entry.collection.source.clone());
        self.start_check(subject, spawner, move || {
            // Only the collection's size hint may reveal that its file holds several grids.
            let is_target = |source: &SourceFile| source.canonical_path == canonicalize_path(&path);
            let source = collection_source.filter(is_target).or(source);
            PendingWrite::prepare_grid(
                &path,
                &puzzle.grid,
                puzzle.rules,
                rules_line,
                source.as_ref(),
            )
        })
    }

    pub fn save_collection(
        &mut self,
        collection: &GridCollection,
        path: PathBuf,
        spawner: &TaskSpawner,
    ) -> Result<()> {
        let puzzles = collection.puzzles.clone();
        self.start_check(SaveSubject::Collection(collection.id), spawner, move || {
            let texts: Vec<_> = puzzles
                .iter()
                .map(|puzzle| text::write_with_rules(&puzzle.grid, puzzle.rules, Format::Contest))
                .collect();
            PendingWrite::prepare_export(&path, texts.join("\n").into())
        })
    }

    pub fn save_screenshot(
        &mut self,
        svg: String,
        mut path: PathBuf,
        spawner: &TaskSpawner,
    ) -> Result<()> {
        self.start_check(SaveSubject::Screenshot, spawner, move || {
            // A directory keeps its name, so that the save rejects it.
            if path.extension().is_none() && !path.is_dir() {
                path.add_extension("svg");
            }
            PendingWrite::prepare_export(&path, svg.into())
        })
    }

    fn start_check(
        &mut self,
        subject: SaveSubject,
        spawner: &TaskSpawner,
        prepare_write: impl FnOnce() -> Result<PendingWrite> + Send + 'static,
    ) -> Result<()> {
        ensure!(!self.is_busy(), "the previous save is still running");
        *self = Self::Checking(
            subject,
            spawner.spawn_task("save check", Scheduling::Foreground, move |_| {
                Ok(prepare_write())
            }),
        );
        Ok(())
    }

    pub fn confirm_write(&mut self, spawner: &TaskSpawner) {
        *self = match mem::take(self) {
            Self::Confirming(subject, write) => Self::start_write(subject, *write, spawner),
            other => other,
        };
    }

    pub fn cancel_confirmation(&mut self) {
        if matches!(self, Self::Confirming(..)) {
            *self = Self::Idle;
        }
    }

    fn start_write(subject: SaveSubject, write: PendingWrite, spawner: &TaskSpawner) -> Self {
        let task = spawner.spawn_task("save", Scheduling::Foreground, move |_| {
            Ok(write.commit().map(|receipt| {
                let message = format_saved_message(subject, &receipt);
                (receipt, message)
            }))
        });
        Self::Writing(subject, task)
    }

    /// Advances to the next state if the running task has ended. An error returns to `Idle`.
    pub fn poll_task(
        &mut self,
        workspace: &mut Workspace,
        spawner: &TaskSpawner,
    ) -> Result<Option<SaveEvent>> {
        match self {
            Self::Idle | Self::Confirming(..) => Ok(None),
            Self::Checking(subject, task) => {
                let (subject, Some(result)) = (*subject, task.poll_result()) else {
                    return Ok(None);
                };
                *self = Self::Idle;
                let write = result?;
                let question = write.format_question();
                *self = match question {
                    Some(_) => Self::Confirming(subject, Box::new(write)),
                    None => Self::start_write(subject, write, spawner),
                };
                Ok(question.map(SaveEvent::ConfirmationRequired))
            }
            Self::Writing(subject, task) => {
                let (subject, Some(result)) = (*subject, task.poll_result()) else {
                    return Ok(None);
                };
                *self = Self::Idle;
                let (receipt, message) = result?;
                match subject {
                    SaveSubject::Document(id, version, rules) => {
                        workspace.mark_saved(id, version, rules, receipt.file);
                    }
                    SaveSubject::Collection(id) => workspace.discard_work(id),
                    SaveSubject::Screenshot => {}
                }
                Ok(Some(SaveEvent::Finished(message)))
            }
        }
    }

    /// Blocks until a running write has ended. Only for a process that is exiting.
    pub fn join_write(&mut self) {
        if let Self::Writing(_, task) = mem::take(self) {
            task.wait_for_result();
        }
    }
}

fn format_saved_message(subject: SaveSubject, receipt: &WriteReceipt) -> String {
    let mut message = format!("Saved {}.", format_path(&receipt.file.path));
    if let Some(backup_path) = &receipt.backup_path {
        message += &format!(" Its old text is in {}.", format_path(backup_path));
    }
    let contents = receipt.file.contents.as_deref();
    if matches!(subject, SaveSubject::Document(..))
        && contents.is_some_and(Contents::mentions_score)
    {
        message += " A score in its notes may be out of date.";
    }
    message
}

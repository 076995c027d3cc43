//! Keeps one recovery file for each item of unsaved work, so that a crash loses at most two seconds.

use std::{
    collections::{HashMap, HashSet},
    mem,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;

use crate::{
    grid::Rules,
    storage::{RecoveryData, RecoveryStore},
    tui::{
        action::DocumentId,
        model::{ContentVersion, UnsavedWork, Workspace},
        tasks::{Scheduling, TaskHandle, TaskSpawner, take_newest_value},
    },
};

/// Changes are batched for this long, so that typing does not write a file for each key.
const CHECKPOINT_DELAY: Duration = Duration::from_millis(600);
const RETRY_INTERVAL: Duration = Duration::from_millis(1500);

/// Everything that the text of a recovery file depends on.
#[derive(Clone, PartialEq)]
struct CheckpointKey {
    id: DocumentId,
    /// `None` for a collection, which never changes.
    state: Option<(ContentVersion, Rules)>,
    path: Option<PathBuf>,
}

impl CheckpointKey {
    fn new(work: UnsavedWork<'_>) -> Self {
        let state = match work {
            UnsavedWork::Document(document) => Some((document.version, document.rules)),
            UnsavedWork::Collection(_) => None,
        };
        Self {
            id: work.id(),
            state,
            path: work.path().map(Path::to_owned),
        }
    }
}

struct Checkpoint {
    recovery_path: PathBuf,
    /// `None` for a claimed file that this process has not rewritten.
    key: Option<CheckpointKey>,
}

type Checkpoints = HashMap<DocumentId, Checkpoint>;
type CheckpointBatch = Vec<(CheckpointKey, RecoveryData)>;

pub(super) struct Checkpointer {
    pub store: Arc<RecoveryStore>,
    /// A running task owns the entries that existed when it started, and returns them.
    checkpoints: Checkpoints,
    task: Option<TaskHandle<(Checkpoints, Result<()>)>>,
    /// The keys that the last task was started with.
    submitted_keys: Vec<CheckpointKey>,
    /// The files of evicted documents, which the next task releases.
    evicted_paths: Vec<PathBuf>,
    deadline: Option<Instant>,
}

impl Checkpointer {
    pub fn new(store: RecoveryStore) -> Self {
        Self {
            store: Arc::new(store),
            checkpoints: Checkpoints::new(),
            task: None,
            submitted_keys: Vec::new(),
            evicted_paths: Vec::new(),
            deadline: None,
        }
    }

    /// Returns when the next write starts. A running task wakes the event loop itself.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline.filter(|_| self.task.is_none())
    }

    pub const fn is_writing(&self) -> bool {
        self.task.is_some()
    }

    pub const fn is_up_to_date(&self) -> bool {
        self.task.is_none() && self.deadline.is_none()
    }

    /// Makes the next write start without the usual delay.
    pub const fn request_write(&mut self, now: Instant) {
        self.deadline = Some(now);
    }

    /// Makes the claimed file at `recovery_path` the checkpoint of `id`.
    pub fn register_file(&mut self, id: DocumentId, recovery_path: PathBuf) {
        let checkpoint = Checkpoint {
            recovery_path,
            key: None,
        };
        self.checkpoints.insert(id, checkpoint);
    }

    /// Schedules and starts writes. Returns `true` if a document was evicted from `workspace`, or
    /// the error of a write that has just failed.
    pub fn update_files(
        &mut self,
        workspace: &mut Workspace,
        spawner: &TaskSpawner,
    ) -> Result<bool> {
        let now = spawner.now();
        let mut result = Ok(());
        if let Some((checkpoints, write_result)) = take_newest_value(&mut self.task) {
            self.checkpoints.extend(checkpoints);
            if write_result.is_err() {
                self.deadline = Some(now + RETRY_INTERVAL);
            }
            result = write_result;
        }
        let has_evicted = self.evict_documents(workspace);
        let keys: Vec<_> = workspace.unsaved_work().map(CheckpointKey::new).collect();
        if has_evicted {
            self.request_write(now);
        }
        if keys != self.submitted_keys && self.deadline.is_none() {
            self.deadline = Some(now + CHECKPOINT_DELAY);
        }
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            self.deadline = None;
            self.submitted_keys = keys;
            let (store, batch) = (Arc::clone(&self.store), create_batch(workspace));
            let mut checkpoints = mem::take(&mut self.checkpoints);
            let evicted_paths = mem::take(&mut self.evicted_paths);
            self.task = Some(
                spawner.spawn_task("checkpoint", Scheduling::Background, move |_| {
                    let release_file = |path: &PathBuf| store.release_file(path).map(drop);
                    let result = evicted_paths
                        .iter()
                        .map(release_file)
                        .fold(Ok(()), Result::and);
                    let result = result.and(sync_recovery_files(&store, &mut checkpoints, batch));
                    Ok((checkpoints, result))
                }),
            );
        }
        result.map(|()| has_evicted)
    }

    /// Moves the oldest unsaved documents out of memory while they exceed the workspace's limit.
    /// Their recovery files are released, so they stay in the recovery list. Returns `true` if any
    /// document was moved.
    fn evict_documents(&mut self, workspace: &mut Workspace) -> bool {
        let mut has_evicted = false;
        while let Some(document) = workspace.find_document_to_evict()
            && let Some(checkpoint) = self.checkpoints.get(&document.id)
            && checkpoint.key == Some(CheckpointKey::new(UnsavedWork::Document(document)))
        {
            self.evicted_paths.push(checkpoint.recovery_path.clone());
            self.checkpoints.remove(&document.id);
            workspace.discard_work(document.id);
            has_evicted = true;
        }
        has_evicted
    }

    /// Writes all unsaved work and blocks until it is on disk. Only for a process that is exiting.
    pub fn flush_files(&mut self, workspace: &Workspace) -> Result<()> {
        self.join_task();
        sync_recovery_files(&self.store, &mut self.checkpoints, create_batch(workspace))
    }

    /// Makes this process's recovery files available to the next one, and returns their paths.
    pub fn release_files(&mut self) -> Result<Vec<PathBuf>> {
        let checkpoints = self.checkpoints.drain();
        checkpoints
            .map(|(_, checkpoint)| self.store.release_file(&checkpoint.recovery_path))
            .collect()
    }

    pub fn delete_files(&mut self) {
        self.join_task();
        // An empty batch writes nothing, so it cannot fail.
        let _ = sync_recovery_files(&self.store, &mut self.checkpoints, Vec::new());
    }

    fn join_task(&mut self) {
        if let Some((checkpoints, _)) = self.task.take().and_then(TaskHandle::wait_for_result) {
            self.checkpoints.extend(checkpoints);
        }
    }
}

fn create_batch(workspace: &Workspace) -> CheckpointBatch {
    workspace
        .unsaved_work()
        .map(|work| (CheckpointKey::new(work), work.to_recovery_data()))
        .collect()
}

/// Makes the recovery files hold exactly `batch`. No file is deleted unless every write succeeded.
fn sync_recovery_files(
    store: &RecoveryStore,
    checkpoints: &mut Checkpoints,
    batch: CheckpointBatch,
) -> Result<()> {
    let unsaved_ids: HashSet<_> = batch.iter().map(|(key, _)| key.id).collect();
    for (key, data) in batch {
        let existing = checkpoints.get(&key.id);
        if existing.is_some_and(|checkpoint| checkpoint.key.as_ref() == Some(&key)) {
            continue;
        }
        let existing_path = existing.map(|checkpoint| checkpoint.recovery_path.as_path());
        let recovery_path = store.write_file(existing_path, &data)?;
        let id = key.id;
        let key = Some(key);
        checkpoints.insert(id, Checkpoint { recovery_path, key });
    }
    for (_, checkpoint) in checkpoints.extract_if(|id, _| !unsaved_ids.contains(id)) {
        // If deletion fails, a later process merely offers a grid that is already saved.
        let _ = store.delete_file(&checkpoint.recovery_path);
    }
    Ok(())
}

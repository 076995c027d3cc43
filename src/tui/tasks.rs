//! Work on other threads. Dropping a task's handle cancels it, so a stale result never arrives.

use std::{
    cell::RefCell,
    collections::HashMap,
    num::NonZeroUsize,
    rc::{Rc, Weak},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use crate::engine::{Canceled, Control};

/// Tasks run at a lower priority than the event loop, and idle tasks lower still.
const TASK_NICENESS: i32 = 5;
const IDLE_NICENESS: i32 = 14;
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(5);
const PUBLISH_INTERVAL: Duration = Duration::from_millis(40);

type WakeFn = Arc<dyn Fn() + Send + Sync>;
/// Holds one value, which either thread may take or replace.
type Slot<T> = Arc<Mutex<Option<T>>>;
type TaskFn<T> = Box<dyn FnOnce(&TaskContext<T>) -> Result<T, Canceled> + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduling {
    /// The next frame waits briefly for the result, and progress is redrawn until it arrives.
    Foreground,
    /// Like `Foreground`, for I/O that may block forever. It does not delay the next task with its key.
    BlockingIo,
    /// No frame waits for the result.
    Background,
    /// Starts after this delay, at idle priority, unless it is canceled first.
    Debounced(Duration),
}

impl Scheduling {
    /// Work that is not immediate waits for a pause in typing, so that it never delays an answer.
    pub const fn from_is_immediate(is_immediate: bool) -> Self {
        if is_immediate {
            Self::Foreground
        } else {
            Self::Debounced(Duration::from_millis(200))
        }
    }
}

/// Names a kind of task. A task waits for its canceled predecessor with the same key to end, and does
/// not start if it is canceled meanwhile, so fast typing cannot pile up running threads.
pub type TaskKey = &'static str;

/// Starts tasks, and wakes the event loop when one sends an update. Clones share their state.
#[derive(Clone)]
pub struct TaskSpawner {
    thread_count: Option<NonZeroUsize>,
    wake: WakeFn,
    state: Rc<RefCell<SpawnerState>>,
}

struct SpawnerState {
    /// The time of the event that is being handled.
    now: Instant,
    /// The start time of each foreground task. An entry expires when its task ends or is dropped.
    foreground_start_times: Vec<Weak<Instant>>,
    locks: HashMap<TaskKey, Arc<Mutex<()>>>,
}

impl TaskSpawner {
    /// Each task may use `thread_count` threads, or every core. `wake` is called from task threads.
    pub fn new(
        thread_count: Option<NonZeroUsize>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self {
            thread_count,
            wake: Arc::new(wake),
            state: Rc::new(RefCell::new(SpawnerState {
                now: Instant::now(),
                foreground_start_times: Vec::new(),
                locks: HashMap::new(),
            })),
        }
    }

    pub(super) fn now(&self) -> Instant {
        self.state.borrow().now
    }

    pub(super) fn set_time(&self, now: Instant) {
        let mut state = self.state.borrow_mut();
        state.now = now;
        state
            .foreground_start_times
            .retain(|start_time| start_time.strong_count() > 0);
    }

    /// Returns the start time of the newest foreground task that is still running.
    pub(super) fn newest_foreground_start(&self) -> Option<Instant> {
        let state = self.state.borrow();
        let running = state
            .foreground_start_times
            .iter()
            .filter_map(Weak::upgrade);
        running.map(|start_time| *start_time).max()
    }

    pub(super) fn spawn_task<T: Send + 'static>(
        &self,
        key: TaskKey,
        scheduling: Scheduling,
        task_fn: impl FnOnce(&TaskContext<T>) -> Result<T, Canceled> + Send + 'static,
    ) -> TaskHandle<T> {
        let mut state = self.state.borrow_mut();
        let newest_update = Slot::default();
        let control = Control::new(self.thread_count);
        let context = TaskContext {
            control: control.clone(),
            newest_update: Arc::clone(&newest_update),
            wake: Arc::clone(&self.wake),
            last_publish_time: Mutex::new(state.now),
        };
        let lock = match scheduling {
            Scheduling::BlockingIo => Arc::default(),
            _ => Arc::clone(state.locks.entry(key).or_default()),
        };
        let pending_fn: Slot<TaskFn<T>> = Arc::new(Mutex::new(Some(Box::new(task_fn))));
        let shared_fn = Arc::clone(&pending_fn);
        // The box makes all tasks share one instantiation of `thread::spawn`.
        let run_task: Box<dyn FnOnce() + Send> = Box::new(move || {
            increase_niceness(TASK_NICENESS);
            let _guard = lock.lock();
            if let Scheduling::Debounced(delay) = scheduling {
                context.lower_priority();
                context.sleep_unless_canceled(delay);
            }
            if let Some(task_fn) = take_value(&shared_fn)
                && let Ok(result) = task_fn(&context)
            {
                context.send_update(TaskUpdate::Done(result));
            }
        });

        let is_foreground = matches!(scheduling, Scheduling::Foreground | Scheduling::BlockingIo);
        let foreground_token = is_foreground.then(|| Rc::new(state.now));
        state
            .foreground_start_times
            .extend(foreground_token.as_ref().map(Rc::downgrade));
        TaskHandle {
            control,
            thread: Some(thread::spawn(run_task)),
            newest_update,
            pending_fn,
            start_time: state.now,
            foreground_token,
        }
    }
}

fn take_value<T>(slot: &Slot<T>) -> Option<T> {
    slot.lock().ok()?.take()
}

/// Only Linux has per-thread niceness. Threads that this thread starts inherit it.
fn increase_niceness(increment: i32) {
    cfg_select! {
        target_os = "linux" => { let _ = rustix::process::nice(increment); }
        _ => { let _ = increment; }
    }
}

pub(super) enum TaskUpdate<T> {
    Partial(T),
    Done(T),
}

/// The task thread's side of a task.
pub(super) struct TaskContext<T> {
    pub control: Control,
    newest_update: Slot<TaskUpdate<T>>,
    wake: WakeFn,
    last_publish_time: Mutex<Instant>,
}

impl<T> TaskContext<T> {
    /// Lets every other task run first.
    pub fn lower_priority(&self) {
        increase_niceness(IDLE_NICENESS);
    }

    pub fn publish_partial(&self, value: T) {
        self.send_update(TaskUpdate::Partial(value));
    }

    /// Calls `create_value` and publishes the result, at most once per [`PUBLISH_INTERVAL`].
    pub fn publish_throttled(&self, create_value: impl FnOnce() -> T) {
        if let Ok(mut last_time) = self.last_publish_time.lock()
            && last_time.elapsed() > PUBLISH_INTERVAL
        {
            self.publish_partial(create_value());
            *last_time = Instant::now();
        }
    }

    fn sleep_unless_canceled(&self, duration: Duration) {
        let deadline = Instant::now() + duration;
        while Instant::now() < deadline && self.control.check_canceled().is_ok() {
            thread::sleep(CANCEL_POLL_INTERVAL);
        }
    }

    fn send_update(&self, update: TaskUpdate<T>) {
        if let Ok(mut newest_update) = self.newest_update.lock() {
            *newest_update = Some(update);
        }
        if self.control.check_canceled().is_ok() {
            (self.wake)();
        }
    }
}

/// The event loop's side of a task. Dropping it cancels the task.
pub(super) struct TaskHandle<T> {
    control: Control,
    thread: Option<JoinHandle<()>>,
    newest_update: Slot<TaskUpdate<T>>,
    /// The closure until its thread starts it, so that canceling frees its captured grid at once.
    pending_fn: Slot<TaskFn<T>>,
    pub start_time: Instant,
    /// Keeps the task's entry in [`SpawnerState::foreground_start_times`] alive.
    foreground_token: Option<Rc<Instant>>,
}

impl<T> TaskHandle<T> {
    /// Returns the newest update since the last call, without blocking.
    pub fn poll_update(&mut self) -> Option<TaskUpdate<T>> {
        let update = take_value(&self.newest_update)?;
        if matches!(update, TaskUpdate::Done(_)) {
            self.foreground_token = None;
        }
        Some(update)
    }

    pub fn poll_result(&mut self) -> Option<T> {
        match self.poll_update()? {
            TaskUpdate::Done(result) => Some(result),
            TaskUpdate::Partial(_) => None,
        }
    }

    /// Blocks until the task ends; only for a process that is exiting. `None` if the task panicked.
    pub fn wait_for_result(mut self) -> Option<T> {
        self.thread.take()?.join().ok()?;
        self.poll_result()
    }

    pub fn progress(&self) -> u64 {
        self.control.progress()
    }
}

impl<T> Drop for TaskHandle<T> {
    fn drop(&mut self) {
        self.control.request_cancel();
        take_value(&self.pending_fn);
    }
}

/// Returns the newest value that the task in `slot` has sent, and empties `slot` if it is final.
pub(super) fn take_newest_value<T>(slot: &mut Option<TaskHandle<T>>) -> Option<T> {
    match slot.as_mut()?.poll_update()? {
        TaskUpdate::Partial(value) => Some(value),
        TaskUpdate::Done(value) => {
            *slot = None;
            Some(value)
        }
    }
}

/// A one-entry cache of a value that a task computes from a key. A new key cancels the old task.
pub(super) struct AsyncMemo<K, T> {
    key: Option<K>,
    /// `None` once the value is final.
    task: Option<TaskHandle<T>>,
    value: Option<T>,
}

impl<K, T> Default for AsyncMemo<K, T> {
    fn default() -> Self {
        Self {
            key: None,
            task: None,
            value: None,
        }
    }
}

impl<K: PartialEq, T> AsyncMemo<K, T> {
    /// Calls `spawn` unless the memo is already for `key`, and stores the task's newest value.
    pub fn request_value(&mut self, key: K, spawn: impl FnOnce() -> TaskHandle<T>) {
        if self.key.as_ref() != Some(&key) {
            self.clear_value();
            self.key = Some(key);
            self.task = Some(spawn());
        }
        if let Some(value) = take_newest_value(&mut self.task) {
            self.value = Some(value);
        }
    }

    /// Drops the value and cancels its task.
    pub fn clear_value(&mut self) {
        *self = Self::default();
    }

    /// Returns the final value.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| !self.is_loading())
    }

    /// Returns the final value, or else the newest partial one.
    pub const fn latest_value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    pub const fn is_requested(&self) -> bool {
        self.key.is_some()
    }

    pub const fn is_loading(&self) -> bool {
        self.task.is_some()
    }

    pub const fn running_task(&self) -> Option<&TaskHandle<T>> {
        self.task.as_ref()
    }
}

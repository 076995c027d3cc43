//! Cancellation, progress and thread limits for long computations.

use std::{
    num::NonZeroUsize,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Instant,
};

/// The error of a computation whose [`Control`] was canceled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("canceled")]
pub struct Canceled;

/// A cancellation token with a deadline, a progress counter and a thread limit. Clones share their state.
///
/// ```
/// use digitwalk::{engine::{Board, Canceled, Control}, grid::{Rules, examples::SAMPLE}};
///
/// let control = Control::new(std::num::NonZeroUsize::new(2));
/// control.clone().request_cancel();
/// assert_eq!(Board::new(&SAMPLE.grid(), Rules::default()).answer(&control), Err(Canceled));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control {
    thread_limit: Option<NonZeroUsize>,
    cancel_flag: Arc<AtomicBool>,
    progress: Arc<AtomicU64>,
    deadline: Option<Instant>,
    remaining_checks: Option<Arc<AtomicI64>>,
}

impl Control {
    /// Creates a control that allows `thread_limit` threads, or one for each core if it is `None`.
    pub fn new(thread_limit: Option<NonZeroUsize>) -> Self {
        Self {
            thread_limit,
            ..Self::default()
        }
    }

    /// Returns a control that is also canceled after `check_count` calls of [`Self::check_canceled`].
    /// Unlike a deadline, that bounds a search by the same work on every machine.
    #[must_use]
    pub fn with_step_budget(self, check_count: u32) -> Self {
        Self {
            remaining_checks: Some(Arc::new(i64::from(check_count).into())),
            ..self
        }
    }

    /// Returns a control that shares cancellation with `self` and has its own progress counter.
    pub fn create_child(&self) -> Self {
        Self {
            progress: Arc::default(),
            ..self.clone()
        }
    }

    /// Like [`Self::create_child`], with a thread limit of 1.
    pub(crate) fn create_single_threaded_child(&self) -> Self {
        Self {
            thread_limit: Some(NonZeroUsize::MIN),
            ..self.create_child()
        }
    }

    /// Returns a clone that is also canceled from `deadline` on, instead of any earlier deadline.
    #[must_use]
    pub fn with_deadline(&self, deadline: Option<Instant>) -> Self {
        Self {
            deadline,
            ..self.clone()
        }
    }

    pub(super) const fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Returns `true` if there is a deadline and it has passed.
    pub fn is_expired(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Returns the number of threads that a computation may use.
    pub fn thread_count(&self) -> usize {
        // `available_parallelism` reads several files, and every search calls this.
        static CORE_COUNT: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self.thread_limit
            .map_or_else(|| *CORE_COUNT, NonZeroUsize::get)
    }

    /// Cancels every computation that uses this control. They return within milliseconds.
    pub fn request_cancel(&self) {
        self.cancel_flag.store(true, Relaxed);
    }

    /// Returns the flag that [`Self::request_cancel`] sets, for use in a signal handler.
    pub(crate) fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.cancel_flag)
    }

    /// Checks for cancellation.
    ///
    /// # Errors
    /// If [`Self::request_cancel`] has been called, or the deadline or the step budget is exceeded.
    pub fn check_canceled(&self) -> Result<(), Canceled> {
        if self.is_expired() {
            return Err(Canceled);
        }
        self.check_canceled_untimed()
    }

    /// Ignores the deadline, for a loop in which reading the clock would be too slow.
    pub(super) fn check_canceled_untimed(&self) -> Result<(), Canceled> {
        let remaining_checks = self.remaining_checks.as_ref();
        let is_exhausted = remaining_checks.is_some_and(|count| count.fetch_sub(1, Relaxed) <= 0);
        if is_exhausted || self.cancel_flag.load(Relaxed) {
            Err(Canceled)
        } else {
            Ok(())
        }
    }

    /// Returns the progress counter. Each method that takes a control documents its meaning.
    pub fn progress(&self) -> u64 {
        self.progress.load(Relaxed)
    }

    pub(super) fn set_progress(&self, progress: u64) {
        self.progress.store(progress, Relaxed);
    }
}

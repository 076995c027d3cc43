//! An ordered parallel map: tasks run on several threads, and results arrive in task order.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    panic::{self, AssertUnwindSafe},
    sync::{Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use super::{Canceled, Control};

/// Additional threads start only after this time, since shorter work does not amortize them.
const MULTITHREAD_THRESHOLD: Duration = Duration::from_micros(400);
/// Bounds the results that accumulate behind one slow task.
const BUFFER_CAPACITY_PER_THREAD: usize = 128;
const POISONED_MESSAGE: &str = "a worker panicked while it held the reorder buffer";

struct ReorderBuffer<I, R, D> {
    tasks: I,
    /// One slot for each task that has started and whose result is not yet delivered.
    pending_results: VecDeque<Option<R>>,
    capacity: usize,
    delivered_count: usize,
    on_result: D,
    outcome: Option<Result<(), Canceled>>,
}

impl<I: Iterator, R, D: FnMut(R) -> ControlFlow<()>> ReorderBuffer<I, R, D> {
    /// Returns `true` if no task may start until the oldest running task completes.
    fn is_blocked(&self) -> bool {
        self.outcome.is_none() && self.pending_results.len() >= self.capacity
    }

    /// Returns the next task and its sequence number.
    fn take_task(&mut self) -> Option<(usize, I::Item)> {
        if self.outcome.is_some() {
            return None;
        }
        let task = self.tasks.next()?;
        self.pending_results.push_back(None);
        Some((self.delivered_count + self.pending_results.len() - 1, task))
    }

    fn complete_task(
        &mut self,
        sequence_number: usize,
        result: Result<R, Canceled>,
        control: &Control,
    ) {
        if self.outcome.is_some() {
            return;
        }
        let Ok(result) = result else {
            self.outcome = Some(Err(Canceled));
            return;
        };
        self.pending_results[sequence_number - self.delivered_count] = Some(result);
        // Deliver results up to the first task that is still running.
        while let Some(result) = self.pending_results.front_mut().and_then(Option::take) {
            if control.check_canceled().is_err() {
                self.outcome = Some(Err(Canceled));
                return;
            }
            self.pending_results.pop_front();
            self.delivered_count += 1;
            if (self.on_result)(result).is_break() {
                self.outcome = Some(Ok(()));
                return;
            }
        }
    }
}

/// Calls `run_task` on each of `tasks`, and `on_result` on the results in task order until it
/// returns `Break` or `control` is canceled. Each thread has its own scratch value of type `S`.
pub(crate) fn map_parallel_ordered<T, S: Default, R: Send>(
    control: &Control,
    tasks: impl Iterator<Item = T> + Send,
    run_task: impl Fn(&mut S, T) -> Result<R, Canceled> + Sync,
    on_result: impl FnMut(R) -> ControlFlow<()> + Send,
) -> Result<(), Canceled> {
    let buffer = Mutex::new(ReorderBuffer {
        tasks,
        pending_results: VecDeque::new(),
        capacity: BUFFER_CAPACITY_PER_THREAD.saturating_mul(control.thread_count()),
        delivered_count: 0,
        on_result,
        outcome: None,
    });
    let unblocked = Condvar::new();
    let lock_buffer = || buffer.lock().expect(POISONED_MESSAGE);
    let run_next_task = |scratch: &mut S| {
        let (sequence_number, task) = unblocked
            .wait_while(lock_buffer(), |buffer| buffer.is_blocked())
            .expect(POISONED_MESSAGE)
            .take_task()?;
        let result = control
            .check_canceled()
            .and_then(|()| run_task(scratch, task));
        let mut buffer = lock_buffer();
        let was_blocked = buffer.is_blocked();
        buffer.complete_task(sequence_number, result, control);
        if was_blocked {
            unblocked.notify_all();
        }
        Some(())
    };
    let run_worker = |_| {
        let mut scratch = S::default();
        let run_tasks = AssertUnwindSafe(|| while run_next_task(&mut scratch).is_some() {});
        if let Err(payload) = panic::catch_unwind(run_tasks) {
            // The task will never complete, so the workers that wait for it must stop.
            let mut buffer = buffer.lock().unwrap_or_else(PoisonError::into_inner);
            buffer.outcome = Some(Err(Canceled));
            drop(buffer);
            unblocked.notify_all();
            panic::resume_unwind(payload);
        }
    };

    let start = Instant::now();
    let mut scratch = S::default();
    while run_next_task(&mut scratch).is_some() {
        if start.elapsed() > MULTITHREAD_THRESHOLD && lock_buffer().outcome.is_none() {
            run_on_threads(control.thread_count(), &run_worker);
        }
    }
    lock_buffer().outcome.unwrap_or(Ok(()))
}

/// Calls `run_worker` with each index below `thread_count` on its own thread, and waits for them all.
/// Index 0 runs on the calling thread. An index whose thread cannot be spawned is skipped.
pub(super) fn run_on_threads(thread_count: usize, run_worker: &(dyn Fn(usize) + Sync)) {
    thread::scope(|scope| {
        for index in 1..thread_count {
            let _ = thread::Builder::new().spawn_scoped(scope, move || run_worker(index));
        }
        run_worker(0);
    });
}

#[cfg(test)]
mod tests {
    use std::{
        num::NonZeroUsize,
        sync::atomic::{AtomicUsize, Ordering::Relaxed},
    };

    use super::*;

    const TASK_COUNT: usize = 10_000;

    /// Runs [`TASK_COUNT`] tasks, and returns the outcome and the delivered indices. Task 1 runs
    /// until the buffer is full, and then passes the number of started tasks to `on_full_buffer`.
    fn run_with_slow_task(
        control: &Control,
        on_full_buffer: impl Fn(usize) + Sync,
        on_result: impl Fn(usize) + Sync,
    ) -> (Result<(), Canceled>, Vec<usize>) {
        let capacity = BUFFER_CAPACITY_PER_THREAD * control.thread_count();
        let started_count = AtomicUsize::new(0);
        let run_task = |(): &mut (), index: usize| {
            started_count.fetch_add(1, Relaxed);
            if index == 0 {
                thread::sleep(MULTITHREAD_THRESHOLD * 2);
            } else if index == 1 {
                let deadline = Instant::now() + Duration::from_secs(30);
                while started_count.load(Relaxed) <= capacity {
                    assert!(Instant::now() < deadline, "the buffer did not fill in 30 s");
                    thread::sleep(Duration::from_millis(1));
                }
                // An unbounded buffer would start more tasks in this time.
                thread::sleep(Duration::from_millis(20));
                on_full_buffer(started_count.load(Relaxed));
            }
            Ok(index)
        };
        let mut delivered = Vec::new();
        let outcome = map_parallel_ordered(control, 0..TASK_COUNT, run_task, |index| {
            delivered.push(index);
            on_result(index);
            ControlFlow::Continue(())
        });
        (outcome, delivered)
    }

    fn create_control() -> Control {
        Control::new(NonZeroUsize::new(2))
    }

    #[test]
    fn a_slow_task_bounds_the_started_tasks() {
        let assert_bounded =
            |started_count| assert_eq!(started_count, 1 + 2 * BUFFER_CAPACITY_PER_THREAD);
        let (outcome, delivered) = run_with_slow_task(&create_control(), assert_bounded, |_| ());
        assert_eq!(outcome, Ok(()));
        assert!(delivered.into_iter().eq(0..TASK_COUNT));
    }

    #[test]
    fn cancellation_discards_buffered_results() {
        let control = create_control();
        let cancel_at_index_2 = |index| {
            if index == 2 {
                control.request_cancel();
            }
        };
        let actual = run_with_slow_task(&control, |_| (), cancel_at_index_2);
        assert_eq!(actual, (Err(Canceled), vec![0, 1, 2]));
    }

    #[test]
    fn a_panic_releases_blocked_workers() {
        let control = create_control();
        let run_tasks = || run_with_slow_task(&control, |_| panic!("injected panic"), |_| ());
        assert!(panic::catch_unwind(AssertUnwindSafe(run_tasks)).is_err());
    }
}

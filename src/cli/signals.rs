//! Handles Ctrl-C and the other termination signals for the commands.
//!
//! A signal cancels the running task, the command prints its partial result, and the process then
//! re-raises the signal. A shell aborts a loop only if its child was terminated by the signal.

use std::{
    process,
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

#[cfg(unix)]
use signal_hook::consts::SIGHUP;
use signal_hook::{consts::TERM_SIGNALS, flag, low_level};

use crate::{engine::Control, signals};

/// The time that a command has to print its partial result. It may be blocked on a full pipe.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);
const WATCHDOG_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The number of the caught signal, or 0. Global, because signal handlers are.
static CAUGHT_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Set while no task is running, so that a signal has its default action.
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// Held during [`run_uninterruptible`], to block the watchdog.
static UNINTERRUPTIBLE_LOCK: Mutex<()> = Mutex::new(());

/// Makes a signal that arrives during [`run_cancelable`] cancel `control`.
pub(super) fn install_signal_handlers(control: &Control) {
    let mut termination_signals = TERM_SIGNALS.to_vec();
    #[cfg(unix)]
    termination_signals.push(SIGHUP);
    termination_signals.retain(|&signal| !signals::is_ignored(signal));
    for signal in termination_signals {
        // If registration fails, the signal keeps its default action.
        let _ = flag::register_conditional_default(signal, Arc::clone(&IS_IDLE));
        let _ = flag::register_usize(signal, Arc::clone(&CAUGHT_SIGNAL), signal as usize);
        let _ = flag::register(signal, control.cancel_flag());
    }
    // Without the watchdog thread, only a blocked command survives a signal.
    let _ = thread::Builder::new().spawn(run_shutdown_watchdog);
}

/// Runs `task` with signals recorded as a cancellation instead of terminating the process.
pub(super) fn run_cancelable<T>(task: impl FnOnce() -> T) -> T {
    let was_idle = IS_IDLE.swap(false, SeqCst);
    let result = task();
    // A closing terminal sends several signals, and the second must not truncate the output.
    if get_caught_signal().is_none() {
        IS_IDLE.store(was_idle, SeqCst);
    }
    result
}

/// Like [`run_cancelable`], but [`SHUTDOWN_TIMEOUT`] starts only after `task` returns.
pub(super) fn run_uninterruptible<T>(task: impl FnOnce() -> T) -> T {
    let _guard = UNINTERRUPTIBLE_LOCK.lock();
    run_cancelable(task)
}

pub(super) fn has_caught_hangup() -> bool {
    cfg_select! {
        unix => get_caught_signal() == Some(SIGHUP),
        _ => false,
    }
}

/// Terminates the process with the caught signal, if there is one.
pub(super) fn reraise_caught_signal() {
    if let Some(signal) = get_caught_signal() {
        let _ = low_level::emulate_default_handler(signal);
        // If the signal cannot be raised, exit with the status that a shell would report.
        process::exit(128 + signal);
    }
}

fn get_caught_signal() -> Option<i32> {
    match CAUGHT_SIGNAL.load(SeqCst) {
        0 => None,
        signal => Some(signal as i32),
    }
}

fn run_shutdown_watchdog() {
    while get_caught_signal().is_none() {
        thread::sleep(WATCHDOG_POLL_INTERVAL);
    }
    // Acquiring the lock waits for an uninterruptible task, after which the timeout starts.
    drop(UNINTERRUPTIBLE_LOCK.lock());
    thread::sleep(SHUTDOWN_TIMEOUT);
    let _guard = UNINTERRUPTIBLE_LOCK.lock();
    reraise_caught_signal();
}

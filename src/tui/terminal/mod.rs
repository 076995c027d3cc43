//! The terminal layer. This file sets up an explorer session and handles its exit, and `event_loop`
//! runs it. The other modules do not depend on [`App`].

pub mod ascii;
mod event_loop;
mod input;
mod job_control;
mod messages;
mod modes;
mod screen;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Error, Result, anyhow, ensure};

use self::{
    ascii::CharacterSet,
    event_loop::{EventLoop, ExitReason},
    messages::LoopMessage,
};
use super::{App, AppConfig, LoadResult, TaskSpawner};
use crate::{
    grid::{Rules, generate_seed},
    storage::{self, RecoveryStore, format_path},
};

/// Container runtimes set the size of a new terminal shortly after they start the program.
const SIZE_TIMEOUT: Duration = Duration::from_secs(1);
const SIZE_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Checks that the terminal has an area to draw in.
///
/// # Errors
/// If it still reports 0 columns or 0 rows after a second, as a serial console may.
pub fn check_terminal_size() -> Result<()> {
    let start_time = Instant::now();
    loop {
        let (columns, rows) =
            crossterm::terminal::size().context("cannot read the terminal size")?;
        if columns > 0 && rows > 0 {
            return Ok(());
        }
        ensure!(
            start_time.elapsed() < SIZE_TIMEOUT,
            "the terminal reports a size of {columns}×{rows}; set its size, as with `stty cols 80 rows 24`"
        );
        thread::sleep(SIZE_POLL_INTERVAL);
    }
}

/// Calls `initialize_app`, and runs the explorer until the user quits. Every exit path restores
/// the terminal, and writes unsaved edits to recovery files unless the user discarded them.
///
/// # Errors
/// If a signal, a closed terminal, an I/O error or a panic ends the session.
pub fn run_explorer(
    loaded: LoadResult,
    rule_flags: Option<Rules>,
    thread_count: Option<NonZeroUsize>,
    character_set: CharacterSet,
    initialize_app: impl FnOnce(&mut App),
) -> Result<()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    configure_allocator();
    let (sender, messages) = mpsc::channel();
    let waker = sender.clone();
    let spawner = TaskSpawner::new(thread_count, move || _ = waker.send(LoopMessage::Wake));
    let config = AppConfig {
        rule_flags,
        spawner,
        recovery_store: RecoveryStore::new(storage::get_state_directory()),
        session_seed: generate_seed(),
    };
    let mut app = App::new(loaded, config);
    initialize_app(&mut app);
    #[cfg(unix)]
    {
        job_control::ignore_background_io_signals();
        messages::forward_signals(sender.clone())?;
    }

    let previous_hook = panic::take_hook();
    messages::forward_panics(sender.clone());
    let exit_reason = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut event_loop = EventLoop::new(&mut app, &messages, character_set)
            .context("cannot set up the terminal")?;
        input::spawn_input_reader(sender).context("cannot read the terminal")?;
        event_loop.run_until_exit()
    }));
    panic::set_hook(previous_hook);

    let reason = match exit_reason {
        Ok(Ok(ExitReason::Quit)) => {
            app.close_session();
            return Ok(());
        }
        Ok(Ok(ExitReason::KeepAndQuit)) => {
            if let Some(path) = app.flush_recovery_files()?.last() {
                let path = format_path(path);
                let _ = writeln!(
                    io::stderr(),
                    "The next start offers the unsaved work, kept in {path}"
                );
            }
            return Ok(());
        }
        Ok(Ok(ExitReason::Aborted(reason))) => reason,
        Ok(Err(error)) => format!("{error:#}"),
        Err(_) => find_panic_report(&messages),
    };
    Err(abort_session(&mut app, &reason))
}

/// Returns the report that the panic hook sent for the event loop's own thread.
fn find_panic_report(messages: &Receiver<LoopMessage>) -> String {
    for message in messages.try_iter() {
        if let LoopMessage::Panic(report) = message {
            return report;
        }
    }
    String::new()
}

/// Flushes the recovery files, and returns an error with `reason` and the newest file's path.
fn abort_session(app: &mut App, reason: &str) -> Error {
    match app.flush_recovery_files().as_deref() {
        Ok([]) => anyhow!("{reason}"),
        Ok([.., newest]) => anyhow!(
            "{reason}; the next start offers the unsaved edits, kept in {}",
            format_path(newest)
        ),
        Err(error) => anyhow!(
            "{reason}; the unsaved edits could not be kept: {error:#}\n{}",
            app.model().workspace.grid()
        ),
    }
}

/// An edit of the largest grid frees and allocates about 25 MB. By default glibc returns that to the
/// kernel in between, which more than doubles the time of the edit.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn configure_allocator() {
    /// Allocations up to this size, which include the largest grid, use the heap instead of `mmap`.
    const MMAP_THRESHOLD_BYTES: i32 = 6_000_000;
    /// Free heap memory up to this size is not returned to the kernel.
    const TRIM_THRESHOLD_BYTES: i32 = 40_000_000;
    // SAFETY: `mallopt` takes integers, and affects only later allocations.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, TRIM_THRESHOLD_BYTES);
        // With one arena, memory freed by one task's thread is reused by the next.
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

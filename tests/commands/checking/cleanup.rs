//! No process of a solution outlives `digitwalk check`.

use std::{
    fs::File,
    os::unix::process::ExitStatusExt,
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::program::wait_with_timeout;

fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "timeout until {description}");
        thread::sleep(Duration::from_millis(1));
    }
}

/// Each child of the `leave-child` variant holds a shared lock for as long as it lives.
fn assert_children_exit(directory: &Path) {
    let lock_file = File::open(directory.join("child.lock")).unwrap();
    wait_until("the children exit", || lock_file.try_lock().is_ok());
}

#[test]
fn children_are_killed_after_an_exit_and_after_a_timeout() {
    for (flags, variant, verdict) in [
        ("--max-size 3 --time-limit 60", "leave-child", "Accepted"),
        (
            "--time-limit 0.5",
            "leave-child hang",
            "Time limit exceeded",
        ),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let stdout = run_check_in(directory.path(), flags, variant).stdout;
        assert!(stdout.starts_with(verdict), "{stdout}");
        assert_children_exit(directory.path());
    }
}

#[test]
fn an_interrupt_kills_the_children_and_is_reraised() {
    let directory = tempfile::tempdir().unwrap();
    let mut command = build_check_command(directory.path(), DEFAULT_FLAGS, "leave-child hang");
    let child = command.spawn().unwrap();
    let marker_path = directory.path().join("child.started");
    wait_until("the solution starts a child", || marker_path.exists());
    // Unlike SIGINT, SIGTERM is not ignored when the tests run in the background of a shell.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = wait_with_timeout(child);
    assert_eq!(output.status.signal(), Some(Signal::TERM.as_raw()));
    assert!(output.stdout.is_empty());
    assert_children_exit(directory.path());
}

//! Job control: Ctrl-Z, `bg`, `fg` and `kill %1`.
//!
//! In the background the explorer keeps running without using the terminal. If it were stopped
//! there, as most programs are, it could not write recovery files on a termination signal.

use std::time::Duration;

cfg_select! {
    unix => {
        pub(super) use self::unix::*;
    }
    _ => {
        pub(super) fn is_in_background() -> bool {
            false
        }
    }
}

/// A background job polls for the foreground, because `fg` sends no signal to a running job.
pub(super) const FOREGROUND_POLL_INTERVAL: Duration = Duration::from_millis(100);

#[cfg(unix)]
mod unix {
    use std::{io, mem, ptr};

    use rustix::{
        process::{Signal, getpgrp, kill_current_process_group},
        termios::tcgetpgrp,
    };

    pub fn is_in_background() -> bool {
        tcgetpgrp(io::stdout()).is_ok_and(|foreground| foreground != getpgrp())
    }

    /// Prevents the kernel from stopping the process on terminal I/O from the background.
    pub fn ignore_background_io_signals() {
        for signal in [libc::SIGTTIN, libc::SIGTTOU] {
            // SAFETY: `SIG_IGN` installs no handler.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
    }

    /// Stops the process group, as Ctrl-Z would, and returns when it is continued.
    pub fn stop_job() -> io::Result<()> {
        run_with_default_sigtstp(|| Ok(kill_current_process_group(Signal::TSTP)?))
    }

    /// Stops only this process, and returns when it is continued.
    pub fn stop_process() -> io::Result<()> {
        run_with_default_sigtstp(|| signal_hook::low_level::raise(libc::SIGTSTP))
    }

    /// Runs `send_signal` while SIGTSTP has its default action, so that the kernel discards the
    /// signal in an orphaned process group. signal-hook would raise SIGSTOP, which nothing would
    /// undo.
    fn run_with_default_sigtstp(send_signal: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        // SAFETY: all zeros is a valid `sigaction`, and the only handler that is installed is the one
        // that was there before.
        unsafe {
            let mut default_action: libc::sigaction = mem::zeroed();
            default_action.sa_sigaction = libc::SIG_DFL;
            let mut previous_action = mem::zeroed();
            libc::sigaction(libc::SIGTSTP, &default_action, &mut previous_action);
            let result = send_signal();
            libc::sigaction(libc::SIGTSTP, &previous_action, ptr::null_mut());
            result
        }
    }
}

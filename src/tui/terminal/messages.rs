//! The messages that wake the event loop. Each source has a thread, and all share one channel.

use std::{backtrace::Backtrace, panic, sync::mpsc::Sender};

use crossterm::event::Event;

pub(super) enum LoopMessage {
    Input(Event),
    Resized,
    /// A task has a result, or a deadline has passed.
    Wake,
    /// SIGTSTP.
    #[cfg(unix)]
    Stop,
    /// SIGCONT.
    #[cfg(unix)]
    Continue,
    /// A termination signal, by name.
    #[cfg(unix)]
    Terminate(&'static str),
    /// The terminal was closed.
    Closed,
    /// A thread panicked; the text has the message and the backtrace.
    Panic(String),
}

/// Installs a panic hook that sends the report to the loop. Printed to the alternate screen, it
/// would be lost.
pub(super) fn forward_panics(sender: Sender<LoopMessage>) {
    panic::set_hook(Box::new(move |panic| {
        let report = format!("{panic}\n{}", Backtrace::force_capture());
        let _ = sender.send(LoopMessage::Panic(report));
    }));
}

#[cfg(unix)]
pub(super) fn forward_signals(sender: Sender<LoopMessage>) -> std::io::Result<()> {
    use signal_hook::{consts::signal::*, iterator::Signals, low_level::signal_name};

    let termination_signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    let termination_signals =
        termination_signals.filter(|&signal| !crate::signals::is_ignored(signal));
    let other_signals = [SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ];
    let mut signals = Signals::new(termination_signals.chain(other_signals))?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let message = match signal {
                SIGTSTP => LoopMessage::Stop,
                SIGCONT => LoopMessage::Continue,
                SIGWINCH => LoopMessage::Resized,
                // Caught so that a write past `RLIMIT_FSIZE` fails instead of killing the process.
                SIGXFSZ => continue,
                _ => LoopMessage::Terminate(signal_name(signal).unwrap_or("a signal")),
            };
            let _ = sender.send(message);
        }
    });
    Ok(())
}

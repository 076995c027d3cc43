//! The event loop: passes messages to [`App`], runs its terminal commands, and draws frames.

use std::{
    env, io,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use anyhow::Result;
use crossterm::{clipboard::CopyToClipboard, execute};

use super::{
    ascii::CharacterSet, job_control, messages::LoopMessage, modes::MouseOwner, screen::Screen,
};
use crate::tui::{App, FRAME_DEADLINE, TerminalCommand, Theme};

pub(super) enum ExitReason {
    Quit,
    /// The user quit and asked to keep the unsaved work in recovery files.
    KeepAndQuit,
    /// A signal, a closed terminal or a panic ended the loop, as the text describes.
    Aborted(String),
}

pub(super) struct EventLoop<'a> {
    app: &'a mut App,
    messages: &'a Receiver<LoopMessage>,
    screen: Screen,
    theme: Theme,
}

impl<'a> EventLoop<'a> {
    pub fn new(
        app: &'a mut App,
        messages: &'a Receiver<LoopMessage>,
        character_set: CharacterSet,
    ) -> io::Result<Self> {
        let has_color = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut screen = Screen::new(character_set)?;
        screen.acquire_terminal()?;
        Ok(Self {
            app,
            messages,
            screen,
            theme: Theme {
                is_ascii: character_set == CharacterSet::Ascii,
                ..Theme::new(has_color)
            },
        })
    }

    pub fn run_until_exit(&mut self) -> Result<ExitReason> {
        let mut wake_time = Instant::now();
        loop {
            // All pending messages are handled before one frame, so key repeat builds no backlog.
            while let Some(message) = self.receive_before_frame(wake_time) {
                if let Some(exit_reason) = self.handle_message(message)? {
                    return Ok(exit_reason);
                }
            }
            self.draw_frame()?;

            let message = self.wait_for_message();
            wake_time = Instant::now();
            if let Some(exit_reason) = self.handle_message(message)? {
                return Ok(exit_reason);
            }
        }
    }

    /// Returns a pending message. If a foreground task has just started, waits for one until
    /// `FRAME_DEADLINE` after `wake_time`, so that a fast result does not flicker.
    fn receive_before_frame(&self, wake_time: Instant) -> Option<LoopMessage> {
        let remaining_time = (wake_time + FRAME_DEADLINE).checked_duration_since(Instant::now())?;
        let is_recent = |start_time: Instant| start_time.elapsed() < FRAME_DEADLINE;
        if self.app.newest_foreground_start().is_some_and(is_recent) {
            self.messages.recv_timeout(remaining_time).ok()
        } else {
            self.messages.try_recv().ok()
        }
    }

    /// Blocks until a message or the app's next deadline. An idle explorer has no deadline.
    fn wait_for_message(&self) -> LoopMessage {
        let now = Instant::now();
        let mut timeout = match self.app.get_next_deadline(now) {
            Some(deadline) => deadline.saturating_duration_since(now),
            None => Duration::MAX,
        };
        if !self.screen.is_terminal_acquired() {
            timeout = timeout.min(job_control::FOREGROUND_POLL_INTERVAL);
        }
        self.messages
            .recv_timeout(timeout)
            .unwrap_or(LoopMessage::Wake)
    }

    fn draw_frame(&mut self) -> io::Result<()> {
        let mouse_owner = if self.app.terminal.is_mouse_released {
            MouseOwner::Terminal
        } else {
            MouseOwner::Explorer
        };

        self.screen.acquire_terminal()?;
        self.screen.draw_frame(mouse_owner, |buffer| {
            self.app.set_screen_area(buffer.area);
            self.app.render_frame(buffer, &self.theme)
        })
    }

    fn handle_message(&mut self, message: LoopMessage) -> Result<Option<ExitReason>> {
        let abort = |reason: &str| Ok(Some(ExitReason::Aborted(reason.into())));
        match message {
            LoopMessage::Input(event) => self.app.handle_event(event, Instant::now()),
            LoopMessage::Resized => self.screen.request_repaint(),
            LoopMessage::Wake => self.app.poll_tasks(Instant::now()),
            #[cfg(unix)]
            LoopMessage::Stop => {
                self.screen.release_terminal();
                job_control::stop_process()?;
            }
            // The shell may have changed the modes while stopped. The next frame sets them again.
            #[cfg(unix)]
            LoopMessage::Continue => self.screen.release_terminal(),
            #[cfg(unix)]
            LoopMessage::Terminate(signal) => return abort(&format!("ended by {signal}")),
            LoopMessage::Closed => return abort("the terminal closed"),
            LoopMessage::Panic(report) => return abort(&report),
        }
        for command in self.app.terminal.commands.drain(..) {
            match command {
                TerminalCommand::Quit => return Ok(Some(ExitReason::Quit)),
                TerminalCommand::KeepAndQuit => return Ok(Some(ExitReason::KeepAndQuit)),
                TerminalCommand::Repaint => self.screen.request_repaint(),
                TerminalCommand::Copy(text) => {
                    // A legacy Windows console has no OSC 52. The explorer's own clipboard still works.
                    let _ = execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text));
                }
                #[cfg(unix)]
                TerminalCommand::Suspend => {
                    self.screen.release_terminal();
                    job_control::stop_job()?;
                }
                #[cfg(not(unix))]
                TerminalCommand::Suspend => {}
            }
        }
        Ok(None)
    }
}

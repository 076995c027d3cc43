//! Runs a shell command on a pseudo-terminal with a temporary home directory, and emulates its
//! screen.
#![allow(dead_code)]

use std::{
    fs::{self, File},
    io::{Read, Write},
    os::fd::BorrowedFd,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, Signal, kill_process},
    termios::{LocalModes, tcgetattr},
};
use tempfile::TempDir;

pub const WAIT_TIMEOUT: Duration = Duration::from_mins(1);
pub const HELP_TITLE: &str = "╭ Help";

pub struct Pty {
    /// The master side, and a duplicate descriptor for I/O. `None` once it is closed.
    master: Option<(Box<dyn MasterPty + Send>, File)>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    is_output_ascii: bool,
    home: Option<TempDir>,
}

impl Pty {
    pub fn spawn_shell(script: &str) -> Self {
        Self::spawn_shell_in(tempfile::tempdir().unwrap(), script)
    }

    pub fn spawn_shell_in(home: TempDir, script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let binary_directory = Path::new(env!("CARGO_BIN_EXE_digitwalk")).parent().unwrap();
        let mut command = CommandBuilder::from_argv(["sh", "-c", script].map(Into::into).to_vec());
        command.cwd(home.path());
        command.env(
            "PATH",
            format!(
                "{}:{}",
                binary_directory.display(),
                std::env::var("PATH").unwrap()
            ),
        );
        command.env("HOME", home.path());
        command.env("TERM", "xterm-256color");
        command.env("LANG", "C.UTF-8");
        for name in ["LC_ALL", "LC_CTYPE", "NO_COLOR", "XDG_STATE_HOME"] {
            command.env_remove(name);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        // SAFETY: `pair.master` keeps the descriptor open while it is copied.
        let file = unsafe { BorrowedFd::borrow_raw(pair.master.as_raw_fd().unwrap()) }
            .try_clone_to_owned()
            .unwrap();
        Self {
            master: Some((pair.master, file.into())),
            child,
            parser: vt100::Parser::default(),
            is_output_ascii: true,
            home: Some(home),
        }
    }

    fn file(&self) -> &File {
        &self.master.as_ref().unwrap().1
    }

    pub fn send_keys(&mut self, bytes: &str) -> &mut Self {
        self.file().write_all(bytes.as_bytes()).unwrap();
        self
    }

    pub fn pid(&self) -> i32 {
        self.child.process_id().unwrap() as i32
    }

    pub fn send_signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.pid()).unwrap(), signal).unwrap();
        self
    }

    pub fn resize_terminal(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser
            .screen_mut()
            .set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master
            .as_ref()
            .unwrap()
            .0
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        self
    }

    /// Processes the output that arrives within `timeout`. Returns whether there was any.
    pub fn read_output(&mut self, timeout: Duration) -> bool {
        let mut bytes = vec![0; 1 << 16];
        let timeout = Timespec::try_from(timeout).ok();
        let mut poll_fds = [PollFd::new(self.file(), PollFlags::IN)];
        let is_ready = poll(&mut poll_fds, timeout.as_ref()) == Ok(1);
        let count = if is_ready {
            self.file().read(&mut bytes).unwrap_or(0)
        } else {
            0
        };
        self.parser.process(&bytes[..count]);
        self.is_output_ascii &= bytes[..count].is_ascii();
        count > 0
    }

    /// Reads until the output pauses for `pause_duration`.
    #[track_caller]
    pub fn drain_output(&mut self, pause_duration: Duration) -> &mut Self {
        self.wait_until("a pause in the output", |pty| {
            !pty.read_output(pause_duration)
        })
    }

    /// Erases the emulated screen, without the program's knowledge.
    pub fn clear_screen(&mut self) -> &mut Self {
        self.parser.process(b"\x1b[2J");
        self
    }

    /// Returns `true` if every byte read so far is ASCII.
    pub fn is_output_ascii(&self) -> bool {
        self.is_output_ascii
    }

    /// The emulated terminal, for its modes and its cursor.
    pub fn terminal(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn screen_text(&self) -> String {
        self.parser.screen().contents()
    }

    #[track_caller]
    pub fn wait_until(
        &mut self,
        description: &str,
        mut condition: impl FnMut(&mut Self) -> bool,
    ) -> &mut Self {
        let start_time = Instant::now();
        while !condition(self) {
            assert!(
                start_time.elapsed() < WAIT_TIMEOUT,
                "timed out after {WAIT_TIMEOUT:?} waiting for {description:?}; the screen is\n{}",
                self.screen_text()
            );
            if self.master.is_none() || !self.read_output(Duration::from_millis(10)) {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        self
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |pty| pty.screen_text().contains(text))
    }

    /// Runs the best match for `query` in the explorer's help list.
    #[track_caller]
    pub fn run_listed_action(&mut self, query: &str) -> &mut Self {
        // Without the brackets, a burst of words and Enter would be detected as one paste.
        self.send_keys("?")
            .wait_for_text(HELP_TITLE)
            .send_keys(&format!("\x1b[200~{query}\x1b[201~\r"))
            .wait_until("the help to close", |pty| {
                !pty.screen_text().contains(HELP_TITLE)
            })
    }

    /// Closes the terminal, and waits for the command to end.
    pub fn close_terminal(&mut self) {
        self.master = None;
        self.wait_until("the process to exit", |pty| {
            pty.child.try_wait().unwrap().is_some()
        });
    }

    /// Waits for the command to exit, asserts that the terminal is restored, and returns the exit
    /// code.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> u32 {
        self.wait_until("the process to exit", |pty| {
            pty.child.try_wait().unwrap().is_some()
        });
        self.wait_until("the end of the output", |pty| {
            !pty.read_output(Duration::ZERO)
        });
        self.assert_restored();
        self.child.wait().unwrap().exit_code()
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(
            tcgetattr(self.file())
                .unwrap()
                .local_modes
                .contains(LocalModes::ECHO | LocalModes::ICANON)
        );
    }

    pub fn home_directory(&self) -> &Path {
        self.home.as_ref().unwrap().path()
    }

    pub fn into_home_directory(mut self) -> TempDir {
        self.home.take().unwrap()
    }

    pub fn list_recovery_files(&self) -> Vec<PathBuf> {
        let state = if cfg!(target_os = "macos") {
            "Library/Application Support"
        } else {
            ".local/state"
        };
        let entries = fs::read_dir(self.home_directory().join(state).join("digitwalk"));
        entries
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .filter(|path| {
                path.file_name()
                    .unwrap()
                    .to_string_lossy()
                    .starts_with("unsaved-")
            })
            .collect()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.send_signal(Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

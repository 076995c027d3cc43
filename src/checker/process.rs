//! Runs a solution once, with limits on its time and output, and kills every process that it started.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Read, Seek, Write},
    path::PathBuf,
    process::{ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{CheckError, Solution};
use crate::engine::{Canceled, Number};

/// A solution is killed once its standard output exceeds this many bytes.
pub const OUTPUT_LIMIT: usize = 64 * 1024;
const STDERR_TAIL_LENGTH: usize = 4096;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The poll interval after both pipes closed, when the exit is imminent.
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(200);
/// A descendant that left the process group can keep the pipes open. These bound the wait for the
/// end of the output after the solution exits, with and without a complete line received.
const SHORT_DRAIN_TIMEOUT: Duration = Duration::from_millis(50);
const LONG_DRAIN_TIMEOUT: Duration = Duration::from_millis(800);

/// How a run ended. The strings are unescaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It exited normally and printed one number.
    Number(Number),
    /// It exited normally and printed this instead.
    Malformed(String),
    OutputLimit,
    Timeout,
    Crash {
        status: ExitStatus,
        stderr_tail: String,
    },
}

/// A solution that is a program with arguments.
pub struct ProcessSolution {
    command: Vec<OsString>,
    working_directory: PathBuf,
}

impl ProcessSolution {
    /// `command` must not be empty.
    pub fn new(command: Vec<OsString>, working_directory: PathBuf) -> Self {
        Self {
            command,
            working_directory,
        }
    }

    /// Changes the settings of this process that a solution or a compiler would inherit.
    pub fn prepare_process() {
        #[cfg(unix)]
        {
            use rustix::process::{Resource, getrlimit, setrlimit};
            /// Judges limit the stack only by their memory limit, which is typically this.
            const STACK_BYTES: u64 = 256 << 20;

            // While SIGCHLD is ignored, the system discards every exit status.
            // SAFETY: the default action is valid, and the program has no handler for SIGCHLD.
            unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
            let mut limit = getrlimit(Resource::Stack);
            limit.current = (limit.current).map(|bytes| {
                bytes
                    .max(STACK_BYTES)
                    .min(limit.maximum.unwrap_or(u64::MAX))
            });
            // If this fails, the solution runs with the usual stack.
            let _ = setrlimit(Resource::Stack, limit);
        }
    }
}

impl Solution for ProcessSolution {
    fn run_once(
        &self,
        input: &str,
        time_limit: Duration,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Outcome, CheckError> {
        if should_stop() {
            return Err(Canceled.into());
        }
        let mut group = ProcessGroupGuard::spawn_command(self, input)?;
        let start_time = Instant::now();
        let mut capture = OutputCapture::start_readers(group.0.as_mut())?;
        let status = loop {
            if !capture.receive_chunk() {
                thread::sleep(EXIT_POLL_INTERVAL);
            }
            // The wrapper's own `try_wait` waits for the whole group, and can drop the leader's status.
            if let Some(status) = group.0.inner_mut().try_wait()? {
                break status;
            }
            if should_stop() {
                return Err(Canceled.into());
            }
            if capture.is_over_limit() {
                return Ok(Outcome::OutputLimit);
            }
            if start_time.elapsed() > time_limit {
                return Ok(Outcome::Timeout);
            }
        };
        // Killing the descendants closes their ends of the pipes.
        drop(group);
        capture.drain_pipes();
        Ok(capture.into_outcome(status))
    }
}

/// Kills the process group, or the job object on Windows, when it is dropped.
struct ProcessGroupGuard(Box<dyn ChildWrapper>);

impl ProcessGroupGuard {
    fn spawn_command(solution: &ProcessSolution, input: &str) -> Result<Self, CheckError> {
        // Unlike a pipe, a file cannot block the writer when the solution does not read it.
        let mut input_file = tempfile::tempfile()?;
        input_file.write_all(input.as_bytes())?;
        input_file.rewind()?;
        let mut wrapper = CommandWrap::with_new(&solution.command[0], |builder| {
            builder
                .args(&solution.command[1..])
                .current_dir(&solution.working_directory)
                .stdin(input_file)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        #[cfg(unix)]
        wrapper.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        wrapper.wrap(process_wrap::std::JobObject);
        wrapper.spawn().map(Self).map_err(CheckError::Start)
    }
}

impl Drop for ProcessGroupGuard {
    fn drop(&mut self) {
        // This fails if the group has no process left.
        let _ = self.0.start_kill();
        let _ = self.0.inner_mut().wait();
    }
}

enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// The start of standard output and the end of standard error.
struct OutputCapture {
    receiver: Receiver<Chunk>,
    stdout: Vec<u8>,
    stderr_tail: Vec<u8>,
}

impl OutputCapture {
    fn start_readers(child: &mut dyn ChildWrapper) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(16);
        let stdout = child.stdout().take().expect("stdout is piped");
        let stderr = child.stderr().take().expect("stderr is piped");
        spawn_reader(stdout, sender.clone(), Chunk::Stdout)?;
        spawn_reader(stderr, sender, Chunk::Stderr)?;
        Ok(Self {
            receiver,
            stdout: Vec::new(),
            stderr_tail: Vec::new(),
        })
    }

    /// Waits up to [`POLL_INTERVAL`] for output. Returns `false` once both pipes are closed.
    fn receive_chunk(&mut self) -> bool {
        match self.receiver.recv_timeout(POLL_INTERVAL) {
            Ok(Chunk::Stdout(bytes)) => self.stdout.extend(bytes),
            Ok(Chunk::Stderr(bytes)) => {
                self.stderr_tail.extend(bytes);
                let excess = self.stderr_tail.len().saturating_sub(STDERR_TAIL_LENGTH);
                self.stderr_tail.drain(..excess);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return false,
        }
        true
    }

    fn is_over_limit(&self) -> bool {
        self.stdout.len() > OUTPUT_LIMIT
    }

    fn drain_pipes(&mut self) {
        let start_time = Instant::now();
        while self.receive_chunk() && !self.is_over_limit() {
            let timeout = if self.stdout.ends_with(b"\n") {
                SHORT_DRAIN_TIMEOUT
            } else {
                LONG_DRAIN_TIMEOUT
            };
            if start_time.elapsed() > timeout {
                break;
            }
        }
    }

    fn into_outcome(self, status: ExitStatus) -> Outcome {
        if self.is_over_limit() {
            return Outcome::OutputLimit;
        }
        if !status.success() {
            return Outcome::Crash {
                status,
                stderr_tail: String::from_utf8_lossy(&self.stderr_tail).into_owned(),
            };
        }
        let text = String::from_utf8_lossy(self.stdout.trim_ascii());
        match text.parse::<Number>() {
            // A judge compares text, so it rejects `+17` and `017`.
            Ok(number) if number.to_string() == text => Outcome::Number(number),
            _ => Outcome::Malformed(text.into_owned()),
        }
    }
}

/// The thread is detached. It ends when `pipe` closes, or on a read after the receiver is dropped.
fn spawn_reader(
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Chunk>,
    create_chunk: fn(Vec<u8>) -> Chunk,
) -> io::Result<()> {
    let forward_chunks = move || {
        let mut buffer = [0; 16 * 1024];
        loop {
            let length = match pipe.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return,
                Ok(length) => length,
            };
            let chunk = create_chunk(buffer[..length].to_vec());
            if sender.send(chunk).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().spawn(forward_chunks).map(drop)
}

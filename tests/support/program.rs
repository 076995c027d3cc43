//! Runs the binary with a temporary working and home directory.

use std::{
    io::{Read, Write},
    path::Path,
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

const EXIT_TIMEOUT: Duration = Duration::from_mins(2);

pub struct ProgramOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn build_command(directory: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_digitwalk"));
    command
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .env("HOME", directory)
        .env_remove("XDG_STATE_HOME")
        .env_remove("RUST_BACKTRACE");
    pipe_streams(&mut command);
    command
}

/// Like [`Child::wait_with_output`], but kills `child` and panics after [`EXIT_TIMEOUT`].
pub fn wait_with_timeout(mut child: Child) -> Output {
    drop(child.stdin.take());
    let stdout_reader = spawn_reader(child.stdout.take());
    let stderr_reader = spawn_reader(child.stderr.take());
    let start_time = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start_time.elapsed() > EXIT_TIMEOUT {
            child.kill().unwrap();
            panic!(
                "process {} did not exit within {EXIT_TIMEOUT:?}",
                child.id()
            );
        }
        thread::sleep(Duration::from_millis(1));
    }
    Output {
        status: child.wait().unwrap(),
        stdout: stdout_reader.join().unwrap(),
        stderr: stderr_reader.join().unwrap(),
    }
}

fn spawn_reader(pipe: Option<impl Read + Send + 'static>) -> thread::JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            pipe.read_to_end(&mut bytes).unwrap();
        }
        bytes
    })
}

/// Runs `command` with `input` on its standard input, and captures its output.
pub fn run_command(command: &mut Command, input: &str) -> ProgramOutput {
    let mut child = pipe_streams(command).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
    // The write fails if the command exits without reading its input.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = wait_with_timeout(child);
    ProgramOutput {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn pipe_streams(command: &mut Command) -> &mut Command {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
}

pub fn run_program_in(directory: &Path, arguments: &str, input: &str) -> ProgramOutput {
    run_command(&mut build_command(directory, arguments), input)
}

pub fn run_program(arguments: &str, input: &str) -> ProgramOutput {
    run_program_in(tempfile::tempdir().unwrap().path(), arguments, input)
}

//! The flags `-o` and `--json`, and the writer that receives a command's result.
//!
//! The result for a regular file is buffered, and written only after the command has succeeded. A
//! failed command therefore changes nothing, and the file may be the command's own input.

use std::{
    fs::File,
    io::{self, ErrorKind, IsTerminal, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Args;
use same_file::Handle;
use serde::Serialize;

use super::{AlreadyReported, input::get_file_path, print_error, print_to_stderr};
use crate::report::json::format_json_line;
use crate::storage::{self, LockedFile, WriteKind, format_path};

/// Bounds the memory of `missing`, whose output has no other limit.
const MAX_BUFFER_BYTES: usize = 256 << 20;

// The flags of every command that prints a result. clap would show a doc comment as help.
#[derive(Debug, Args)]
pub(super) struct ResultArgs {
    /// Write to this file instead of standard output; its old contents go to FILE.N.bak
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print each result as a line of JSON
    #[arg(long)]
    pub json: bool,
}

impl ResultArgs {
    pub fn resolve_destination(&self) -> Destination<'_> {
        match get_file_path(self.output.as_deref()) {
            None => Destination::StandardOutput,
            Some(path) if is_standard_output(path) => Destination::StandardOutput,
            Some(path) if storage::is_stream_path(path) => Destination::Stream(path),
            Some(path) => Destination::RegularFile(path),
        }
    }

    /// Calls `write_result` with a writer for the destination of `-o`.
    pub fn run_with_output(
        &self,
        write_result: impl FnOnce(&mut Output) -> Result<()>,
    ) -> Result<()> {
        match self.resolve_destination() {
            Destination::StandardOutput => write_result(&mut Output::Stdout),
            Destination::Stream(path) => write_result(&mut Output::open_stream(path)?),
            Destination::RegularFile(path) => {
                check_writable(path).with_context(|| format_write_failure(path))?;
                let mut buffer = Vec::new();
                if let Err(error) = write_result(&mut Output::Buffer(&mut buffer)) {
                    print_error(&error);
                    print_to_stderr(format_args!("{} was not written", format_path(path)));
                    return Err(AlreadyReported.into());
                }
                replace_file(path, buffer).with_context(|| format_write_failure(path))
            }
        }
    }
}

/// What the value of `-o` refers to.
#[derive(Clone, Copy)]
pub(super) enum Destination<'a> {
    StandardOutput,
    /// A pipe, a device or an open file descriptor.
    Stream(&'a Path),
    /// The file may not exist yet.
    RegularFile(&'a Path),
}

/// The writer for a command's result.
pub(super) enum Output<'a> {
    Stdout,
    Stream(File),
    Buffer(&'a mut Vec<u8>),
}

impl Output<'_> {
    /// Appends, because the shell may have opened the descriptor's file with `>>`.
    pub fn open_stream(path: &Path) -> Result<Self> {
        let stream = File::options().append(true).open(path);
        Ok(Self::Stream(
            stream.with_context(|| format_write_failure(path))?,
        ))
    }

    pub fn is_terminal(&self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stream(stream) => stream.is_terminal(),
            Self::Buffer(_) => false,
        }
    }

    /// Writes `text` and flushes it.
    pub fn write_text(&mut self, text: &str) -> Result<()> {
        self.write_all(text.as_bytes())?;
        Ok(self.flush()?)
    }

    /// Writes `report` as one line.
    pub fn write_json(&mut self, report: &impl Serialize) -> Result<()> {
        self.write_text(&format_json_line(report))
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Stream(stream) => stream.write(bytes),
            Self::Buffer(buffer) if buffer.len() + bytes.len() > MAX_BUFFER_BYTES => {
                Err(io::Error::other(format!(
                    "the output exceeds {} MiB, the limit of -o; redirect standard output instead",
                    MAX_BUFFER_BYTES >> 20
                )))
            }
            Self::Buffer(buffer) => buffer.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush(),
            Self::Stream(_) | Self::Buffer(_) => Ok(()),
        }
    }
}

fn is_standard_output(path: &Path) -> bool {
    if path == Path::new("/dev/stdout") || path == Path::new("/dev/fd/1") {
        return true;
    }
    // Comparing opens `path`, which could block if it were a pipe.
    path.is_file()
        && Handle::stdout().is_ok_and(|stdout| Handle::from_path(path).ok() == Some(stdout))
}

/// Detects a directory, a read-only file or a missing parent directory before the computation starts.
fn check_writable(path: &Path) -> io::Result<()> {
    let has_parent_directory = path::absolute(path)?.parent().is_some_and(Path::is_dir);
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && has_parent_directory => Ok(()),
        result => result.map(drop),
    }
}

fn replace_file(path: &Path, bytes: Vec<u8>) -> Result<()> {
    let file = LockedFile::lock_and_read(path)?;
    if let Some(backup_path) = file.write_contents(&bytes.into(), WriteKind::Replacement)? {
        print_to_stderr(format_backup_notice(path, &backup_path));
    }
    Ok(())
}

pub(super) fn format_backup_notice(path: &Path, backup_path: &Path) -> String {
    format!(
        "what {} held is now in {}",
        format_path(path),
        format_path(backup_path)
    )
}

pub(super) fn format_write_failure(path: &Path) -> String {
    format!("cannot write {}", format_path(path))
}

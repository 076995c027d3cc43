//! Keeps the best grid of `digitwalk optimize` on disk during the run, and delivers it at the end.
//!
//! The grid is in the checkpoint file if there is one and it holds no better grid. Otherwise it is in
//! a recovery file until it has been written to a stream.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::checkpoint_file::CheckpointFile;
use crate::{
    cli::{
        arguments::warn_of_omitted_rules,
        output::{Destination, Output, format_backup_notice, format_write_failure},
        print_to_stderr, print_to_stdout,
        progress::ProgressReporter,
        signals,
    },
    engine::{Number, optimize::ScoredGrid},
    grid::{
        Rules,
        text::{self, Format},
    },
    report::json::OptimizeReport,
    storage::{self, Puzzle, RecoveryData, RecoveryStore, format_path},
};

pub(super) struct OptimizerOutput<'a> {
    checkpoint_file: Option<CheckpointFile<'a>>,
    /// A pipe, device or descriptor that receives the final grid in place of standard output.
    stream_path: Option<&'a Path>,
    /// `Some` while the checkpoint file does not hold the best grid.
    fallback: Option<FallbackRecoveryFile>,
    format: Format,
    rules: Rules,
}

impl<'a> OptimizerOutput<'a> {
    pub fn new(destination: Destination<'a>, format: Format, rules: Rules) -> Self {
        let (checkpoint_file, stream_path) = match destination {
            Destination::StandardOutput => (None, None),
            Destination::Stream(path) => (None, Some(path)),
            Destination::RegularFile(path) => {
                (Some(CheckpointFile::new(path, format, rules)), None)
            }
        };
        Self {
            checkpoint_file,
            stream_path,
            fallback: None,
            format,
            rules,
        }
    }

    /// Puts `record` on disk, unless it is there already. Fails if the checkpoint file cannot be written.
    pub fn store_record(&mut self, record: &ScoredGrid, reporter: &ProgressReporter) -> Result<()> {
        if self.stored_answer() < Some(record.answer) {
            self.refresh_checkpoint(record, reporter)?;
        }
        self.update_fallback(record, reporter);
        Ok(())
    }

    /// Like [`Self::store_record`], but always reads the checkpoint file, which another process may
    /// have changed. The recovery file is written even if that fails.
    pub fn store_final_record(
        &mut self,
        record: &ScoredGrid,
        reporter: &ProgressReporter,
    ) -> Result<()> {
        let result = self.refresh_checkpoint(record, reporter);
        if let (Err(_), Some(file)) = (&result, &mut self.checkpoint_file) {
            file.stored_answer = None;
        }
        self.update_fallback(record, reporter);
        result
    }

    /// Writes `record` to the stream, unless the checkpoint file holds it. The recovery file is
    /// deleted if the text arrived, and named on standard error if it may not have.
    ///
    /// `report` always goes to standard output, where it replaces the text of the grid.
    pub fn deliver_record(
        &mut self,
        record: &ScoredGrid,
        report: Option<&OptimizeReport>,
    ) -> Result<()> {
        let print_report = || report.map_or(Ok(()), |report| Output::Stdout.write_json(report));
        let is_text_printed =
            self.fallback.is_some() && (report.is_none() || self.stream_path.is_some());
        let lacks_rules_line = |file: &CheckpointFile| file.lacks_rules_line(record.grid.size());
        if is_text_printed && self.format == Format::Bare
            || self.checkpoint_file.as_ref().is_some_and(lacks_rules_line)
        {
            warn_of_omitted_rules(self.rules);
        }
        let Some(mut fallback) = self.fallback.take() else {
            return print_report();
        };
        let text = text::write_with_rules(&record.grid, self.rules, self.format);
        let result = match self.stream_path {
            Some(path) => append_text(path, &text).and_then(|()| print_report()),
            None if report.is_some() => print_report(),
            None => print_to_stdout(&text).map_err(anyhow::Error::from),
        };
        // A terminal that is closing may still accept text that it never displays.
        let is_terminal_closing = signals::has_caught_hangup() && io::stdout().is_terminal();
        if result.is_ok() && !is_terminal_closing {
            fallback.delete_file();
        } else if let Some(path) = fallback.release_file() {
            print_to_stderr(format_args!("the grid is kept in {}", format_path(&path)));
        }
        result
    }

    /// Returns a message if the checkpoint file holds a grid with an answer above `answer`.
    pub fn format_better_grid_message(&self, answer: Number) -> Option<String> {
        let stored_answer = self.stored_answer().filter(|&stored| stored > answer)?;
        let name = format_path(self.checkpoint_file.as_ref()?.path);
        Some(format!(
            "{name} keeps its better grid, whose answer is {stored_answer}"
        ))
    }

    fn stored_answer(&self) -> Option<Number> {
        self.checkpoint_file.as_ref()?.stored_answer
    }

    fn refresh_checkpoint(
        &mut self,
        record: &ScoredGrid,
        reporter: &ProgressReporter,
    ) -> Result<()> {
        if let Some(file) = &mut self.checkpoint_file
            && let Some(backup_path) = file.write_if_better(record)?
        {
            reporter.print_message(format_backup_notice(file.path, &backup_path));
        }
        Ok(())
    }

    fn update_fallback(&mut self, record: &ScoredGrid, reporter: &ProgressReporter) {
        if self.stored_answer() != Some(record.answer) {
            let fallback = self.fallback.get_or_insert_with(FallbackRecoveryFile::new);
            fallback.write_record(record, self.rules, reporter);
        } else if let Some(mut fallback) = self.fallback.take() {
            fallback.delete_file();
        }
    }
}

/// The recovery file for a grid that is in no other file.
struct FallbackRecoveryFile {
    store: RecoveryStore,
    path: Option<PathBuf>,
    stored_answer: Option<Number>,
    has_reported_failure: bool,
}

impl FallbackRecoveryFile {
    fn new() -> Self {
        Self {
            store: RecoveryStore::new(storage::get_state_directory()),
            path: None,
            stored_answer: None,
            has_reported_failure: false,
        }
    }

    /// A failure does not end the run, which can still print its result.
    fn write_record(&mut self, record: &ScoredGrid, rules: Rules, reporter: &ProgressReporter) {
        if self.stored_answer == Some(record.answer) {
            return;
        }
        let grid = record.grid.clone();
        let data = RecoveryData {
            puzzles: vec![Puzzle { grid, rules }],
            file: None,
            rules_from_flags: false,
        };
        match self.store.write_file(self.path.as_deref(), &data) {
            Ok(path) => {
                self.path = Some(path);
                self.stored_answer = Some(record.answer);
            }
            Err(_) if self.has_reported_failure => {}
            Err(error) => {
                reporter.print_message(format_args!("warning: {error:#}"));
                self.has_reported_failure = true;
            }
        }
    }

    fn delete_file(&mut self) {
        if let Some(path) = self.path.take() {
            // A file that remains is only offered for recovery needlessly.
            let _ = self.store.delete_file(&path);
        }
    }

    fn release_file(&mut self) -> Option<PathBuf> {
        let path = self.path.take()?;
        // Without the rename, the file becomes recoverable when the store is dropped.
        Some(self.store.release_file(&path).unwrap_or(path))
    }
}

fn append_text(path: &Path, text: &str) -> Result<()> {
    Output::open_stream(path)?
        .write_text(text)
        .with_context(|| format_write_failure(path))
}

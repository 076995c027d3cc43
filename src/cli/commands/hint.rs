//! `digitwalk hint`

use std::{num::NonZeroUsize, path::PathBuf, sync::Arc, time::Instant};

use anyhow::{Context, Result};
use clap::Args;

use crate::{
    cli::{
        arguments::SolverArgs,
        input::InputArgs,
        output::{Output, ResultArgs},
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    engine::{Board, Canceled, Control, EditRanker, Number, ScoredEdit, Solver},
    grid::{Grid, Rules},
    report::json::HintReport,
};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  digitwalk hint grid.txt --count 3")]
pub struct HintArgs {
    /// The grid; none, or -, means standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// The most edits to list
    #[arg(long, value_name = "K", default_value = "10")]
    count: NonZeroUsize,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl HintArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_edits(output))
    }

    fn write_edits(&self, output: &mut Output) -> Result<()> {
        let file = self.file.as_deref();
        let puzzle = self.input_args.load_puzzle(file, &self.solver_args)?;
        let control = self.solver_args.create_control();
        let (answer, edits) = find_best_edits(puzzle.grid, puzzle.rules, self.count.get(), control)
            .context("interrupted")?;
        if self.result_args.json {
            return output.write_json(&HintReport::new(answer, &edits));
        }
        if edits.is_empty() {
            return output.write_text(&format!(
                "No single edit raises the answer above {answer}.\n"
            ));
        }
        let format_edit = |edit: &ScoredEdit| {
            format!(
                "{}: set to {} for {answer} → {}\n",
                edit.cell, edit.digit, edit.answer
            )
        };
        output.write_text(&edits.iter().map(format_edit).collect::<String>())
    }
}

/// Returns the answer and up to `max_count` edits, and shows the progress of each phase.
fn find_best_edits(
    grid: Arc<Grid>,
    rules: Rules,
    max_count: usize,
    control: Control,
) -> Result<(Number, Vec<ScoredEdit>), Canceled> {
    let start_time = Instant::now();
    let reporter = ProgressReporter::new(control);
    let board = Board::from_shared_grid(grid, rules);

    let control = reporter.control.create_child();
    let format_progress = || {
        let number = control.progress();
        format!("finding the first missing numbers, now at {number}")
    };
    let ranker = reporter.run_task(PROGRESS_DELAY, format_progress, || {
        EditRanker::new(&Solver::from_board(board, &control)?, &control)
    })?;

    let control = reporter.control.create_child();
    let candidate_count = ranker.count_candidates();
    let format_progress = || format!("tested {} of {candidate_count} edits", control.progress());
    let delay = PROGRESS_DELAY.saturating_sub(start_time.elapsed());
    let edits = reporter.run_task(delay, format_progress, || {
        ranker.find_best_edits(max_count, &control)
    })?;
    Ok((ranker.answer(), edits))
}

//! `digitwalk solve`

use std::{
    io::{self, IsTerminal},
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::{
    catalog::{Record, find_record},
    cli::{
        AlreadyReported,
        arguments::SolverArgs,
        input::{InputArgs, LoadedInput},
        output::{Output, ResultArgs},
        print_error, print_to_stderr,
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    engine::{Board, Canceled, Control, Number, parallel, parse_number},
    report::json::{SolveReport, format_json_line},
    storage::Puzzle,
};

#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  digitwalk gen 50 --seed 1 | digitwalk solve\n  digitwalk solve grid.txt --max-depth 5"
)]
pub struct SolveArgs {
    /// The files of grids; none, or -, means standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// Print the smallest number that no walk of at most D cells spells
    #[arg(long, value_name = "D", value_parser = parse_depth)]
    max_depth: Option<u64>,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

struct TimedAnswer {
    answer: Number,
    elapsed: Duration,
}

/// The first grid with the largest answer among those that equal or beat `record`.
struct RecordMatch {
    record: &'static Record,
    answer: Number,
    /// Names the grid, unless it is the only one.
    label: Option<String>,
}

impl RecordMatch {
    fn print_comparison(&self) {
        if let Some(comparison) = self.record.format_comparison(self.answer) {
            let prefix = self
                .label
                .as_ref()
                .map_or_default(|label| format!("{label}: "));
            print_to_stderr(prefix + &comparison);
        }
    }
}

impl SolveArgs {
    pub fn run_command(mut self) -> Result<()> {
        if self.files.is_empty() {
            self.files.push("-".into());
        }
        self.result_args
            .run_with_output(|output| self.solve_files(output))
    }

    fn solve_files(&self, output: &mut Output) -> Result<()> {
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        let mut result = Ok(());
        let mut record_matches = Vec::new();
        for path in &self.files {
            match self.load_file(path) {
                Ok(input) => self.write_answers(&input, &reporter, output, &mut record_matches)?,
                Err(error) => {
                    print_error(&error);
                    result = Err(AlreadyReported.into());
                }
            }
        }
        record_matches
            .iter()
            .for_each(RecordMatch::print_comparison);
        result
    }

    fn load_file(&self, path: &Path) -> Result<LoadedInput> {
        let rule_flags = self.solver_args.rule_flags();
        let input = self.input_args.load_input(Some(path), rule_flags)?;
        input.check_size_limits()?;
        input.suggest_king_moves(rule_flags);
        Ok(input)
    }

    /// Writes the answers of `input` at once. If interrupted, writes those that are known.
    fn write_answers(
        &self,
        input: &LoadedInput,
        reporter: &ProgressReporter,
        output: &mut Output,
        record_matches: &mut Vec<RecordMatch>,
    ) -> Result<()> {
        let puzzles = input.selected_puzzles();
        let mut answers = Vec::new();
        let result = match puzzles {
            [puzzle] => measure_solve(puzzle, |board| {
                reporter.run_search(|control| solve_to_depth(board, self.max_depth, control))
            })
            .map(|answer| answers.push(answer)),
            _ => {
                let solve_board = |board: &Board| {
                    let control = reporter.control.create_single_threaded_child();
                    solve_to_depth(board, self.max_depth, &control)
                };
                solve_in_parallel(puzzles, reporter, solve_board, &mut answers)
            }
        };

        // With `max_depth`, a result may be the limit of the search instead of the answer.
        if self.max_depth.is_none() && io::stderr().is_terminal() {
            self.update_record_matches(input, &answers, record_matches);
        }

        let has_labels = self.files.len() > 1 && output.is_terminal();
        let indexed_puzzles = input.selected_indices().zip(puzzles);
        let mut text = String::new();
        for ((index, puzzle), TimedAnswer { answer, elapsed }) in indexed_puzzles.zip(answers) {
            text += &if self.result_args.json {
                format_json_line(&SolveReport {
                    answer,
                    rows: puzzle.grid.size().rows(),
                    columns: puzzle.grid.size().columns(),
                    seconds: elapsed.as_secs_f64(),
                    file: &input.unescaped_name,
                    grid: index + 1,
                    max_depth: self.max_depth,
                })
            } else if has_labels {
                format!("{}: {answer}\n", input.format_label(index))
            } else {
                format!("{answer}\n")
            };
        }
        output.write_text(&text)?;
        result.with_context(|| input.name.clone())
    }

    /// Keeps one match for each record, so that a log of any length adds few lines.
    fn update_record_matches(
        &self,
        input: &LoadedInput,
        answers: &[TimedAnswer],
        record_matches: &mut Vec<RecordMatch>,
    ) {
        let puzzles = input.selected_puzzles();
        let has_labels = self.files.len() > 1 || puzzles.len() > 1;
        let indexed_puzzles = input.selected_indices().zip(puzzles);
        for ((index, puzzle), &TimedAnswer { answer, .. }) in indexed_puzzles.zip(answers) {
            let Some(record) = find_record(puzzle.grid.size(), puzzle.rules) else {
                continue;
            };
            let is_at_least_answer =
                |other: &RecordMatch| other.record == record && other.answer >= answer;
            if answer < record.example.answer || record_matches.iter().any(is_at_least_answer) {
                continue;
            }
            record_matches.retain(|other| other.record != record);
            let label = has_labels.then(|| input.format_label(index));
            record_matches.push(RecordMatch {
                record,
                answer,
                label,
            });
        }
    }
}

fn parse_depth(text: &str) -> Result<u64, &'static str> {
    match parse_number(text) {
        Ok(depth @ 1..) => Ok(depth),
        _ => Err("expected a positive integer of at most 19 digits"),
    }
}

/// Returns the smallest number that no walk of at most `max_depth` cells spells.
///
/// A walk has one cell for each digit. With a `max_depth` of 2, the result is therefore the first
/// missing number below 100, or else 100.
fn solve_to_depth(
    board: &Board,
    max_depth: Option<u64>,
    control: &Control,
) -> Result<Number, Canceled> {
    let limit = max_depth.and_then(|depth| Number::checked_pow(10, depth.try_into().ok()?));
    // A limit that overflows `Number` is above every answer.
    let Some(limit) = limit else {
        return board.answer(control);
    };
    let missing = board.collect_missing(0..limit, 1, control)?;
    Ok(missing.first().copied().unwrap_or(limit))
}

fn measure_solve<E>(
    puzzle: &Puzzle,
    solve_board: impl FnOnce(&Board) -> Result<Number, E>,
) -> Result<TimedAnswer, E> {
    let start_time = Instant::now();
    let answer = solve_board(&Board::new(&puzzle.grid, puzzle.rules))?;
    let elapsed = start_time.elapsed();
    Ok(TimedAnswer { answer, elapsed })
}

/// Solves one puzzle on each thread, and appends the results to `answers` in order. If interrupted,
/// `answers` ends before the first unsolved puzzle.
fn solve_in_parallel(
    puzzles: &[Puzzle],
    reporter: &ProgressReporter,
    solve_board: impl Fn(&Board) -> Result<Number, Canceled> + Sync,
    answers: &mut Vec<TimedAnswer>,
) -> Result<()> {
    let (control, grid_count) = (&reporter.control, puzzles.len());
    let solved_count = AtomicUsize::new(0);
    let format_progress = || {
        format!(
            "{} of {grid_count} grids solved",
            solved_count.load(Relaxed)
        )
    };
    let solve_puzzle = |(): &mut (), puzzle: &Puzzle| measure_solve(puzzle, &solve_board);
    // Cancellation is detected below, from the length of `answers`.
    let _ = reporter.run_task(PROGRESS_DELAY, format_progress, || {
        parallel::map_parallel_ordered(control, puzzles.iter(), solve_puzzle, |answer| {
            answers.push(answer);
            solved_count.fetch_add(1, Relaxed);
            ControlFlow::Continue(())
        })
    });
    ensure!(
        answers.len() == grid_count,
        "interrupted: {}",
        format_progress()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::grid::{RandomGridSpec, Rules};

    fn build_puzzle(text: &str) -> Puzzle {
        Puzzle::new(text.parse().unwrap(), Rules::default())
    }

    #[test]
    fn a_depth_limited_search_ends_at_the_limit() {
        let grid = RandomGridSpec::new("50".parse().unwrap(), 1).generate_grid();
        let (board, control) = (Board::new(&grid, Rules::default()), Control::default());
        assert_eq!(solve_to_depth(&board, Some(2), &control), Ok(100));
        // The progress is the end of the range that was searched.
        assert_eq!(control.progress(), 100);
    }

    #[test]
    fn an_interrupted_solve_reports_its_lower_bound() {
        let reporter = ProgressReporter::new(Control::default());
        reporter.control.request_cancel();
        let Puzzle { grid, rules } = build_puzzle("123");
        let error = reporter
            .compute_answer(&Board::new(&grid, rules))
            .unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("interrupted: every number below "),
            "{error}"
        );
    }

    #[test]
    fn an_interrupted_batch_keeps_the_answers_before_the_first_unsolved_grid() {
        let reporter = ProgressReporter::new(Control::new(Some(NonZeroUsize::MIN)));
        let cancel_at_second_grid = |board: &Board| match board.answer(&Control::default()) {
            Ok(3) => Err(Canceled),
            result => result,
        };
        let (puzzles, mut answers) = (["1", "12", "123"].map(build_puzzle), Vec::new());
        let result = solve_in_parallel(&puzzles, &reporter, cancel_at_second_grid, &mut answers);
        assert_eq!(
            result.unwrap_err().to_string(),
            "interrupted: 1 of 3 grids solved"
        );
        assert_eq!(
            Vec::from_iter(answers.iter().map(|timed| timed.answer)),
            [2]
        );
    }
}

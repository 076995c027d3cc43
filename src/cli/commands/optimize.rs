//! `digitwalk optimize`

mod checkpoint_file;
mod output;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use self::output::OptimizerOutput;
use crate::{
    cli::{
        AlreadyReported,
        arguments::{OutputArgs, SeedArgs, SolverArgs, parse_seconds},
        input::{self, InputArgs},
        is_broken_pipe,
        output::ResultArgs,
        print_to_stderr,
        progress::ProgressReporter,
        signals,
    },
    engine::{
        Number,
        optimize::{self, MAX_GOAL, Optimizer, OptimizerStatus},
    },
    grid::{Grid, RandomGridSpec, Rules},
    report::json::{GridReport, OptimizeReport},
};

const PROGRESS_DELAY: Duration = Duration::from_millis(200);

const SIZE_HELP: &str =
    "Start from a random grid of this size: 50, or 8x14. With a FILE, the size of its grids";
const OUTPUT_HELP: &str =
    "Keep the best grid so far in this file, in place of printing it at the end";
const JSON_HELP: &str =
    "Print the best grid and its answer as JSON on standard output, also with -o";

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  digitwalk optimize --size 8x14 --moves king --time 60 --bare -o best.txt
  digitwalk optimize best.txt --moves king --time 600 --bare -o best.txt    go on from there")]
#[command(mut_arg("size", |size| size.help(SIZE_HELP)))]
#[command(mut_arg("output", |output| output.help(OUTPUT_HELP)))]
#[command(mut_arg("json", |json| json.help(JSON_HELP)))]
pub struct OptimizeArgs {
    /// The grid to start from; none, or -, means standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    time: Duration,
    /// Stop as soon as the answer is at least this, and exit with 1 if it never is
    #[arg(long, value_name = "N")]
    target: Option<Number>,
    #[command(flatten)]
    seed_args: SeedArgs,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    output_args: OutputArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl OptimizeArgs {
    pub fn run_command(self) -> Result<()> {
        let start_time = Instant::now();
        let (grid, rules, seed) = self.load_initial_state()?;
        let optimizer = Optimizer::new(grid, rules)?;
        let initial = optimizer.status().best;
        let destination = self.result_args.resolve_destination();
        let mut output = OptimizerOutput::new(destination, self.output_args.format(), rules);
        let reporter = ProgressReporter::new(
            self.solver_args
                .create_control()
                .with_deadline(start_time.checked_add(self.time)),
        );
        // A file that cannot be written is reported before any time is spent.
        signals::run_uninterruptible(|| output.store_record(&initial, &reporter))?;

        let (status, store_result) = signals::run_uninterruptible(|| {
            let format_status = || format_progress(&optimizer.status());
            let search_result = reporter.run_task(PROGRESS_DELAY, format_status, || {
                run_search(&optimizer, self.target, seed, &mut output, &reporter)
            });
            let status = optimizer.status();
            let final_result = output.store_final_record(&status.best, &reporter);
            (status, search_result.and(final_result))
        });
        let best = &status.best;
        let report = self.result_args.json.then(|| OptimizeReport {
            answer: best.answer,
            initial_answer: initial.answer,
            optimal: status.is_optimal,
            seconds: start_time.elapsed().as_secs_f64(),
            grid: GridReport::new(&best.grid, rules, seed),
        });
        let delivery_result = output.deliver_record(best, report.as_ref());

        print_summary(&status, initial.answer, rules, start_time.elapsed());
        let missed_target = self.target.filter(|&target| best.answer < target);
        if let Some(target) = missed_target {
            print_to_stderr(format_args!("the target {target} was not reached"));
        }
        if let Some(message) = output.format_better_grid_message(best.answer) {
            print_to_stderr(message);
        }
        store_result?;
        // A broken pipe is not a failure, and must not hide a missed target.
        if let Err(error) = delivery_result
            && !is_broken_pipe(&error)
        {
            return Err(error);
        }
        ensure!(missed_target.is_none(), AlreadyReported);
        Ok(())
    }

    /// Returns the initial grid, its rules, and the seed of the search.
    fn load_initial_state(&self) -> Result<(Grid, Rules, u64)> {
        let file = self.file.as_deref();
        if let (None, Some(size)) = (file, self.input_args.size()?) {
            ensure!(
                self.input_args.grid.is_none(),
                "--size without a FILE starts from a random grid, so --grid has nothing to select; give - to read standard input"
            );
            let rules = self.solver_args.rules();
            optimize::admit(size, rules)?;
            let seed = self.seed_args.resolve_seed();
            return Ok((RandomGridSpec::new(size, seed).generate_grid(), rules, seed));
        }
        let puzzle = self.input_args.load_puzzle(file, &self.solver_args)?;
        optimize::admit(puzzle.grid.size(), puzzle.rules)
            .with_context(|| input::format_input_name(file))?;
        Ok((
            Arc::unwrap_or_clone(puzzle.grid),
            puzzle.rules,
            self.seed_args.resolve_seed(),
        ))
    }
}

/// Runs the search and stores each better grid. A failure to write the output file ends the search.
fn run_search(
    optimizer: &Optimizer,
    target: Option<Number>,
    seed: u64,
    output: &mut OptimizerOutput,
    reporter: &ProgressReporter,
) -> Result<()> {
    let mut result = Ok(());
    optimizer.run_with_progress(target, seed, &reporter.control, |status| {
        if result.is_ok() {
            result = output.store_record(&status.best, reporter);
        }
        if result.is_err() {
            reporter.control.request_cancel();
        }
    });
    result
}

fn print_summary(
    status: &OptimizerStatus,
    initial_answer: Number,
    rules: Rules,
    elapsed: Duration,
) {
    let best = &status.best;
    print_to_stderr(format_args!(
        "answer {} (from {initial_answer}) after {:.1} s with {rules}",
        best.answer,
        elapsed.as_secs_f64()
    ));
    if status.is_optimal {
        print_to_stderr(format_args!(
            "{} is proved optimal: it is the best possible for {}.",
            best.answer,
            best.grid.size()
        ));
    } else if let Some(known) = crate::catalog::find_record(best.grid.size(), rules) {
        print_to_stderr(known.format_comparison_or_summary(best.answer));
    }
    if best.answer >= MAX_GOAL {
        print_to_stderr(format_args!(
            "the optimizer searches no further than {MAX_GOAL}"
        ));
    }
}

fn format_progress(status: &OptimizerStatus) -> String {
    format!(
        "best answer {}; trying for {}, {} missing",
        status.best.answer, status.goal, status.missing_count
    )
}

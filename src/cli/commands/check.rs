//! `digitwalk check`

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::{
    checker::{CaseSpec, CheckError, CheckOptions, CheckResult, ProcessSolution, check_solution},
    cli::{
        AlreadyReported, UsageError,
        arguments::{SeedArgs, SolverArgs, parse_seconds},
        input::get_file_path,
        print_to_stderr, print_to_stdout,
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    grid::{
        Grid, Rules, Size, SizeError,
        text::{self, Format},
    },
    report::{
        check::{CheckReport, format_progress},
        json::format_json_line,
    },
    storage::{create_new_file, format_path},
};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  digitwalk check -- ./a.out
  digitwalk check --time-limit 10 -- python3 solution.py")]
pub struct CheckArgs {
    /// The solution and its arguments. It reads a grid from standard input and prints the answer
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    /// The time limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_time_limit)]
    time_limit: Duration,
    #[command(flatten)]
    max_size_args: MaxSizeArgs,
    #[command(flatten)]
    seed_args: SeedArgs,
    /// Where to save the failing grid; if the file exists, the name gets a number. With -, the grid is printed, and the report goes to standard error
    #[arg(short, long, value_name = "FILE", default_value = "counterexample.in")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

// The flag that `check` and `suite` share. clap would show a doc comment as help.
#[derive(Debug, Args)]
pub(super) struct MaxSizeArgs {
    /// The largest grid is N×N, up to 500
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=500))]
    max_size: u16,
}

impl MaxSizeArgs {
    pub fn get_validated_side(&self, rules: Rules) -> Result<usize, SizeError> {
        let side = usize::from(self.max_size);
        rules.admit(Size::new(side, side)?)?;
        Ok(side)
    }
}

impl CheckArgs {
    pub fn run_command(self) -> Result<()> {
        let output_path = get_file_path(Some(&self.output));
        match output_path {
            Some(path) if path.exists() && !path.is_file() => {
                bail!("{}: not a regular file", format_path(path))
            }
            None if self.json => bail!(UsageError(
                "--json and -o - both need standard output".into()
            )),
            _ => {}
        }
        let rules = self.solver_args.rules();
        let spec = CaseSpec {
            rules,
            max_side: self.max_size_args.get_validated_side(rules)?,
            seed: self.seed_args.resolve_seed(),
        };
        let result = self.run_check(spec)?;
        let failing_grid = result.failure.as_ref().map(|failure| &*failure.input.grid);
        let saved_path = (output_path.zip(failing_grid))
            .map(|(path, grid)| save_counterexample(path, grid))
            .transpose();
        // The verdict is printed even if the grid could not be saved.
        let file = match &saved_path {
            Ok(Some(path)) => Some(path.to_string_lossy()),
            Ok(None) | Err(_) => None,
        };
        let report = CheckReport {
            result: &result,
            spec,
            time_limit: self.time_limit,
            file: file.as_deref(),
        };
        let text = if self.json {
            format_json_line(&report.build_json())
        } else if output_path.is_some() {
            report.format_text()
        } else {
            print_to_stderr(report.format_text().trim_end());
            failing_grid.map_or_default(|grid| text::write_with_rules(grid, rules, Format::Contest))
        };
        // Returning a broken pipe as the error would exit with 0, which means "accepted".
        if let Err(error) = print_to_stdout(&text)
            && error.kind() != ErrorKind::BrokenPipe
        {
            return Err(error.into());
        }
        saved_path?;
        ensure!(result.failure.is_none(), AlreadyReported);
        Ok(())
    }

    fn run_check(&self, spec: CaseSpec) -> Result<CheckResult> {
        let options = CheckOptions {
            solution: &ProcessSolution::new(self.command.clone()),
            time_limit: self.time_limit,
            spec,
        };
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        let progress = Arc::new(Mutex::default());
        let shared_progress = Arc::clone(&progress);
        let format_line = move || {
            format_progress(
                *shared_progress
                    .lock()
                    .expect("no holder of the lock panics"),
            )
        };
        let result = reporter.run_task(PROGRESS_DELAY, format_line, || {
            check_solution(&options, &reporter.control, &progress)
        });
        match result {
            Err(CheckError::Start(error)) => {
                let program = Path::new(&self.command[0]);
                let mut message = format!("cannot start {}: {error}", format_path(program));
                if error.kind() == ErrorKind::NotFound {
                    message.push_str(get_not_found_hint(program));
                }
                Err(UsageError(message).into())
            }
            Err(error @ CheckError::Canceled(_)) => bail!("{error}"),
            result => Ok(result?),
        }
    }
}

fn get_not_found_hint(program: &Path) -> &'static str {
    if program.is_file() && program.components().count() == 1 {
        "; a program in the current directory needs the prefix ./"
    } else if program.to_string_lossy().contains(' ') {
        "; no shell is involved, so do not quote the program and its arguments together"
    } else {
        ""
    }
}

fn parse_time_limit(text: &str) -> Result<Duration, &'static str> {
    match parse_seconds(text)? {
        Duration::ZERO => Err("expected more than 0 seconds"),
        time_limit => Ok(time_limit),
    }
}

/// Writes `grid` to the first unused path of `NAME.in`, `NAME-2.in`, `NAME-3.in` and so on.
fn save_counterexample(requested_path: &Path, grid: &Grid) -> Result<PathBuf> {
    let text = text::write(grid, Format::Contest);
    let mut path = requested_path.to_owned();
    let mut number = 1;
    loop {
        match create_new_file(&path, text.as_bytes()) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => {
                return Err(error).with_context(|| format!("cannot save {}", format_path(&path)));
            }
        }
        let mut name = requested_path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path = requested_path.with_file_name(name);
        path.add_extension(requested_path.extension().unwrap_or_default());
    }
}

//! `digitwalk check`

use std::{
    ffi::OsString,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::{
    checker::{
        CaseSpec, CheckError, CheckOptions, CheckResult, Outcome, ProcessSolution, check_solution,
        languages,
    },
    cli::{
        AlreadyReported, UsageError,
        arguments::{SeedArgs, SolverArgs, parse_seconds},
        input::get_file_path,
        print_to_stderr, print_to_stdout,
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    escape::escape_control_characters,
    grid::{
        Grid, Rules, Size, SizeError,
        text::{self, Format},
    },
    report::{
        check::{CheckReport, format_progress},
        json::format_json_line,
    },
    storage::{create_new_file, format_path, has_contents},
};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  digitwalk check solution.cpp
  digitwalk check ./a.out --moves king
  digitwalk check --time-limit 10 -- pypy3 solution.py")]
pub struct CheckArgs {
    /// A source file in C, C++, Rust, Python or Java; an executable; or, after --, any command. It reads a grid from standard input and prints the answer
    #[arg(value_name = "SOLUTION", required = true)]
    command: Vec<OsString>,
    /// The time limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_time_limit)]
    time_limit: Duration,
    #[command(flatten)]
    case_args: CaseArgs,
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

// The flags that `check` and `suite` share. clap would show a doc comment as help.
#[derive(Debug, Args)]
pub(super) struct CaseArgs {
    /// The largest grid is N×N, up to 500
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=500))]
    max_size: u16,
    /// Test only the sample and random grids, as the contest's statement promises
    #[arg(long)]
    random_only: bool,
}

impl CaseArgs {
    pub fn build_spec(&self, rules: Rules, seed: u64) -> Result<CaseSpec, SizeError> {
        let max_side = usize::from(self.max_size);
        rules.admit(Size::new(max_side, max_side)?)?;
        Ok(CaseSpec {
            rules,
            max_side,
            seed,
            is_random_only: self.random_only,
        })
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
        let directory = tempfile::tempdir().context("cannot create a temporary directory")?;
        let (command, working_directory) = (self.prepare_command(directory.path()))
            .map_err(|error| UsageError(format!("{error:#}")))?;
        let spec = self
            .case_args
            .build_spec(rules, self.seed_args.resolve_seed())?;
        let result = self.run_check(command, working_directory, spec)?;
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

    /// Compiles a source file in `directory`. Returns the command to test, and its working directory.
    fn prepare_command(&self, directory: &Path) -> Result<(Vec<OsString>, PathBuf)> {
        ProcessSolution::prepare_process();
        let (path, mut command) = (Path::new(&self.command[0]), self.command.clone());
        let Some(plan) =
            languages::plan_build(path, directory).with_context(|| format_path(path))?
        else {
            if path.is_file() {
                ensure!(
                    languages::is_executable(path),
                    "{} is neither executable nor a source file ({}); give its command after --",
                    format_path(path),
                    languages::format_extensions()
                );
                command[0] = Path::new(".").join(path).into();
            }
            return Ok((command, ".".into()));
        };
        if let [compiler, arguments @ ..] = &plan.compile[..] {
            print_to_stderr(format_command(&plan.compile));
            let output = Command::new(compiler)
                .args(arguments)
                .current_dir(directory)
                .output();
            let output = output
                .with_context(|| format!("cannot start {}", format_path(compiler.as_ref())))?;
            if !output.status.success() {
                let errors = String::from_utf8_lossy(&output.stderr);
                errors
                    .lines()
                    .map(escape_control_characters)
                    .for_each(print_to_stderr);
                bail!("{} does not compile", format_path(path));
            }
        } else {
            print_to_stderr(format_command(&plan.run));
        }
        command.splice(..1, plan.run);
        Ok((command, directory.into()))
    }

    fn run_check(
        &self,
        command: Vec<OsString>,
        working_directory: PathBuf,
        spec: CaseSpec,
    ) -> Result<CheckResult> {
        let program = PathBuf::from(&command[0]);
        let options = CheckOptions {
            solution: &ProcessSolution::new(command, working_directory),
            time_limit: self.time_limit,
            spec,
        };
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        let progress = Mutex::default();
        let format_line =
            || format_progress(*progress.lock().expect("no holder of the lock panics"));
        let result = reporter.run_task(PROGRESS_DELAY, format_line, || {
            check_solution(&options, &reporter.control, &progress)
        });
        match result {
            Err(CheckError::Start(error)) => {
                let hint = match error.kind() {
                    ErrorKind::NotFound if program.is_file() => {
                        "; the interpreter in its first line is missing"
                    }
                    ErrorKind::NotFound if program.to_string_lossy().contains(' ') => {
                        "; no shell is involved, so do not quote the program and its arguments together"
                    }
                    _ => "",
                };
                bail!(UsageError(format!(
                    "cannot start {}: {error}{hint}",
                    format_path(&program)
                )))
            }
            Ok(ref result) if let Some(message) = self.find_start_error(result) => {
                bail!(UsageError(format!(
                    "cannot start the solution: {}",
                    escape_control_characters(message)
                )))
            }
            Err(error @ CheckError::Canceled(_)) => bail!("{error}"),
            result => Ok(result?),
        }
    }

    /// Returns the message of an interpreter that did not find its script, or a shell its command.
    fn find_start_error<'a>(&self, result: &'a CheckResult) -> Option<&'a str> {
        const COMMAND_NOT_FOUND: i32 = 127;
        let failure = result.failure.as_ref().filter(|_| result.test_count == 1)?;
        let Outcome::Crash {
            status,
            stderr_tail,
        } = &failure.outcome
        else {
            return None;
        };
        let is_missing_file = |path: &&Path| path.extension().is_some() && !path.exists();
        let names_missing_file = |line: &&str| {
            let paths = self.command[1..].iter().map(Path::new);
            let missing_files = paths.filter(is_missing_file);
            let mut names = missing_files.filter_map(|path| path.file_name()?.to_str());
            names.any(|name| line.contains(name))
        };
        let last_line = stderr_tail
            .lines()
            .last()
            .filter(|_| status.code() == Some(COMMAND_NOT_FOUND));
        stderr_tail.lines().find(names_missing_file).or(last_line)
    }
}

fn format_command(command: &[OsString]) -> String {
    let words = Vec::from_iter(command.iter().map(|word| format_path(word.as_ref())));
    shlex::try_join(words.iter().map(String::as_str)).expect("NUL is escaped")
}

fn parse_time_limit(text: &str) -> Result<Duration, &'static str> {
    match parse_seconds(text)? {
        Duration::ZERO => Err("expected more than 0 seconds"),
        time_limit => Ok(time_limit),
    }
}

/// Returns the first path of `NAME.in`, `NAME-2.in`, `NAME-3.in` and so on that holds `grid` or was unused.
fn save_counterexample(requested_path: &Path, grid: &Grid) -> Result<PathBuf> {
    let text = text::write(grid, Format::Contest);
    let mut path = requested_path.to_owned();
    let mut number = 1;
    loop {
        match create_new_file(&path, text.as_bytes()) {
            Ok(()) => return Ok(path),
            Err(_) if has_contents(&path, &text) => return Ok(path),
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

//! The command line: argument parsing, dispatch to a command, and output to the standard streams.

mod arguments;
mod commands;
mod input;
mod output;
mod progress;
mod signals;
mod suggestions;

use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};

use self::{
    arguments::SolverArgs,
    commands::{
        check, completions, convert, explain, explore, generate, hint, missing, optimize, records,
        solve, stats, suite, tutor,
    },
};
use crate::escape::escape_control_characters;

const USAGE: &str = "digitwalk [OPTIONS] [FILE]\n       digitwalk [RULES] <COMMAND>";

const EXAMPLES: &str = "\
Examples:
  digitwalk                        explore the contest sample
  digitwalk tutor                  learn the puzzle
  digitwalk --random 50 --seed 7   explore a random 50×50 grid
  digitwalk solve grid.txt         print the answer";

/// Explore the smallest number that a walk over a grid of digits cannot spell.
///
/// A robot starts on any cell and moves between adjacent cells, as often as it likes. The digits that
/// it stands on spell a number. Without a command, this opens the explorer; press ? there for help.
#[derive(Debug, Parser)]
#[command(version, override_usage = USAGE, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    explore: explore::ExploreArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Learn the puzzle in twelve lessons, or run a teacher's lessons
    Tutor(tutor::TutorArgs),
    /// Print the smallest missing number of each grid
    Solve(solve::SolveArgs),
    /// Say why the answer is missing, or why any number is missing or spelled
    Explain(explain::ExplainArgs),
    /// List the missing numbers in order, one a line
    Missing(missing::MissingArgs),
    /// Print a random grid, or one with a chosen answer
    Gen(generate::GenerateArgs),
    /// List the single edits that raise the answer most, best first
    Hint(hint::HintArgs),
    /// Solve many random grids and show how their answers spread
    Stats(stats::StatsArgs),
    /// Search for a grid with a larger answer
    #[command(alias = "optimise")]
    Optimize(optimize::OptimizeArgs),
    /// List the best known answers, or print the record grid of one size
    Records(records::RecordsArgs),
    /// Print the grids of a file in a standard format
    Convert(convert::ConvertArgs),
    /// Test a solution, shrink the grid that it fails on, and name its mistake
    Check(check::CheckArgs),
    /// Write contest tests as files, for another judge
    Suite(suite::SuiteArgs),
    /// Print a script that completes digitwalk's commands and flags in a shell
    Completions(completions::CompletionsArgs),
}

impl CommandLine {
    /// Parses the command line. clap quotes arguments verbatim, so an error is produced by parsing
    /// them again with their control characters escaped.
    fn parse_command_line() -> Result<Self, clap::Error> {
        suggestions::reject_mistyped_command(Self::command(), env::args_os())?;
        Self::parse_arguments(env::args_os()).map_err(|error| {
            let escaped_error = Self::parse_arguments(env::args_os().map(escape_argument)).err();
            let error = escaped_error.unwrap_or_else(|| clap::Error::new(error.kind()));
            let lenient_matches = Self::command().ignore_errors(true).try_get_matches().ok();
            let name = lenient_matches.as_ref().and_then(|it| it.subcommand_name());
            suggestions::add_argument_tip(error, name.unwrap_or_default())
        })
    }

    /// Accepts rule flags and `--threads` before the command name as well as after it.
    fn parse_arguments(raw_arguments: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut parser = Self::command();
        let matches = parser.try_get_matches_from_mut(raw_arguments)?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        let (Some(command), Some(name)) = (&mut arguments.command, matches.subcommand_name())
        else {
            return Ok(arguments);
        };
        if ["file", "grid", "size", "number", "random", "seed"]
            .iter()
            .any(|id| matches.contains_id(id))
        {
            let message = format!("only rule flags and --threads may come before '{name}'");
            return Err(parser.error(ErrorKind::ArgumentConflict, message));
        }
        let leading_args = SolverArgs::from_arg_matches(&matches)?;
        if let Some(solver_args) = command.get_solver_args() {
            solver_args.merge_leading_args(&leading_args);
        } else if leading_args != SolverArgs::default() {
            let message = format!("'{name}' takes no rule flags and no --threads");
            return Err(parser.error(ErrorKind::ArgumentConflict, message));
        }
        Ok(arguments)
    }
}

fn escape_argument(argument: OsString) -> OsString {
    let text = argument.to_string_lossy();
    if text.contains(char::is_control) {
        escape_control_characters(&text).into()
    } else {
        argument
    }
}

impl Command {
    fn get_solver_args(&mut self) -> Option<&mut SolverArgs> {
        match self {
            Self::Solve(command) => Some(&mut command.solver_args),
            Self::Explain(command) => Some(&mut command.solver_args),
            Self::Missing(command) => Some(&mut command.solver_args),
            Self::Hint(command) => Some(&mut command.solver_args),
            Self::Stats(command) => Some(&mut command.solver_args),
            Self::Optimize(command) => Some(&mut command.solver_args),
            Self::Records(command) => Some(&mut command.solver_args),
            Self::Gen(command) => Some(&mut command.solver_args),
            Self::Check(command) => Some(&mut command.solver_args),
            Self::Suite(command) => Some(&mut command.solver_args),
            Self::Tutor(_) | Self::Convert(_) | Self::Completions(_) => None,
        }
    }
}

/// A failure whose message has been printed already.
#[derive(Debug, thiserror::Error)]
#[error("already reported")]
struct AlreadyReported;

/// Bad usage that the argument parser cannot detect.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct UsageError(String);

/// Runs the program. The exit code is 0 for success, 1 for bad input or a failure, and 2 for bad
/// usage. An interrupted command does not return: it re-raises the signal.
pub fn main() -> ExitCode {
    let arguments = CommandLine::parse_command_line().unwrap_or_else(|error| error.exit());
    let result = match arguments.command {
        None => arguments.explore.run_command(),
        Some(Command::Tutor(command)) => command.run_command(),
        Some(Command::Solve(command)) => command.run_command(),
        Some(Command::Explain(command)) => command.run_command(),
        Some(Command::Missing(command)) => command.run_command(),
        Some(Command::Gen(command)) => command.run_command(),
        Some(Command::Hint(command)) => command.run_command(),
        Some(Command::Stats(command)) => command.run_command(),
        Some(Command::Optimize(command)) => command.run_command(),
        Some(Command::Records(command)) => command.run_command(),
        Some(Command::Convert(command)) => command.run_command(),
        Some(Command::Check(command)) => command.run_command(),
        Some(Command::Suite(command)) => command.run_command(),
        Some(Command::Completions(command)) => command.run_command(),
    };
    let exit_code = match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader closed the pipe deliberately, as in `digitwalk gen 2000 | head`.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
        }
    };
    signals::reraise_caught_signal();
    exit_code
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    kind == Some(io::ErrorKind::BrokenPipe)
}

fn print_error(error: &anyhow::Error) {
    if !error.is::<AlreadyReported>() {
        print_to_stderr(format_args!("digitwalk: {error:#}"));
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if the stream is closed.
fn print_to_stderr(message: impl std::fmt::Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

fn print_to_stdout(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

//! `digitwalk missing`

use core::fmt::NumBuffer;
use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    cli::{
        arguments::SolverArgs,
        input::InputArgs,
        output::{Output, ResultArgs},
        print_to_stderr,
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    engine::{Board, Number, parse_number},
    report::json::MissingReport,
};

/// Applies only if neither `--count` nor `--below` is given.
const DEFAULT_COUNT: u64 = 10;
const TERMINAL_FLUSH_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  digitwalk missing grid.txt --below 100")]
pub struct MissingArgs {
    /// The grid; none, or -, means standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// Stop after this many [default: 10, or no limit with --below]
    #[arg(long, value_name = "K")]
    count: Option<u64>,
    /// List those below this number
    #[arg(long, value_name = "N")]
    below: Option<Number>,
    /// Start at this number
    #[arg(long, value_name = "N", value_parser = parse_number, default_value_t = 0, hide_default_value = true)]
    from: Number,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl MissingArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_numbers(output))
    }

    fn write_numbers(&self, output: &mut Output) -> Result<()> {
        let file = self.file.as_deref();
        let puzzle = self.input_args.load_puzzle(file, &self.solver_args)?;
        let board = Board::new(&puzzle.grid, puzzle.rules);
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        if self.count == Some(0) {
            return Ok(());
        }
        let uses_default_count = self.count.is_none() && self.below.is_none();
        let default_count = uses_default_count.then_some(DEFAULT_COUNT);
        let max_count = self.count.or(default_count).unwrap_or(u64::MAX);
        let mut writer = NumberWriter::new(output, max_count, self.result_args.json);
        let range = self.from..self.below.unwrap_or(Number::MAX);

        let format_progress = || format_listed_range(reporter.control.progress());
        // On a terminal, the printed numbers already show the progress.
        let delay = if writer.is_terminal {
            Duration::MAX
        } else {
            PROGRESS_DELAY
        };
        let mut first_unlisted = None;
        // The search delivers its buffered results without checking for cancellation, and writing
        // millions of buffered numbers can outlast the shutdown timeout.
        let on_missing = |number| {
            if reporter.control.check_canceled().is_err() {
                first_unlisted = Some(number);
                return ControlFlow::Break(());
            }
            writer.push(number)
        };
        let search_result = reporter.run_task(delay, format_progress, || {
            board.for_each_missing(range, &reporter.control, on_missing)
        });
        writer.result?;
        writer.output.flush()?;
        if search_result.is_err() || first_unlisted.is_some() {
            let end = first_unlisted.unwrap_or(reporter.control.progress());
            bail!("interrupted: {}", format_listed_range(end));
        }
        if uses_default_count && writer.remaining_count == 0 {
            print_to_stderr(format_args!(
                "stopped at the default count of {DEFAULT_COUNT}; give --count K or --below N for more"
            ));
        }
        Ok(())
    }
}

fn format_listed_range(end: Number) -> String {
    format!("every missing number below {end} is listed")
}

/// Writes numbers to `output`, up to a maximum count or the first error.
struct NumberWriter<'a> {
    output: BufWriter<&'a mut (dyn Write + Send)>,
    is_json: bool,
    is_terminal: bool,
    last_flush_time: Instant,
    remaining_count: u64,
    result: io::Result<()>,
}

impl<'a> NumberWriter<'a> {
    fn new(output: &'a mut Output, remaining_count: u64, is_json: bool) -> Self {
        Self {
            is_terminal: output.is_terminal(),
            output: BufWriter::with_capacity(1 << 16, output),
            is_json,
            last_flush_time: Instant::now(),
            remaining_count,
            result: Ok(()),
        }
    }

    fn push(&mut self, number: Number) -> ControlFlow<()> {
        self.result = self.write_number(number);
        self.remaining_count -= 1;
        if self.remaining_count == 0 || self.result.is_err() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn write_number(&mut self, number: Number) -> io::Result<()> {
        if self.is_json {
            serde_json::to_writer(&mut self.output, &MissingReport { number })?;
        } else {
            self.output
                .write_all(number.format_into(&mut NumBuffer::new()).as_bytes())?;
        }
        self.output.write_all(b"\n")?;
        if self.is_terminal && self.last_flush_time.elapsed() > TERMINAL_FLUSH_INTERVAL {
            self.last_flush_time = Instant::now();
            self.output.flush()?;
        }
        Ok(())
    }
}

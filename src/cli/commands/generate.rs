//! `digitwalk gen`

use std::{
    num::NonZeroU64,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    cli::{
        arguments::{OutputArgs, SeedArgs, SizeArgument, SolverArgs, parse_seconds},
        output::{Output, ResultArgs},
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    engine::{
        Number,
        optimize::{self, GenerateError},
        parse_number,
    },
    grid::{DigitSet, Grid, RandomGridSpec, generate_seed},
    report::json::GridReport,
};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  digitwalk gen 8x14 --seed 7 --digits 0123
  digitwalk gen 8 --count 30 > class.txt
  digitwalk gen 500 --answer 1188007
  digitwalk gen 8x14 --answer 2019 --moves king")]
pub struct GenerateArgs {
    /// 50 for 50×50, or 8x14 for 8 rows of 14
    size: SizeArgument,
    #[command(flatten)]
    seed_args: SeedArgs,
    /// The digits to draw from
    #[arg(long, default_value = "0-9")]
    digits: DigitSet,
    /// Write this many grids, of consecutive seeds, each after a comment with its seed
    #[arg(long, value_name = "N")]
    count: Option<NonZeroU64>,
    /// Edit the random grid until its answer is exactly this
    #[arg(long, value_name = "K", value_parser = parse_number)]
    answer: Option<Number>,
    /// Give up on --answer after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds, requires = "answer")]
    time: Duration,
    #[command(flatten)]
    output_args: OutputArgs,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl GenerateArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_grids(output))
    }

    fn write_grids(&self, output: &mut Output) -> Result<()> {
        let rules = self.solver_args.rules();
        let size = self.size.get_validated_size(rules)?;
        let first_seed = self.seed_args.seed.unwrap_or_else(generate_seed);
        for index in 0..self.count.map_or(1, NonZeroU64::get) {
            let (seed, digits) = (first_seed.wrapping_add(index), self.digits);
            let spec = RandomGridSpec { size, seed, digits };
            let grid = match self.answer {
                Some(answer) => self.search_for_answer(spec, answer)?,
                None => spec.generate_grid(),
            };
            // A seed that gave no grid is not worth printing.
            if self.count.is_none() {
                self.seed_args.announce_seed(seed);
            } else if !self.result_args.json {
                let separator = if index == 0 { "" } else { "\n" };
                output.write_text(&format!("{separator}# seed {seed}\n"))?;
            }
            if self.result_args.json {
                output.write_json(&GridReport::new(&grid, rules, seed))?;
            } else {
                output.write_text(&self.output_args.format_grid(&grid, rules))?;
            }
        }
        Ok(())
    }

    fn search_for_answer(&self, spec: RandomGridSpec, answer: Number) -> Result<Grid> {
        let rules = self.solver_args.rules();
        let deadline = Instant::now().checked_add(self.time);
        let reporter =
            ProgressReporter::new(self.solver_args.create_control().with_deadline(deadline));
        let format_progress = || match reporter.control.progress() {
            0 => format!("looking for a grid with the answer {answer}"),
            count => format!(
                "looking for a grid with the answer {answer}; smaller numbers left: {count}"
            ),
        };
        let result = reporter.run_task(PROGRESS_DELAY, format_progress, || {
            optimize::generate_with_answer(spec, rules, answer, &reporter.control)
        });
        match result {
            Err(GenerateError::Canceled) if reporter.control.is_expired() => {
                bail!(
                    "no grid with the answer {answer} was found in time; try a larger size or a longer --time"
                )
            }
            Err(GenerateError::Canceled) => {
                bail!("interrupted before a grid with the answer {answer} was found")
            }
            result => Ok(result?),
        }
    }
}

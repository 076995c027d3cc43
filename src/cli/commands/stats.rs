//! `digitwalk stats`

use std::{fmt::Display, num::NonZeroUsize};

use anyhow::{Context, Result};
use clap::Args;

use crate::{
    cli::{
        arguments::{SeedArgs, SizeArgument, SolverArgs},
        output::{Output, ResultArgs},
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    engine::{AnswerDistribution, Bin, DEPTHS, SizeSample, SizeSeries},
    grid::{DigitSet, RandomGridSpec, Rules, Size},
    report::{format_percent, json::StatsReport, proof::format_range},
    tui::{Theme, widgets::size_plot},
};

const MAX_BIN_COUNT: usize = 20;
const MAX_BAR_WIDTH: usize = 40;
const PLOT_WIDTH: usize = 79;

#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  digitwalk stats 50 --samples 10000 --seed 1\n  digitwalk stats 10,20,50,100,150,200"
)]
pub struct StatsArgs {
    /// 50 for 50×50, or 8x14 for 8 rows of 14; several, as 10,20,50, are plotted
    #[arg(value_name = "SIZE", value_delimiter = ',', required = true)]
    sizes: Vec<SizeArgument>,
    /// How many grids of each size to solve
    #[arg(long, value_name = "K", default_value = "1000")]
    samples: NonZeroUsize,
    #[command(flatten)]
    seed_args: SeedArgs,
    /// The digits to draw from
    #[arg(long, default_value = "0-9")]
    digits: DigitSet,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl StatsArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_statistics(output))
    }

    fn write_statistics(&self, output: &mut Output) -> Result<()> {
        let rules = self.solver_args.rules();
        let sizes = self.sizes.iter().map(|size| size.get_validated_size(rules));
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        let (seed, digits) = (self.seed_args.resolve_seed(), self.digits);
        let reporter = ProgressReporter::new(self.solver_args.create_control());

        // Each size is printed when it completes, so an interrupted run keeps its partial results.
        let mut size_samples = Vec::new();
        for &size in &sizes {
            let spec = RandomGridSpec { size, seed, digits };
            let distribution = self.sample_answers(spec, &reporter)?;
            let bins = distribution.build_histogram(MAX_BIN_COUNT);
            let report =
                StatsReport::new(spec, &distribution, &bins).context("no grid was solved")?;
            if self.result_args.json {
                output.write_json(&report)?;
            } else if sizes.len() == 1 {
                output.write_text(&format_single_size(&report, size, rules, &bins))?;
            } else {
                if size_samples.is_empty() {
                    output.write_text(&format_table_header(report.samples, rules))?;
                }
                output.write_text(&format_table_row(&report, size))?;
                size_samples.push(SizeSample { size, distribution });
            }
        }
        if !size_samples.is_empty() {
            output.write_text(&format_plot(&SizeSeries::new(size_samples)))?;
        }
        Ok(())
    }

    fn sample_answers(
        &self,
        spec: RandomGridSpec,
        reporter: &ProgressReporter,
    ) -> Result<AnswerDistribution> {
        let (rules, samples) = (self.solver_args.rules(), self.samples.get());
        let control = reporter.control.create_child();
        let format_progress = || {
            let (solved_count, size) = (control.progress(), spec.size);
            format!("{solved_count} of {samples} grids solved at {size}")
        };
        let distribution = reporter.run_task(PROGRESS_DELAY, format_progress, || {
            AnswerDistribution::sample_grids(spec, rules, samples, &control, |_| ())
        });
        distribution
            .ok()
            .with_context(|| format!("interrupted: {}", format_progress()))
    }
}

fn format_single_size(report: &StatsReport, size: Size, rules: Rules, bins: &[Bin]) -> String {
    let StatsReport {
        samples,
        min,
        median,
        max,
        min_seed,
        max_seed,
        ..
    } = report;
    let format_depth =
        |(depth, &fraction)| format!("  {depth} digits  {:>7}\n", format_percent(fraction));
    format!(
        "{samples} random {size} grids, {rules}\nmin {min}, median {median}, max {max}\n\
         min from seed {min_seed}, max from seed {max_seed}\n\n{}\n\
         Grids that a search gets wrong if it stops at\n{}",
        format_histogram(bins),
        report
            .wrong_at_depth
            .iter()
            .map(format_depth)
            .collect::<String>(),
    )
}

fn format_table_header(samples: usize, rules: Rules) -> String {
    let depths = DEPTHS.map(|depth| format!("{depth} digits"));
    format!(
        "{samples} random grids of each size, {rules}\n\n{:>39}a search is wrong with\n{}",
        "",
        format_table_line("size", ["min", "median", "max"], depths)
    )
}

fn format_table_row(report: &StatsReport, size: Size) -> String {
    let answers = [report.min, report.median, report.max];
    let fractions = report.wrong_at_depth.values().copied().map(format_percent);
    format_table_line(&size.to_string(), answers, fractions)
}

fn format_table_line(
    size: &str,
    [min, median, max]: [impl Display; 3],
    by_depth: impl Iterator<Item = String>,
) -> String {
    let by_depth: String = by_depth.map(|text| format!(" {text:>9}")).collect();
    format!("{size:>9} {min:>8} {median:>8} {max:>9}{by_depth}\n")
}

fn format_plot(series: &SizeSeries) -> String {
    let lines = size_plot::build_size_plot(series, PLOT_WIDTH, &Theme::new(false));
    let plot: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let summary = series.format_summary().unwrap_or_default();
    let summary = textwrap::fill(&summary, PLOT_WIDTH);
    format!("\n{plot}\n{}\n\n{summary}\n", size_plot::LEGEND)
}

fn format_histogram(bins: &[Bin]) -> String {
    let max_count = bins.iter().map(|bin| bin.count).max().unwrap_or(1);
    let label_width = bins
        .iter()
        .map(|bin| format_range(&bin.answers).chars().count())
        .max()
        .unwrap_or(0);
    let format_bar = |bin: &Bin| {
        // A tail bin spans a wider range than the others, so it is drawn differently.
        let block = if bin.is_tail { "░" } else { "█" };
        block.repeat((bin.count * MAX_BAR_WIDTH).div_ceil(max_count))
    };
    bins.iter()
        .map(|bin| {
            format!(
                "{:>label_width$} │{} {}\n",
                format_range(&bin.answers),
                format_bar(bin),
                bin.count
            )
        })
        .collect()
}

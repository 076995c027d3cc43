//! `digitwalk convert`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::{
    cli::{
        arguments::warn_of_omitted_rules,
        input::InputArgs,
        output::{Output, ResultArgs},
        print_to_stderr,
    },
    grid::{
        Grid, Rules, Size,
        text::{self, Format},
    },
};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  digitwalk convert submission.py --format tsv")]
#[command(mut_arg("json", |json| json.help("The same as --format json")))]
pub struct ConvertArgs {
    /// The file of grids; none, or -, means standard input
    file: Option<PathBuf>,
    /// The format to print
    #[arg(long, value_enum, default_value = "contest", conflicts_with = "json")]
    format: FormatArgument,
    #[command(flatten)]
    input_args: InputArgs,
    #[command(flatten)]
    result_args: ResultArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatArgument {
    /// A size line, then digits separated by spaces
    Contest,
    /// Rows of digits without spaces
    Bare,
    /// Tab-separated values, for a spreadsheet
    Tsv,
    /// A list of rows for each grid
    Json,
}

impl ConvertArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_grids(output))
    }

    fn write_grids(&self, output: &mut Output) -> Result<()> {
        let format = match self.format {
            _ if self.result_args.json => Format::Json,
            FormatArgument::Contest => Format::Contest,
            FormatArgument::Bare => Format::Bare,
            FormatArgument::Tsv => Format::Tsv,
            FormatArgument::Json => Format::Json,
        };
        let input = self.input_args.load_input(self.file.as_deref(), None)?;
        let puzzles = input.selected_puzzles();
        let grids: Vec<&Grid> = puzzles.iter().map(|puzzle| &*puzzle.grid).collect();
        let texts: Vec<_> = grids.iter().map(|grid| text::write(grid, format)).collect();
        let joined_text = texts.join(if format == Format::Json { "" } else { "\n" });

        // Bare rows and TSV declare no size, so they can be ambiguous.
        if !is_round_trip_exact(&joined_text, &grids, None) {
            let size = grids[0].size();
            ensure!(
                grids.len() == 1 || is_round_trip_exact(&joined_text, &grids, Some(size)),
                "these {} grids would not read back in this format; use --format contest, or select one with --grid K",
                grids.len()
            );
            let (rows, columns) = (size.rows(), size.columns());
            print_to_stderr(format_args!(
                "to read this output back, give --size {rows}x{columns}"
            ));
        }
        let mut all_rules = puzzles.iter().map(|puzzle| puzzle.rules);
        warn_of_omitted_rules(
            all_rules
                .find(|&rules| rules != Rules::default())
                .unwrap_or_default(),
        );
        output.write_text(&joined_text)
    }
}

fn is_round_trip_exact(output: &str, expected: &[&Grid], size: Option<Size>) -> bool {
    text::read(output, size).is_ok_and(|actual| {
        actual
            .iter()
            .map(|parsed| &parsed.grid)
            .eq(expected.iter().copied())
    })
}

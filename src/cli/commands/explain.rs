//! `digitwalk explain`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        arguments::SolverArgs,
        input::InputArgs,
        output::{Output, ResultArgs},
        progress::ProgressReporter,
    },
    engine::{Board, Number, parse_number, split_by_digit_count},
    grid::{Cell, Grid},
    report::{format_walk, json::ExplainReport, proof, worksheet::Worksheet},
    tui::svg::{render_explanation, render_worksheet},
};

#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  digitwalk explain grid.txt --number 16 --walk\n  digitwalk explain grid.txt --svg > proof.svg\n  digitwalk explain grid.txt --svg --hide-answer > worksheet.svg"
)]
pub struct ExplainArgs {
    /// The grid; none, or -, means standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// The number to explain [default: the answer]
    #[arg(long, value_name = "K", value_parser = parse_number)]
    number: Option<Number>,
    /// Show one walk, if the number is spelled
    #[arg(long)]
    walk: bool,
    /// Print an SVG picture of the grid, its marks and the explanation
    #[arg(long, conflicts_with = "json")]
    svg: bool,
    /// Print a worksheet: the grid, its rules and the question, without the answer
    #[arg(long, conflicts_with = "json")]
    hide_answer: bool,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl ExplainArgs {
    pub fn run_command(self) -> Result<()> {
        self.result_args
            .run_with_output(|output| self.write_explanation(output))
    }

    fn write_explanation(&self, output: &mut Output) -> Result<()> {
        let file = self.file.as_deref();
        let puzzle = self.input_args.load_puzzle(file, &self.solver_args)?;
        let title = self
            .input_args
            .grid
            .map_or_default(|number| format!("Grid {number}"));
        if self.hide_answer {
            let worksheet = Worksheet {
                puzzle: &puzzle,
                title: &title,
                number: self.number,
                asks_for_walk: self.walk,
            };
            let text = if self.svg {
                render_worksheet(&worksheet)?
            } else {
                worksheet.to_string()
            };
            return output.write_text(&text);
        }
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        let board = Board::from_shared_grid(puzzle.grid.clone(), puzzle.rules);
        if self.svg {
            let answer = reporter.compute_answer(&board)?;
            let number = self.number.unwrap_or(answer);
            let includes_walk = self.walk && self.number.is_some();
            let svg = render_explanation(
                &puzzle,
                &title,
                &board,
                [answer, number],
                includes_walk,
                &reporter.control,
            )?;
            return output.write_text(&svg);
        }
        let number = match self.number {
            Some(number) => number,
            None => reporter.compute_answer(&board)?,
        };
        let explanation = board.explain(number);
        let walk = self.walk.then(|| board.walk(number));
        if self.result_args.json {
            return output.write_json(&ExplainReport::new(number, &explanation, walk));
        }
        // The explanation is printed first, because only the rest needs a full solve.
        let mut text = if title.is_empty() {
            title
        } else {
            title + "\n\n"
        };
        explanation.write_text(
            &mut text,
            &board.count_walks(&explanation, &reporter.control)?,
        )?;
        output.write_text(&(text + &proof::format_tiles(&explanation, &puzzle.grid)))?;
        match walk {
            Some(Some(walk)) => output.write_text(&format_walk_section(&puzzle.grid, &walk))?,
            Some(None) => output.write_text("\nThere is no walk to show.\n")?,
            None => {}
        }
        let answer = if self.number.is_some() {
            reporter.compute_answer(&board)?
        } else {
            number
        };
        let ranges = split_by_digit_count(puzzle.rules.first_number()..answer);
        let mut text = proof::format_min_frontiers(
            &ranges,
            &board.find_min_frontiers(&ranges, &reporter.control)?,
        );
        let warning = proof::format_depth_warning(answer, puzzle.rules);
        text.extend(warning.map(|warning| format!("\n{warning}\n")));
        output.write_text(&format!(
            "{text}\n{}\n",
            explanation.format_comparison(answer)
        ))
    }
}

fn format_walk_section(grid: &Grid, walk: &[Cell]) -> String {
    format!(
        "\nHere is one walk:\n  {}\n",
        format_walk(grid, walk).join("\n  ")
    )
}

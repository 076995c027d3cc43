//! `digitwalk` with no command: the explorer.

use std::{
    env,
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::{
    cli::{
        arguments::{SizeArgument, SolverArgs},
        input::{self, InputArgs},
        print_to_stderr,
    },
    engine::{Number, parse_number},
    grid::{RandomGridSpec, examples::SAMPLE, generate_seed},
    tui::{
        LoadResult, Origin,
        terminal::{self, ascii::CharacterSet},
    },
};

#[derive(Debug, Args)]
pub struct ExploreArgs {
    /// The grid to open; - means standard input [default: the contest's sample]
    file: Option<PathBuf>,
    #[command(flatten)]
    input_args: InputArgs,
    /// The number to explain at the start [default: the answer]
    #[arg(long, value_name = "K", value_parser = parse_number)]
    number: Option<Number>,
    /// Open a random grid of this size: 50, or 8x14
    #[arg(long, value_name = "SIZE", conflicts_with_all = ["file", "grid", "size"])]
    random: Option<SizeArgument>,
    /// The seed of the random grid [default: a fresh one, shown on screen]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
    #[command(flatten)]
    display_args: DisplayArgs,
    #[command(flatten)]
    solver_args: SolverArgs,
}

// The flags of every command that draws a screen. clap would show a doc comment as help.
#[derive(Debug, Args)]
pub(super) struct DisplayArgs {
    /// Draw in plain ASCII [default: only where the locale is not UTF-8]
    #[arg(long)]
    ascii: bool,
}

impl DisplayArgs {
    /// Returns the terminal's character set, or the reason why the explorer cannot draw on it.
    pub fn check_terminal(&self) -> Result<CharacterSet> {
        ensure!(
            io::stdout().is_terminal(),
            "the explorer needs a terminal; `digitwalk solve` prints the answer without one"
        );
        ensure!(
            env::var_os("TERM").is_none_or(|name| name != "dumb"),
            "the explorer cannot draw where TERM=dumb; `digitwalk explain` gives the answer and its reason as plain text"
        );
        terminal::check_terminal_size()?;
        Ok(if self.ascii {
            CharacterSet::Ascii
        } else {
            CharacterSet::from_locale()
        })
    }
}

impl ExploreArgs {
    pub fn run_command(self) -> Result<()> {
        let character_set = self.display_args.check_terminal()?;
        let loaded = self.load_document()?;
        loaded.warnings.iter().for_each(print_to_stderr);
        terminal::run_explorer(
            loaded,
            self.solver_args.rule_flags(),
            self.solver_args.thread_count(),
            character_set,
            |app| {
                if let Some(number) = self.number {
                    app.show_candidate(number);
                }
            },
        )
    }

    fn load_document(&self) -> Result<LoadResult> {
        let rules = self.solver_args.rules();
        if let Some(size) = &self.random {
            let spec = RandomGridSpec::new(
                size.get_validated_size(rules)?,
                self.seed.unwrap_or_else(generate_seed),
            );
            return Ok(LoadResult::new(
                spec.generate_grid(),
                rules,
                Origin::Random(spec),
            ));
        }
        let options = self
            .input_args
            .build_load_options(self.solver_args.rule_flags())?;
        if let Some(path) = input::get_file_path(self.file.as_deref()) {
            return LoadResult::from_file(path, options);
        }
        let is_stdin_requested = self.file.is_some();
        if is_stdin_requested || !io::stdin().is_terminal() {
            let contents = input::read_contents(None)?;
            if is_stdin_requested || !contents.is_empty() {
                return LoadResult::from_pipe(&contents, options)
                    .with_context(|| input::format_input_name(None));
            }
        }
        ensure!(
            options.size.is_none() && options.grid_number.is_none(),
            "--size and --grid describe a FILE, and none was given; --random SIZE opens a random grid"
        );
        Ok(LoadResult::new(
            SAMPLE.grid(),
            rules,
            Origin::Example(SAMPLE.name),
        ))
    }
}

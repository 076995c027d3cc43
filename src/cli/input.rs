//! Loads a command's puzzles from a file or from standard input.

use std::{
    io::{self, IsTerminal},
    num::NonZeroUsize,
    ops::Range,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{
    arguments::{SizeArgument, SolverArgs},
    print_to_stderr,
};
use crate::{
    grid::{Rules, Size, SizeError, file::Contents},
    storage::{LoadOptions, LoadedPuzzles, Puzzle, format_path},
};

// The flags of every command that reads grids. clap would show a doc comment as help.
#[derive(Debug, Args)]
pub(super) struct InputArgs {
    /// Which of the file's grids to take, counted from 1
    #[arg(long, value_name = "K", value_parser = parse_grid_number)]
    pub grid: Option<NonZeroUsize>,
    /// The size of the file's grids, where the file leaves it open: 50, or 8x14
    #[arg(long)]
    pub size: Option<SizeArgument>,
}

fn parse_grid_number(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse()
        .or(Err("expected a grid number, counted from 1"))
}

impl InputArgs {
    pub fn size(&self) -> Result<Option<Size>, SizeError> {
        let validate = |size: &SizeArgument| size.get_validated_size(Rules::default());
        self.size.as_ref().map(validate).transpose()
    }

    pub fn build_load_options(&self, rule_flags: Option<Rules>) -> Result<LoadOptions> {
        Ok(LoadOptions {
            rule_flags,
            fallback_rules: None,
            size: self.size()?,
            grid_number: self.grid,
        })
    }

    /// Parses the input and prints its warnings. The size limit of the rules is not checked.
    pub fn load_input(
        &self,
        path: Option<&Path>,
        rule_flags: Option<Rules>,
    ) -> Result<LoadedInput> {
        let name = format_input_name(path);
        let options = self.build_load_options(rule_flags)?;
        let loaded = LoadedPuzzles::parse(&read_contents(path)?, options).context(name.clone())?;
        for warning in &loaded.warnings {
            print_to_stderr(format_args!("{name}: {warning}"));
        }
        let unescaped_name =
            get_file_path(path).map_or_else(|| name.clone(), |path| path.to_string_lossy().into());
        Ok(LoadedInput {
            name,
            unescaped_name,
            loaded,
        })
    }

    /// Returns the input's only puzzle, or the one that `--grid` selects, within its size limit.
    pub fn load_puzzle(&self, path: Option<&Path>, solver_args: &SolverArgs) -> Result<Puzzle> {
        let rule_flags = solver_args.rule_flags();
        let input = self.load_input(path, rule_flags)?;
        let puzzles = input.selected_puzzles();
        let grid_count = puzzles.len();
        ensure!(
            grid_count == 1,
            "{}: there are {grid_count} grids; select one with --grid K, from 1 to {grid_count}",
            input.name
        );
        input.check_size_limits()?;
        input.suggest_king_moves(rule_flags);
        Ok(puzzles[0].clone())
    }
}

/// The puzzles of one input. The selection is the one that `--grid` names, or else all of them.
pub(super) struct LoadedInput {
    pub name: String,
    pub unescaped_name: String,
    loaded: LoadedPuzzles,
}

impl LoadedInput {
    pub fn selected_indices(&self) -> Range<usize> {
        match self.loaded.requested_index {
            Some(index) => index..index + 1,
            None => 0..self.loaded.puzzles.len(),
        }
    }

    pub fn selected_puzzles(&self) -> &[Puzzle] {
        &self.loaded.puzzles[self.selected_indices()]
    }

    /// Fails if a selected puzzle is too large for its rules.
    pub fn check_size_limits(&self) -> Result<()> {
        self.selected_indices()
            .try_for_each(|index| self.loaded.check_size_limit(index))
            .with_context(|| self.name.clone())
    }

    /// Grids of 8×14 are nearly always for Baekjoon 18789, whose files have no rules line.
    pub fn suggest_king_moves(&self, rule_flags: Option<Rules>) {
        let Puzzle { grid, rules } = &self.selected_puzzles()[0];
        let has_default_rules = rule_flags.is_none() && *rules == Rules::default();
        if has_default_rules && Ok(grid.size()) == Size::new(8, 14) && io::stderr().is_terminal() {
            print_to_stderr(format_args!(
                "{}: solved without diagonals; for Baekjoon 18789, add --moves king",
                self.name
            ));
        }
    }

    /// Returns the input's name, with the grid number if it has several grids.
    pub fn format_label(&self, index: usize) -> String {
        if self.loaded.puzzles.len() == 1 {
            self.name.clone()
        } else {
            format!("{}, grid {}", self.name, index + 1)
        }
    }
}

/// Returns `None` if `path` is absent or `-`, which both mean the standard stream.
pub(super) fn get_file_path(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

pub(super) fn format_input_name(path: Option<&Path>) -> String {
    get_file_path(path).map_or_else(|| "standard input".into(), format_path)
}

pub(super) fn read_contents(path: Option<&Path>) -> Result<Contents> {
    if let Some(file) = get_file_path(path) {
        let name = format_path(file);
        ensure!(
            file.exists() || name.parse::<Size>().is_err(),
            "{name}: no such file; for a random grid of that size, use `digitwalk optimize --size {name}`, or pipe in `digitwalk gen {name}`"
        );
        return Contents::open(file).context(name);
    }
    if io::stdin().is_terminal() {
        print_to_stderr("Type or paste a grid, then press Ctrl-D (on Windows, Ctrl-Z and Enter).");
    }
    Contents::read(io::stdin().lock()).with_context(|| format_input_name(path))
}

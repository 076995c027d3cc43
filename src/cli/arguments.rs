//! The flags that several commands share.

use std::{num::NonZeroUsize, time::Duration};

use clap::{Args, ValueEnum};

use crate::{
    engine::Control,
    grid::{
        Grid, Moves, Rules, Size, SizeError, generate_seed,
        text::{self, Format},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum MovesFlag {
    /// Up, down, left and right
    #[value(alias = "4")]
    Orthogonal,
    /// Those and the four diagonals
    #[value(alias = "8")]
    King,
}

// The flags of every command that solves. clap would show a doc comment as help.
#[derive(Debug, Default, PartialEq, Args)]
pub(super) struct SolverArgs {
    /// Which cells are adjacent [default: orthogonal, or as the file's rules line says]
    #[arg(long, value_enum, help_heading = "Rules")]
    moves: Option<MovesFlag>,
    /// Standing still repeats the digit
    #[arg(long, help_heading = "Rules")]
    stay: bool,
    /// Count from 0, so that 0 must be spelled too
    #[arg(long, help_heading = "Rules")]
    from_zero: bool,
    /// How many threads to use, up to 256 [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl SolverArgs {
    /// Merges the flags given before the command name. Those given after it take precedence.
    pub fn merge_leading_args(&mut self, leading_args: &Self) {
        self.moves = self.moves.or(leading_args.moves);
        self.stay |= leading_args.stay;
        self.from_zero |= leading_args.from_zero;
        self.threads = self.threads.or(leading_args.threads);
    }

    /// Returns `None` if no rule flag was given. The flags override a rules line as a whole.
    pub fn rule_flags(&self) -> Option<Rules> {
        let is_given = self.moves.is_some() || self.stay || self.from_zero;
        is_given.then(|| self.rules())
    }

    /// Returns the default rules, modified by the flags.
    pub fn rules(&self) -> Rules {
        let moves = match self.moves {
            None | Some(MovesFlag::Orthogonal) => Moves::Orthogonal,
            Some(MovesFlag::King) => Moves::King,
        };
        Rules {
            moves,
            stay: self.stay,
            from_zero: self.from_zero,
        }
    }

    pub fn thread_count(&self) -> Option<NonZeroUsize> {
        self.threads
            .and_then(|threads| NonZeroUsize::new(threads.into()))
    }

    pub fn create_control(&self) -> Control {
        Control::new(self.thread_count())
    }
}

// The flags of every command that uses random numbers.
#[derive(Debug, Args)]
pub(super) struct SeedArgs {
    /// The seed [default: a fresh one, reported on standard error]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl SeedArgs {
    /// Returns `--seed`, or generates a seed and prints it to standard error.
    pub fn resolve_seed(&self) -> u64 {
        let seed = self.seed.unwrap_or_else(generate_seed);
        self.announce_seed(seed);
        seed
    }

    /// Prints `seed` to standard error, unless the user gave it.
    pub fn announce_seed(&self, seed: u64) {
        if self.seed.is_none() {
            super::print_to_stderr(format_args!("seed {seed}"));
        }
    }
}

// The flags of every command that writes a grid.
#[derive(Debug, Args)]
pub(super) struct OutputArgs {
    /// Write rows without spaces or a size line, as Baekjoon 18789 wants them
    #[arg(long, conflicts_with = "json")]
    bare: bool,
}

impl OutputArgs {
    pub const fn format(&self) -> Format {
        if self.bare {
            Format::Bare
        } else {
            Format::Contest
        }
    }

    /// Returns the text of `grid`, and warns if that omits its rules.
    pub fn format_grid(&self, grid: &Grid, rules: Rules) -> String {
        if self.bare {
            warn_of_omitted_rules(rules);
        }
        text::write_with_rules(grid, rules, self.format())
    }
}

/// Warns that an output has no rules line, unless `rules` need none.
pub(super) fn warn_of_omitted_rules(rules: Rules) {
    if rules != Rules::default() {
        super::print_to_stderr(format_args!(
            "the output omits the rules line ({rules}); give the rule flags when you read it back"
        ));
    }
}

/// A well-formed size. Exceeding the cell limit is bad input (exit code 1), not bad usage (2), so
/// that error is stored for the command to report.
#[derive(Clone, Debug)]
pub(super) struct SizeArgument(Result<Size, SizeError>);

impl SizeArgument {
    pub fn get_validated_size(&self, rules: Rules) -> Result<Size, SizeError> {
        let size = self.0.clone()?;
        rules.admit(size)?;
        Ok(size)
    }
}

impl std::str::FromStr for SizeArgument {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        match text.parse() {
            Err(error @ (SizeError::Unreadable | SizeError::Empty)) => Err(error),
            size => Ok(Self(size)),
        }
    }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 60 or 0.5")
}

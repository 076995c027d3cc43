//! Where the grid of a document came from.

use crate::grid::{DigitSet, RandomGridSpec};

/// The source of a document's grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The built-in grid with this name.
    Example(&'static str),
    Random(RandomGridSpec),
    /// The search for a grid with a given answer.
    ExactAnswer,
    File,
    /// The grid was created with empty cells.
    New,
    Piped,
    Pasted,
    Optimized,
    Recovered,
}

impl Origin {
    pub fn format_label(self) -> String {
        match self {
            Self::Example(name) => name.into(),
            Self::Random(spec) if spec.digits == DigitSet::ALL => format!("seed {}", spec.seed),
            Self::Random(spec) => format!("seed {}, digits {}", spec.seed, spec.digits),
            Self::ExactAnswer => "chosen answer".into(),
            Self::File => "from a file".into(),
            Self::New => "new grid".into(),
            Self::Piped => "piped".into(),
            Self::Pasted => "pasted".into(),
            Self::Optimized => "optimized".into(),
            Self::Recovered => "recovered".into(),
        }
    }

    /// Returns `true` if the user can obtain the same grid again, so that closing it loses nothing.
    pub(super) const fn is_reproducible(self) -> bool {
        match self {
            Self::Example(_) | Self::Random(_) | Self::File | Self::New => true,
            Self::ExactAnswer | Self::Piped | Self::Pasted | Self::Optimized | Self::Recovered => {
                false
            }
        }
    }
}

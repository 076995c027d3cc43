//! Grids that are embedded from `assets/grids`. This module has the contest's sample.

use super::{
    Grid, Rules,
    text::{self, ParsedGrid},
};

/// An embedded grid with a known answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    /// The file name without `.txt`.
    pub name: &'static str,
    /// A one-line description that ends with the answer.
    pub description: &'static str,
    /// The answer under [`Self::rules`].
    pub answer: u64,
    pub(crate) text: &'static str,
}

impl Example {
    /// Parses and returns the grid.
    pub fn grid(&self) -> Grid {
        self.parse_text().grid
    }

    /// Returns the rules of the file's rules line, or the default rules if it has none.
    pub fn rules(&self) -> Rules {
        self.parse_text().rules.unwrap_or_default()
    }

    pub(crate) fn parse_text(&self) -> ParsedGrid {
        let mut grids = text::read(self.text, None).expect("an embedded example is a valid grid");
        grids.remove(0)
    }
}

macro_rules! example {
    ($name:literal, $description:expr, $answer:literal) => {
        Example {
            name: $name,
            description: concat!($description, "; answer ", $answer),
            answer: $answer,
            text: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/assets/grids/",
                $name,
                ".txt"
            )),
        }
    };
}

pub(crate) use example;

/// The contest's sample, whose answer is 17.
pub const SAMPLE: Example = example!("sample", "The contest's 4×4 sample", 17);

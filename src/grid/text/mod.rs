//! The text format: one grammar for files, standard input and pastes, the writer and the patcher.
//!
//! `docs/files.md` describes what is accepted, and `parse.rs` lists the steps of reading it.

mod blocks;
mod brackets;
mod code;
mod error;
mod fields;
mod labels;
mod lexer;
mod line_classifier;
mod literals;
mod mask;
mod parse;
mod patch;
mod row;
mod rules_line;
mod segments;
mod size_line;
mod syntax;
mod table;
mod validate;
mod write;

use std::{fmt, str::FromStr};

pub use error::{ParseError, ParseErrorKind};
pub(crate) use patch::PatchError;
pub(super) use patch::patch_text;
pub use write::{Format, write, write_with_rules};

use self::parse::ParsedText;
use super::{Grid, Rules, Size};

/// One grid of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedGrid {
    /// The cells, without labels or padding.
    pub grid: Grid,
    /// The rules that its `# rules:` line names.
    pub rules: Option<Rules>,
    /// How the size of `grid` was determined.
    pub size_source: SizeSource,
}

/// How the size of a grid was determined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeSource {
    /// A size line, the `size` argument or closed nested brackets declare it.
    Declared,
    /// The rows are one unbroken block that is square or 8×14.
    Conventional,
    /// Any other size. It may be wrong, so show it to the user.
    Inferred,
}

/// Returns every grid of `text`; there is at least one. `size` is the size of each, if it is known.
///
/// ```
/// use digitwalk::grid::text::{SizeSource, read};
///
/// let log = read("123\n456\nscore: 6\n\n321\n654\nscore: 6\n", None)?;
/// assert_eq!((log.len(), log[0].size_source), (2, SizeSource::Inferred));
/// assert_eq!(read("123456", Some("2x3".parse()?))?[0].grid, log[0].grid);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `text` has no grid, contradicts its reading or `size`, or exceeds a limit.
pub fn read(text: &str, size: Option<Size>) -> Result<Vec<ParsedGrid>, ParseError> {
    let parsed = ParsedText::new(text, size)?;
    let indexes = 0..parsed.blocks.len();
    Ok(indexes.map(|index| parsed.build_grid(index)).collect())
}

impl FromStr for Grid {
    type Err = ParseError;

    /// Reads a text that holds one grid. A `Grid` has no rules and no size report, so a rules line
    /// that changes the answer is an error, and so is a note that could be part of a row.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let parsed = ParsedText::new(text, None)?;
        let source = parsed.source();
        if let Some(second) = parsed.blocks.get(1) {
            let count = parsed.blocks.len();
            return Err(
                source.create_error(second.rows.start, ParseErrorKind::MultipleGrids { count })
            );
        }
        if let Some(note_index) = parsed.blocks[0].similar_note {
            return Err(line_classifier::create_ambiguity_error(source, note_index));
        }
        let ParsedGrid { grid, rules, .. } = parsed.build_grid(0);
        if rules.unwrap_or_default() != Rules::default() {
            let reason =
                "a Grid cannot hold this rules line; use text::read, which returns the rules";
            let kind = ParseErrorKind::InvalidRules {
                reason: reason.into(),
            };
            return Err(kind.into_error(text, parsed.rules_lines[0].span.start));
        }
        Ok(grid)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write(self, Format::Contest))
    }
}

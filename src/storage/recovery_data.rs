//! The format of a recovery file: an ordinary grid file whose first line is a comment with JSON.
//!
//! ```text
//! # {"format":2,"file":"grid.txt"}
//! 2
//! 1 2
//! 3 4
//! # rules: king
//! ```
//!
//! Format 2 has any number of grids, each followed by its rules line. Format 1, which is only read,
//! has one grid, and its rules are in the header.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Puzzle;
use crate::grid::{
    Moves, Rules,
    file::Contents,
    text::{self, Format},
};

const SINGLE_GRID_FORMAT: u32 = 1;
const MULTI_GRID_FORMAT: u32 = 2;
const INVALID_HEADER: &str = "line 1 is not the header of a recovery file";

/// The contents of a recovery file.
#[derive(Clone, Debug)]
pub struct RecoveryData {
    /// Never empty.
    pub puzzles: Vec<Puzzle>,
    /// The file that the grids belong to. A path that is not Unicode is not stored.
    pub file: Option<PathBuf>,
    /// Whether command-line flags gave the rules, so that a save must not add a rules line.
    pub rules_from_flags: bool,
}

#[derive(Deserialize, Serialize)]
struct RecoveryHeader {
    format: u32,
    /// Present in format 1 only.
    #[serde(flatten, skip_serializing)]
    rules: Option<HeaderRules>,
    file: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rules_from_flags: bool,
}

#[derive(Clone, Copy, Deserialize)]
struct HeaderRules {
    king: bool,
    stay: bool,
    from_zero: bool,
}

/// The one field that the header of every format has.
#[derive(Deserialize)]
struct FormatVersion {
    format: u32,
}

impl RecoveryData {
    /// Reads a file of format 1 or 2, and fails for a later format.
    pub fn read(path: &Path) -> Result<Self> {
        // `Contents::open` has a size limit, which grids from a more compact input may exceed here.
        let bytes = fs::read(path)?;
        let first_line = bytes.split(|&byte| byte == b'\n').next();
        let header = parse_header(first_line.unwrap_or_default())?;
        let mut puzzles = Vec::new();
        for parsed in Contents::from(bytes).grids(None)? {
            let rules = header.rules.map(Rules::from).or(parsed.rules);
            puzzles.push(Puzzle::new(parsed.grid, rules.unwrap_or_default()));
        }
        Ok(Self {
            puzzles,
            file: header.file.map(PathBuf::from),
            rules_from_flags: header.rules_from_flags,
        })
    }

    pub(super) fn format_text(&self) -> Result<String> {
        ensure!(!self.puzzles.is_empty(), "the list of grids is empty");
        // The next process may have another working directory.
        let file = (self.file.as_ref()).and_then(|file| path::absolute(file).ok());
        let header = serde_json::to_string(&RecoveryHeader {
            format: MULTI_GRID_FORMAT,
            rules: None,
            file: file.and_then(|file| file.into_os_string().into_string().ok()),
            rules_from_flags: self.rules_from_flags,
        })?;
        let mut text = format!("# {header}\n");
        for Puzzle { grid, rules } in &self.puzzles {
            text += &text::write_with_rules(grid, *rules, Format::Contest);
            if *rules == Rules::default() {
                // With a line for every grid, none can be attributed to a neighboring grid.
                text += "# rules: orthogonal\n";
            }
        }
        Ok(text)
    }
}

fn parse_header(line: &[u8]) -> Result<RecoveryHeader> {
    let json = line.strip_prefix(b"#").context(INVALID_HEADER)?;
    let FormatVersion { format } = serde_json::from_slice(json).context(INVALID_HEADER)?;
    ensure!(
        matches!(format, SINGLE_GRID_FORMAT | MULTI_GRID_FORMAT),
        "it is in recovery format {format}, and this digitwalk reads only formats \
         {SINGLE_GRID_FORMAT} and {MULTI_GRID_FORMAT}; a later release may open it"
    );
    let header: RecoveryHeader = serde_json::from_slice(json).context(INVALID_HEADER)?;
    ensure!(
        header.rules.is_some() == (format == SINGLE_GRID_FORMAT),
        INVALID_HEADER
    );
    Ok(header)
}

impl From<HeaderRules> for Rules {
    fn from(header: HeaderRules) -> Self {
        Self {
            moves: if header.king {
                Moves::King
            } else {
                Moves::Orthogonal
            },
            stay: header.stay,
            from_zero: header.from_zero,
        }
    }
}

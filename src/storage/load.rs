//! Turns the bytes of an input into puzzles, for the commands and the explorer alike.

use std::{num::NonZeroUsize, sync::Arc};

use anyhow::{Context, Result, ensure};

use crate::grid::{
    Grid, Rules, Size,
    file::Contents,
    text::{ParsedGrid, SizeSource},
};

/// A grid and the rules to solve it under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub grid: Arc<Grid>,
    pub rules: Rules,
}

impl Puzzle {
    pub fn new(grid: Grid, rules: Rules) -> Self {
        let grid = Arc::new(grid);
        Self { grid, rules }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LoadOptions {
    /// The rules from the command line, which override a rules line.
    pub rule_flags: Option<Rules>,
    /// The rules of a grid without a rules line. If set, they take precedence over `rule_flags`.
    pub fallback_rules: Option<Rules>,
    /// The size of the grids, if the user gave one.
    pub size: Option<Size>,
    /// The one-based number of the grid that the user asked for.
    pub grid_number: Option<NonZeroUsize>,
}

/// Every grid of one input. There is at least one.
#[derive(Debug)]
pub struct LoadedPuzzles {
    /// Not yet checked against the size limit of their rules; see [`Self::check_size_limit`].
    pub puzzles: Vec<Puzzle>,
    /// The index of [`LoadOptions::grid_number`].
    pub requested_index: Option<usize>,
    /// How the input was interpreted, where the user should know: an inferred size, or overridden rules.
    pub warnings: Vec<String>,
}

impl LoadedPuzzles {
    /// # Errors
    /// If `contents` is not a text of grids, or has fewer than `options.grid_number`.
    pub fn parse(contents: &Contents, options: LoadOptions) -> Result<Self> {
        let parsed_grids = contents.grids(options.size)?;
        let count = parsed_grids.len();
        let requested_index = options.grid_number.map(|number| number.get() - 1);
        if let Some(number) = options.grid_number {
            ensure!(
                number.get() <= count,
                "there is no grid {number}: the last is grid {count}"
            );
        }
        let override_warning = parsed_grids
            .iter()
            .find_map(|parsed| Rules::format_override_warning(options.rule_flags, parsed.rules));
        let warnings = [format_size_report(&parsed_grids), override_warning];
        let puzzles = parsed_grids.into_iter().map(|parsed| Puzzle {
            grid: Arc::new(parsed.grid),
            rules: match (parsed.rules, options.fallback_rules) {
                (None, Some(fallback_rules)) => fallback_rules,
                (line_rules, _) => Rules::resolve_rules(options.rule_flags, line_rules),
            },
        });
        Ok(Self {
            puzzles: puzzles.collect(),
            requested_index,
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    /// # Errors
    /// If the puzzle at `index` is too large for its rules. The message names it if there are several.
    pub fn check_size_limit(&self, index: usize) -> Result<()> {
        let Puzzle { grid, rules } = &self.puzzles[index];
        let result = rules.admit(grid.size());
        if self.puzzles.len() == 1 {
            Ok(result?)
        } else {
            result.with_context(|| format!("grid {}", index + 1))
        }
    }
}

/// Returns one line that states the sizes of `grids`, or `None` if every size is certain.
pub fn format_size_report(grids: &[ParsedGrid]) -> Option<String> {
    const MAX_LISTED_SIZES: usize = 4;
    let is_inferred = |parsed: &ParsedGrid| parsed.size_source == SizeSource::Inferred;
    if !grids.iter().any(is_inferred) {
        return None;
    }
    let mut size_counts: Vec<(Size, usize)> = Vec::new();
    let mut unlisted_count = 0;
    for size in grids.iter().map(|parsed| parsed.grid.size()) {
        if let Some((_, count)) = size_counts.iter_mut().find(|(listed, _)| *listed == size) {
            *count += 1;
        } else if size_counts.len() < MAX_LISTED_SIZES {
            size_counts.push((size, 1));
        } else {
            unlisted_count += 1;
        }
    }
    let mut clauses = Vec::new();
    for (size, count) in size_counts {
        let noun = if count == 1 { "grid" } else { "grids" };
        clauses.push(format!("{count} {noun} of {size}"));
    }
    if unlisted_count > 0 {
        clauses.push(format!("{unlisted_count} more"));
    }
    let sizes = clauses.join(", ");
    Some(format!("read {sizes}; --size confirms or corrects this"))
}

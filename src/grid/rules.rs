//! How the robot may move, and where counting starts.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cell, MAX_CELLS, Size, SizeError};

/// Which cells count as adjacent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Moves {
    /// Up, down, left and right.
    #[default]
    Orthogonal,
    /// The four orthogonal and the four diagonal directions.
    King,
}

/// One option by which [`Rules`] can differ from the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Rule {
    /// The robot may move diagonally too.
    King,
    /// Standing still repeats the digit.
    Stay,
    /// 0 must be spelled too.
    FromZero,
}

impl Rule {
    /// Returns the label for menus.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::King => "King moves",
            Self::Stay => "May stay",
            Self::FromZero => "Count from 0",
        }
    }

    /// Returns a one-line description.
    pub(crate) const fn description(self) -> &'static str {
        match self {
            Self::King => "Diagonal cells are adjacent too",
            Self::Stay => "Standing still repeats the digit",
            Self::FromZero => "0 must be spelled too",
        }
    }

    /// Returns the keyword used in a rules line.
    pub(crate) const fn keyword(self) -> &'static str {
        match self {
            Self::King => "king",
            Self::Stay => "stay",
            Self::FromZero => "from-zero",
        }
    }
}

/// A variant of the puzzle. The default is the contest's: orthogonal moves, counting from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Rules {
    /// Which cells count as adjacent.
    pub moves: Moves,
    /// Whether standing still repeats the digit.
    pub stay: bool,
    /// Whether 0 must be spelled too.
    pub from_zero: bool,
}

impl Rules {
    /// The cell limit with king moves, under which answers grow much faster with the cell count.
    pub const MAX_KING_CELLS: usize = 160 * 160;

    /// Returns `true` if `rule` is enabled.
    pub(crate) const fn has_rule(self, rule: Rule) -> bool {
        match rule {
            Rule::King => matches!(self.moves, Moves::King),
            Rule::Stay => self.stay,
            Rule::FromZero => self.from_zero,
        }
    }

    /// Returns a copy with `rule` toggled.
    #[doc(hidden)]
    pub const fn with_toggled(mut self, rule: Rule) -> Self {
        match rule {
            Rule::King if self.has_rule(Rule::King) => self.moves = Moves::Orthogonal,
            Rule::King => self.moves = Moves::King,
            Rule::Stay => self.stay = !self.stay,
            Rule::FromZero => self.from_zero = !self.from_zero,
        }
        self
    }

    /// Applies the precedence of rules: command-line `flags`, then the rules `line`, then the default.
    pub(crate) fn resolve_rules(flags: Option<Self>, line: Option<Self>) -> Self {
        flags.or(line).unwrap_or_default()
    }

    /// Returns a warning if `flags` override a rules `line` that differs from them.
    pub(crate) fn format_override_warning(
        flags: Option<Self>,
        line: Option<Self>,
    ) -> Option<String> {
        let (flags, line) = (flags?, line?);
        (flags != line)
            .then(|| format!("the flags override the rules line: {flags}, in place of {line}"))
    }

    /// Returns the short label of the explorer, such as "no diagonals, may stay".
    pub(crate) fn format_label(self) -> String {
        self.to_string().replace("orthogonal moves", "no diagonals")
    }

    /// Returns the smallest possible answer: 0 with `from_zero`, and otherwise 1.
    pub const fn first_number(self) -> u64 {
        if self.from_zero { 0 } else { 1 }
    }

    /// Iterates over the moves as `(row, column)` offsets. The negation of a move is also a move.
    pub fn move_offsets(self) -> impl Iterator<Item = (isize, isize)> + Clone {
        const ALL_OFFSETS: [(isize, isize); 9] = [
            (-1, -1),
            (-1, 0),
            (-1, 1),
            (0, -1),
            (0, 0),
            (0, 1),
            (1, -1),
            (1, 0),
            (1, 1),
        ];
        ALL_OFFSETS.into_iter().filter(move |offset| match offset {
            (0, 0) => self.stay,
            (0, _) | (_, 0) => true,
            _ => self.moves == Moves::King,
        })
    }

    /// Iterates over the cells that are one move from `cell` in a grid of `size`.
    pub fn neighbor_cells(self, size: Size, cell: Cell) -> impl Iterator<Item = Cell> {
        self.move_offsets()
            .map(move |(down, right)| {
                Cell::new(
                    cell.row.wrapping_add_signed(down),
                    cell.column.wrapping_add_signed(right),
                )
            })
            .filter(move |&neighbor| size.contains(neighbor))
    }

    /// Checks that a grid of `size` can be solved under these rules in practical time.
    ///
    /// ```
    /// use digitwalk::grid::{Moves, Rules, Size};
    ///
    /// let king_rules = Rules { moves: Moves::King, ..Rules::default() };
    /// assert!(king_rules.admit(Size::new(160, 160)?).is_ok());
    /// assert!(king_rules.admit(Size::new(200, 200)?).is_err());
    /// # Ok::<(), digitwalk::grid::SizeError>(())
    /// ```
    ///
    /// # Errors
    /// With king moves, if `size` has more than [`Self::MAX_KING_CELLS`] cells.
    pub fn admit(self, size: Size) -> Result<(), SizeError> {
        match self.moves {
            Moves::Orthogonal => size.check_cell_limit(MAX_CELLS, ""),
            Moves::King => size.check_cell_limit(Self::MAX_KING_CELLS, " with king moves"),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = match self.moves {
            Moves::Orthogonal => "orthogonal",
            Moves::King => "king",
        };
        let stay = if self.stay { ", may stay" } else { "" };
        let zero = if self.from_zero { ", from 0" } else { "" };
        write!(f, "{moves} moves{stay}{zero}")
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn toggling_changes_one_rule_and_can_be_undone() {
        for &rule in Rule::VARIANTS {
            let rules = Rules::default().with_toggled(rule);
            for &other in Rule::VARIANTS {
                assert_eq!(rules.has_rule(other), other == rule);
            }
            assert_eq!(rules.with_toggled(rule), Rules::default());
        }
    }
}

//! The kinds of goal. The engine checks each attempt, so any valid solution passes, and a wrong one
//! gets a counterexample.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::{
    engine::{Board, MAX_NUMBER, Number, decimal_digits},
    grid::{Cell, Digit},
    report::{format_cell_count, format_digit_article},
    storage::Puzzle,
};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Drive the robot so that it spells this number.
    Walk(Number),
    /// Mark exactly the frontier of this number.
    Mark(Number),
    /// Select a candidate that meets every condition.
    Number(NumberConditions),
    /// Edit the grid until it meets every condition.
    Grid(GridConditions),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NumberConditions {
    is_answer: bool,
    is_missing: bool,
    /// Each two consecutive digits are adjacent somewhere on the grid.
    has_spelled_pairs: bool,
    same_frontier_as: Option<Number>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GridConditions {
    min_answer: Number,
    /// The limit on cells that differ from the lesson's grid.
    max_edits: Option<usize>,
    #[serde(default)]
    allows_resize: bool,
}

/// The state of the explorer that a goal can depend on.
pub struct Attempt<'a> {
    pub puzzle: &'a Puzzle,
    pub answer: Number,
    /// `None` until the user selects a number.
    pub candidate: Option<Number>,
    pub walk: &'a [Cell],
    pub marks: &'a BTreeSet<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing is wrong so far. The text, which may be empty, reports the progress.
    Incomplete(String),
    /// The reason, and a cell that shows it.
    Wrong(String, Option<Cell>),
    Solved,
}

impl Goal {
    /// Returns `true` if the answer and its explanation could reveal the solution.
    pub const fn hides_answer(self) -> bool {
        !matches!(self, Self::Grid(_))
    }

    /// Rejects a goal without conditions, with conflicting ones, or with a number that `board` cannot spell.
    pub(super) fn validate_for(self, board: &Board) -> Result<()> {
        let spelled_number = match self {
            Self::Walk(number) | Self::Mark(number) => Some(number),
            Self::Number(conditions) => {
                ensure!(
                    conditions != NumberConditions::default(),
                    "`goal.number` has no condition"
                );
                conditions.same_frontier_as
            }
            Self::Grid(conditions) => {
                ensure!(
                    !(conditions.allows_resize && conditions.max_edits.is_some()),
                    "`max_edits` cannot be combined with `allows_resize`"
                );
                None
            }
        };
        if let Some(number) = spelled_number {
            ensure!(
                number <= MAX_NUMBER && board.can_spell(number),
                "the goal needs {number}, which this grid cannot spell"
            );
        }
        Ok(())
    }

    /// `original` is the lesson's puzzle, and `board` is built from it.
    pub fn check_attempt(self, attempt: &Attempt<'_>, original: &Puzzle, board: &Board) -> Verdict {
        match self {
            Self::Walk(number) => check_walk(number, attempt),
            Self::Mark(number) => check_marks(number, attempt, board),
            Self::Number(conditions) => match attempt.candidate {
                Some(number) => conditions.check_number(number, attempt.answer, board),
                None => Verdict::Incomplete(String::new()),
            },
            Self::Grid(conditions) => conditions.check_grid(attempt, original),
        }
    }
}

fn check_walk(number: Number, attempt: &Attempt<'_>) -> Verdict {
    let Puzzle { grid, rules } = attempt.puzzle;
    let expected: Vec<_> = decimal_digits(number).map(Some).collect();
    let actual: Vec<_> = attempt.walk.iter().map(|&cell| grid[cell]).collect();
    let spelled: String = actual.iter().flatten().map(Digit::to_string).collect();
    if !expected.starts_with(&actual) {
        let reason = format!(
            "That spells {spelled}, which is not how {number} starts. Backspace takes a step back."
        );
        return Verdict::Wrong(reason, None);
    }
    let Some(&Some(next_digit)) = expected.get(actual.len()) else {
        return Verdict::Solved;
    };
    let Some(&position) = attempt.walk.last() else {
        return Verdict::Incomplete(String::new());
    };
    let mut neighbors = rules.neighbor_cells(grid.size(), position);
    if neighbors.any(|cell| grid[cell] == Some(next_digit)) {
        Verdict::Incomplete(format!("{spelled} so far. The next digit is {next_digit}."))
    } else {
        let reason = format!(
            "{spelled} so far, but no {next_digit} is next to this cell. Press Backspace, and try another cell."
        );
        Verdict::Wrong(reason, None)
    }
}

fn check_marks(number: Number, attempt: &Attempt<'_>, board: &Board) -> Verdict {
    let (frontier, digit) = (
        board.compute_frontier(number),
        Digit::from_last_digit(number),
    );
    if let Some(&cell) = attempt.marks.iter().find(|&&cell| !frontier.contains(cell)) {
        let cause = if attempt.puzzle.grid[cell] == Some(digit) {
            format!("no robot that spelled {} is one step from it", number / 10)
        } else {
            format!("it does not hold {}", format_digit_article(digit))
        };
        let reason =
            format!("No robot can be on {cell} after {number}: {cause}. Enter removes a mark.");
        return Verdict::Wrong(reason, Some(cell));
    }
    match attempt.marks.len() {
        count if count == frontier.len() => Verdict::Solved,
        0 => Verdict::Incomplete(String::new()),
        count => Verdict::Incomplete(format!(
            "{} right so far, and there is more to mark.",
            format_cell_count(count)
        )),
    }
}

impl NumberConditions {
    fn check_number(self, number: Number, answer: Number, board: &Board) -> Verdict {
        let explanation = board.explain(number);
        if (self.is_answer || self.is_missing) && explanation.is_spelled() {
            let advice = if self.is_answer && number > answer {
                " A smaller number is missing."
            } else {
                ""
            };
            return Verdict::Incomplete(format!(
                "{number} can be spelled: its frontier is not empty.{advice}"
            ));
        }
        if self.is_answer && number != answer {
            return Verdict::Wrong(
                format!("{number} is missing, but it is not the first missing number."),
                None,
            );
        }
        if self.has_spelled_pairs && number < 10 {
            return Verdict::Incomplete(format!(
                "{number} has no pair of digits. Try a longer number."
            ));
        }
        if self.has_spelled_pairs
            && let Some(pair) = find_missing_pair(number, board)
        {
            return Verdict::Wrong(
                format!(
                    "{number} is missing, but its pair {pair} cannot be spelled either. Try another number."
                ),
                None,
            );
        }
        self.same_frontier_as.map_or(Verdict::Solved, |other| {
            compare_frontiers(number, other, board)
        })
    }
}

/// Returns the first two consecutive digits of `number` that no walk spells.
fn find_missing_pair(number: Number, board: &Board) -> Option<String> {
    let digits: Vec<_> = decimal_digits(number).collect();
    let &[first, second] = digits.array_windows().find(|&&[first, second]| {
        let explanation = board.explain(first.value().into());
        !explanation.steps[0].next_digits.contains(second)
    })?;
    Some(format!("{first}{second}"))
}

fn compare_frontiers(number: Number, other: Number, board: &Board) -> Verdict {
    if number == other {
        return Verdict::Incomplete(format!("That is {other} itself. Find another number."));
    }
    for (included, excluded) in [(number, other), (other, number)] {
        let excluded_frontier = board.compute_frontier(excluded);
        let frontier = board.compute_frontier(included);
        if let Some(cell) = frontier
            .iter()
            .find(|&cell| !excluded_frontier.contains(cell))
        {
            let reason =
                format!("A robot can be on {cell} after {included}, but not after {excluded}.");
            return Verdict::Wrong(reason, Some(cell));
        }
    }
    Verdict::Solved
}

impl GridConditions {
    fn check_grid(self, attempt: &Attempt<'_>, original: &Puzzle) -> Verdict {
        let Attempt { puzzle, answer, .. } = *attempt;
        let size = original.grid.size();
        if puzzle.rules != original.rules {
            return Verdict::Wrong("The rules have changed. Press u to undo that.".into(), None);
        }
        if puzzle.grid.size() != size && !self.allows_resize {
            return Verdict::Wrong(format!("The grid must stay {size}. Press u to undo."), None);
        }
        let edit_count = || {
            let cell_pairs = puzzle.grid.digits().iter().zip(original.grid.digits());
            cell_pairs.filter(|(new, old)| new != old).count()
        };
        match self.max_edits.map(|max_edits| (edit_count(), max_edits)) {
            Some((count, max_edits)) if count > max_edits => Verdict::Wrong(
                format!(
                    "You changed {count} cells, and may change only {max_edits}. Press u to undo."
                ),
                None,
            ),
            _ if answer >= self.min_answer => Verdict::Solved,
            Some((count, max_edits)) if count == max_edits => Verdict::Wrong(
                format!("With that change, {answer} is missing. Press u to undo, and try another."),
                None,
            ),
            _ => Verdict::Incomplete(format!(
                "The answer is {answer}, and the goal is at least {}.",
                self.min_answer
            )),
        }
    }
}

//! The kinds of goal. The engine checks each attempt, so any valid solution passes, and a wrong one
//! gets a counterexample.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::{
    engine::{Board, MAX_NUMBER, Number, Solver, decimal_digits, optimize::compute_upper_bound},
    grid::{Cell, Digit},
    report::{format_cell_count, format_digit_article},
};

#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Drive the robot so that it spells this number.
    Walk(Number),
    /// Mark exactly the frontier of this number.
    Mark(Number),
    /// Enter a number that meets every condition.
    Number(NumberConditions),
    /// Edit the grid until it meets every condition.
    Grid(GridConditions),
}

/// The `goal` of a lesson file, which must have exactly one field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GoalTable {
    walk: Option<Number>,
    mark: Option<Number>,
    number: Option<NumberConditions>,
    grid: Option<GridConditions>,
}

impl GoalTable {
    pub fn into_goal(self) -> Result<Goal> {
        let goals = [
            self.walk.map(Goal::Walk),
            self.mark.map(Goal::Mark),
            self.number.map(Goal::Number),
            self.grid.map(Goal::Grid),
        ];
        match Vec::from_iter(goals.into_iter().flatten())[..] {
            [goal] => Ok(goal),
            [] => bail!("the goal needs one of `walk`, `mark`, `number` and `grid`"),
            ref goals => bail!(
                "this lesson has {} goals, and a lesson takes one; make a lesson for each",
                goals.len()
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NumberConditions {
    is_answer: bool,
    is_missing: bool,
    /// Each two consecutive digits are adjacent somewhere on the grid.
    has_spelled_pairs: bool,
    same_frontier_as: Option<Number>,
    /// The number extends this prefix, and its frontier includes that of the prefix.
    returns_to: Option<Number>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GridConditions {
    min_answer: Number,
    /// The limit on cells that differ from the lesson's grid.
    max_edits: Option<usize>,
    #[serde(default)]
    pub allows_resize: bool,
    /// The student must find what is missing before repairing it.
    #[serde(default)]
    pub hides_answer: bool,
}

/// The state of the explorer that a goal can depend on.
pub struct Attempt<'a> {
    pub solver: &'a Solver,
    /// The number that the user has just entered.
    pub number: Option<Number>,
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
        !matches!(self, Self::Grid(conditions) if !conditions.hides_answer)
    }

    /// Rejects a goal that is contradictory, is met at the start, or is known to be impossible.
    /// `candidate` is the number that is shown at the start.
    pub(super) fn validate_for(self, solver: &Solver, candidate: Option<Number>) -> Result<()> {
        let (board, answer) = (solver.board(), solver.answer());
        let spelled_number = match self {
            Self::Walk(number) | Self::Mark(number) => Some(number),
            Self::Number(conditions) => {
                ensure!(
                    conditions != NumberConditions::default(),
                    "`goal.number` has no condition"
                );
                if let Some(number) = candidate
                    .filter(|&number| conditions.check_number(number, solver) == Verdict::Solved)
                {
                    bail!("the goal is already met by `candidate = {number}`");
                }
                conditions.same_frontier_as.or(conditions.returns_to)
            }
            Self::Grid(conditions) => {
                ensure!(
                    !(conditions.allows_resize && conditions.max_edits.is_some()),
                    "`max_edits` cannot be combined with `allows_resize`"
                );
                let (min_answer, size) = (conditions.min_answer, board.size());
                ensure!(
                    answer < min_answer,
                    "the goal is already met: this grid's answer is {answer}"
                );
                let max_answer = compute_upper_bound(size, board.rules()).to_number();
                if let Some(max_answer) =
                    max_answer.filter(|&max| min_answer > max && !conditions.allows_resize)
                {
                    bail!(
                        "no {size} grid has the answer {min_answer} or more: the limit is {max_answer}"
                    );
                }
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

    /// `original` has the lesson's grid. Returns `None` if `attempt` has nothing to check.
    pub fn check_attempt(self, attempt: &Attempt<'_>, original: &Solver) -> Option<Verdict> {
        Some(match self {
            Self::Walk(number) => check_walk(number, attempt),
            Self::Mark(number) => check_marks(number, attempt, original.board()),
            Self::Number(conditions) => conditions.check_number(attempt.number?, original),
            Self::Grid(conditions) => conditions.check_grid(attempt, original),
        })
    }
}

fn check_walk(number: Number, attempt: &Attempt<'_>) -> Verdict {
    let (grid, rules) = (attempt.solver.grid(), attempt.solver.board().rules());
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
        let cause = if board.grid()[cell] == Some(digit) {
            format!("no cell that is left after {} is next to it", number / 10)
        } else {
            format!("it does not hold {}", format_digit_article(digit))
        };
        let reason = format!(
            "The robot cannot be on {cell} after {number}: {cause}. Enter on that cell removes the mark."
        );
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
    fn check_number(self, number: Number, solver: &Solver) -> Verdict {
        match self.find_mistake(number, solver) {
            Some((reason, cell)) => Verdict::Wrong(reason, cell),
            None => Verdict::Solved,
        }
    }

    /// Returns why `number` fails a condition, and a cell that shows it.
    fn find_mistake(self, number: Number, solver: &Solver) -> Option<(String, Option<Cell>)> {
        let board = solver.board();
        let is_spelled = board.can_spell(number);
        let reason = if number < board.rules().first_number() {
            "Counting starts at 1.".into()
        } else if (self.is_answer || self.is_missing) && is_spelled {
            format!("{number} can be spelled: the grid shows a walk for it.")
        } else if self.is_answer && number != solver.answer() {
            format!("{number} is missing, but a smaller number is missing too.")
        } else if self.has_spelled_pairs && number < 10 {
            format!("{number} has no pair of digits. Try a longer number.")
        } else if let Some(pair) =
            find_missing_pair(number, board).filter(|_| self.has_spelled_pairs)
        {
            format!("{number} contains the pair {pair}, which cannot be spelled.")
        } else if Some(number) == self.same_frontier_as.or(self.returns_to) {
            format!("That is {number} itself. Find another number.")
        } else if let Some(prefix) = self
            .returns_to
            .filter(|prefix| !number.to_string().starts_with(&prefix.to_string()))
        {
            format!("{number} does not start with {prefix}.")
        } else {
            let expected_subsets = [
                self.returns_to.map(|prefix| [prefix, number]),
                self.same_frontier_as.map(|other| [number, other]),
                self.same_frontier_as.map(|other| [other, number]),
            ];
            return expected_subsets
                .into_iter()
                .flatten()
                .find_map(|pair| find_extra_cell(pair, board));
        };
        Some((reason, None))
    }
}

/// Describes a cell that is in the frontier of `included` and not in that of `excluded`.
fn find_extra_cell(
    [included, excluded]: [Number; 2],
    board: &Board,
) -> Option<(String, Option<Cell>)> {
    let excluded_frontier = board.compute_frontier(excluded);
    let frontier = board.compute_frontier(included);
    let cell = frontier
        .iter()
        .find(|&cell| !excluded_frontier.contains(cell))?;
    let reason = format!("The robot can be on {cell} after {included}, but not after {excluded}.");
    Some((reason, Some(cell)))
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

impl GridConditions {
    fn check_grid(self, attempt: &Attempt<'_>, original: &Solver) -> Verdict {
        let (solver, size) = (attempt.solver, original.grid().size());
        let (answer, min_answer) = (solver.answer(), self.min_answer);
        let cell_pairs = solver.grid().digits().iter().zip(original.grid().digits());
        let edit_count = cell_pairs.filter(|(new, old)| new != old).count();
        let max_edits = self.max_edits.unwrap_or(usize::MAX);
        let reason = if solver.board().rules() != original.board().rules() {
            "The rules have changed.".into()
        } else if solver.grid().size() != size && !self.allows_resize {
            format!("The grid must stay {size}.")
        } else if edit_count > max_edits {
            format!("You changed {edit_count} cells, and may change only {max_edits}.")
        } else if answer >= min_answer {
            return Verdict::Solved;
        } else if self.hides_answer && edit_count == 0 {
            return Verdict::Incomplete(String::new());
        } else if self.hides_answer && answer == original.answer() {
            "The same number is still missing: that digit was not the absent one, or no walk reaches that cell.".into()
        } else if edit_count < max_edits {
            return Verdict::Incomplete(format!(
                "The answer is {answer}, and the goal is at least {min_answer}."
            ));
        } else {
            let adverb = if answer == original.answer() {
                "still"
            } else {
                "now"
            };
            format!(
                "{answer} is {adverb} missing. {}",
                solver.explain(answer).headline()
            )
        };
        Verdict::Wrong(format!("{reason} Press u to undo."), None)
    }
}

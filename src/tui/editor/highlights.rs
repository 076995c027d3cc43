//! The meaning that the active view gives to each cell of the grid.

use ratatui::style::Style;

use crate::{
    engine::{CellSet, Number},
    grid::{Cell, Digit},
    report::format_digit_article,
    tui::{
        action::CycleDirection, analysis::CandidateExplanation, widgets::Theme, workspace::Puzzle,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// Unrelated to the view's subject.
    Dimmed,
    /// The view's subject: the frontier, or the selected edit.
    Primary,
    /// One move from the frontier.
    Adjacent,
    /// Adjacent and holds the next digit; or an edit that raises the answer.
    Match,
    /// Holds the next digit, but is two moves from the frontier.
    NearMatch,
    /// Every walk for some number below the answer uses the cell.
    Critical,
    OnWalk,
    /// The robot's position on the walk, or the critical cell of the candidate.
    WalkPosition,
    /// The last edit changed this cell.
    Changed,
    /// Part of the selection, which hides any other highlight.
    Selected,
}

impl Highlight {
    pub(super) const fn has_background(self) -> bool {
        matches!(self, Self::Primary | Self::WalkPosition | Self::Selected)
    }

    pub const fn get_style(self, theme: &Theme) -> Style {
        match self {
            Self::Dimmed => theme.faint,
            Self::Primary => theme.frontier,
            Self::Adjacent => theme.strong,
            Self::Critical => theme.missing.not_bold(),
            Self::Changed => theme.activity.underlined(),
            Self::Match => theme.spelled.bold().underlined(),
            Self::NearMatch => theme.missing.underlined(),
            Self::OnWalk => theme.activity,
            Self::WalkPosition => theme.robot,
            Self::Selected => Style::new().reversed(),
        }
    }
}

#[derive(Default)]
pub struct CellHighlights<'a> {
    pub frontier: Option<&'a CellSet>,
    pub adjacent: Option<&'a CellSet>,
    /// The digit that follows the frontier's prefix, with `Match` or `NearMatch`.
    pub next_digit: Option<(Digit, Highlight)>,
    pub critical: Option<&'a CellSet>,
    /// Individual cells, which take precedence over the sets. The first entry for a cell wins.
    pub cells: Vec<(Cell, Highlight)>,
    pub changed_cell: Option<Cell>,
    /// The selected prefix, if its frontier is empty.
    pub missing_prefix: Option<Number>,
    pub walk: &'a [Cell],
    /// An entry is shown only if a visible cell has its highlight.
    pub legend: Vec<(Highlight, String)>,
}

impl<'a> CellHighlights<'a> {
    /// Highlights the frontier at `focused_index`, with the walk of `candidate` or else with its neighbors.
    pub fn from_explanation(
        candidate: &'a CandidateExplanation,
        focused_index: usize,
        critical_cell: Option<Cell>,
    ) -> Self {
        let CandidateExplanation { explanation, walk } = candidate;
        let mut highlights = Self::default();
        if let Some(&robot) = walk.get(focused_index) {
            highlights.walk = walk;
            highlights.cells.push((robot, Highlight::WalkPosition));
            let step = &explanation.steps[focused_index];
            highlights.frontier = Some(&step.frontier);
            let earlier_cells = walk.iter().filter(|&&cell| !step.frontier.contains(cell));
            highlights
                .cells
                .extend(earlier_cells.map(|&cell| (cell, Highlight::OnWalk)));
            highlights.add_legend(Highlight::WalkPosition, "the robot");
            highlights.add_legend(Highlight::OnWalk, "its walk, in order");
            highlights.add_legend(
                Highlight::Primary,
                &format!("another robot may be here after {}", step.prefix),
            );
            return highlights;
        }

        let (index, step) = (focused_index, &explanation.steps[focused_index]);
        if step.frontier_size == 0 {
            highlights.missing_prefix = Some(step.prefix);
            let digit = Digit::from_last_digit(step.prefix);
            highlights.next_digit = Some((digit, Highlight::NearMatch));
            highlights.add_legend(
                Highlight::NearMatch,
                &format!(
                    "{} that the robot cannot reach after {}",
                    format_digit_article(digit),
                    step.prefix / 10
                ),
            );
            return highlights;
        }
        highlights.frontier = Some(&step.frontier);
        highlights.adjacent = Some(&step.neighbors);
        highlights.add_legend(
            Highlight::Primary,
            &format!("robot may be here after {}", step.prefix),
        );
        highlights.add_legend(Highlight::Adjacent, "one step away");
        if let Some(cell) = critical_cell {
            highlights.cells.push((cell, Highlight::WalkPosition));
            highlights.add_legend(
                Highlight::WalkPosition,
                &format!("changing this cell can lose {}", explanation.number),
            );
        }
        match explanation.get_next_digit(index) {
            Some(digit) if step.next_digits.contains(digit) => {
                highlights.next_digit = Some((digit, Highlight::Match));
                highlights.add_legend(
                    Highlight::Match,
                    &format!("{}, one step away", format_digit_article(digit)),
                );
            }
            Some(digit) if explanation.digit_counts[digit.index()] > 0 => {
                highlights.next_digit = Some((digit, Highlight::NearMatch));
                highlights.add_legend(
                    Highlight::NearMatch,
                    &format!("{}, two steps away", format_digit_article(digit)),
                );
            }
            _ => {}
        }
        highlights
    }

    pub fn add_legend(&mut self, highlight: Highlight, text: &str) {
        self.legend.push((highlight, text.into()));
    }

    /// Returns the frontier cell, or else the critical cell, that follows or precedes `cursor`.
    pub fn find_next_highlight(&self, cursor: Cell, direction: CycleDirection) -> Option<Cell> {
        let cells = self.frontier.or(self.critical)?;
        match direction {
            CycleDirection::Next => cells.find_next(cursor),
            CycleDirection::Previous => cells.find_previous(cursor),
        }
    }

    /// Returns `None` if no cell at all is highlighted, so that nothing is dimmed.
    pub(super) fn get_highlight(&self, cell: Cell, puzzle: &Puzzle) -> Option<Highlight> {
        if self.legend.is_empty() {
            return None;
        }
        let contains =
            |cells: Option<&CellSet>, cell| cells.is_some_and(|cells| cells.contains(cell));
        let digit_highlight = match self.next_digit {
            Some((digit, highlight)) if puzzle.grid[cell] == Some(digit) => Some(highlight),
            _ => None,
        };
        let mut neighbors = puzzle.rules.iter_neighbors(puzzle.grid.size(), cell);
        Some(
            if let Some(&(_, highlight)) = self.cells.iter().find(|&&(other, _)| other == cell) {
                highlight
            } else if contains(self.frontier, cell) {
                Highlight::Primary
            } else if contains(self.adjacent, cell) {
                digit_highlight.unwrap_or(Highlight::Adjacent)
            } else if digit_highlight == Some(Highlight::NearMatch)
                && (self.adjacent.is_none()
                    || neighbors.any(|neighbor| contains(self.adjacent, neighbor)))
            {
                Highlight::NearMatch
            } else if contains(self.critical, cell) {
                Highlight::Critical
            } else {
                Highlight::Dimmed
            },
        )
    }
}

//! The meaning that the active view gives to each cell of the grid.

use std::collections::HashMap;

use ratatui::style::Style;

use crate::{
    engine::CellSet,
    grid::{Cell, Digit, Grid},
    report::format_digit_article,
    tui::{action::CycleDirection, model::CandidateExplanation, widgets::Theme},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// The view's subject: the frontier, or the selected edit.
    Primary,
    /// One move from the frontier.
    Adjacent,
    /// Adjacent and holds the next digit; or an edit that raises the answer.
    Match,
    /// Every walk for some number below the answer uses the cell.
    Critical,
    OnWalk,
    /// Where the robot stands on the walk.
    Robot,
    /// Shows why an attempt at a lesson is wrong.
    Mistake,
    /// Part of the selection, which hides any other highlight.
    Selected,
}

impl Highlight {
    pub const fn get_style(self, theme: &Theme) -> Style {
        match self {
            Self::Primary => theme.frontier,
            Self::Adjacent => theme.adjacent,
            Self::Match => theme.matched,
            Self::Critical => theme.activity.not_bold().underlined(),
            Self::OnWalk => theme.walk,
            Self::Robot => theme.robot,
            Self::Mistake => theme.answer,
            Self::Selected => Style::new().reversed(),
        }
    }
}

#[derive(Default)]
pub struct CellHighlights<'a> {
    /// Individual cells, which take precedence over `sets`.
    pub cells: HashMap<Cell, Highlight>,
    /// The first set that contains a cell wins. Tab steps through the first set.
    pub sets: Vec<(&'a CellSet, Highlight)>,
    /// An `Adjacent` cell that holds this digit is a `Match`.
    pub next_digit: Option<Digit>,
    pub changed_cell: Option<Cell>,
    pub walk: &'a [Cell],
    /// An entry is shown only if a visible cell has its highlight.
    pub legend: Vec<(Highlight, String)>,
}

impl<'a> CellHighlights<'a> {
    /// Highlights the frontier at `focused_index`, with the walk of `candidate` or else with its neighbors.
    pub fn from_explanation(candidate: &'a CandidateExplanation, focused_index: usize) -> Self {
        let CandidateExplanation { explanation, walk } = candidate;
        let step = &explanation.steps[focused_index];
        let mut highlights = Self {
            walk,
            ..Self::default()
        };
        let meaning = format!("the robot can be here after {}", step.prefix);
        highlights.add_set(&step.frontier, Highlight::Primary, &meaning);
        if let Some(&robot) = walk.get(focused_index) {
            highlights
                .cells
                .extend(walk.iter().map(|&cell| (cell, Highlight::OnWalk)));
            highlights.cells.insert(robot, Highlight::Robot);
            let (number, prefix) = (explanation.number, step.prefix);
            highlights
                .legend
                .insert(0, (Highlight::OnWalk, format!("one walk for {number}")));
            let position = if prefix == number {
                "its last cell".into()
            } else {
                format!("its cell after {prefix}")
            };
            highlights.add_legend(Highlight::Robot, &position);
            return highlights;
        }
        highlights.add_set(&step.neighbors, Highlight::Adjacent, "one step away");
        highlights.next_digit = explanation.get_next_digit(focused_index);
        if let Some(digit) = highlights.next_digit {
            let meaning = format!("{}, one step away", format_digit_article(digit));
            highlights.add_legend(Highlight::Match, &meaning);
        }
        highlights
    }

    pub fn add_set(&mut self, cells: &'a CellSet, highlight: Highlight, meaning: &str) {
        self.sets.push((cells, highlight));
        self.add_legend(highlight, meaning);
    }

    pub fn add_legend(&mut self, highlight: Highlight, meaning: &str) {
        self.legend.push((highlight, meaning.into()));
    }

    /// Returns the cell of the first nonempty set that follows or precedes `cursor`.
    pub fn find_next_highlight(&self, cursor: Cell, direction: CycleDirection) -> Option<Cell> {
        self.sets.iter().find_map(|(cells, _)| match direction {
            CycleDirection::Next => cells.find_next(cursor),
            CycleDirection::Previous => cells.find_previous(cursor),
        })
    }

    pub(super) fn find_highlight(&self, cell: Cell, grid: &Grid) -> Option<Highlight> {
        let set = self.sets.iter().find(|(cells, _)| cells.contains(cell));
        match self
            .cells
            .get(&cell)
            .or(set.map(|(_, highlight)| highlight))?
        {
            Highlight::Adjacent if grid[cell] == self.next_digit => Some(Highlight::Match),
            &highlight => Some(highlight),
        }
    }
}

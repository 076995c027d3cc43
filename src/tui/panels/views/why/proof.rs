//! The data that the sections of the Why view draw. `digitwalk explain` supplies it without an explorer.

use ratatui::style::Style;

use crate::{
    engine::{Explanation, MinFrontier, Number},
    grid::Cell,
    storage::Puzzle,
    tui::{action::Action, widgets::Canvas},
};

pub struct Proof<'a> {
    pub puzzle: &'a Puzzle,
    pub explanation: &'a Explanation,
    /// The step whose frontier is marked on the grid and shown as tiles.
    pub selected_index: usize,
    /// One for each step. `None` until they are computed.
    pub walk_counts: Option<&'a [u128]>,
    /// `None` while it is unknown, or a lesson hides it.
    pub answer: Option<Number>,
    /// One for each leading range of the [`ChartPlan`](super::ChartPlan). `None` until they are computed.
    pub min_frontiers: Option<&'a [MinFrontier]>,
    pub cursor: Option<Cell>,
    /// The rows per cell in the grid panel, which no picture exceeds.
    pub max_card_scale: u16,
}

impl Proof<'_> {
    /// Returns the style of the cell count of the step at `index`.
    pub(super) fn get_count_style(&self, index: usize, canvas: &Canvas<'_, Action>) -> Style {
        if self.explanation.steps[index].frontier_size == 0 {
            canvas.theme.missing
        } else if index == self.selected_index {
            canvas.theme.frontier
        } else {
            canvas.theme.strong
        }
    }

    /// Returns an ellipsis until the count is known. A count of ten or more digits is rounded.
    pub(super) fn format_walk_count(&self, index: usize) -> String {
        match self.walk_counts.map(|counts| counts[index]) {
            None => "…".into(),
            Some(count @ ..1_000_000_000) => count.to_string(),
            Some(count) => format!("~{:.1e}", count as f64),
        }
    }
}

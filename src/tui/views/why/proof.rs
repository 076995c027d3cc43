//! Draws the proof from plain data. The SVG of `digitwalk explain` uses it without an explorer.

use ratatui::{layout::Rect, style::Style, text::Line};

use super::{cards, chart, count_table, sections::WhySections, tiles};
use crate::{
    engine::{Explanation, MinFrontier, Number},
    grid::Cell,
    storage::Puzzle,
    tui::widgets::{Canvas, find_first_fitting},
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
    /// Returns the width of the chart in `panel`, for its [`ChartPlan`](super::ChartPlan).
    pub fn get_chart_width(panel: Rect) -> u16 {
        WhySections::get_content_area(panel).width
    }

    pub fn render(&self, canvas: &mut Canvas<'_>, panel: Rect) {
        canvas.draw_panel(panel);
        let (grid_size, has_braille) = (self.puzzle.grid.size(), !canvas.theme.is_ascii);
        let sections = WhySections::new(panel, grid_size, self.max_card_scale, has_braille);
        self.draw_title(canvas, sections.title);
        if !cards::draw_digit_cards(canvas, &sections, self) {
            count_table::draw_count_table(canvas, &sections, self);
        }
        cards::draw_braille_cards(canvas, sections.pictures, self);
        tiles::draw_tiles(canvas, sections.tiles, self);
        chart::draw_chart(canvas, sections.chart, self);
    }

    /// Two prefixes with one frontier have the same continuations, which is worth a note.
    fn draw_title(&self, canvas: &mut Canvas<'_>, area: Rect) {
        let title = Line::styled(self.explanation.title(), canvas.theme.strong);
        let free_width = area.width.saturating_sub(title.width() as u16 + 2);
        canvas.draw_lines(
            area,
            &[title, "Where can the robot be after each digit?".into()],
        );
        let Some([earlier, later]) = self.explanation.find_equal_frontiers() else {
            return;
        };
        let distance = (later.ilog10() - earlier.checked_ilog10().unwrap_or(0)) as usize;
        let notes = [
            format!("{earlier} and {later} leave the same cells"),
            format!("{earlier}, {later}: same cells"),
            format!("same cells {distance} digits apart"),
            "cells repeat".into(),
        ];
        let note = find_first_fitting(notes, free_width).unwrap_or_default();
        canvas.draw_right_aligned(area, &note, canvas.theme.accent);
    }

    /// Returns the style of the cell count of the step at `index`.
    pub(super) fn get_count_style(&self, index: usize, canvas: &Canvas<'_>) -> Style {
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

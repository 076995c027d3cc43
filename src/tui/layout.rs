//! The area of each panel. It depends only on the sizes of the terminal and the grid, so no view,
//! candidate or pending result moves a panel. A lesson takes some lines for its text.

use ratatui::layout::{
    Constraint::{Fill, Length},
    Layout, Rect,
};

use super::editor::Zoom;
use crate::grid::Size;

const MIN_VIEW_WIDTH: u16 = 46;
const MIN_GRID_WIDTH: u16 = 26;
/// In a narrower terminal the view is below the grid.
const MIN_SIDE_BY_SIDE_WIDTH: u16 = 64;
const MIN_DIALOG_AREA_HEIGHT: u16 = 7;

/// A panel that does not fit has an empty area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScreenLayout {
    pub screen: Rect,
    pub header: Rect,
    /// The statement of the puzzle, or the text of a lesson.
    pub statement: Rect,
    pub answer: Rect,
    /// Includes the border and the rulers.
    pub grid: Rect,
    pub view: Rect,
    pub legend: Rect,
    pub candidates: Rect,
    /// A lesson's response to the attempt.
    pub feedback: Rect,
    pub status: Rect,
    pub key_hints: Rect,
}

impl ScreenLayout {
    /// `lesson_height` is the line count of the text of a lesson, if one is being played.
    pub fn new(screen: Rect, grid_size: Size, lesson_height: Option<u16>) -> Self {
        // A short terminal drops lines one by one, and the answer last.
        let lines_if_height = |count: u16, min_height: u16| {
            Length(if screen.height >= min_height {
                count
            } else {
                0
            })
        };
        let [
            statement_lines,
            candidate_lines,
            feedback_lines,
            key_hint_lines,
        ] = match lesson_height {
            None => [
                lines_if_height(1, 22),
                lines_if_height(1, 16),
                Length(0),
                lines_if_height(2, 12),
            ],
            Some(height) => [
                Length(height.min(screen.height / 4)),
                Length(0),
                lines_if_height(2, 12),
                Length(1),
            ],
        };
        let [
            header,
            statement,
            answer,
            body,
            legend,
            candidates,
            feedback,
            status,
            key_hints,
        ] = screen.layout(&Layout::vertical([
            lines_if_height(1, 10),
            statement_lines,
            Length(1),
            Fill(1),
            lines_if_height(1, 20),
            candidate_lines,
            feedback_lines,
            lines_if_height(1, 6),
            key_hint_lines,
        ]));
        let [grid, view] = split_body(body, grid_size);
        Self {
            screen,
            header,
            statement,
            answer,
            grid,
            view,
            legend,
            candidates,
            feedback,
            status,
            key_hints,
        }
    }

    /// Returns the area for dialogs, which leaves the answer and the footer visible if it can.
    pub(super) fn get_dialog_area(&self) -> Rect {
        let area = self
            .grid
            .union(self.view)
            .union(self.legend)
            .union(self.candidates)
            .union(self.feedback);
        if area.height >= MIN_DIALOG_AREA_HEIGHT {
            area
        } else {
            self.screen
        }
    }
}

/// Divides `body` between the grid and the view.
fn split_body(body: Rect, grid_size: Size) -> [Rect; 2] {
    if body.width < MIN_SIDE_BY_SIDE_WIDTH {
        let grid_height = match body.height {
            ..10 => body.height,
            _ => Zoom::Normal
                .get_required_size(grid_size)
                .height
                .min(body.height / 2),
        };
        return body.layout(&Layout::vertical([Length(grid_height), Fill(1)]));
    }
    // The grid gets a third of the width, or more if that shows all of it.
    let default_width = (body.width * 13 / 40).max(MIN_GRID_WIDTH);
    let max_width = body.width.saturating_sub(MIN_VIEW_WIDTH).max(default_width);
    let find_whole_width = |width| {
        let required = Zoom::find_largest_fitting(grid_size, Rect { width, ..body })
            .get_required_size(grid_size);
        (required.width <= width && required.height <= body.height).then_some(required.width)
    };
    let whole_width =
        find_whole_width(max_width.min(body.width * 2 / 5)).or(find_whole_width(max_width));
    let grid_width = whole_width.unwrap_or(0).max(default_width);
    body.layout(&Layout::horizontal([Length(grid_width), Fill(1)]))
}

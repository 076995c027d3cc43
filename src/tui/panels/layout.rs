//! The area of each panel. It depends only on the sizes of the terminal and the grid, so no view,
//! candidate or pending result moves a panel. A lesson takes some lines for its text.

use ratatui::layout::Rect;

use crate::{
    grid::Size,
    tui::{model::Zoom, widgets::split_top},
};

/// The Why view needs this width for the whole proof of a 50×50 grid. The grid gets the rest.
const VIEW_WIDTH: u16 = 54;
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
    pub candidates: Rect,
    /// A lesson's response to the attempt.
    pub feedback: Rect,
    /// What the last key did, a prompt, or else the legend of the grid.
    pub status: Rect,
    pub key_hints: Rect,
}

impl ScreenLayout {
    /// `lesson_height` is the line count of the text of a lesson, if one is being played.
    pub fn new(screen: Rect, grid_size: Size, lesson_height: Option<u16>) -> Self {
        // Each line appears from some height of the terminal on, which leaves the rest to the panels.
        let count_lines = |min_heights: &[u16]| {
            min_heights
                .iter()
                .filter(|&&height| height <= screen.height)
                .count()
        };
        let [
            header,
            statement,
            answer,
            candidates,
            feedback,
            status,
            key_hints,
        ] = match lesson_height {
            None => [&[11][..], &[22], &[1], &[16], &[], &[6], &[10]].map(count_lines),
            Some(height) => {
                let text = &[2, 11, 15, 17, 18, 20, 22, 26][..usize::from(height).min(8)];
                [&[14][..], text, &[13], &[], &[3, 16], &[10], &[12]].map(count_lines)
            }
        };
        let line_count = header + statement + answer + candidates + feedback + status + key_hints;
        let mut rest = screen;
        let mut take_lines = |count: usize| {
            let area;
            (area, rest) = split_top(rest, count);
            area
        };
        let [header, statement, answer] = [header, statement, answer].map(&mut take_lines);
        let [grid, view] = split_body(
            take_lines(usize::from(screen.height) - line_count),
            grid_size,
        );
        Self {
            screen,
            header,
            statement,
            answer,
            grid,
            view,
            candidates: take_lines(candidates),
            feedback: take_lines(feedback),
            status: take_lines(status),
            key_hints: take_lines(key_hints),
        }
    }

    /// Returns the area for dialogs, which leaves the answer and the footer visible if it can.
    pub fn dialog_area(&self) -> Rect {
        let area = self
            .grid
            .union(self.view)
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
            _ => Zoom::COMPACT
                .measure_panel(grid_size)
                .height
                .min(body.height / 2),
        };
        return split_top(body, grid_height.into()).into();
    }
    let max_width = body.width.saturating_sub(VIEW_WIDTH).max(MIN_GRID_WIDTH);
    let zoom = Zoom::find_largest_fitting(
        grid_size,
        Rect {
            width: max_width,
            ..body
        },
    );
    let width = zoom
        .measure_panel(grid_size)
        .width
        .saturating_add(1)
        .clamp(MIN_GRID_WIDTH, max_width);
    [
        Rect { width, ..body },
        Rect {
            x: body.x + width,
            width: body.width - width,
            ..body
        },
    ]
}

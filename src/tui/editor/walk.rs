//! Draws a walk over the grid: an arrow in the gap between consecutive cells, and each cell's step number.

use std::cmp::Ordering::{Equal, Greater, Less};

use ratatui::layout::Rect;

use super::{Viewport, Zoom};
use crate::{grid::Cell, tui::widgets::Canvas};

const SUPERSCRIPTS: [char; 9] = ['¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub fn get_move_arrow(from: Cell, to: Cell) -> char {
    match (to.row.cmp(&from.row), to.column.cmp(&from.column)) {
        (Less, Less) => '↖',
        (Less, Equal) => '↑',
        (Less, Greater) => '↗',
        (Equal, Less) => '←',
        (Equal, Equal) => '↺',
        (Equal, Greater) => '→',
        (Greater, Less) => '↙',
        (Greater, Equal) => '↓',
        (Greater, Greater) => '↘',
    }
}

/// Does nothing at a zoom that has no gaps between cells.
pub(super) fn draw_walk(canvas: &mut Canvas<'_>, viewport: &Viewport, walk: &[Cell]) {
    let (zoom, style, screen) = (
        viewport.get_zoom(),
        canvas.theme.activity,
        canvas.buffer.area,
    );
    if zoom.get_row_gap() == 0 {
        return;
    }
    let find_area = |cell| {
        viewport
            .iter_visible_cells()
            .find(|&(other, _)| other == cell)
            .map(|(_, area)| area)
    };
    for &[from, to] in walk.array_windows() {
        if let (Some(from_area), Some(to_area), true) = (find_area(from), find_area(to), from != to)
        {
            let is_retraced = walk.array_windows().any(|&pair| pair == [to, from]);
            let arrow = match get_move_arrow(from, to) {
                _ if is_retraced && canvas.theme.is_ascii => '=',
                '←' | '→' if is_retraced => '↔',
                '↑' | '↓' if is_retraced => '↕',
                '↗' | '↙' if is_retraced => '╱',
                '↖' | '↘' if is_retraced => '╲',
                arrow => arrow,
            };
            let x = (from_area.x + to_area.x + from_area.width - 1) / 2;
            let y = (from_area.y + to_area.y + from_area.height - 1) / 2;
            canvas.draw_char(screen, (x.into(), y.into()), arrow, style);
        }
    }
    for &cell in walk {
        if let Some(area) = find_area(cell) {
            let visit_indices: Vec<_> = (0..walk.len())
                .filter(|&index| walk[index] == cell)
                .collect();
            draw_step_labels(canvas, area, zoom, &visit_indices, walk.len());
        }
    }
}

/// A boxed cell lists its step numbers on its border. A smaller one has the first on its left and the
/// last on its right, as superscripts; or as letters where superscripts do not suffice.
fn draw_step_labels(
    canvas: &mut Canvas<'_>,
    area: Rect,
    zoom: Zoom,
    visit_indices: &[usize],
    walk_length: usize,
) {
    let theme = canvas.theme;
    if zoom == Zoom::Boxed {
        let numbers: Vec<_> = visit_indices
            .iter()
            .map(|index| (index + 1).to_string())
            .collect();
        let label =
            crate::tui::widgets::truncate_start(&numbers.join(","), usize::from(area.width) - 2);
        return canvas.draw_text(area, (1, 0), &label, theme.activity.not_dim());
    }
    let uses_letters = theme.is_ascii || walk_length > SUPERSCRIPTS.len();
    let labeled_visits = [Some(&visit_indices[0]), visit_indices[1..].last()];
    for (x, index) in [area.left(), area.right() - 1]
        .into_iter()
        .zip(labeled_visits)
    {
        if let Some(cell) = canvas.buffer.cell_mut((x, area.y)) {
            cell.set_char(match index {
                // Erases the cursor's other bracket.
                None => ' ',
                Some(&index) if uses_letters => char::from(b'a' + index as u8),
                Some(&index) => SUPERSCRIPTS[index],
            });
        }
    }
}

//! Draws a walk: as arrows in the gaps between its cells, and as a route such as `1→1↓7↓9`.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::{
    grid::{Cell, Grid, get_cell_char},
    tui::{action::Action, model::Viewport, widgets::Canvas},
};

fn get_move_arrow(from: Cell, to: Cell) -> char {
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

pub(super) fn format_route(walk: &[Cell], grid: &Grid) -> String {
    let moves = walk.array_windows();
    let steps = moves.flat_map(|&[from, to]| [get_move_arrow(from, to), get_cell_char(grid[to])]);
    let start = walk.first().map(|&cell| get_cell_char(grid[cell]));
    start.into_iter().chain(steps).collect()
}

/// Omits the arrows for which the zoom has no gap.
pub(super) fn draw_arrows(canvas: &mut Canvas<'_, Action>, viewport: &Viewport, walk: &[Cell]) {
    let (zoom, screen) = (viewport.zoom(), canvas.buffer.area);
    for &[from, to] in walk.array_windows() {
        let has_gap = from != to && (from.row == to.row || zoom.row_gap() > 0);
        let (Some(from_area), Some(to_area), true) =
            (viewport.find_area(from), viewport.find_area(to), has_gap)
        else {
            continue;
        };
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
        // Without row gaps, the arrow joins the backgrounds of its two cells.
        let style = if zoom.row_gap() == 0 {
            canvas.theme.walk
        } else {
            canvas.theme.activity
        };
        canvas.draw_char(screen, (x.into(), y.into()), arrow, style);
    }
}

//! The farthest zoom: the whole grid as pixels, with the frontier, the viewport and the cursor marked.

use ratatui::{
    layout::{Constraint::Length, Margin, Rect},
    style::Style,
};

use super::highlights::CellHighlights;
use crate::{
    grid::{Cell, Size},
    tui::{
        action::{Action, Motion},
        model::Viewport,
        widgets::{Canvas, PixelMap, get_sub_area},
    },
};

/// Returns the legend of what it drew.
pub(super) fn draw_overview(
    canvas: &mut Canvas<'_, Action>,
    panel: Rect,
    grid_size: Size,
    viewport: &Viewport,
    cursor: Cell,
    highlights: &CellHighlights<'_>,
) -> Vec<(Style, String)> {
    let (theme, inner) = (canvas.theme, panel.inner(Margin::new(1, 1)));
    let map = PixelMap::new(grid_size, inner.as_size());
    let size = map.screen_size();
    let area = inner.centered(Length(size.width), Length(size.height));

    let first_visible = viewport.scroll_offset();
    let last_visible = Cell::new(
        first_visible.row + viewport.count_visible_rows().saturating_sub(1),
        first_visible.column + viewport.count_visible_columns().saturating_sub(1),
    );
    let ((left, top), (right, bottom)) = (
        map.get_char_offset(first_visible),
        map.get_char_offset(last_visible),
    );
    for y in 0..usize::from(area.height) {
        for x in 0..usize::from(area.width) {
            if (left..=right).contains(&x) && (top..=bottom).contains(&y) {
                canvas.draw_char(area, (x, y), '▒', theme.activity.not_bold());
            } else {
                canvas.draw_char(area, (x, y), '·', theme.faint);
            }
            let action = Action::Move(Motion::ZoomInOn(map.get_center_cell(x, y)));
            canvas.add_hit_region(get_sub_area(area, (x, y), (1, 1)), action);
        }
    }

    let mut legend = Vec::new();
    if let Some(&(cells, highlight)) = highlights.sets.iter().find(|(cells, _)| !cells.is_empty()) {
        let pixels = map.find_occupied_pixels(cells);
        map.draw_pixels(canvas, area, &pixels, theme.accent);
        // One character covers many cells, so a click on a mark goes to the marked cell itself.
        for cell in cells.iter().take(map.count_pixels()) {
            let mark_area = get_sub_area(area, map.get_char_offset(cell), (1, 1));
            canvas.add_hit_region(mark_area, Action::Move(Motion::ZoomInOn(cell)));
        }
        let entry = highlights
            .legend
            .iter()
            .find(|(other, _)| *other == highlight);
        legend.extend(entry.map(|(_, text)| (theme.accent, format!("▘{text}"))));
    }
    for &cell in highlights.walk {
        canvas.draw_char(area, map.get_char_offset(cell), '•', theme.walk);
    }
    let cursor_offset = map.get_char_offset(cursor);
    canvas.draw_char(area, cursor_offset, '+', theme.cursor);
    let cursor_area = get_sub_area(area, cursor_offset, (1, 1));
    canvas.caret = (!cursor_area.is_empty()).then_some(cursor_area.as_position());
    if (left, top) != (right, bottom) {
        legend.push((theme.activity.not_bold(), "▒ shown when zoomed in".into()));
    }
    legend.push((theme.cursor, "+ cursor".into()));
    legend
}

//! Renders the grid panel: the visible cells, their marks and the rulers.

mod highlights;
mod overview;
mod walk;

use ratatui::{
    layout::{Margin, Position, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Block, BorderType, Widget},
};

pub use self::highlights::{CellHighlights, Highlight};
use self::overview::draw_overview;
use crate::{
    engine::count_digits,
    grid::{Cell, Digit, Grid, Size, get_cell_char},
    tui::{
        action::Action,
        model::{Selection, Viewport, Zoom},
        widgets::{Canvas, find_first_fitting, truncate_start},
    },
};

/// Small cells have a column label only at multiples of this.
const COLUMN_LABEL_INTERVAL: usize = 5;

/// Returns the legend: the style and meaning of each highlight that is visible.
pub fn render_grid(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    grid: &Grid,
    viewport: &Viewport,
    selection: Selection,
    highlights: &CellHighlights<'_>,
) -> Vec<(Style, String)> {
    let cursor = selection.cursor();
    canvas.draw_panel(area);
    canvas.draw_title(area, &format_title(viewport, grid.size(), area.width));
    // An edit may replace the walk with one that is out of view, and must not scroll.
    let shows_walk = viewport.is_overview()
        || highlights
            .walk
            .iter()
            .any(|&cell| viewport.is_visible(cell));
    let route = shows_walk.then(|| walk::format_route(highlights.walk, grid));
    draw_caption(canvas, area, &route.unwrap_or_default(), cursor);
    if viewport.is_overview() {
        return draw_overview(canvas, area, grid.size(), viewport, cursor, highlights);
    }

    draw_rulers(canvas, viewport, cursor);
    let (zoom, selection) = (viewport.zoom(), selection.region());
    let find_highlight = |cell| match selection {
        Some(selection) if selection.contains(cell) => Some(Highlight::Selected),
        _ => highlights.find_highlight(cell, grid),
    };
    let mut visible_highlights = Vec::new();
    for (cell, cell_area) in viewport.visible_cells() {
        let highlight = find_highlight(cell);
        draw_cell(canvas, cell_area, zoom, grid[cell], highlight);
        if !visible_highlights.contains(&highlight) {
            visible_highlights.push(highlight);
        }
    }
    walk::draw_arrows(canvas, viewport, highlights.walk);
    if let Some(cell_area) = highlights
        .changed_cell
        .and_then(|cell| viewport.find_area(cell))
    {
        // At the smallest zoom, the cursor in the next cell would cover one parenthesis.
        if zoom == Zoom::COMPACT {
            canvas
                .buffer
                .set_style(cell_area, canvas.theme.activity.underlined());
        } else {
            draw_brackets(canvas, cell_area, ['(', ')'], canvas.theme.activity);
        }
    }
    if let Some(cell_area) = viewport.find_area(cursor).filter(|_| canvas.is_interactive) {
        let center = get_center(cell_area);
        if find_highlight(cursor).is_none() {
            canvas.buffer[center].set_style(Style::reset().patch(canvas.theme.cursor));
        }
        draw_brackets(canvas, cell_area, ['[', ']'], canvas.theme.cursor);
        // Screen readers follow the terminal's own cursor.
        canvas.caret = Some(center);
    }
    let legend = highlights.legend.iter();
    legend
        .filter(|(highlight, _)| visible_highlights.contains(&Some(*highlight)))
        .map(|(highlight, meaning)| (highlight.get_style(canvas.theme), meaning.clone()))
        .collect()
}

/// Draws the `route` of a walk, and the position of the `cursor` if it fits.
fn draw_caption(canvas: &mut Canvas<'_, Action>, panel: Rect, route: &str, cursor: Cell) {
    let (theme, width) = (canvas.theme, panel.width.saturating_sub(4));
    let route = Span::styled(truncate_start(route, width.into()), theme.walk);
    let gap = if route.content.is_empty() { "" } else { "  " };
    let positions = [
        format!("{gap}{cursor}"),
        format!("{gap}r{} c{}", cursor.row + 1, cursor.column + 1),
    ];
    let positions = positions.into_iter().filter(|_| canvas.is_interactive);
    let lines =
        positions.map(|text| Line::from_iter([route.clone(), Span::styled(text, theme.faint)]));
    let line = find_first_fitting(lines, width).unwrap_or_else(|| route.into());
    canvas.draw_footer(panel, line);
}

const fn get_center(area: Rect) -> Position {
    Position::new(area.x + area.width / 2, area.y + area.height / 2)
}

/// Draws a bracket on each side of the digit of `cell_area`. At the smallest zoom they are in the gaps.
fn draw_brackets(
    canvas: &mut Canvas<'_, Action>,
    cell_area: Rect,
    [left, right]: [char; 2],
    style: Style,
) {
    let (Position { x, y }, screen) = (get_center(cell_area), canvas.buffer.area);
    canvas.draw_char(screen, (usize::from(x) - 1, y.into()), left, style);
    canvas.draw_char(screen, (usize::from(x) + 1, y.into()), right, style);
}

/// Names the visible rows and columns, if some are hidden.
fn format_title(viewport: &Viewport, size: Size, panel_width: u16) -> String {
    if viewport.is_overview() {
        return format!("All of {size}");
    }
    let region = viewport
        .visible_region()
        .filter(|region| region.size != size);
    let titles = region.map(|region| {
        let [rows, columns] = [region.rows(), region.columns()]
            .map(|range| format!("{}–{}", range.start + 1, range.end));
        [
            format!("rows {rows}, cols {columns}"),
            format!("r {rows}, c {columns}"),
            format!("r{rows} c{columns}"),
        ]
    });
    find_first_fitting(titles.into_iter().flatten(), panel_width.saturating_sub(4))
        .unwrap_or("Grid".into())
}

fn draw_cell(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    zoom: Zoom,
    digit: Option<Digit>,
    highlight: Option<Highlight>,
) {
    let theme = canvas.theme;
    let style = match (highlight, digit) {
        (Some(highlight), _) => highlight.get_style(theme),
        (None, Some(_)) => Style::new(),
        (None, None) => theme.faint,
    };
    let mut filled_area = area;
    if zoom.has_borders() {
        let border = Block::bordered().border_type(BorderType::Rounded);
        border.border_style(theme.faint).render(area, canvas.buffer);
        filled_area = area.inner(Margin::new(1, 1));
    }
    if highlight.is_some() {
        canvas.buffer.set_style(filled_area, style.not_underlined());
    }
    let center = (usize::from(area.width / 2), usize::from(area.height / 2));
    canvas.draw_char(area, center, get_cell_char(digit), style);
}

fn draw_rulers(canvas: &mut Canvas<'_, Action>, viewport: &Viewport, cursor: Cell) {
    let Some(region) = viewport.visible_region() else {
        return;
    };
    let (theme, screen, zoom) = (canvas.theme, canvas.buffer.area, viewport.zoom());
    let cells_area = viewport.cells_area();
    let label_interval = match count_digits(region.columns().end as u64) {
        width if width < zoom.stride.width.into() => 1,
        _ => COLUMN_LABEL_INTERVAL,
    };
    let get_cell_center = |cell| viewport.find_area(cell).map_or_default(get_center);
    let mut draw_label = |index: usize, end: Position, is_current: bool| {
        let text = (index + 1).to_string();
        let style = if is_current && canvas.is_interactive {
            theme.key
        } else {
            theme.ruler
        };
        let x = (usize::from(end.x) + 1).saturating_sub(text.len());
        canvas.draw_text(screen, (x, end.y.into()), &text, style);
    };
    for row in region.rows() {
        let y = get_cell_center(Cell::new(row, region.corner.column)).y;
        draw_label(row, Position::new(cells_area.x - 3, y), row == cursor.row);
    }
    let is_labeled = |column: &usize| *column == 0 || (column + 1).is_multiple_of(label_interval);
    for column in region.columns().filter(is_labeled) {
        let x = get_cell_center(Cell::new(region.corner.row, column)).x;
        draw_label(
            column,
            Position::new(x, cells_area.y - 1),
            column == cursor.column,
        );
    }
}

//! Renders the grid panel: the visible cells and the rulers.

use ratatui::{
    layout::{Position, Rect},
    style::Style,
    widgets::{Block, BorderType, Widget},
};

use super::{CellHighlights, Highlight, Viewport, Zoom, overview::draw_overview, walk::draw_walk};
use crate::{
    grid::{Digit, Size, get_cell_char},
    tui::{
        widgets::{Canvas, count_digits, find_first_fitting},
        workspace::Puzzle,
    },
};

/// Small cells have a column label only at multiples of this.
const COLUMN_LABEL_INTERVAL: usize = 5;

/// Returns the legend: the style and meaning of each highlight that is visible.
pub fn render_grid(
    canvas: &mut Canvas<'_>,
    area: Rect,
    puzzle: &Puzzle,
    viewport: &Viewport,
    highlights: &CellHighlights<'_>,
) -> Vec<(Style, String)> {
    let (size, selection) = (puzzle.grid.size(), viewport.get_selection());
    canvas.draw_panel(area);
    canvas.draw_title(area, &format_title(viewport, size, area.width));
    if canvas.is_interactive {
        canvas.draw_caption(area, &viewport.get_cursor().to_string());
    }
    if viewport.is_overview() {
        return draw_overview(canvas, area, size, viewport, highlights);
    }

    draw_rulers(canvas, viewport);
    let zoom = viewport.get_zoom();
    let mut legend: Vec<_> = highlights
        .legend
        .iter()
        .map(|entry| (entry, false))
        .collect();
    for (cell, cell_area) in viewport.iter_visible_cells() {
        let is_cursor = cell == viewport.get_cursor() && canvas.is_interactive;
        let highlight = if selection.is_some_and(|selection| selection.contains(cell)) {
            Some(Highlight::Selected)
        } else {
            highlights.get_highlight(cell, puzzle)
        };
        let is_changed = highlights.changed_cell == Some(cell);
        let is_hidden_by_change = is_changed && !highlight.is_some_and(Highlight::has_background);
        let highlight = if is_hidden_by_change {
            Some(Highlight::Changed)
        } else {
            highlight
        };
        draw_cell(
            canvas,
            cell_area,
            zoom,
            puzzle.grid[cell],
            highlight,
            is_cursor,
        );
        if is_changed && !is_cursor {
            draw_change_marker(canvas, cell_area, zoom);
        }
        for ((meaning, _), is_visible) in &mut legend {
            *is_visible |= Some(*meaning) == highlight;
        }
        if is_cursor {
            // Screen readers follow the terminal's own cursor.
            canvas.caret = Some(get_center(cell_area));
        }
    }
    draw_walk(canvas, viewport, highlights.walk);
    let visible_entries = legend.into_iter().filter(|&(_, is_visible)| is_visible);
    visible_entries
        .map(|((highlight, text), _)| (highlight.get_style(canvas.theme), text.clone()))
        .collect()
}

/// Marks the changed cell by shape too, since its color may be that of the frontier.
fn draw_change_marker(canvas: &mut Canvas<'_>, area: Rect, zoom: Zoom) {
    let style = canvas.theme.activity;
    match zoom {
        Zoom::Compact => canvas.draw_char(area, (0, 0), '*', style),
        Zoom::Normal | Zoom::Spaced => {
            canvas.draw_char(area, (0, 0), '(', style);
            canvas.draw_char(area, (2, 0), ')', style);
        }
        Zoom::Boxed => {
            let block = Block::bordered().border_type(BorderType::Double);
            block
                .border_style(style.not_dim())
                .render(area, canvas.buffer);
        }
    }
}

const fn get_center(area: Rect) -> Position {
    Position::new(area.x + area.width / 2, area.y + area.height / 2)
}

/// Names the visible rows and columns, if some are hidden.
fn format_title(viewport: &Viewport, size: Size, panel_width: u16) -> String {
    if viewport.is_overview() {
        return format!("All of {size}");
    }
    let offset = viewport.get_scroll_offset();
    let axes = [
        (offset.row, viewport.count_visible_rows(), size.rows()),
        (
            offset.column,
            viewport.count_visible_columns(),
            size.columns(),
        ),
    ];
    let format_ranges = |names: [&str; 2], has_totals: bool| {
        let ranges =
            names
                .into_iter()
                .zip(axes)
                .filter_map(|(name, (first, visible_count, count))| {
                    let total = if has_totals {
                        format!(" of {count}")
                    } else {
                        String::new()
                    };
                    (visible_count < count)
                        .then(|| format!("{name} {}–{}{total}", first + 1, first + visible_count))
                });
        ranges.collect::<Vec<_>>().join(", ")
    };
    let titles = [
        format_ranges(["rows", "columns"], true),
        format_ranges(["rows", "cols"], true),
        format_ranges(["rows", "cols"], false),
        format_ranges(["r", "c"], false),
    ];
    find_first_fitting(titles, panel_width.saturating_sub(4))
        .filter(|title| !title.is_empty())
        .unwrap_or("Grid".into())
}

fn draw_cell(
    canvas: &mut Canvas<'_>,
    area: Rect,
    zoom: Zoom,
    digit: Option<Digit>,
    highlight: Option<Highlight>,
    is_cursor: bool,
) {
    let theme = canvas.theme;
    let mut style = match (highlight, digit) {
        (Some(highlight), _) => highlight.get_style(theme),
        (None, Some(_)) => Style::new(),
        (None, None) => theme.faint,
    };
    let has_background = highlight.is_some_and(Highlight::has_background);
    let background = if has_background { style } else { Style::new() };
    match zoom {
        Zoom::Compact if is_cursor => canvas.draw_char(area, (0, 0), '▸', theme.cursor),
        Zoom::Compact if highlight == Some(Highlight::Selected) => {
            canvas.draw_char(area, (0, 0), ' ', background)
        }
        Zoom::Compact => {}
        Zoom::Normal | Zoom::Spaced if is_cursor => {
            canvas.draw_text(area, (0, 0), "[ ]", theme.cursor)
        }
        Zoom::Normal | Zoom::Spaced => canvas.draw_text(area, (0, 0), "   ", background),
        Zoom::Boxed => {
            let (border_type, border_style) = if is_cursor {
                (BorderType::Thick, theme.strong)
            } else {
                (BorderType::Rounded, theme.faint)
            };
            Block::bordered()
                .border_type(border_type)
                .border_style(border_style)
                .render(area, canvas.buffer);
            canvas.draw_text(area, (2, 1), "   ", background);
        }
    }
    if is_cursor && !has_background {
        style = if zoom == Zoom::Boxed {
            style.not_dim()
        } else {
            theme.cursor
        };
    }
    let offset = (usize::from(area.width / 2), usize::from(area.height / 2));
    canvas.draw_char(area, offset, get_cell_char(digit), style);
}

/// Lines separate the rulers from the cells, so that their numbers cannot be mistaken for cells.
fn draw_rulers(canvas: &mut Canvas<'_>, viewport: &Viewport) {
    let Some((_, last_area)) = viewport.iter_visible_cells().last() else {
        return;
    };
    let (theme, screen, zoom) = (canvas.theme, canvas.buffer.area, viewport.get_zoom());
    let cells_area = viewport.get_cells_area();
    let (ruler_x, ruler_y) = (cells_area.x - 1, cells_area.y - 1);
    if zoom != Zoom::Boxed {
        let line = format!(
            "┌{}",
            "─".repeat(usize::from(last_area.right() - cells_area.x))
        );
        canvas.draw_text(
            screen,
            (ruler_x.into(), ruler_y.into()),
            &line,
            theme.accent.dim(),
        );
        for y in cells_area.y..last_area.bottom() {
            canvas.draw_char(screen, (ruler_x.into(), y.into()), '│', theme.accent.dim());
        }
    }

    let (offset, cursor) = (viewport.get_scroll_offset(), viewport.get_cursor());
    let has_gaps = zoom.get_row_gap() > 0;
    let max_label_width = count_digits((offset.column + viewport.count_visible_columns()) as u64);
    let label_interval = if has_gaps {
        (max_label_width + 1).div_ceil(zoom.get_cell_stride().width.into())
    } else {
        COLUMN_LABEL_INTERVAL
    };
    let mut draw_label = |number: usize, end: Position, is_current: bool| {
        let text = number.to_string();
        let style = if is_current && canvas.is_interactive {
            theme.key
        } else {
            theme.accent
        };
        let x = (usize::from(end.x) + 1).saturating_sub(text.len());
        canvas.draw_text(screen, (x, end.y.into()), &text, style.not_dim());
    };
    for (cell, cell_area) in viewport.iter_visible_cells() {
        let Position { x, y } = get_center(cell_area);
        if cell.column == offset.column {
            draw_label(
                cell.row + 1,
                Position::new(ruler_x - 1, y),
                cell.row == cursor.row,
            );
        }
        let number = cell.column + 1;
        let is_labeled = number == 1 || number % label_interval == 0;
        if cell.row == offset.row && is_labeled {
            // A label of three digits is centered on its cell.
            let end_x = x + u16::from(has_gaps && number >= 100);
            draw_label(
                number,
                Position::new(end_x, ruler_y),
                cell.column == cursor.column,
            );
        }
    }
}

//! The page of `digitwalk explain --svg --hide-answer`. Its layout depends only on the grid's size,
//! the rules and the question.

use anyhow::{Result, ensure};
use ratatui::{
    buffer::Buffer,
    layout::{Constraint::Length, Layout, Margin, Rect},
    style::Style,
};

use super::{
    export::{MAX_WHOLE_SIDE_LENGTH, measure_grid_panel},
    render_buffer,
};
use crate::{
    grid::{Grid, Size, get_cell_char},
    report::worksheet::Worksheet,
    tui::{
        action::Action,
        model::{Selection, Viewport},
        panels::{CellHighlights, header, render_grid},
        widgets::{Canvas, Theme, wrap_text},
    },
};

/// Fits the longest question on one line, and two copies of the widest grid that has copies.
const MIN_PAGE_WIDTH: u16 = 92;
/// The rows of the work panel that hold no copy: its border, and room to write.
const WRITING_HEIGHT: u16 = 12;
/// A grid with a longer side has no copies.
const MAX_COPIED_SIDE_LENGTH: usize = 10;
/// Without a number, there are at least this many copies; they fill their last row.
const MIN_COPY_COUNT: usize = 4;
/// The distance between the cells of a copy, which leaves room to circle a digit.
const COPY_STRIDE_X: usize = 4;
const COPY_STRIDE_Y: usize = 2;
const COPY_INSTRUCTION: &str = "Each box below is a copy of the grid. In it, circle every cell where the robot can be after the digits in its title.";
const BLANK_COPY_TITLE: &str = "after ______";

/// Renders the rules, the question, the whole grid and an area for work as an SVG document.
///
/// # Errors
/// If a side of the grid is longer than `MAX_WHOLE_SIDE_LENGTH`.
pub fn render_worksheet(worksheet: &Worksheet<'_>) -> Result<String> {
    let size = worksheet.puzzle.grid.size();
    ensure!(
        size.rows().max(size.columns()) <= MAX_WHOLE_SIDE_LENGTH,
        "an SVG worksheet holds at most {MAX_WHOLE_SIDE_LENGTH} rows and {MAX_WHOLE_SIDE_LENGTH} columns, but the grid is {size}; omit --svg for a text worksheet"
    );
    let theme = Theme::new(true);
    let grid_panel = measure_grid_panel(size);
    let page_width = grid_panel.width.max(MIN_PAGE_WIDTH);
    let mut text_lines = vec![Worksheet::NAME_PROMPT.into(), "".into()];
    text_lines.extend(wrap_text(
        &worksheet.format_rules(),
        page_width - 2,
        Style::new(),
    ));
    text_lines.push("".into());
    text_lines.extend(wrap_text(
        &worksheet.format_question(),
        page_width - 2,
        theme.strong,
    ));
    let copies = plan_copies(worksheet, page_width - 4);
    if !copies.is_empty() {
        text_lines.extend(wrap_text(COPY_INSTRUCTION, page_width - 2, Style::new()));
    }
    let copies_height = copies.last().map_or(0, |copy| copy.area.bottom());
    let work_height = copies_height + WRITING_HEIGHT;

    let heights = [
        2,
        text_lines.len() as u16 + 1,
        grid_panel.height,
        work_height,
        1,
        1,
    ];
    let page = Rect::new(0, 0, page_width, heights.iter().sum());
    let [header_area, text_area, grid_area, work_area, _, answer_area] =
        page.layout(&Layout::vertical(heights.map(Length)));
    let mut buffer = Buffer::empty(page);
    let canvas = &mut Canvas::new(&mut buffer, &theme);
    canvas.is_interactive = false;

    let puzzle = worksheet.puzzle;
    header::render_titled_header(canvas, header_area, worksheet.title, puzzle);
    canvas.draw_lines(text_area.inner(Margin::new(1, 0)), &text_lines);
    let viewport = Viewport::new(size, grid_area);
    render_grid(
        canvas,
        grid_area,
        &puzzle.grid,
        &viewport,
        Selection::default(),
        &CellHighlights::default(),
    );
    let copies_area = canvas.draw_panel(work_area);
    canvas.draw_title(work_area, Worksheet::WORK_TITLE);
    for copy in &copies {
        let area = Rect {
            x: copies_area.x + copy.area.x,
            y: copies_area.y + copy.area.y,
            ..copy.area
        };
        draw_copy(canvas, area, &copy.title, &puzzle.grid);
    }
    canvas.draw_text(answer_area, (1, 0), Worksheet::ANSWER_PROMPT, theme.strong);
    Ok(render_buffer(&buffer))
}

/// An unmarked copy of the grid, on which the student marks one frontier.
struct GridCopy {
    title: String,
    /// Relative to the inside of the work panel.
    area: Rect,
}

/// Lays out the copies in rows of at most `max_width` columns. A number has a copy for every prefix,
/// even after an empty frontier, because the count would otherwise reveal that it is missing.
fn plan_copies(worksheet: &Worksheet<'_>, max_width: u16) -> Vec<GridCopy> {
    let size = worksheet.puzzle.grid.size();
    if size.rows().max(size.columns()) > MAX_COPIED_SIDE_LENGTH {
        return Vec::new();
    }
    let number_text = worksheet.number.map(|number| number.to_string());
    let longest_title = match &number_text {
        Some(text) => format!("after {text}"),
        None => BLANK_COPY_TITLE.into(),
    };
    let width = (get_cells_width(size) + 2).max(longest_title.len()) + 4;
    let height = size.rows() * COPY_STRIDE_Y + 3;
    let copies_per_row = usize::from(max_width) / width;
    let titles = match number_text {
        Some(text) => Vec::from_iter((1..=text.len()).map(|end| format!("after {}", &text[..end]))),
        None => vec![longest_title; MIN_COPY_COUNT.next_multiple_of(copies_per_row)],
    };
    let stride_x = usize::from(max_width) / copies_per_row;
    let create_copy = |(index, title)| {
        let x = index % copies_per_row * stride_x + (stride_x - width) / 2;
        let y = index / copies_per_row * height;
        let area = Rect::new(x as u16, y as u16, width as u16, height as u16);
        GridCopy { title, area }
    };
    titles.into_iter().enumerate().map(create_copy).collect()
}

/// Returns the width from the first digit of a row of a copy to its last.
const fn get_cells_width(size: Size) -> usize {
    (size.columns() - 1) * COPY_STRIDE_X + 1
}

fn draw_copy(canvas: &mut Canvas<'_, Action>, area: Rect, title: &str, grid: &Grid) {
    let inner = canvas.draw_panel(area);
    canvas.draw_title(area, title);
    let left = (usize::from(inner.width) - get_cells_width(grid.size())) / 2;
    for cell in grid.size().cells() {
        let offset = (
            left + cell.column * COPY_STRIDE_X,
            1 + cell.row * COPY_STRIDE_Y,
        );
        canvas.draw_char(inner, offset, get_cell_char(grid[cell]), Style::new());
    }
}

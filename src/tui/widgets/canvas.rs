//! The target of all rendering. Every operation clips, since indexing a `Buffer` out of range panics.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Position, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Widget},
};

use super::{
    text::{truncate_start, wrap_text},
    theme::Theme,
};

/// `A` is the type of what a click produces.
pub struct Canvas<'a, A> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    /// `false` for an exported picture, which has no cursor and names no key.
    pub is_interactive: bool,
    /// The action of a click in each area. Later entries are on top.
    pub hit_regions: Vec<(Rect, A)>,
    /// The position of the terminal's cursor.
    pub caret: Option<Position>,
}

impl<'a, A> Canvas<'a, A> {
    pub const fn new(buffer: &'a mut Buffer, theme: &'a Theme) -> Self {
        Self {
            buffer,
            theme,
            is_interactive: true,
            hit_regions: Vec::new(),
            caret: None,
        }
    }

    /// Draws a border around `area`. Returns the area inside it, less one column on each side.
    pub fn draw_panel(&mut self, area: Rect) -> Rect {
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.faint)
            .render(area, self.buffer);
        area.inner(Margin::new(2, 1))
    }

    /// Draws `title` on the top border of `panel`.
    pub fn draw_title(&mut self, panel: Rect, title: &str) {
        let title = truncate_start(title, usize::from(panel.width).saturating_sub(4));
        self.draw_on_border(panel.rows().next(), Line::styled(title, self.theme.strong));
    }

    /// Draws dimmed text on the bottom border of `panel`.
    pub fn draw_caption(&mut self, panel: Rect, caption: &str) {
        self.draw_footer(panel, Line::styled(caption, self.theme.faint));
    }

    pub fn draw_footer(&mut self, panel: Rect, line: Line<'_>) {
        self.draw_on_border(panel.rows().next_back(), line);
    }

    /// Draws `line` between two spaces, unless it is empty or does not fit.
    fn draw_on_border(&mut self, border: Option<Rect>, line: Line<'_>) {
        if let Some(border) = border
            && (1..=usize::from(border.width).saturating_sub(4)).contains(&line.width())
        {
            let area = Rect {
                x: border.x + 1,
                width: line.width() as u16 + 2,
                ..border
            };
            Clear.render(area, self.buffer);
            line.render(area.inner(Margin::new(1, 0)), self.buffer);
        }
    }

    /// Draws as many of `lines` as fit, from the top of `area`.
    pub fn draw_lines(&mut self, area: Rect, lines: &[Line<'_>]) {
        for (row, line) in area.rows().zip(lines) {
            line.render(row, self.buffer);
        }
    }

    pub fn draw_paragraph(&mut self, mut area: Rect, text: &str, style: Style) {
        self.flow_paragraph(&mut area, text, style);
    }

    /// Draws `text` from the top of `area`, and removes its rows from `area`. Returns those rows.
    pub fn flow_paragraph(&mut self, area: &mut Rect, text: &str, style: Style) -> Rect {
        let lines = wrap_text(text, area.width, style);
        let text_area;
        (text_area, *area) = split_top(*area, lines.len());
        self.draw_lines(text_area, &lines);
        text_area
    }

    /// Draws `text` at `offset` (x, y) in `area`, if all of it fits.
    pub fn draw_text(&mut self, area: Rect, offset: (usize, usize), text: &str, style: Style) {
        let text_area = get_sub_area(area, offset, (Span::raw(text).width(), 1));
        if !text_area.is_empty() {
            self.buffer
                .set_string(text_area.x, text_area.y, text, style);
        }
    }

    /// Draws `text` at the right end of the first row of `area`, if all of it fits.
    pub fn draw_right_aligned(&mut self, area: Rect, text: &str, style: Style) {
        let x = usize::from(area.width).saturating_sub(Span::raw(text).width());
        self.draw_text(area, (x, 0), text, Style::reset().patch(style));
    }

    /// Replaces the character and the style at `offset` (x, y) in `area`, if that is inside it.
    pub fn draw_char(&mut self, area: Rect, offset: (usize, usize), character: char, style: Style) {
        let char_area = get_sub_area(area, offset, (1, 1));
        if !char_area.is_empty()
            && let Some(cell) = self.buffer.cell_mut(char_area.as_position())
        {
            cell.reset();
            cell.set_char(character).set_style(style);
        }
    }

    pub fn add_hit_region(&mut self, area: Rect, action: impl Into<A>) {
        self.hit_regions.push((area, action.into()));
    }

    /// Draws `text` at `offset` (x, y) in `area`, if all of it fits. A click on it produces `action`.
    pub fn draw_button(&mut self, area: Rect, offset: (usize, usize), text: Span<'_>, action: A) {
        self.draw_text(area, offset, &text.content, text.style);
        self.add_hit_region(get_sub_area(area, offset, (text.width(), 1)), action);
    }

    /// Draws the visible part of a list of `row_count` clickable rows, which continues from each of
    /// `columns` to the next. Returns the position of the row at `selected_index`, if it is visible.
    pub fn draw_list<'b>(
        &mut self,
        columns: &[Rect],
        row_count: usize,
        selected_index: usize,
        build_row: impl Fn(usize) -> (Line<'b>, A),
    ) -> Option<Position> {
        const SCROLL_PADDING: usize = 2;
        let areas = Vec::from_iter(columns.iter().flat_map(|column| column.rows()));
        let padding = SCROLL_PADDING.min(areas.len().saturating_sub(1) / 2);
        let first_index = (selected_index + 1 + padding)
            .min(row_count)
            .saturating_sub(areas.len());
        let mut position = None;
        for (index, area) in (first_index..row_count).zip(areas) {
            let (mut line, action) = build_row(index);
            let is_selected = index == selected_index;
            line.spans
                .insert(0, if is_selected { "▸ " } else { "  " }.into());
            if is_selected {
                line = line.patch_style(self.theme.strong);
                position = (!area.is_empty()).then_some(area.as_position());
            }
            line.render(area, self.buffer);
            self.add_hit_region(area, action);
        }
        position
    }

    /// Removes every color and weight from what has been drawn in `area`, and dims it.
    pub fn dim_area(&mut self, area: Rect) {
        self.buffer
            .set_style(area, Style::reset().patch(self.theme.faint));
    }
}

/// Returns the rectangle at offset (`x`, `y`) in `area`, or an empty one if it does not fit entirely.
pub fn get_sub_area(area: Rect, (x, y): (usize, usize), (width, height): (usize, usize)) -> Rect {
    if x + width > usize::from(area.width) || y + height > usize::from(area.height) {
        return Rect::ZERO;
    }
    Rect::new(
        area.x + x as u16,
        area.y + y as u16,
        width as u16,
        height as u16,
    )
}

/// Returns the first `height` rows of `area`, and the rest.
pub fn split_top(area: Rect, height: usize) -> (Rect, Rect) {
    let height = height.min(area.height.into()) as u16;
    let rest = Rect {
        y: area.y + height,
        height: area.height - height,
        ..area
    };
    (Rect { height, ..area }, rest)
}

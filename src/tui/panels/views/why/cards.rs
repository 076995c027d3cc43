//! Pictures of the whole grid, one for each prefix. A *card* is a picture with its border and labels.
//! A small grid is drawn in digits, and a larger one in braille dots.
//!
//! ```text
//! ╭ after 1 ─╮   ╭ after 17 ╮
//! │ 1 · · ·  │   │ · · · ·  │
//! │ · · · ·  │ 7 │ · · · ·  │
//! │ · 1 · ·  │──▶│ · · · ·  │
//! │ · 1 1 1  │   │ · · · ·  │
//! ╰ 5 cells ─╯   ╰ no cell ─╯
//!   5 walks        0 walks
//! ```

use ratatui::{
    layout::{Constraint::Length, Margin, Rect, Size as ScreenSize},
    style::{Color, Style},
    symbols::Marker,
    text::Line,
    widgets::{
        Block, BorderType, Widget,
        canvas::{Canvas as DotCanvas, Points},
    },
};

use super::proof::Proof;
use crate::{
    engine::Step,
    grid::{Digit, Grid, Size},
    report::format_cell_count,
    tui::{
        action::{Action, CandidateCommand},
        widgets::{Canvas, find_first_fitting, get_sub_area, truncate_start},
    },
};

/// The rows per cell at which a digit is centered in its cell. A cell has twice as many columns.
pub(super) const SCALES: [u16; 4] = [6, 4, 2, 1];
/// The gap between two cards that has room for a labeled arrow.
const ARROW_WIDTH: u16 = 3;
/// The width of a card with the labels ` after 12 ` and ` 10 cells `.
const LABELED_CARD_WIDTH: u16 = 12;
/// With more cells to a dot, a picture would look much denser than its frontier is.
const MAX_CELLS_PER_DOT: usize = 4;
const BRAILLE_CARDS_PER_ROW: u16 = 3;

pub(super) fn measure_card(grid_size: Size, scale: u16) -> ScreenSize {
    let scale_length = |length: usize| {
        u16::try_from(length)
            .unwrap_or(u16::MAX)
            .saturating_mul(scale)
    };
    ScreenSize::new(
        scale_length(2 * grid_size.columns()).saturating_add(3),
        scale_length(grid_size.rows()).saturating_add(2 - u16::from(scale > 1)),
    )
}

/// Counts the cards that fit side by side in `available`, at least a column apart.
pub(super) fn count_fitting_cards(grid_size: Size, scale: u16, available: ScreenSize) -> usize {
    let card = measure_card(grid_size, scale);
    let count = (usize::from(available.width) + 1) / (usize::from(card.width) + 1);
    if card.height <= available.height {
        count
    } else {
        0
    }
}

/// Returns the size of the largest braille card of which a row fits in `available`, with at most
/// one dot for each cell. Returns `None` if its ink would misrepresent the density of a frontier.
pub(super) fn measure_braille_card(grid_size: Size, available: ScreenSize) -> Option<ScreenSize> {
    let max_width = ((available.width + 1) / BRAILLE_CARDS_PER_ROW).checked_sub(3)?;
    let max_height = available.height.checked_sub(2)?;
    let (rows, columns) = (grid_size.rows() as f64, grid_size.columns() as f64);
    // A character has 2×4 dots, which are square.
    let scale = (2.0 * f64::from(max_width) / columns)
        .min(4.0 * f64::from(max_height) / rows)
        .min(1.0);
    let (width, height) = (
        ((columns * scale / 2.0).ceil() as u16).min(max_width),
        ((rows * scale / 4.0).ceil() as u16).min(max_height),
    );
    let dot_count = 8 * usize::from(width) * usize::from(height);
    (grid_size.cell_count() <= MAX_CELLS_PER_DOT * dot_count)
        .then_some(ScreenSize::new(width + 2, height + 2))
}

/// Draws a card for every step, at the largest scale that fits. Returns `false` if none does.
pub(super) fn draw_digit_cards(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    proof: &Proof<'_>,
    max_scale: Option<u16>,
    shows_walk_counts: bool,
) -> bool {
    let (grid, steps) = (&*proof.puzzle.grid, &proof.explanation.steps);
    let walk_height = u16::from(shows_walk_counts);
    let available = ScreenSize::new(area.width, area.height.saturating_sub(walk_height));
    let Some(scale) = SCALES.into_iter().find(|&scale| {
        Some(scale) <= max_scale
            && count_fitting_cards(grid.size(), scale, available) >= steps.len()
    }) else {
        return false;
    };
    let (card, count) = (measure_card(grid.size(), scale), steps.len() as u16);
    let has_arrows = count * (card.width + ARROW_WIDTH) <= area.width + ARROW_WIDTH;
    let gap = if has_arrows { ARROW_WIDTH } else { 1 };
    let max_width = (area.width + gap) / count - gap;
    let width = card.width.max(LABELED_CARD_WIDTH + 1).min(max_width);
    let row = area.centered(
        Length(count * (width + gap) - gap),
        Length(card.height + walk_height),
    );

    for (index, step) in steps.iter().enumerate() {
        let x = row.x + index as u16 * (width + gap);
        let card_area = Rect::new(x, row.y, width, card.height);
        let inner = draw_card_border(canvas, card_area, proof, index);
        draw_digits(
            canvas,
            inner.centered_horizontally(Length(card.width - 2)),
            grid,
            step,
            scale.into(),
        );
        if index > 0 {
            let gap_area = Rect::new(x - gap, row.y, gap, card.height);
            draw_arrow(canvas, gap_area, Digit::from_last_digit(step.prefix));
        }
        let walk_count = proof.format_walk_count(index);
        let noun = if walk_count == "1" { "walk" } else { "walks" };
        let label = find_first_fitting([format!("{walk_count} {noun}"), walk_count], width);
        let label_area = Rect::new(x, card_area.bottom(), width, walk_height);
        canvas.draw_lines(
            label_area,
            &[Line::from(label.unwrap_or_default()).centered()],
        );
    }
    true
}

/// Draws as many nonempty frontiers as fit, including the selected one.
pub(super) fn draw_braille_cards(canvas: &mut Canvas<'_, Action>, area: Rect, proof: &Proof<'_>) {
    let grid_size = proof.puzzle.grid.size();
    let Some(card) = measure_braille_card(grid_size, area.as_size()) else {
        return;
    };
    let width = card.width.max(LABELED_CARD_WIDTH).min(area.width);
    let capacity = usize::from((area.width + 1) / (width + 1));
    let first_index = (proof.selected_index + 1).saturating_sub(capacity);
    let indexes = first_index..=proof.explanation.find_last_nonempty_step();
    for (position, index) in indexes.take(capacity).enumerate() {
        let x = area.x + position as u16 * (width + 1);
        let inner = draw_card_border(canvas, Rect { x, width, ..area }, proof, index);
        let cells = proof.explanation.steps[index].frontier.iter();
        let coords = Vec::from_iter(cells.map(|cell| (cell.column as f64, -(cell.row as f64))));
        let color = canvas.theme.accent.fg.unwrap_or(Color::Reset);
        let [last_row, last_column] =
            [grid_size.rows(), grid_size.columns()].map(|count| (count - 1).max(1) as f64);
        DotCanvas::default()
            .marker(Marker::Braille)
            .x_bounds([0.0, last_column])
            .y_bounds([-last_row, 0.0])
            .paint(|model| {
                model.draw(&Points {
                    coords: &coords,
                    color,
                })
            })
            .render(
                inner.centered_horizontally(Length(card.width - 2)),
                canvas.buffer,
            );
    }
}

/// Draws the prefix of the step at `index` on the top border, and its count below. Returns the inside.
fn draw_card_border(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    proof: &Proof<'_>,
    index: usize,
) -> Rect {
    let (theme, step) = (canvas.theme, &proof.explanation.steps[index]);
    let width = area.width.saturating_sub(2);
    let fit_label = |long: String, short: String| {
        let label = find_first_fitting([format!(" {long} "), format!(" {short} ")], width);
        label.unwrap_or_else(|| truncate_start(&short, width.into()))
    };
    let prefix = fit_label(format!("after {}", step.prefix), step.prefix.to_string());
    let count = fit_label(
        format_cell_count(step.frontier_size),
        step.frontier_size.to_string(),
    );
    let is_selected = index == proof.selected_index;
    let plain = Style::reset();
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if is_selected {
            theme.accent
        } else {
            theme.faint
        })
        .title_top(Line::styled(prefix, plain.patch(theme.strong)).centered())
        .title_bottom(
            Line::styled(count, plain.patch(proof.get_count_style(index, canvas))).centered(),
        )
        .render(area, canvas.buffer);
    canvas.add_hit_region(area, CandidateCommand::FocusPrefix(index));
    area.inner(Margin::new(1, 1))
}

fn draw_arrow(canvas: &mut Canvas<'_, Action>, gap_area: Rect, digit: Digit) {
    let (theme, y) = (canvas.theme, usize::from(gap_area.height / 2));
    if gap_area.width < ARROW_WIDTH {
        return canvas.draw_char(gap_area, (0, y), '›', theme.faint);
    }
    canvas.draw_text(gap_area, (0, y), "──▶", theme.faint);
    canvas.draw_char(
        gap_area,
        (1, y.saturating_sub(1)),
        digit.to_char(),
        theme.strong,
    );
}

/// Draws each frontier cell as its digit on a filled block, and each other cell as a dot.
fn draw_digits(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    grid: &Grid,
    step: &Step,
    scale: usize,
) {
    let theme = canvas.theme;
    let (block_width, block_height) = (2 * scale - 1, (scale - 1).max(1));
    for cell in grid.size().cells() {
        let Some(digit) = grid[cell] else { continue };
        let offset = (1 + 2 * scale * cell.column, scale * cell.row);
        let block = get_sub_area(area, offset, (block_width, block_height));
        let center = (block_width / 2, block_height / 2);
        if step.frontier.contains(cell) {
            canvas.buffer.set_style(block, theme.frontier);
            canvas.draw_char(block, center, digit.to_char(), theme.frontier);
        } else {
            canvas.draw_char(block, center, '·', theme.faint);
        }
    }
}

//! The cells of the selected frontier side by side, each among its neighbors. A reader can check
//! here that the next digit is absent.
//!
//! ```text
//! Those 2 cells and their neighbors: no 0
//!  7     1
//! 681   281
//!  1     4
//! ```

use std::ops::Range;

use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::proof::Proof;
use crate::{
    engine::Step,
    grid::{Cell, Digit},
    report::{format_cell_count, format_digit_article},
    tui::{
        action::{Action, CycleDirection, Motion, ViewCommand},
        keymap,
        widgets::{Canvas, Theme, find_first_fitting, get_sub_area, split_top},
    },
};

pub(super) const TILE_HEIGHT: u16 = 3;
const TILE_WIDTH: usize = 3;
/// The columns from one tile to the next, widest first.
const STRIDES: [usize; 3] = [6, 5, 4];

/// Draws the page of tiles that contains the cursor, or else the first.
pub(super) fn draw_tiles(canvas: &mut Canvas<'_, Action>, area: Rect, proof: &Proof<'_>) {
    let (heading_area, tiles_area) = split_top(area, 1);
    let step = &proof.explanation.steps[proof.selected_index];
    let count = step.frontier_size;
    if count == 0 {
        let conclusion = proof.explanation.format_conclusion();
        return canvas.draw_paragraph(area, &conclusion, canvas.theme.missing);
    }
    let row_count = usize::from((tiles_area.height + 1) / (TILE_HEIGHT + 1));
    let next_digit = proof.explanation.get_next_digit(proof.selected_index);
    if row_count == 0 {
        return draw_summary(canvas, area, proof, next_digit);
    }
    let count_columns = |stride: usize| (usize::from(area.width) + stride - TILE_WIDTH) / stride;
    let fits_all = |&stride: &usize| count <= count_columns(stride) * row_count;
    let stride = STRIDES.into_iter().find(fits_all).unwrap_or(TILE_WIDTH + 1);
    let column_count = count_columns(stride);
    let page_length = column_count * row_count;
    let cursor_rank = proof
        .cursor
        .and_then(|cursor| step.frontier.get_rank(cursor));
    let first = cursor_rank.unwrap_or(0) / page_length.max(1) * page_length;
    let shown_count = page_length.min(count - first);

    let verdict = build_verdict(step, next_digit, canvas.theme);
    let subjects = list_subjects(count, first..first + shown_count, canvas.is_interactive);
    let is_complete = next_digit.is_none() && shown_count == count;
    let ending =
        is_complete.then(|| format!("{} can end on {}: ", step.prefix, format_cell_count(count)));
    let headings = ending
        .into_iter()
        .chain(subjects)
        .map(|subject| Line::from_iter([subject.into(), verdict.clone()]));
    let heading = find_first_fitting(headings, area.width).unwrap_or_default();
    canvas.draw_lines(heading_area, &[heading]);

    let cells = step.frontier.iter().skip(first).take(shown_count);
    for (index, cell) in cells.enumerate() {
        let (column, row) = (index % column_count, index / column_count);
        let offset = (column * stride, row * usize::from(TILE_HEIGHT + 1));
        let tile_area = get_sub_area(tiles_area, offset, (TILE_WIDTH, TILE_HEIGHT.into()));
        draw_tile(canvas, tile_area, proof, cell, next_digit);
    }
}

/// Lists the digits next to the frontier, where no tile fits.
fn draw_summary(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    proof: &Proof<'_>,
    next_digit: Option<Digit>,
) {
    let (theme, explanation) = (canvas.theme, proof.explanation);
    let step = &explanation.steps[proof.selected_index];
    let cells = match step.frontier_size {
        1 => "that cell".into(),
        count => format!("those {count} cells"),
    };
    let number = explanation.number;
    let Some(digit) = next_digit else {
        let cells = format_cell_count(step.frontier_size);
        let lines = [
            format!("After the last digit, the robot can be on {cells}.").into(),
            Line::styled(format!("So {number} can be spelled."), theme.spelled.bold()),
        ];
        return canvas.draw_lines(area, &lines);
    };
    let digits = step.next_digits.iter().map(|digit| format!(" {digit}"));
    let digits = Span::styled(String::from_iter(digits), theme.strong);
    let subject = Span::raw(format!("Next to {cells}:"));
    if area.height == 1 {
        let verdict = build_verdict(step, next_digit, theme);
        let long = Line::from_iter([subject.clone(), digits, ", ".into(), verdict.clone()]);
        let short = Line::from_iter([subject, " ".into(), verdict]);
        let line = find_first_fitting([long, short], area.width);
        return canvas.draw_lines(area, line.as_slice());
    }
    let conclusion = if step.next_digits.contains(digit) {
        let prefix = explanation.steps[proof.selected_index + 1].prefix;
        let article = format_digit_article(digit);
        let text = format!("There is {article}, so {prefix} can be spelled.");
        Line::styled(text, theme.spelled.bold())
    } else {
        let text = format!("No {digit}, so {number} is missing.");
        Line::styled(text, theme.missing)
    };
    canvas.draw_lines(area, &[Line::from_iter([subject, digits]), conclusion]);
}

/// Returns the variants of the start of the heading, longest first.
fn list_subjects(count: usize, shown: Range<usize>, is_interactive: bool) -> [String; 4] {
    let key = keymap::format_key_for(&Action::View(ViewCommand::StepItem(CycleDirection::Next)));
    let cells = match count {
        1 => "That cell".into(),
        _ if shown.len() == count => format!("Those {count} cells"),
        _ => format!("Cells {}–{} of {count}", shown.start + 1, shown.end),
    };
    let more = if is_interactive && shown.len() < count {
        format!(" ({key}: more)")
    } else {
        String::new()
    };
    let pronoun = if count == 1 { "its" } else { "their" };
    [
        format!("{cells}{more} and {pronoun} neighbors: "),
        format!("{cells}{more}, neighbors: "),
        format!("{cells}{more}: "),
        format!("{cells}: "),
    ]
}

/// Says whether `next_digit` is among the neighbors. `None` means that the number is complete.
fn build_verdict(step: &Step, next_digit: Option<Digit>, theme: &Theme) -> Span<'static> {
    match next_digit {
        None => Span::styled("one is enough", theme.spelled.bold()),
        Some(digit) if step.next_digits.contains(digit) => {
            let text = match step.child_sizes[digit.index()] {
                1 => format!("1 is {}", format_digit_article(digit)),
                count => format!("{count} are {digit}s"),
            };
            Span::styled(text, theme.matched)
        }
        // Its own digit is in every tile, but staying is no move.
        Some(digit) if digit == Digit::from_last_digit(step.prefix) => {
            Span::styled(format!("no other {digit}"), theme.missing)
        }
        Some(digit) => Span::styled(format!("no {digit}"), theme.missing),
    }
}

fn draw_tile(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    proof: &Proof<'_>,
    cell: Cell,
    next_digit: Option<Digit>,
) {
    let (grid, theme) = (&proof.puzzle.grid, canvas.theme);
    let neighbors = proof.puzzle.rules.neighbor_cells(grid.size(), cell);
    for neighbor in neighbors.chain([cell]) {
        let Some(digit) = grid[neighbor] else {
            continue;
        };
        let style = match neighbor == cell {
            true if proof.cursor == Some(cell) => theme.cursor,
            true => theme.frontier,
            false if Some(digit) == next_digit => theme.matched,
            false => theme.adjacent,
        };
        let offset = (
            neighbor.column + 1 - cell.column,
            neighbor.row + 1 - cell.row,
        );
        canvas.draw_char(area, offset, digit.to_char(), style);
    }
    canvas.add_hit_region(area, Action::Move(Motion::To(cell)));
}

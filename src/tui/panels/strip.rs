//! The strip of numbers around the candidate, each marked as spelled or missing.

use ratatui::{
    layout::{Constraint::Length, Margin, Rect},
    style::Style,
    text::{Line, Span},
};

use crate::{
    engine::{MAX_NUMBER, Number, count_digits},
    tui::{
        action::{Action, CandidateCommand, CycleDirection},
        keymap,
        model::Model,
        widgets::{Canvas, get_sub_area},
    },
};

/// The analysis knows at least this many numbers around the candidate.
const MAX_NUMBER_COUNT: usize = 21;
/// The width of `p ‹ ` and of ` › n`.
const KEY_LABEL_WIDTH: usize = 4;

pub fn render_strip(canvas: &mut Canvas<'_, Action>, area: Rect, model: &Model) {
    let (analysis, theme) = (&model.analysis, canvas.theme);
    let Some(current) = model.candidate.get_number(analysis) else {
        return;
    };
    let stride = count_digits(current + 20).max(2) + 5;
    let count = (usize::from(area.width).saturating_sub(2 * KEY_LABEL_WIDTH + 2) / stride)
        .clamp(1, MAX_NUMBER_COUNT);
    let area = area.centered_horizontally(Length((count * stride + 2 * KEY_LABEL_WIDTH) as u16));
    let strip_area = area.inner(Margin::new(KEY_LABEL_WIDTH as u16, 0));
    for (direction, x) in [
        (CycleDirection::Previous, 0),
        (CycleDirection::Next, KEY_LABEL_WIDTH + count * stride),
    ] {
        let action = Action::Candidate(CandidateCommand::StepNumber(direction));
        let key = keymap::format_key_for(&action);
        let label = if x == 0 {
            format!("{key} ‹")
        } else {
            format!(" › {key}")
        };
        canvas.draw_button(area, (x, 0), Span::styled(label, theme.key), action);
    }

    let min_number = analysis.snapshot().rules.first_number().min(current);
    let first = current.saturating_sub(count as Number / 2).max(min_number);
    for (index, number) in (first..=MAX_NUMBER).take(count).enumerate() {
        let (symbol, number_style, symbol_style) = match analysis.is_spelled(number) {
            Some(true) => ('✓', Style::new(), theme.spelled),
            Some(false) => ('✗', theme.missing, theme.missing),
            None => ('…', theme.faint, theme.faint),
        };
        let number_text = format!("{number:>0$} ", stride - 5);
        let line = if number == current {
            Span::styled(format!("[{number_text}{symbol}]"), theme.selected).into()
        } else {
            Line::from_iter([
                Span::styled(format!(" {number_text}"), number_style),
                Span::styled(symbol.to_string(), symbol_style),
            ])
        };
        let number_area = get_sub_area(strip_area, (index * stride, 0), (stride, 1));
        canvas.draw_lines(number_area, &[line]);
        canvas.add_hit_region(number_area, CandidateCommand::GoTo(number));
    }
}

//! The answer line: the answer, and its reason or the number that the panel shows instead.

use ratatui::{
    layout::{Margin, Rect},
    text::{Line, Span},
};

use crate::{
    engine::Number,
    tui::{
        action::Action,
        keymap,
        model::Model,
        widgets::{Canvas, Theme, find_first_fitting},
    },
};

pub fn render_live_answer(canvas: &mut Canvas<'_, Action>, area: Rect, model: &Model) {
    let (analysis, candidate) = (&model.analysis, &model.candidate);
    let (theme, area) = (canvas.theme, area.inner(Margin::new(1, 0)));
    if candidate.hides_answer {
        return;
    }
    let Some(answer) = analysis.answer() else {
        let progress = analysis.solver_progress().unwrap_or(0).max(1);
        let text = format!("Solving… All below {progress} can be spelled.");
        return canvas.draw_lines(area, &[Line::styled(text, theme.activity)]);
    };
    let details = match (candidate.get_number(analysis), analysis.explanation()) {
        (Some(number), _) if number != answer => {
            let back = format!("{}: back", keymap::format_key_for(&Action::Back));
            let text = format!("Showing {number}. {back}");
            let variants = [format!("{text} to {answer}"), text, back];
            variants
                .map(|text| Span::styled(text, theme.activity))
                .into()
        }
        (_, Some(current)) => {
            let explanation = &current.explanation;
            let variants = [
                Some(explanation.headline()),
                explanation.format_short_headline(),
            ];
            variants.into_iter().flatten().map(Span::raw).collect()
        }
        (_, None) => Vec::new(),
    };
    canvas.draw_lines(
        area,
        &[build_answer_line(answer, details, area.width, theme)],
    );
}

/// Returns the answer, followed by the first of `details` that fits in `width`.
pub fn build_answer_line(
    answer: Number,
    details: Vec<Span<'static>>,
    width: u16,
    theme: &Theme,
) -> Line<'static> {
    let badge = Span::styled(format!(" {answer} "), theme.answer);
    let statement = Line::from_iter([
        Span::styled("Smallest missing number:", theme.strong),
        badge,
    ]);
    let with_details = details
        .into_iter()
        .map(|detail| statement.clone() + Span::raw("  ") + detail);
    find_first_fitting(with_details.chain([statement.clone()]), width)
        .unwrap_or_else(|| Line::styled(answer.to_string(), theme.answer))
}

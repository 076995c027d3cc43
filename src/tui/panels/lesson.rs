//! A lesson's text above the explorer's panels, and the feedback below them.

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
    text::Line,
};

use super::grid::{CellHighlights, Highlight};
use crate::{
    tui::{
        action::{Action, CycleDirection},
        tutor::LessonSession,
        widgets::{Canvas, Theme, wrap_text},
    },
    tutorial::{Goal, Verdict},
};

const MARGIN: Margin = Margin::new(1, 0);

pub fn measure_lesson_height(session: &LessonSession, screen: Rect) -> u16 {
    build_lesson_lines(session, screen.inner(MARGIN).width, &Theme::new(false))
        .concat()
        .len() as u16
}

pub fn render_lesson_text(canvas: &mut Canvas<'_, Action>, area: Rect, session: &LessonSession) {
    let area = area.inner(MARGIN);
    let [mut text, task] = build_lesson_lines(session, area.width, canvas.theme);
    // In a short terminal the task matters more than the text before it.
    text.truncate(usize::from(area.height).saturating_sub(task.len()));
    canvas.draw_lines(area, &[text, task].concat());
}

/// Returns the lines of the text, and those of the task.
fn build_lesson_lines(
    session: &LessonSession,
    width: u16,
    theme: &Theme,
) -> [Vec<Line<'static>>; 2] {
    let lesson = session.lesson();
    [
        wrap_text(&lesson.text, width, Style::new()),
        wrap_text(&format!("▶ {}", lesson.task), width, theme.key),
    ]
}

pub fn render_feedback(canvas: &mut Canvas<'_, Action>, area: Rect, session: &LessonSession) {
    let theme = canvas.theme;
    let (text, style) = match &session.verdict {
        _ if let Some(index) = session.hint_index => {
            let hints = &session.lesson().hints;
            let advice = if index + 1 < hints.len() {
                " H gives another."
            } else {
                ""
            };
            (format!("Hint: {}{advice}", hints[index]), theme.strong)
        }
        Verdict::Incomplete(progress) => (progress.clone(), theme.strong),
        Verdict::Wrong(reason, _) => {
            let start = session
                .lesson()
                .candidate
                .filter(|_| matches!(session.lesson().goal, Goal::Number(_)));
            let advice = start.map_or_default(|number| format!(" X restarts at {number}."));
            (format!("✗ {reason}{advice}"), theme.missing)
        }
        Verdict::Solved => {
            let has_next = session.find_adjacent_index(CycleDirection::Next).is_some();
            let advice = if has_next { " Press > to go on." } else { "" };
            (
                format!("✓ {}{advice}", session.lesson().success),
                theme.spelled.bold(),
            )
        }
    };
    canvas.draw_paragraph(area.inner(MARGIN), &text, style);
}

/// Adds the user's marks, and the cell that shows a mistake.
pub fn extend_highlights(session: &LessonSession, highlights: &mut CellHighlights<'_>) {
    if session.is_marking() {
        *highlights = CellHighlights::default();
        let marks = session.marks.iter().map(|&cell| (cell, Highlight::Primary));
        highlights.cells.extend(marks);
        if !session.marks.is_empty() {
            highlights.add_legend(Highlight::Primary, "your marks");
        }
    }
    if let Verdict::Wrong(_, Some(cell)) = session.verdict {
        highlights.cells.insert(cell, Highlight::Mistake);
        highlights
            .legend
            .insert(0, (Highlight::Mistake, "look here".into()));
    }
}

//! The status line, while no message is shown: the number being typed, the selection, the
//! robot, what the last edit did, or the answers of the last random grids.

use ratatui::text::{Line, Span};

use super::{
    App,
    action::Action,
    analysis::{AnswerChange, ChangeCause},
    dialogs::DialogKind,
    editor::Highlight,
    keymap,
    tutor::LessonSession,
    widgets::{Theme, find_first_fitting},
    workspace::CellChange,
};
use crate::{engine::Number, grid::get_cell_char};

pub(super) const NUMBER_PROMPT: &str = "Check a number: ";
/// In a random grid with fewer cells, the answer is usually just a digit that the grid lacks.
const MIN_INTERESTING_CELL_COUNT: usize = 49;

impl App {
    pub(super) fn build_status_line(&self, width: u16, theme: &Theme) -> Line<'static> {
        let with_hints = |start: Line<'static>, hints: &[&str]| {
            let variants = hints
                .iter()
                .map(|hint| start.clone() + Span::styled(format!("   {hint}"), theme.faint));
            find_first_fitting(variants, width).unwrap_or(start)
        };
        if let Some(text) = self.candidate.get_entry_text() {
            let prompt = Line::from_iter([
                Span::styled(NUMBER_PROMPT, theme.strong),
                Span::styled(format!("{text} "), theme.key),
            ]);
            with_hints(
                prompt,
                &[
                    "Type digits. Backspace: shorter   Enter: keep   Esc: cancel",
                    "Backspace: shorter   Enter: keep   Esc: cancel",
                    "Enter: keep",
                ],
            )
        } else if let Some(region) = self.viewport.get_selection() {
            let label = Span::styled(format!("{} selected.", region.size), theme.strong).into();
            with_hints(
                label,
                &[
                    "0-9 fill   r random   Delete empty   y copy   O optimize   Esc",
                    "0-9 fill   r random   y copy   Esc",
                ],
            )
        } else if let Some(activity) = self.candidate.format_activity() {
            Line::styled(activity, theme.activity)
        } else if self.candidate.shows_walk() {
            let (label, hints) = match self.candidate.get_pinned_number() {
                Some(number) if !self.candidate.get_walk(&self.analysis).is_empty() => (
                    format!("Robot: {number}"),
                    [
                        "Arrows, digits or clicks: step   Backspace: back   w: stop",
                        "Arrows: step   Backspace: back",
                    ],
                ),
                _ => (
                    "Robot: off the grid".into(),
                    [
                        "Arrows: choose a cell   Enter: start there   w: stop",
                        "Enter: start",
                    ],
                ),
            };
            // An unsolved lesson refuses `w`, so its hint is omitted.
            let suffix = if self.candidate.hides_answer {
                "   w: stop"
            } else {
                ""
            };
            with_hints(
                Span::styled(label, theme.activity).into(),
                &hints.map(|hint| hint.trim_end_matches(suffix)),
            )
        } else if self
            .tutor
            .session
            .as_ref()
            .is_some_and(LessonSession::is_marking)
        {
            Line::styled(
                "Arrows: move   Enter or a click: add or remove a mark",
                theme.activity,
            )
        } else if let Some(line) = self.build_change_line(theme) {
            line
        } else if let [earlier @ .., latest] = self.analysis.tracker.get_random_answers() {
            let earlier: String = earlier.iter().map(|answer| format!(" {answer}")).collect();
            let line = Line::from_iter([
                format!("Answers:{earlier} ").into(),
                Span::styled(latest.to_string(), theme.key),
            ]);
            let key = keymap::format_key_for(&Action::OpenDialog(DialogKind::NewGrid));
            let advice = format!("Small grids often lack a digit. Press {key} for larger ones.");
            let is_small = self.workspace.get_size().get_cell_count() < MIN_INTERESTING_CELL_COUNT;
            match (is_small, earlier.is_empty()) {
                (true, _) => with_hints(line, &[&advice]),
                (false, true) => Line::default(),
                (false, false) => line,
            }
        } else {
            Line::default()
        }
    }

    /// Says what the last step did to a cell and to the answer.
    fn build_change_line(&self, theme: &Theme) -> Option<Line<'static>> {
        let answer = self.analysis.get_answer()?;
        let cell_change = self.workspace.get_cell_change();
        let mut line = Line::default();
        if let Some(CellChange { old, new, .. }) = cell_change {
            let text = match (old, new) {
                (_, None) => "Emptied a cell.".into(),
                (None, Some(digit)) => format!("Filled in {digit}."),
                (Some(old), Some(new)) => format!("Changed {old} to {new}."),
            };
            line.extend([
                Span::styled(text, Highlight::Changed.get_style(theme)),
                " ".into(),
            ]);
        }
        match self.analysis.tracker.get_change() {
            Some(change) => {
                let style = if answer > change.old_answer {
                    theme.spelled.bold()
                } else {
                    theme.missing
                };
                line.push_span(Span::styled(
                    format!("{} → {answer}", change.old_answer),
                    style,
                ));
                line.push_span(format!(": {}.", format_cause(change, answer, cell_change)));
            }
            None if cell_change.is_some() && self.analysis.tracker.has_previous_answer() => {
                line.push_span(format!("The answer is still {answer}."))
            }
            None => return None,
        }
        Some(line)
    }
}

fn format_cause(change: AnswerChange, answer: Number, cell_change: Option<CellChange>) -> String {
    match (change.cause, cell_change) {
        (ChangeCause::Resize, _) => "the size changed".into(),
        (ChangeCause::Rules, _) => "the rules changed".into(),
        (ChangeCause::Optimizer, _) => "the optimizer found this grid".into(),
        _ if answer > change.old_answer => format!("{} can now be spelled", change.old_answer),
        (ChangeCause::OneStep, Some(CellChange { old, .. })) if answer < 10 => {
            format!("that was the only {}", get_cell_char(old))
        }
        (ChangeCause::OneStep, Some(_)) => format!("every walk for {answer} used that cell"),
        _ => format!("{answer} can no longer be spelled"),
    }
}

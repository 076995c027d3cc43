//! The bottom lines: the grid's legend, a status message, and the keys of the three main uses.

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Clear, Widget},
};

use crate::tui::{
    action::Action,
    widgets::{Canvas, Theme, build_hint_line, find_first_fitting, wrap_text},
};

/// The text of the status line, which stays until the next key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatusMessage {
    Info(String),
    Error(String),
}

/// The keys, the label, and the rank by which a narrow footer omits the hint: the highest goes first.
pub type KeyHint = (&'static str, &'static str, u8);

pub const LESSON_KEY_HINTS: &[KeyHint] = &[
    ("H", "hint", 0),
    ("X", "restart", 3),
    (">", "next or skip", 1),
    ("<", "back", 4),
    ("q", "leave the tutorial", 2),
];

pub const EXPLORER_KEY_HINTS: &[KeyHint] = &[
    ("←↑↓→ 0-9", "edit", 1),
    ("u", "undo", 5),
    ("r", "random", 2),
    ("R", "size", 7),
    ("n p", "number", 3),
    ("v", "view", 4),
    ("^S", "save", 6),
    ("q", "quit", 0),
    ("/", "check a number", 8),
    ("w", "drive the robot", 9),
    ("z", "zoom out", 10),
    ("O", "optimize", 11),
    ("+ -", "grow, shrink", 12),
    ("Space", "play", 13),
    ("o", "open", 14),
];

/// Draws as many of `hints` as fit on one line.
pub fn render_key_hints(canvas: &mut Canvas<'_, Action>, area: Rect, hints: &[KeyHint]) {
    let area = area.inner(Margin::new(1, 0));
    let build_line = |max_rank: usize| {
        let shown_hints = hints.iter().filter(|hint| usize::from(hint.2) <= max_rank);
        build_hint_line(
            shown_hints.map(|&(keys, label, _)| (keys.to_owned(), label)),
            canvas.theme,
        )
    };
    let line = find_first_fitting((0..=hints.len()).rev().map(build_line), area.width);
    canvas.draw_lines(area, &[line.unwrap_or_default()]);
}

/// Appends to `line` the leading `entries` that fit in `width`, each in the style that it explains.
pub fn append_legend(line: &mut Line<'static>, entries: Vec<(Style, String)>, width: u16) {
    for (style, text) in entries {
        let gap = Span::raw(if line.width() == 0 { "" } else { "  " });
        let entry = Span::styled(format!(" {text} "), style);
        if line.width() + gap.width() + entry.width() > width.into() {
            return;
        }
        line.extend([gap, entry]);
    }
}

pub fn wrap_status_message(
    message: &StatusMessage,
    width: u16,
    theme: &Theme,
) -> Vec<Line<'static>> {
    match message {
        StatusMessage::Info(text) => wrap_text(text, width, theme.strong),
        StatusMessage::Error(text) => wrap_text(&format!("✗ {text}"), width, theme.missing),
    }
}

/// Draws `lines` from the top of `area`. Those that do not fit in it cover the lines above it.
pub fn render_status_lines(canvas: &mut Canvas<'_, Action>, area: Rect, lines: &[Line<'_>]) {
    let height = lines.len().min(usize::from(area.bottom() / 2)) as u16 * area.height.min(1);
    let y = area.y.min(area.bottom() - height);
    let area = Rect { y, height, ..area };
    Clear.render(area, canvas.buffer);
    canvas.draw_lines(area.inner(Margin::new(1, 0)), lines);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::keymap::{self, Scope};

    #[test]
    fn every_hinted_key_is_bound() {
        let bound_keys: Vec<_> = keymap::scope_bindings(&[Scope::Explorer, Scope::Lesson])
            .map(|binding| binding.format_keys())
            .collect();
        for (keys, ..) in [EXPLORER_KEY_HINTS, LESSON_KEY_HINTS].concat() {
            for key in keys.replace('^', "Ctrl-").split(' ') {
                let is_bound = |keys: &String| keys.split(' ').any(|bound| bound == key);
                assert!(bound_keys.iter().any(is_bound), "{key}");
            }
        }
    }
}

//! The bottom lines: the grid's legend, a status message, and the keys of the three main uses.

use ratatui::{
    layout::{Margin, Rect},
    style::Style,
    text::{Line, Span},
    widgets::{Clear, Widget},
};

use super::{Canvas, Theme, find_first_fitting, wrap_text};
use crate::tui::{
    action::StatusMessage,
    keymap::{self, Scope},
};

/// The lines of key hints, in variants from the widest terminal to the narrowest. `*` encloses a heading and
/// a backtick a key. A test checks that each key is bound.
type KeyHints = [&'static [&'static str]; 3];

pub const LESSON_KEY_HINTS: KeyHints = [
    &["*Lesson*   `H` hint   `X` reset   `>` next or skip   `<` back   `q` leave the tutorial"],
    &["`H` hint   `X` reset   `>` next   `<` back   `q` leave"],
    &["`H` hint  `>` next  `q` leave"],
];

pub const EXPLORER_KEY_HINTS: KeyHints = [
    &[
        "*Edit*      `arrows`, `0-9`, `u` undo          *Generate*  `r` random, `+` `-` size, `R` more",
        "*Numbers*   `n` `p` step, `/` check a number   `v` view   `?` help   `Ctrl-S` save   `q` quit",
    ],
    &[
        "*Edit* `arrows`, `0-9`, `u` undo   *Generate* `r` `R` `+` `-`",
        "*Numbers* `n` `p` `/`   `v` view   `?` help   `q` quit",
    ],
    &[
        "*Edit* `0-9`  *Generate* `r`",
        "*Numbers* `n` `p`  `?`  `q`",
    ],
];

/// `is_active` is `false` while a dialog takes the keys.
pub fn render_key_hints(canvas: &mut Canvas<'_>, area: Rect, key_hints: KeyHints, is_active: bool) {
    let area = area.inner(Margin::new(1, 0));
    let variants = key_hints.map(|lines| {
        Vec::from_iter(
            lines
                .iter()
                .map(|markup| parse_hint_markup(markup, canvas.theme)),
        )
    });
    canvas.draw_lines(
        area,
        &find_first_fitting(variants, area.width).unwrap_or_default(),
    );
    if !is_active {
        canvas
            .buffer
            .set_style(area, Style::reset().patch(canvas.theme.faint));
    }
}

fn parse_hint_markup(markup: &'static str, theme: &Theme) -> Line<'static> {
    let spans = markup
        .split_inclusive(['*', '`'])
        .enumerate()
        .map(|(index, part)| {
            let style = match (index % 2, part.ends_with('*')) {
                (0, _) => Style::new(),
                (_, true) => theme.strong,
                (_, false) => theme.key,
            };
            Span::styled(part.trim_end_matches(['*', '`']), style)
        });
    spans.collect()
}

/// Draws each entry in the style that it explains, as far as they fit.
pub fn render_legend(canvas: &mut Canvas<'_>, area: Rect, entries: Vec<(Style, String)>) {
    let mut line = Line::default();
    for (style, text) in entries {
        let entry = Span::styled(text, style);
        if line.width() + 2 + entry.width() < area.width.into() {
            line.extend(["  ".into(), entry, " ".into()]);
        }
    }
    canvas.draw_lines(area, &[line]);
}

/// Draws `message` directly above `key_hints_area`. A long message covers the lines above it.
pub fn render_status_message(
    canvas: &mut Canvas<'_>,
    key_hints_area: Rect,
    message: &StatusMessage,
) {
    let width = key_hints_area.width.saturating_sub(2);
    let lines = match message {
        StatusMessage::Info(text) => wrap_text(text, width, canvas.theme.strong),
        StatusMessage::Error(text) => wrap_text(&format!("✗ {text}"), width, canvas.theme.missing),
    };
    let height = lines.len().min(usize::from(key_hints_area.y / 2)) as u16;
    let area = Rect {
        y: key_hints_area.y - height,
        height,
        ..key_hints_area
    };
    Clear.render(area, canvas.buffer);
    canvas.draw_lines(area.inner(Margin::new(1, 0)), &lines);
}

/// Returns the key hints of a dialog's `scopes`.
pub fn build_hint_line(scopes: &[Scope], theme: &Theme) -> Line<'static> {
    let spans = keymap::collect_hints(scopes)
        .into_iter()
        .flat_map(|(keys, label)| {
            [
                "  ".into(),
                Span::styled(keys, theme.key),
                " ".into(),
                label.into(),
            ]
        });
    spans.skip(1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hinted_key_is_bound() {
        let bound_keys: Vec<_> = keymap::iter_bindings(&[Scope::Explorer, Scope::Lesson])
            .map(|binding| binding.format_keys())
            .collect();
        for markup in [EXPLORER_KEY_HINTS, LESSON_KEY_HINTS].concat().concat() {
            for key in markup
                .split('`')
                .skip(1)
                .step_by(2)
                .filter(|&key| key != "arrows")
            {
                assert!(
                    bound_keys
                        .iter()
                        .any(|keys| keys.split(' ').any(|bound| bound == key)),
                    "{key}"
                );
            }
        }
    }
}

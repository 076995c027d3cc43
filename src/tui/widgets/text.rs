//! Fits text into a width.

use ratatui::{
    style::Style,
    text::{Line, Span, Text},
};

use super::theme::Theme;

pub fn wrap_text(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    textwrap::wrap(text, usize::from(width.max(1)))
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// Replaces the start of `text` with an ellipsis if it is wider than `width`.
pub fn truncate_start(text: &str, width: usize) -> String {
    if Span::raw(text).width() <= width {
        return text.into();
    }
    let suffixes = text.char_indices().rev().map(|(offset, _)| &text[offset..]);
    let longest_suffix = suffixes
        .take_while(|suffix| Span::raw(*suffix).width() < width)
        .last();
    format!("…{}", longest_suffix.unwrap_or_default())
}

/// Returns the first of `variants` that is at most `width` columns wide. List the longest first.
pub fn find_first_fitting<'a, T: Clone + Into<Text<'a>>>(
    variants: impl IntoIterator<Item = T>,
    width: u16,
) -> Option<T> {
    variants
        .into_iter()
        .find(|variant| variant.clone().into().width() <= width.into())
}

/// Joins the keys and the label of each of `hints`.
pub fn build_hint_line(
    hints: impl IntoIterator<Item = (String, &'static str)>,
    theme: &Theme,
) -> Line<'static> {
    let spans = hints.into_iter().flat_map(|(keys, label)| {
        [
            "  ".into(),
            Span::styled(keys, theme.key),
            " ".into(),
            label.into(),
        ]
    });
    spans.skip(1).collect()
}

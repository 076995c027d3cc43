//! The syntax around a grid, which determines what a patch may write.

use super::{
    brackets::OPENING,
    fields::{FILLER, is_quote},
    row::parse_delimited_row,
    segments::{Block, SegmentedText},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    Plain,
    /// CSV or TSV.
    Delimited,
    Markdown,
    Latex,
    Json,
    OtherCode,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub language: Language,
    /// Whether the cells are number literals of a program or of JSON.
    pub has_number_literals: bool,
    /// How an empty cell is written, or `None` if it would be a syntax error.
    pub empty_cell: Option<&'static str>,
}

impl Syntax {
    pub fn from_block(source: SegmentedText<'_>, block: &Block) -> Self {
        let text = source.text;
        let rows = &source.segments[block.rows.clone()];
        let first_row = source.get_text(block.rows.start);
        let cells_text = &text[rows[0].span().start..rows[rows.len() - 1].span().end];
        let is_ignored =
            |character: char| character.is_whitespace() || matches!(character, '\\' | FILLER);
        let before = text[..source.get_offset(block.start())].trim_end_matches(is_ignored);
        let is_fenced = before.ends_with("```");
        let is_in_string = !is_fenced
            && (before.ends_with(is_quote) || before.ends_with("\"(") || before.ends_with("\\n"));
        let is_code =
            is_in_string || before.ends_with(OPENING) || rows.iter().any(|row| row.is_in_code);
        let delimiter = parse_delimited_row(first_row).map(|row| row.delimiter);

        let language = if before.contains("\\begin{") {
            Language::Latex
        } else if is_code && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
            Language::Json
        } else if is_code {
            Language::OtherCode
        } else if delimiter == Some('|') || text.contains("```") {
            Language::Markdown
        } else if delimiter.is_some() {
            Language::Delimited
        } else {
            Language::Plain
        };
        let has_number_literals = is_code
            && language != Language::Latex
            && !is_in_string
            && !first_row.starts_with(is_quote);
        let empty_cell = match (language, delimiter) {
            _ if has_number_literals => cells_text.contains("null").then_some("null"),
            (Language::Latex, _) | (_, Some('|' | '│')) => Some(" "),
            (Language::Delimited, _) if block.shape.width() > 1 => Some(""),
            _ => Some("_"),
        };
        Self {
            language,
            has_number_literals,
            empty_cell,
        }
    }

    /// Returns the subject of a clause in a [`PatchError`](super::PatchError).
    pub const fn name(self) -> &'static str {
        match self.language {
            Language::Plain => "this layout",
            Language::Delimited => "this table",
            Language::Markdown => "a Markdown table",
            Language::Latex => "this LaTeX matrix",
            Language::Json => "JSON",
            Language::OtherCode => "this source code",
        }
    }
}

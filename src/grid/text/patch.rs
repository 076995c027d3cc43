//! Writes an edited grid into the text that it came from. Only the cells, the size line and the
//! rules line change.

use std::ops::Range;

use super::{
    error::ParseError,
    fields::{detect_line_break, get_span, is_digit},
    parse::ParsedText,
    read,
    row::Spacing,
    rules_line::set_rules_line,
    segments::{Block, Labels},
    syntax::{Language, Syntax},
    write::format_size_line,
};
use crate::grid::{Digit, Grid, Rules, Size};

/// Why a grid cannot be written into an existing text. It displays as a clause that names every reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PatchError(pub(in crate::grid) String);

impl From<ParseError> for PatchError {
    fn from(error: ParseError) -> Self {
        Self(format!("it cannot be read as a grid ({error})"))
    }
}

pub(in crate::grid) struct PatchedText {
    pub text: String,
    pub omits_rules: bool,
}

/// Implements [`Contents::patch_grid`](crate::grid::file::Contents::patch_grid) on decoded text.
pub(in crate::grid) fn patch_text(
    original: &str,
    size: Option<Size>,
    grid: &Grid,
    rules: Option<Rules>,
) -> Result<PatchedText, PatchError> {
    let parsed = ParsedText::new(original, size)?;
    let [block] = &parsed.blocks[..] else {
        let count = parsed.blocks.len();
        return Err(PatchError(format!("it holds {count} grids")));
    };
    let old = parsed.build_grid(0);
    let mut syntax = Syntax::from_block(parsed.source(), block);
    if parsed.has_objects && syntax.has_number_literals {
        syntax.empty_cell = Some("null");
    }
    let patcher = Patcher {
        original,
        parsed: &parsed,
        block,
        syntax,
    };
    let mut text = patcher.patch_cells(&old.grid, grid)?;

    let mut expected_rules = old.rules.unwrap_or_default();
    let mut omits_rules = false;
    if let Some(rules) = rules.filter(|&rules| rules != expected_rules) {
        if parsed.has_objects && old.rules.is_some() {
            return Err(PatchError("JSON cannot change its rules".into()));
        } else if old.rules.is_some() || syntax.language == Language::Plain {
            set_rules_line(&mut text, rules)?;
            expected_rules = rules;
        } else {
            omits_rules = true;
        }
    }

    check_patched_text(&text, size.map(|_| grid.size()), grid, expected_rules)?;
    Ok(PatchedText { text, omits_rules })
}

/// New cells can change the reading, as when the first row of a narrow grid becomes a size line.
fn check_patched_text(
    text: &str,
    size: Option<Size>,
    grid: &Grid,
    rules: Rules,
) -> Result<(), PatchError> {
    let (expected, result) = (grid.size(), read(text, size));
    let problem = match result.as_deref() {
        Err(error) => format!("be rejected ({error})"),
        Ok([actual]) if actual.grid.size() != expected => {
            format!("be read as {}", actual.grid.size())
        }
        Ok([actual]) if actual.grid != *grid => "be read with other cells".to_owned(),
        Ok([actual]) if actual.rules.unwrap_or_default() != rules => {
            "be read with other rules".to_owned()
        }
        Ok([_]) => return Ok(()),
        Ok(grids) => format!("be read as {} grids", grids.len()),
    };
    Err(PatchError(format!(
        "in its layout, this {expected} grid would {problem}"
    )))
}

struct Patcher<'a> {
    original: &'a str,
    parsed: &'a ParsedText<'a>,
    block: &'a Block,
    syntax: Syntax,
}

/// The text around and between the cells of a grid that is laid out uniformly.
struct CellLayout<'a> {
    /// From the first cell to the last.
    span: Range<usize>,
    cell_separator: &'a str,
    row_separator: &'a str,
}

impl<'a> Patcher<'a> {
    fn patch_cells(&self, old: &Grid, new: &Grid) -> Result<String, PatchError> {
        let mut problems = Vec::new();
        if self.syntax.empty_cell.is_none() && new.digits().contains(&None) && old != new {
            problems.push("hold an empty cell");
        }
        // As a number literal, the row `0154` is octal or a syntax error.
        let is_row_a_literal =
            self.syntax.has_number_literals && self.block.shape.spacing == Spacing::Bare;
        let has_leading_zero = |grid: &Grid| grid.rows().any(|row| row[0] == Some(Digit::ZERO));
        if is_row_a_literal && has_leading_zero(new) && !has_leading_zero(old) {
            problems.push("hold a number with a leading zero");
        }
        let text = if old.size() == new.size() {
            Some(self.replace_changed_cells(new))
        } else {
            self.replace_all_cells(old.size(), new)
        };
        if text.is_none() {
            problems.push("change its shape");
        }
        let subject = self.syntax.name();
        text.filter(|_| problems.is_empty())
            .ok_or_else(|| PatchError(format!("{subject} cannot {}", problems.join(" or "))))
    }

    fn push_cell(&self, text: &mut String, cell: Option<Digit>) {
        match cell {
            Some(digit) => text.push(digit.to_char()),
            None => text.push_str(self.syntax.empty_cell.unwrap_or_default()),
        }
    }

    fn replace_changed_cells(&self, new: &Grid) -> String {
        let mut text = String::with_capacity(self.original.len());
        let mut copied_end = 0;
        let mut new_cells = new.digits().iter().copied();
        self.parsed.for_each_cell(self.block, |old_cell, span| {
            let new_cell = new_cells.next().expect("the sizes are equal");
            if old_cell == new_cell {
                return;
            }
            text.push_str(&self.original[copied_end..span.start]);
            self.push_cell(&mut text, new_cell);
            let field = &self.original[span.clone()];
            copied_end = if field != &self.parsed.masked_text[span.clone()] {
                // The cell is inserted before a comment in a blank field, so the comment is preserved.
                span.start
            } else if let (Some(_), Some(suffix)) = (new_cell, field.strip_prefix(is_digit)) {
                // `7.0` becomes `3.0`.
                span.end - suffix.len()
            } else {
                span.end
            };
        });
        text + &self.original[copied_end..]
    }

    /// Returns the text with a grid of another size, or `None` if other text would be lost or wrong.
    fn replace_all_cells(&self, old_size: Size, new: &Grid) -> Option<String> {
        let layout = self.find_layout(old_size, new.size())?;
        let masked = &*self.parsed.masked_text;
        let (before, after) = (&masked[..layout.span.start], &masked[layout.span.end..]);
        let states_old_size = match self.syntax.language {
            Language::Plain | Language::Delimited => false,
            Language::Markdown => masked[layout.span.clone()].contains('|'),
            Language::Latex => before.contains("{array}") || before.contains("{tabular}"),
            // As in `int grid[4][4]` or `.reshape(4, 4)`.
            Language::Json | Language::OtherCode => {
                let is_array = self.parsed.has_objects || before.trim_end().ends_with('{');
                is_array || before.contains(is_digit) || after.contains(is_digit)
            }
        };
        if states_old_size {
            return None;
        }

        let mut text = self.original[..layout.span.start].to_owned();
        if let Some(index) = self.block.size_line {
            let numbers = self
                .parsed
                .source()
                .get_text(index)
                .trim_matches(|character| !is_digit(character));
            let separator = match numbers.trim_matches(is_digit) {
                "" => " ",
                separator => separator,
            };
            text.replace_range(
                get_span(masked, numbers),
                &format_size_line(new.size(), separator),
            );
        }
        for (row_index, row) in new.rows().enumerate() {
            for (column_index, &cell) in row.iter().enumerate() {
                match (row_index, column_index) {
                    (0, 0) => {}
                    (_, 0) => text.push_str(layout.row_separator),
                    _ => text.push_str(layout.cell_separator),
                }
                self.push_cell(&mut text, cell);
            }
        }
        Some(text + &self.original[layout.span.end..])
    }

    /// Returns `None` unless all cells and all rows are separated alike, with no comment between.
    fn find_layout(&self, old_size: Size, new_size: Size) -> Option<CellLayout<'a>> {
        let mut span: Option<Range<usize>> = None;
        let (mut cell_separator, mut row_separator) = (None, None);
        let mut is_uniform = self.parsed.segments[self.block.rows.start].labels == Labels::Absent;
        let mut index = 0_usize;
        self.parsed.for_each_cell(self.block, |_, cell_span| {
            let span = span.get_or_insert(cell_span.clone());
            if index > 0 {
                let actual = &self.original[span.end..cell_span.start];
                let starts_row = index.is_multiple_of(old_size.columns());
                let expected = if starts_row {
                    &mut row_separator
                } else {
                    &mut cell_separator
                };
                is_uniform &= *expected.get_or_insert(actual) == actual;
            }
            span.end = cell_span.end;
            index += 1;
        });
        let span = span?;
        let has_comment = self.original[span.clone()] != self.parsed.masked_text[span.clone()];
        // A single row or column shows no separator to copy. Only a plain file has a default.
        let is_plain = self.syntax.language == Language::Plain;
        let is_table = is_plain || self.syntax.language == Language::Delimited;
        let default_cell_separator = (is_plain || new_size.columns() == 1).then_some(" ");
        let default_row_separator =
            (is_table || new_size.rows() == 1).then(|| detect_line_break(self.original));
        (is_uniform && !has_comment).then_some(CellLayout {
            span,
            cell_separator: cell_separator.or(default_cell_separator)?,
            row_separator: row_separator.or(default_row_separator)?,
        })
    }
}

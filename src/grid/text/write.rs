//! Writes a grid in one of the standard formats.

use super::{blocks::FLATTENED_WIDTH, rules_line};
use crate::grid::{Grid, Rules, Size, get_cell_char};

/// How a grid is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A size line, then rows of digits separated by spaces.
    #[default]
    Contest,
    /// Rows without spaces, as Baekjoon 18789 requires.
    Bare,
    /// Tab-separated values with no size line. An empty cell is a blank field.
    Tsv,
    /// A JSON list of rows. An empty cell is `null`.
    Json,
}

/// Returns the text of `grid`, which reads back as the same grid. [`Format::Tsv`] declares no size,
/// so reading it may need one, as when an outer row is empty.
pub fn write(grid: &Grid, format: Format) -> String {
    let size = grid.size();
    let has_empty_row = grid.rows().any(|row| row.iter().all(Option::is_none));
    let size_line = format_size_line(size, " ") + "\n";
    // A row of one or two digits could be read as a size line, and a row of 112 as a grid.
    let needs_size_line = size.columns() <= 2 || size.columns() == FLATTENED_WIDTH || has_empty_row;
    match format {
        Format::Contest => join_cells(grid, [&size_line, " ", "\n", "\n"], "_"),
        Format::Bare if needs_size_line => join_cells(grid, [&size_line, "", "\n", "\n"], "_"),
        Format::Bare => join_cells(grid, ["", "", "\n", "\n"], "_"),
        // In a single column, a blank field would be a blank line.
        Format::Tsv if size.columns() == 1 => join_cells(grid, ["", "", "\n", "\n"], "_"),
        Format::Tsv => join_cells(grid, ["", "\t", "\n", "\n"], ""),
        // A row of only `null` is accepted on a line of its own.
        Format::Json if has_empty_row => join_cells(grid, ["[\n[", ",", "],\n[", "]\n]\n"], "null"),
        Format::Json => join_cells(grid, ["[[", ",", "],[", "]]\n"], "null"),
    }
}

fn join_cells(
    grid: &Grid,
    [prefix, cell_separator, row_separator, suffix]: [&str; 4],
    empty_cell: &str,
) -> String {
    let mut text = Vec::with_capacity(2 * grid.size().cell_count() + prefix.len() + suffix.len());
    text.extend(prefix.bytes());
    for row in grid.rows() {
        if let ("_", &[separator]) = (empty_cell, cell_separator.as_bytes()) {
            // A fixed length per cell avoids a capacity check for each byte.
            text.extend(
                row.iter()
                    .flat_map(|&cell| [get_cell_char(cell) as u8, separator]),
            );
        } else {
            for cell in row {
                match cell {
                    Some(digit) => text.push(b'0' + digit.value()),
                    None => text.extend(empty_cell.bytes()),
                }
                // Every cell separator is at most one byte, and `push` is faster than a copy.
                text.extend(cell_separator.bytes().next());
            }
        }
        text.truncate(text.len() - cell_separator.len());
        text.extend(row_separator.bytes());
    }
    text.truncate(text.len() - row_separator.len());
    text.extend(suffix.bytes());
    String::from_utf8(text).expect("cells and separators are ASCII")
}

/// Like [`write()`]. In [`Format::Contest`], a last line names `rules` unless they are the default.
pub fn write_with_rules(grid: &Grid, rules: Rules, format: Format) -> String {
    let text = write(grid, format);
    match rules_line::format_rules(rules) {
        Some(line) if format == Format::Contest => text + "# " + &line + "\n",
        _ => text,
    }
}

/// Returns `N` for a square, and `ROWS COLUMNS` for any other size.
pub(super) fn format_size_line(size: Size, separator: &str) -> String {
    let (rows, columns) = (size.rows(), size.columns());
    if rows == columns {
        rows.to_string()
    } else {
        format!("{rows}{separator}{columns}")
    }
}

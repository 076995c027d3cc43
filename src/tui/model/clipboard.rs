//! Copying cells, and interpreting pasted text.

use anyhow::{Context, Result, ensure};

use super::workspace::Document;
use crate::{
    grid::{
        Digit, EMPTY, Grid, Region,
        text::{self, Format},
    },
    storage::format_size_report,
    tui::{
        action::{Action, EditCommand, Effect, FileCommand, TerminalCommand},
        keymap,
    },
};

/// Terminals silently drop long OSC 52 requests, so larger copies stay within the explorer.
const MAX_EXPORTED_CELLS: usize = 500 * 500;
/// A shorter line is always typed. A longer one may be a size and a whole grid.
const MIN_ONE_LINE_GRID_LENGTH: usize = 10;

/// The last copied cells. Not every terminal lets a program set the system clipboard, so the
/// explorer stores them too.
#[derive(Default)]
pub struct Clipboard {
    cells: Option<Grid>,
}

impl Clipboard {
    /// Copies the selection as tab-separated values, which spreadsheets paste as cells, or else the
    /// whole grid in the contest format.
    pub fn copy_cells(&mut self, document: &Document) -> Vec<Effect> {
        let selection = document.selection.region();
        let region = selection.unwrap_or(Region::from_size(document.grid.size()));
        let cells = self
            .cells
            .insert(document.grid.window(region.corner, region.size));
        let (size, key) = (region.size, keymap::format_key_for(&Action::PasteCopied));
        let message = format!("Copied {size} cells; {key} lays them at the cursor.");
        if size.cell_count() > MAX_EXPORTED_CELLS {
            return vec![Effect::ShowMessage(
                message + " For other programs that is too many: save them.",
            )];
        }
        let text = match selection {
            Some(_) => text::write(cells, Format::Tsv),
            None => text::write_with_rules(cells, document.rules, Format::Contest),
        };
        vec![
            Effect::Terminal(TerminalCommand::Copy(text)),
            Effect::ShowMessage(message),
        ]
    }

    /// Returns the edit that pastes the stored cells.
    pub fn paste_cells(&self) -> Result<Action> {
        let cells = self.cells.clone();
        let cells = cells
            .context("nothing has been copied here; the terminal's own paste brings other text")?;
        Ok(Action::Edit(EditCommand::Paste(cells, None)))
    }

    /// Maps text from the terminal to an action. One line of cells is typed at the cursor. A grid is
    /// pasted at the corner of `selection`, or else opened as a new document.
    pub fn interpret_paste(&self, text: String, selection: Option<Region>) -> Result<Action> {
        if let Some(cells) = parse_single_row(&text) {
            if let [Some(digit)] = cells[..] {
                return Ok(Action::Edit(EditCommand::TypeDigit(digit)));
            }
            let has_several_rows = |grid: Grid| grid.size().rows() > 1;
            let is_whole_grid =
                cells.len() >= MIN_ONE_LINE_GRID_LENGTH && text.parse().is_ok_and(has_several_rows);
            if selection.is_none() && !is_whole_grid {
                return Ok(Action::Edit(EditCommand::TypeCells(cells)));
            }
        }
        if selection.is_none() {
            return Ok(Action::File(FileCommand::Paste(text)));
        }
        // A narrow copy can be ambiguous as text, but its cells are known.
        if let Some(cells) = &self.cells
            && text::write(cells, Format::Tsv).lines().eq(text.lines())
        {
            return self.paste_cells();
        }
        let mut grids = text::read(&text, None).context("cannot use the paste")?;
        let count = grids.len();
        ensure!(
            count == 1,
            "the paste holds {count} grids, and a selection takes one"
        );
        let size_report = format_size_report(&grids);
        Ok(Action::Edit(EditCommand::Paste(
            grids.remove(0).grid,
            size_report,
        )))
    }
}

/// Parses one line of cells. As in a file, a blank field between tabs or commas is an empty cell.
fn parse_single_row(text: &str) -> Option<Vec<Option<Digit>>> {
    let line = text.trim_matches([' ', '\r', '\n']);
    let line = line.strip_suffix(',').unwrap_or(line);
    if line.is_empty() {
        return None;
    }
    let mut cells = Vec::new();
    for field in line.split(['\t', ',']) {
        if field.trim_matches(' ').is_empty() {
            cells.push(None);
        }
        for character in field.chars().filter(|&character| character != ' ') {
            cells.push(match character {
                EMPTY => None,
                _ => Some(Digit::from_char(character)?),
            });
        }
    }
    Some(cells)
}

//! What each edit command does to the workspace and to the cursor.

use anyhow::{Context, Result, ensure};
use rand::RngExt;

use super::{
    Model,
    typing::TypedCell,
    workspace::{Document, Origin},
};
use crate::{
    grid::{Axis, Cell, Digit, Grid, RandomGridSpec, Region, Rules, SEED_LIMIT, Size, Transform},
    storage::Puzzle,
    tui::{
        action::{Action, EditCommand, InsertSide, Motion},
        keymap,
    },
};

impl Model {
    /// Returns the status message, if there is one. On `Err` nothing has changed.
    pub fn apply_edit(&mut self, command: EditCommand) -> Result<Option<String>> {
        let (cursor, rules) = (self.cursor(), self.workspace.rules());
        match command {
            EditCommand::TypeDigit(digit) => return Ok(self.type_cell(Some(digit))),
            EditCommand::TypeEmpty => return Ok(self.type_cell(None)),
            EditCommand::Backspace => self.restore_typed_cell(),
            EditCommand::SkipComma => {}
            EditCommand::SkipSpace => _ = self.typing.consume_separator(),
            EditCommand::NextRow => {
                let row = self.typing.consume_separator().unwrap_or(cursor).row + 1;
                self.set_cursor(Cell::new(row % self.workspace.size().rows(), 0));
            }
            EditCommand::TypeCells(cells) => self.type_cells(&cells)?,
            EditCommand::Clear => self.fill_selection_or_cursor(None),
            EditCommand::Paste(grid, size_report) => {
                return Ok(self.paste_grid(&grid).or(size_report));
            }
            EditCommand::SetCell(cell, digit) => {
                self.workspace.set_cell(cell, Some(digit));
                self.set_cursor(cell);
            }
            EditCommand::Undo => {
                let has_undone = self.workspace.undo_step().is_some();
                return Ok((!has_undone).then(|| "Nothing to undo.".into()));
            }
            EditCommand::Redo => {
                let has_redone = self.workspace.redo_step().is_some();
                return Ok((!has_redone).then(|| "Nothing to redo.".into()));
            }
            EditCommand::InsertLine(axis, side) => self.insert_line(axis, side)?,
            EditCommand::DeleteLine(axis) => return self.delete_line(axis).map(Some),
            EditCommand::Resize(size) => self.workspace.resize_grid(size)?,
            EditCommand::Grow => self.grow_grid()?,
            EditCommand::Shrink => return self.shrink_grid(),
            EditCommand::Transform(transform) => self.apply_transform(transform)?,
            EditCommand::ToggleRule(rule) => self.workspace.set_rules(rules.with_toggled(rule))?,
            EditCommand::Randomize => return self.randomize_cells(),
            EditCommand::OpenRandom(spec) => {
                return self.open_grid(spec.generate_grid(), rules, Origin::Random(spec));
            }
            EditCommand::OpenGenerated(grid) => {
                return self.open_grid(grid, rules, Origin::ExactAnswer);
            }
            EditCommand::OpenEmpty(size) => {
                return self.open_grid(Grid::new_empty(size), rules, Origin::New);
            }
            EditCommand::OpenExample(example) => {
                // The record for the current rules keeps them, even if they count from 0.
                let record = self.document().find_record();
                let is_current_record = record.is_some_and(|record| record.example == *example);
                let rules = if is_current_record {
                    rules
                } else {
                    example.rules()
                };
                return self.open_grid(example.grid(), rules, Origin::Example(example.name));
            }
        }
        Ok(None)
    }

    fn fill_selection_or_cursor(&mut self, digit: Option<Digit>) {
        match self.selected_region() {
            Some(region) => {
                let cells = vec![digit; region.size.cell_count()];
                self.workspace
                    .apply_patch(region.corner, Grid::new(region.size, cells));
            }
            None => self.workspace.set_cell(self.cursor(), digit),
        }
    }

    /// Returns a message if the cursor wraps, since the next digit would overwrite the first cell.
    fn type_cell(&mut self, digit: Option<Digit>) -> Option<String> {
        let (cursor, old_generation) = (self.cursor(), self.workspace.generation());
        self.fill_selection_or_cursor(digit);
        if self.selected_region().is_none() {
            let generation = self.workspace.generation();
            let typed = TypedCell {
                cell: cursor,
                is_changed: generation != old_generation,
            };
            self.typing
                .push(typed, [old_generation, generation], self.spawner.now());
            self.apply_motion(Motion::NextCell);
        }
        let has_wrapped = self.cursor() < cursor;
        has_wrapped.then(|| "That was the last cell, so the cursor is back at the first.".into())
    }

    fn restore_typed_cell(&mut self) {
        let Some(typed) = self.typing.pop(self.workspace.generation()) else {
            return self.apply_motion(Motion::PreviousCell);
        };
        if typed.is_changed {
            self.workspace.undo_step();
        }
        self.typing.set_generation(self.workspace.generation());
        self.set_cursor(typed.cell);
    }

    fn type_cells(&mut self, cells: &[Option<Digit>]) -> Result<()> {
        let (size, cursor) = (self.workspace.size(), self.cursor());
        let (start_index, count) = (size.cell_index(cursor), cells.len());
        let capacity = size.cell_count() - start_index;
        ensure!(
            count <= capacity,
            "{count} digits do not fit into the {capacity} cells from the cursor on"
        );
        let last_offset = count.checked_sub(1).context("there is nothing to type")?;
        let last_cell = size.cell_at(start_index + last_offset);

        // Cells that continue past the end of a row need a patch of whole rows.
        let region = if last_cell.row == cursor.row {
            Region::between(cursor, last_cell)
        } else {
            Region::between(
                Cell::new(cursor.row, 0),
                Cell::new(last_cell.row, size.columns() - 1),
            )
        };
        let window = self.workspace.grid().window(region.corner, region.size);
        let mut patch = window.digits().to_vec();
        patch[cursor.column - region.corner.column..][..count].copy_from_slice(cells);
        self.workspace
            .apply_patch(region.corner, Grid::new(region.size, patch));
        self.set_cursor(last_cell);
        self.apply_motion(Motion::NextCell);
        Ok(())
    }

    /// Returns a message if part of `grid` falls outside the document.
    fn paste_grid(&mut self, grid: &Grid) -> Option<String> {
        let selection = self.selected_region();
        let corner = selection.map_or(self.cursor(), |region| region.corner);
        let size = grid.size();
        let last_cell = Region { corner, size }.last_cell();
        let clipped_size =
            Region::between(corner, self.workspace.size().clamp_cell(last_cell)).size;
        let patch = grid.window(Cell::default(), clipped_size);
        self.workspace.apply_patch(corner, patch);
        (clipped_size != size)
            .then(|| format!("Only {clipped_size} of those {size} cells fit here."))
    }

    fn insert_line(&mut self, axis: Axis, side: InsertSide) -> Result<()> {
        let cursor = self.cursor();
        let index = cursor.coordinate_on(axis) + usize::from(side == InsertSide::After);
        self.workspace.insert_line(axis, index)?;
        let cell_in_line = match axis {
            Axis::Row => Cell::new(index, cursor.column),
            Axis::Column => Cell::new(cursor.row, index),
        };
        self.set_cursor(cell_in_line);
        Ok(())
    }

    fn delete_line(&mut self, axis: Axis) -> Result<String> {
        let cursor = self.cursor();
        self.workspace.remove_line(axis)?;
        Ok(format_deletion_message(&match axis {
            Axis::Row => format!("row {}", cursor.row + 1),
            Axis::Column => format!("column {}", cursor.column + 1),
        }))
    }

    fn grow_grid(&mut self) -> Result<()> {
        let size = self.workspace.size();
        let size = Size::new(size.rows() + 1, size.columns() + 1)?;
        let document = self.document();
        let digits = document.random_digits();
        let adds_empty_cells =
            document.origin == Origin::New || document.grid.digits().iter().all(Option::is_none);
        let create_patch = |size| {
            if adds_empty_cells {
                return Grid::new_empty(size);
            }
            let seed = self.seeds.random_range(0..SEED_LIMIT);
            RandomGridSpec { size, seed, digits }.generate_grid()
        };
        Ok(self.workspace.resize_and_fill(size, create_patch)?)
    }

    fn shrink_grid(&mut self) -> Result<Option<String>> {
        let size = self.workspace.size();
        let size = Size::new(size.rows() - 1, size.columns() - 1)?;
        self.workspace.resize_and_fill(size, Grid::new_empty)?;
        let has_user_edits = self.document().has_user_edits;
        Ok(has_user_edits.then(|| format_deletion_message("the last row and column")))
    }

    fn apply_transform(&mut self, transform: Transform) -> Result<()> {
        match self.selected_region() {
            Some(region) if region.size != self.workspace.size() => {
                let mut patch = self.workspace.grid().window(region.corner, region.size);
                patch.transform(transform);
                ensure!(
                    patch.size() == region.size,
                    "only a square selection can be turned; Esc lets go of it"
                );
                self.workspace.apply_patch(region.corner, patch);
            }
            _ => self.workspace.apply_transform(transform),
        }
        Ok(())
    }

    fn randomize_cells(&mut self) -> Result<Option<String>> {
        let selection = self.selected_region();
        let spec = RandomGridSpec {
            size: selection.map_or(self.workspace.size(), |region| region.size),
            seed: self.draw_seed(),
            digits: self.document().random_digits(),
        };
        let Some(region) = selection else {
            return self.apply_edit(EditCommand::OpenRandom(spec));
        };
        self.workspace
            .apply_patch(region.corner, spec.generate_grid());
        Ok(None)
    }

    /// Opens a new document. If the previous one is unsaved, the message says how to return to it.
    fn open_grid(&mut self, grid: Grid, rules: Rules, origin: Origin) -> Result<Option<String>> {
        rules.admit(grid.size())?;
        let was_unsaved = self.document().is_unsaved();
        let mut document = Document::new(Puzzle::new(grid, rules), origin);
        // Successive random grids keep the scroll position.
        if matches!(origin, Origin::Random(_) | Origin::ExactAnswer) {
            document.set_cursor(self.cursor());
        }
        self.workspace.open_document(document);
        let key = keymap::format_key_for(&Action::Edit(EditCommand::Undo));
        Ok(was_unsaved.then(|| format!("This is another grid. Press {key} to go back to yours.")))
    }
}

fn format_deletion_message(description: &str) -> String {
    let key = keymap::format_key_for(&Action::Edit(EditCommand::Undo));
    format!("Deleted {description}. Press {key} to undo.")
}

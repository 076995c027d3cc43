//! The Edits view: every single edit that raises the answer, and the result of each digit in the
//! cursor's cell.

use std::{cmp::Ordering, sync::Arc};

use ratatui::{
    layout::Rect,
    style::Style,
    text::{Line, Span},
};

use super::{View, draw_placeholder, format_item_keys, step_through_highlights};
use crate::{
    engine::{CellSet, Number, ScoredEdit, WhatIf, count_digits},
    grid::{Cell, Digit, get_cell_char},
    tui::{
        action::{Action, CandidateCommand, EditCommand, Motion, ViewCommand},
        model::{Generation, Model},
        panels::grid::{CellHighlights, Highlight},
        tasks::{AsyncMemo, Scheduling},
        widgets::{Canvas, Theme, split_top, wrap_text},
    },
};

const MAX_TABLE_COLUMNS: usize = 5;

/// Every edit that raises the answer, best first, and the cells of those edits.
struct Improvements {
    edits: Vec<ScoredEdit>,
    cells: CellSet,
}

#[derive(Default)]
pub struct EditsView {
    improvements: AsyncMemo<Generation, Improvements>,
    /// The answer for each digit in the cursor's cell.
    cursor_answers: AsyncMemo<(Generation, Cell), Vec<Number>>,
    selected_index: usize,
}

impl EditsView {
    fn selected_edit(&self) -> Option<ScoredEdit> {
        let edits = &self.improvements.value()?.edits;
        edits.get(self.selected_index).copied()
    }

    /// Builds the table of answers for the cursor's cell, in as few rows as fit in `width`.
    fn build_cursor_section(
        &self,
        model: &Model,
        sensitivity: &WhatIf,
        width: u16,
        theme: &Theme,
    ) -> Vec<Line<'static>> {
        let cursor = model.cursor();
        let mut lines = wrap_text("\nEach digit at the cursor gives:", width, theme.strong);

        let entry_width = count_digits(sensitivity.answer()) + 8;
        let row_count =
            10_usize.div_ceil((usize::from(width) / entry_width).clamp(1, MAX_TABLE_COLUMNS));
        let mut table = vec![Line::default(); row_count];
        for (digit, &answer) in Digit::iter().zip(self.cursor_answers.value().into_iter().flatten())
        {
            let is_current = Some(digit) == model.workspace.grid()[cursor];
            let style = if is_current {
                theme.cursor
            } else {
                theme.strong
            };
            let label = Span::styled(digit.to_string(), style);
            let result = build_answer_span(answer, sensitivity.answer(), theme);
            let padding = " ".repeat(entry_width.saturating_sub(result.width() + 3).max(1));
            table[digit.index() % row_count].extend([label, ": ".into(), result, padding.into()]);
        }
        lines.extend(table);

        let dependency = match sensitivity.find_min_dependent_number(cursor) {
            Some(number) => {
                format!("Changing this cell can lose {number}: every walk for it passes here.")
            }
            None => "Changing this cell loses no smaller number.".into(),
        };
        lines.extend(wrap_text(&dependency, width, Style::new()));
        lines
    }
}

impl View for EditsView {
    fn update_tasks(&mut self, model: &Model, _: Rect) {
        let Some(sensitivity) = model.analysis.sensitivity() else {
            return self.cancel_tasks();
        };
        let (generation, cell) = (model.workspace.generation(), model.cursor());
        let (size, spawner) = (model.workspace.size(), &model.spawner);
        self.improvements.request_value(generation, || {
            let sensitivity = Arc::clone(sensitivity);
            spawner.spawn_task("improvements", Scheduling::Foreground, move |task| {
                let edits = sensitivity.best_edits(usize::MAX, &task.control)?;
                let mut cells = CellSet::new_empty(size);
                for edit in &edits {
                    cells.set_member(edit.cell, true);
                }
                Ok(Improvements { edits, cells })
            })
        });
        self.cursor_answers.request_value((generation, cell), || {
            let sensitivity = Arc::clone(sensitivity);
            spawner.spawn_task("cursor answers", Scheduling::Foreground, move |task| {
                Digit::iter()
                    .map(|digit| sensitivity.compute_answer_after(cell, digit, &task.control))
                    .collect()
            })
        });
    }

    fn cancel_tasks(&mut self) {
        *self = Self::default();
    }

    fn is_loading(&self, model: &Model) -> bool {
        model.analysis.is_sensitivity_loading() || self.improvements.is_loading()
    }

    fn build_highlights<'a>(&'a self, model: &'a Model) -> CellHighlights<'a> {
        let mut highlights = CellHighlights::default();
        if let (Some(selected), Some(improvements)) =
            (self.selected_edit(), self.improvements.value())
        {
            highlights.cells.insert(selected.cell, Highlight::Primary);
            highlights.add_legend(Highlight::Primary, "the chosen edit");
            highlights.add_set(&improvements.cells, Highlight::Match, "an edit here helps");
        }
        if let Some(sensitivity) = model.analysis.sensitivity() {
            highlights.add_set(
                sensitivity.critical_cells(),
                Highlight::Critical,
                "an edit can lose a number",
            );
        }
        highlights
    }

    fn handle_command(&mut self, command: ViewCommand, model: &Model) -> Option<Action> {
        let Some(edit) = self.selected_edit() else {
            return step_through_highlights(&self.build_highlights(model), command, model.cursor());
        };
        let count = self.improvements.value()?.edits.len();
        self.selected_index = match command {
            ViewCommand::Apply => {
                return Some(Action::Edit(EditCommand::SetCell(edit.cell, edit.digit)));
            }
            ViewCommand::SelectRow(index) => index,
            // The first step moves the cursor to the edit that is already selected.
            ViewCommand::StepItem(_) if edit.cell != model.cursor() => self.selected_index,
            ViewCommand::StepItem(direction) => {
                direction.get_wrapped_index(self.selected_index, count)
            }
            _ => return None,
        };
        Some(Action::Move(Motion::To(self.selected_edit()?.cell)))
    }

    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        let (inner, theme) = (canvas.draw_panel(panel), canvas.theme);
        let (Some(sensitivity), Some(Improvements { edits, .. })) =
            (model.analysis.sensitivity(), self.improvements.value())
        else {
            return draw_placeholder(canvas, inner, model, "Trying edits…");
        };
        let answer = sensitivity.answer();
        let heading = wrap_text(&format_summary(edits, answer), inner.width, theme.strong);
        let mut cursor_section = self.build_cursor_section(model, sensitivity, inner.width, theme);
        // Enter applies the selected edit, so its row takes precedence over the other sections.
        if !edits.is_empty() && heading.len() + cursor_section.len() >= inner.height.into() {
            cursor_section.clear();
        }
        // The list of critical numbers gets one row, and whatever the list of edits leaves.
        let list_capacity = usize::from(inner.height)
            .saturating_sub(heading.len() + cursor_section.len() + 1)
            .max(1);
        let (heading_area, rest) = split_top(inner, heading.len());
        let (list_area, rest) = split_top(rest, edits.len().min(list_capacity));
        let (cursor_area, critical_area) = split_top(
            rest,
            cursor_section.len() + usize::from(list_capacity > edits.len()),
        );
        canvas.draw_lines(heading_area, &heading);
        canvas.draw_lines(cursor_area, &cursor_section);

        let cell_width = model.workspace.size().last_cell().to_string().len();
        canvas.draw_list(&[list_area], edits.len(), self.selected_index, |index| {
            let (edit, grid) = (edits[index], model.workspace.grid());
            let (cell, old_digit) = (edit.cell.to_string(), get_cell_char(grid[edit.cell]));
            let change = format!("{cell:cell_width$}  {old_digit} → {}  ", edit.digit);
            let line = Line::from(change) + build_answer_span(edit.answer, answer, theme);
            (line, Action::View(ViewCommand::SelectRow(index)))
        });
        draw_critical_numbers(canvas, critical_area, sensitivity);
        let [next_key, apply_key] = format_item_keys();
        let caption = if edits.is_empty() {
            format!("{next_key}: next marked cell")
        } else {
            let (number, count) = (self.selected_index + 1, edits.len());
            format!("{number} of {count}   {next_key}: next edit   {apply_key}: make it")
        };
        canvas.draw_caption(panel, &caption);
    }
}

fn format_summary(edits: &[ScoredEdit], answer: Number) -> String {
    let Some(best) = edits.first().map(|edit| edit.answer) else {
        return format!("No single edit raises the answer above {answer}.");
    };
    let best_count = edits.partition_point(|edit| edit.answer == best);
    match (edits.len(), best_count) {
        (1, _) => format!("One edit raises the answer, to {best}."),
        (count, 1) => format!("{count} edits raise the answer; the best to {best}."),
        (count, _) if count == best_count => {
            format!("{count} edits raise the answer, all to {best}.")
        }
        (count, _) => format!("{count} edits raise the answer; {best_count} tie at {best}."),
    }
}

/// Lists the numbers below the answer that depend on a single cell. A click explains one.
fn draw_critical_numbers(canvas: &mut Canvas<'_, Action>, area: Rect, sensitivity: &WhatIf) {
    const LABEL: &str = "Some edit can lose:";
    let (theme, numbers) = (canvas.theme, sensitivity.critical_numbers());
    if numbers.is_empty() {
        return canvas.draw_paragraph(area, "No single edit can lower the answer.", theme.strong);
    }
    canvas.draw_text(area, (0, 0), LABEL, theme.strong);
    let (mut x, mut y) = (LABEL.len() + 1, 0);
    for (index, &(number, _)) in numbers.iter().enumerate() {
        let text = number.to_string();
        let overflow = format!("and {} more", numbers.len() - index);
        let is_last_row = y + 1 >= usize::from(area.height);
        let reserved_width = if is_last_row && index + 1 < numbers.len() {
            overflow.len() + 1
        } else {
            0
        };
        if x + text.len() + reserved_width > area.width.into() {
            if is_last_row {
                return canvas.draw_text(area, (x, y), &overflow, theme.faint);
            }
            (x, y) = (0, y + 1);
        }
        let label = Span::styled(&text, Highlight::Critical.get_style(theme));
        canvas.draw_button(area, (x, y), label, CandidateCommand::GoTo(number).into());
        x += text.len() + 1;
    }
}

/// Returns `new_answer` with a symbol that compares it with `current_answer`.
fn build_answer_span(new_answer: Number, current_answer: Number, theme: &Theme) -> Span<'static> {
    match new_answer.cmp(&current_answer) {
        Ordering::Greater => Span::styled(format!("▲ {new_answer}"), theme.spelled.bold()),
        Ordering::Equal => Span::styled(format!("  {new_answer}"), theme.faint),
        Ordering::Less => Span::styled(format!("▼ {new_answer}"), theme.missing.not_bold()),
    }
}

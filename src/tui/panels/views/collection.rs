//! The Grids view: the grids of a file, pipe or paste that holds several, with their answers.

use std::{cmp::Reverse, sync::Arc};

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Rect,
    },
    text::Line,
    widgets::{HighlightSpacing, Row, StatefulWidget, Table, TableState},
};

use super::{View, format_item_keys};
use crate::{
    engine::{Board, Canceled, Number, count_digits},
    tui::{
        action::{Action, DocumentId, ViewCommand, ViewId},
        model::{CollectionEntry, GridCollection, Model, Workspace},
        tasks::{Scheduling, TaskContext, TaskHandle, take_newest_value},
        widgets::{Canvas, find_first_fitting},
    },
};

/// The rows taken by the panel's border and the table's header.
const OVERHEAD_HEIGHT: u16 = 3;

/// The answers of a prefix of the collection.
#[derive(Default)]
struct CollectionAnswers {
    answers: Vec<Number>,
    /// Indices into `answers`, by descending answer. The task sorts them, so that no key waits for it.
    ranking: Vec<usize>,
}

impl CollectionAnswers {
    fn new(answers: Vec<Number>) -> Self {
        let mut ranking: Vec<_> = (0..answers.len()).collect();
        ranking.sort_by_key(|&index| Reverse(answers[index]));
        Self { answers, ranking }
    }
}

#[derive(Default)]
pub struct CollectionView {
    /// The collection to which the other fields belong.
    collection_id: Option<DocumentId>,
    is_sorted_by_answer: bool,
    solved: CollectionAnswers,
    task: Option<TaskHandle<CollectionAnswers>>,
}

impl CollectionView {
    /// Returns the entry of the active document, and resets the view if its collection is another one.
    fn track_collection<'a>(&mut self, model: &'a Model) -> Option<&'a CollectionEntry> {
        let entry = model.document().collection_entry.as_ref()?;
        if self.collection_id != Some(entry.collection.id) {
            *self = Self::default();
            self.collection_id = Some(entry.collection.id);
        }
        Some(entry)
    }

    /// Returns the entry indices of the first rows. Each later row shows the entry of its own index.
    fn ranking(&self) -> &[usize] {
        if self.is_sorted_by_answer {
            &self.solved.ranking
        } else {
            &[]
        }
    }

    fn get_entry_index(&self, row_index: usize) -> usize {
        self.ranking().get(row_index).copied().unwrap_or(row_index)
    }

    fn find_row_index(&self, entry_index: usize) -> usize {
        let row_index = self
            .ranking()
            .iter()
            .position(|&index| index == entry_index);
        row_index.unwrap_or(entry_index)
    }

    fn build_entry_row(&self, entry: &CollectionEntry, workspace: &Workspace) -> Row<'static> {
        let size = entry.collection.puzzles[entry.index].grid.size();
        let answer = self.solved.answers.get(entry.index);
        let answer = answer.map_or("…".into(), ToString::to_string);
        let state = match workspace.find_document(entry.document_id()) {
            Some(document) if document.is_unsaved() => "unsaved",
            Some(document) if document.file.is_some() => "saved",
            _ => "",
        };
        build_row(
            [(entry.index + 1).to_string(), size.to_string(), answer],
            state,
        )
    }
}

impl View for CollectionView {
    fn update_tasks(&mut self, model: &Model, _: Rect) {
        let Some(entry) = self.track_collection(model) else {
            return;
        };
        if let Some(solved) = take_newest_value(&mut self.task) {
            self.solved = solved;
        }
        if self.task.is_none() && self.solved.answers.len() < entry.collection.puzzles.len() {
            let (collection, answers) =
                (Arc::clone(&entry.collection), self.solved.answers.clone());
            self.task = Some(model.spawner.spawn_task(
                "collection",
                Scheduling::Foreground,
                move |task| solve_remaining(&collection, answers, task),
            ));
        }
    }

    /// The answers are kept, and the next task continues after them.
    fn cancel_tasks(&mut self) {
        self.task = None;
    }

    fn is_loading(&self, _: &Model) -> bool {
        false
    }

    fn handle_command(&mut self, command: ViewCommand, model: &Model) -> Option<Action> {
        let entry = self.track_collection(model)?;
        let row_index = self.find_row_index(entry.index);
        let row_count = entry.collection.puzzles.len();
        let new_row_index = match command {
            ViewCommand::Apply => return Some(Action::ShowView(ViewId::Why)),
            ViewCommand::ToggleOrder => {
                self.is_sorted_by_answer = !self.is_sorted_by_answer;
                if self.is_sorted_by_answer {
                    0
                } else {
                    entry.index
                }
            }
            ViewCommand::StepItem(direction) => direction.get_wrapped_index(row_index, row_count),
            ViewCommand::SelectGrid(index) => self.find_row_index(index),
            ViewCommand::SelectRow(index) => index,
        };
        let entry_index = self.get_entry_index(new_row_index.min(row_count - 1));
        Some(Action::SelectEntry(entry_index))
    }

    /// Only one page of rows is built, so the cost does not depend on the collection's length.
    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        let Some(selected) = &model.document().collection_entry else {
            return;
        };
        let (count, solved_count) = (selected.collection.puzzles.len(), self.solved.answers.len());
        let order = if self.is_sorted_by_answer {
            "best first"
        } else {
            "in file order"
        };
        let progress = if solved_count < count {
            format!("solved {solved_count} of ")
        } else {
            String::new()
        };
        let inner = canvas.draw_panel(panel);
        let [key, _] = format_item_keys();
        let summary = format!("{progress}{count} grids, {order}");
        let caption = find_first_fitting(
            [format!("{summary}   {key}: next grid"), summary],
            inner.width,
        );
        canvas.draw_caption(panel, &caption.unwrap_or_default());

        let (selected_row, page_length) =
            (self.find_row_index(selected.index), get_page_length(panel));
        let first_row = selected_row - selected_row % page_length;
        let row_indices = first_row..count.min(first_row + page_length);
        let rows = row_indices.clone().map(|row_index| {
            self.build_entry_row(
                &selected.with_index(self.get_entry_index(row_index)),
                &model.workspace,
            )
        });
        let number_width = count_digits(count as u64).max("Grid".len()) as u16;
        let table = Table::new(rows, [Length(number_width), Length(9), Length(9), Fill(1)])
            .header(
                build_row(["Grid", "Size", "Answer"].map(String::from), "")
                    .style(canvas.theme.faint),
            )
            .column_spacing(2)
            .highlight_symbol("▸ ")
            .highlight_spacing(HighlightSpacing::Always)
            .row_highlight_style(canvas.theme.key);
        let mut state = TableState::new().with_selected(selected_row - first_row);
        table.render(inner, canvas.buffer, &mut state);
        for (area, row_index) in inner.rows().skip(1).zip(row_indices) {
            canvas.add_hit_region(area, Action::View(ViewCommand::SelectRow(row_index)));
        }
    }
}

fn get_page_length(panel: Rect) -> usize {
    panel.height.saturating_sub(OVERHEAD_HEIGHT).max(1).into()
}

fn build_row(numbers: [String; 3], state: &'static str) -> Row<'static> {
    let numbers = numbers.map(|text| Line::from(text).right_aligned());
    Row::new(numbers.into_iter().chain([state.into()]))
}

/// Solves the puzzles of `collection` that follow those in `answers`.
fn solve_remaining(
    collection: &GridCollection,
    mut answers: Vec<Number>,
    task: &TaskContext<CollectionAnswers>,
) -> Result<CollectionAnswers, Canceled> {
    for puzzle in &collection.puzzles[answers.len()..] {
        task.control.check_canceled()?;
        answers.push(Board::new(&puzzle.grid, puzzle.rules).answer(&task.control)?);
        task.publish_throttled(|| CollectionAnswers::new(answers.clone()));
    }
    Ok(CollectionAnswers::new(answers))
}

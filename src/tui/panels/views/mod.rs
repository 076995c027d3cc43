//! The views of the main panel. Each is one file with its state, tasks, commands and rendering.
//!
//! To add a view, add a [`ViewId`], implement [`View`] and add it to [`ViewRegistry::new`].

mod collection;
mod edits;
mod optimizer;
mod statistics;
mod why;

use anyhow::{Result, ensure};
use ratatui::{
    layout::{Margin, Rect},
    style::Style,
    text::Span,
};
use strum::VariantArray;

pub use self::why::{ChartPlan, Proof, draw_proof, measure_chart_width};
use super::grid::CellHighlights;
use crate::{
    grid::Cell,
    tui::{
        action::{Action, CycleDirection, Motion, ViewCommand, ViewId},
        keymap,
        model::{Model, get_max_analyzed_cells},
        widgets::Canvas,
    },
};

/// The defaults suit a view that only renders the candidate's explanation.
pub trait View {
    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model);

    /// Starts the tasks that the view needs and stores their results. Called while it is visible.
    fn update_tasks(&mut self, _model: &Model, _panel: Rect) {}

    /// Called while the view is hidden.
    fn cancel_tasks(&mut self) {}

    /// Returns `true` while the data that its commands act on has not arrived.
    fn is_loading(&self, model: &Model) -> bool {
        model.analysis.explanation().is_none()
    }

    fn build_highlights<'a>(&'a self, model: &'a Model) -> CellHighlights<'a> {
        let Some(candidate) = model.analysis.explanation() else {
            return CellHighlights::default();
        };
        let focused_index = model.candidate.get_focused_index(&candidate.explanation);
        CellHighlights::from_explanation(candidate, focused_index)
    }

    /// Returns `None` if `command` has nothing to act on, and otherwise the action that follows from it.
    fn handle_command(&mut self, command: ViewCommand, model: &Model) -> Option<Action> {
        step_through_highlights(&self.build_highlights(model), command, model.cursor())
    }
}

/// Handles `StepItem` by moving the cursor to the next highlighted cell.
fn step_through_highlights(
    highlights: &CellHighlights<'_>,
    command: ViewCommand,
    cursor: Cell,
) -> Option<Action> {
    let ViewCommand::StepItem(direction) = command else {
        return None;
    };
    let cell = highlights.find_next_highlight(cursor, direction)?;
    Some(Action::Move(Motion::To(cell)))
}

/// Returns the keys that step through the items of a view, and that act on one.
fn format_item_keys() -> [String; 2] {
    [
        ViewCommand::StepItem(CycleDirection::Next),
        ViewCommand::Apply,
    ]
    .map(|command| keymap::format_key_for(&Action::View(command)))
}

/// Explains why an expensive view is empty: the grid is too large, or it shows `progress_text`.
fn draw_placeholder(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    model: &Model,
    progress_text: &str,
) {
    let text = if model.analysis.snapshot().is_too_large_to_analyze() {
        let size = model.workspace.size();
        let limit = get_max_analyzed_cells(model.workspace.rules());
        format!(
            "This view would take too long on a {size} grid. Its limit is {limit} cells under these rules."
        )
    } else if model.analysis.answer().is_none() {
        "Waiting for the answer…".into()
    } else {
        progress_text.into()
    };
    canvas.draw_paragraph(area, &text, canvas.theme.activity);
}

/// Every view, and which one is active.
pub struct ViewRegistry {
    /// In the order of [`ViewId`].
    views: [Box<dyn View>; ViewId::VARIANTS.len()],
    pub active_id: ViewId,
}

impl ViewRegistry {
    pub fn new() -> Self {
        Self {
            views: [
                Box::<why::WhyView>::default(),
                Box::<edits::EditsView>::default(),
                Box::<statistics::StatisticsView>::default(),
                Box::new(optimizer::OptimizerView),
                Box::<collection::CollectionView>::default(),
            ],
            active_id: ViewId::Why,
        }
    }

    pub fn active(&self) -> &dyn View {
        self.views[self.active_id as usize].as_ref()
    }

    pub fn active_mut(&mut self) -> &mut dyn View {
        self.views[self.active_id as usize].as_mut()
    }

    /// Fails if the view has nothing to show.
    pub fn show_view(&mut self, id: ViewId, model: &Model) -> Result<()> {
        ensure!(
            is_available(id, model),
            "there is only one grid; open or paste a text that holds several to list them"
        );
        self.active_id = id;
        Ok(())
    }

    pub fn cycle_view(&mut self, direction: CycleDirection, model: &Model) {
        let ids = self.list_tabs(model);
        let index = ids.iter().position(|&id| id == self.active_id);
        self.active_id = ids[direction.get_wrapped_index(index.unwrap_or(0), ids.len())];
    }

    /// Runs the tasks of the active view, which is drawn in `panel`, and cancels those of the others.
    pub fn update_views(&mut self, model: &Model, panel: Rect) {
        if !is_available(self.active_id, model) {
            self.active_id = ViewId::Why;
        }
        for (&id, view) in ViewId::VARIANTS.iter().zip(&mut self.views) {
            if id == self.active_id {
                view.update_tasks(model, panel);
            } else {
                view.cancel_tasks();
            }
        }
    }

    pub fn render_active_view(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        // A smaller panel has no room inside its border.
        if panel.height >= 3 {
            self.active().render_panel(canvas, panel, model);
            render_tabs(canvas, panel, &self.list_tabs(model), self.active_id);
        }
    }

    /// Until it has run, the optimizer has a tab only while it is active.
    fn list_tabs(&self, model: &Model) -> Vec<ViewId> {
        let has_tab = |&id: &ViewId| match id {
            ViewId::Optimizer => {
                id == self.active_id || model.optimizer.has_run_on(model.document().id)
            }
            _ => is_available(id, model),
        };
        ViewId::VARIANTS.iter().copied().filter(has_tab).collect()
    }
}

fn is_available(id: ViewId, model: &Model) -> bool {
    id != ViewId::Grids || model.document().collection_entry.is_some()
}

/// The columns of padding on each side of a name and of border between two tabs, widest first.
const TAB_SPACINGS: [(usize, usize); 3] = [(1, 1), (1, 0), (0, 1)];

fn render_tabs(canvas: &mut Canvas<'_, Action>, panel: Rect, ids: &[ViewId], active_id: ViewId) {
    let border = panel.inner(Margin::new(1, 0));
    let names_width: usize = ids.iter().map(|id| <&str>::from(id).len()).sum();
    let fits_border = |&(padding, gap): &(usize, usize)| {
        names_width + ids.len() * (2 * padding + gap) <= border.width.into()
    };
    let (padding, gap) = TAB_SPACINGS.into_iter().find(fits_border).unwrap_or((0, 1));
    let mut x = 0;
    for &id in ids {
        let title = format!("{0:padding$}{1}{0:padding$}", "", <&str>::from(id));
        let mut label = Span::styled(&title, Style::reset());
        if id == active_id {
            label = label.patch_style(canvas.theme.frontier);
        }
        canvas.draw_button(border, (x, 0), label, Action::ShowView(id));
        x += title.len() + gap;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_view_is_in_the_help_list() {
        for &id in ViewId::VARIANTS {
            let action = Action::ShowView(id);
            let mut bindings = keymap::scope_bindings(&[keymap::Scope::Explorer]);
            assert!(
                bindings.any(|binding| binding.actions.contains(&action)),
                "{action:?}"
            );
        }
    }
}

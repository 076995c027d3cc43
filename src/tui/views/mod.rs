//! The views of the main panel. Each is one file with its state, tasks, commands and rendering.
//!
//! To add a view, implement [`View`] and add it to [`ViewRegistry::new`].

mod collection;
mod edits;
mod optimizer;
mod statistics;
mod why;

use anyhow::{Result, bail};
use ratatui::layout::Rect;

pub use self::{
    collection::COLLECTION_VIEW,
    edits::EDITS_VIEW,
    optimizer::OPTIMIZER_VIEW,
    statistics::STATISTICS_VIEW,
    why::{ChartPlan, Proof, WHY_VIEW},
};
use super::{
    action::{Action, CycleDirection, Effect},
    analysis::{Analysis, get_max_analyzed_cells},
    candidate::CandidateState,
    editor::{CellHighlights, Motion},
    optimizer_session::OptimizerSession,
    tasks::TaskSpawner,
    widgets::Canvas,
    workspace::Workspace,
};
use crate::grid::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId {
    /// The title of the view's tab.
    pub name: &'static str,
}

/// A command whose meaning depends on the active view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewCommand {
    /// Moves to another highlighted cell or list row.
    StepItem(CycleDirection),
    ToggleOrder,
    SelectRow(usize),
    /// Selects the grid with this index in its collection.
    SelectGrid(usize),
    /// Acts on the selected row.
    Apply,
}

/// The state that a view may read.
#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub workspace: &'a Workspace,
    pub cursor: Cell,
    /// The view's panel, including its border.
    pub area: Rect,
    /// The rows per cell of the grid panel at its default zoom.
    pub grid_scale: u16,
    pub analysis: &'a Analysis,
    pub candidate: &'a CandidateState,
    pub optimizer: &'a OptimizerSession,
}

/// The defaults suit a view that only renders the candidate's explanation.
pub trait View {
    fn id(&self) -> ViewId;

    fn render_panel(&self, canvas: &mut Canvas<'_>, context: ViewContext<'_>);

    /// Returns the reason if the view cannot be shown now.
    fn unavailable_reason(&self) -> Option<&'static str> {
        None
    }

    /// Returns `false` if the view has a tab only while it is active.
    fn is_listed(&self) -> bool {
        self.unavailable_reason().is_none()
    }

    /// Called after every change of state, even while the view is hidden.
    fn observe_state(&mut self, _context: ViewContext<'_>) {}

    /// Starts the tasks that the view needs and stores their results. Called while it is visible.
    fn update_tasks(&mut self, _context: ViewContext<'_>, _spawner: &TaskSpawner) {}

    /// Called while the view is hidden.
    fn cancel_tasks(&mut self) {}

    /// Returns `true` while the data that its commands act on has not arrived.
    fn is_loading(&self, context: ViewContext<'_>) -> bool {
        context.analysis.explanation().is_none()
    }

    fn get_highlights<'a>(&'a self, context: ViewContext<'a>) -> CellHighlights<'a> {
        let Some(candidate) = context.analysis.explanation() else {
            return CellHighlights::default();
        };
        let focused_index = context.candidate.get_focused_index(&candidate.explanation);
        CellHighlights::from_explanation(candidate, focused_index)
    }

    /// Returns `None` if `command` has nothing to act on.
    fn handle_command(
        &mut self,
        command: ViewCommand,
        context: ViewContext<'_>,
    ) -> Option<Vec<Effect>> {
        step_through_highlights(&self.get_highlights(context), command, context.cursor)
    }
}

/// Handles `StepItem` by moving the cursor to the next highlighted cell.
fn step_through_highlights(
    highlights: &CellHighlights<'_>,
    command: ViewCommand,
    cursor: Cell,
) -> Option<Vec<Effect>> {
    let ViewCommand::StepItem(direction) = command else {
        return None;
    };
    let cell = highlights.find_next_highlight(cursor, direction)?;
    Some(vec![Effect::Dispatch(Action::Move(Motion::To(cell)))])
}

/// Explains why an expensive view is empty: the grid is too large, or it shows `progress_text`.
fn draw_placeholder(
    canvas: &mut Canvas<'_>,
    area: Rect,
    context: ViewContext<'_>,
    progress_text: &str,
) {
    let text = if context.analysis.snapshot().is_too_large_to_analyze() {
        let size = context.workspace.size();
        let limit = get_max_analyzed_cells(context.workspace.rules());
        format!(
            "This view would take too long on a {size} grid. Its limit is {limit} cells under these rules."
        )
    } else if context.analysis.answer().is_none() {
        "Waiting for the answer…".into()
    } else {
        progress_text.into()
    };
    canvas.draw_paragraph(area, &text, canvas.theme.activity);
}

/// Every view in tab order, and which one is active. The first is the default.
#[derive(Default)]
pub struct ViewRegistry {
    views: Vec<Box<dyn View>>,
    active_index: usize,
}

impl ViewRegistry {
    pub fn new() -> Self {
        Self {
            views: vec![
                Box::<why::WhyView>::default(),
                Box::<edits::EditsView>::default(),
                Box::<statistics::StatisticsView>::default(),
                Box::<optimizer::OptimizerView>::default(),
                Box::<collection::CollectionView>::default(),
            ],
            active_index: 0,
        }
    }

    pub fn active(&self) -> &dyn View {
        self.views[self.active_index].as_ref()
    }

    pub fn get_active_mut(&mut self) -> &mut dyn View {
        self.views[self.active_index].as_mut()
    }

    pub fn active_id(&self) -> ViewId {
        self.active().id()
    }

    pub fn list_available_ids(&self) -> Vec<ViewId> {
        let available = self
            .views
            .iter()
            .filter(|view| view.is_listed() || view.id() == self.active_id());
        available.map(|view| view.id()).collect()
    }

    pub fn select_view(&mut self, id: ViewId) {
        self.active_index = self.find_index(id);
    }

    pub const fn select_default_view(&mut self) {
        self.active_index = 0;
    }

    pub fn cycle_view(&mut self, direction: CycleDirection) {
        let ids = self.list_available_ids();
        let index = ids.iter().position(|&id| id == self.active_id());
        self.select_view(ids[direction.get_wrapped_index(index.unwrap_or(0), ids.len())]);
    }

    /// Like [`Self::select_view`], but fails with the reason if the view is unavailable.
    pub fn show_view(&mut self, id: ViewId) -> Result<()> {
        if let Some(reason) = self.views[self.find_index(id)].unavailable_reason() {
            bail!(reason);
        }
        self.select_view(id);
        Ok(())
    }

    /// Selects the view for a newly opened document. The list of an earlier collection is closed.
    pub fn select_initial_view(&mut self, shows_collection: bool) {
        if shows_collection {
            self.select_view(COLLECTION_VIEW);
        } else if self.active_id() == COLLECTION_VIEW {
            self.select_default_view();
        }
    }

    pub fn update_views(&mut self, context: ViewContext<'_>, spawner: &TaskSpawner) {
        for view in &mut self.views {
            view.observe_state(context);
        }
        if self.active().unavailable_reason().is_some() {
            self.select_default_view();
        }
        for (index, view) in self.views.iter_mut().enumerate() {
            if index == self.active_index {
                view.update_tasks(context, spawner);
            } else {
                view.cancel_tasks();
            }
        }
    }

    fn find_index(&self, id: ViewId) -> usize {
        let index = self.views.iter().position(|view| view.id() == id);
        index.expect("every view is registered")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::keymap;

    #[test]
    fn every_view_is_in_the_help_list() {
        for view in ViewRegistry::new().views {
            let action = Action::ShowView(view.id());
            let mut bindings = keymap::scope_bindings(&[keymap::Scope::Explorer]);
            assert!(
                bindings.any(|binding| binding.actions.contains(&action)),
                "{action:?}"
            );
        }
    }
}

//! An immutable copy of the active puzzle, which tasks share.

use std::sync::{Arc, OnceLock};

use crate::{
    engine::Board,
    grid::{Grid, Moves, Rules},
    tui::workspace::{Generation, Workspace},
};

/// Returns the most cells for which sensitivity and statistics are computed. A larger grid would take minutes.
pub const fn get_max_analyzed_cells(rules: Rules) -> usize {
    match rules.moves {
        Moves::Orthogonal => 1024 * 1024,
        Moves::King => 100 * 100,
    }
}

/// How long a grid takes to solve, estimated from its size and rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CostClass {
    /// One frame has time for the sensitivity analysis too.
    Trivial,
    /// The answer takes less than a frame.
    Moderate,
    Expensive,
}

pub struct Snapshot {
    pub generation: Generation,
    pub grid: Arc<Grid>,
    pub rules: Rules,
    board: OnceLock<Board>,
}

impl Snapshot {
    pub(super) fn from_workspace(workspace: &Workspace) -> Arc<Self> {
        Arc::new(Self {
            generation: workspace.get_generation(),
            grid: Arc::clone(&workspace.get_document().grid),
            rules: workspace.get_rules(),
            board: OnceLock::new(),
        })
    }

    /// Returns the board, which the first caller builds.
    pub fn get_board(&self) -> &Board {
        self.board
            .get_or_init(|| Board::new(&self.grid, self.rules))
    }

    pub fn is_too_large_to_analyze(&self) -> bool {
        self.grid.size().get_cell_count() > get_max_analyzed_cells(self.rules)
    }

    pub(super) fn get_cost_class(&self) -> CostClass {
        match get_max_analyzed_cells(self.rules) / self.grid.size().get_cell_count() {
            100.. => CostClass::Trivial,
            10.. => CostClass::Moderate,
            _ => CostClass::Expensive,
        }
    }
}

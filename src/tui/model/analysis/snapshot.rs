//! An immutable copy of the active puzzle, which tasks share.

use std::sync::{Arc, OnceLock};

use crate::{
    engine::{Board, Number},
    grid::{Cell, Grid, Moves, Region, Rules},
    tui::model::workspace::{Generation, Workspace},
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
    board: OnceLock<Arc<Board>>,
}

impl Snapshot {
    pub(super) fn from_workspace(workspace: &Workspace) -> Arc<Self> {
        Arc::new(Self {
            generation: workspace.generation(),
            grid: Arc::clone(&workspace.document().grid),
            rules: workspace.rules(),
            board: OnceLock::new(),
        })
    }

    /// Returns the board, which the first caller builds.
    pub fn board(&self) -> &Arc<Board> {
        self.board
            .get_or_init(|| Arc::new(Board::from_shared_grid(Arc::clone(&self.grid), self.rules)))
    }

    /// Returns a walk that spells `number`, within `preferred_region` if there is one there.
    pub(super) fn find_walk(
        &self,
        number: Number,
        preferred_region: Option<Region>,
    ) -> Option<Vec<Cell>> {
        let local_walk = preferred_region.and_then(|Region { corner, size }| {
            let walk = Board::new(&self.grid.window(corner, size), self.rules).walk(number)?;
            let translate =
                |cell: Cell| Cell::new(corner.row + cell.row, corner.column + cell.column);
            Some(walk.into_iter().map(translate).collect())
        });
        local_walk.or_else(|| self.board().walk(number))
    }

    pub fn is_too_large_to_analyze(&self) -> bool {
        self.grid.size().cell_count() > get_max_analyzed_cells(self.rules)
    }

    pub(super) fn cost_class(&self) -> CostClass {
        match get_max_analyzed_cells(self.rules) / self.grid.size().cell_count() {
            100.. => CostClass::Trivial,
            10.. => CostClass::Moderate,
            _ => CostClass::Expensive,
        }
    }
}

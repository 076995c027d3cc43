//! The visible part of the grid, which follows the cursor.

use ratatui::layout::{Margin, Offset, Position, Rect};

use super::{
    analysis::CandidateExplanation,
    zoom::{Zoom, measure_gutter},
};
use crate::{
    engine::CellSet,
    grid::{Cell, Region, Size},
    tui::action::{Direction, Motion},
};

const WHEEL_SCROLL_DISTANCE: usize = 3;

#[derive(Debug)]
pub struct Viewport {
    grid_size: Size,
    /// The grid's panel, including its border.
    pub panel: Rect,
    /// The top left visible cell.
    scroll_offset: Cell,
    /// Overrides the largest zoom that fits.
    selected_zoom: Option<Zoom>,
    /// The panel shows the whole grid as pixels. The zoom and the scroll offset are kept for leaving it.
    is_overview: bool,
    /// The cursor and the scroll offset before a step of the candidate scrolled. Any motion clears it.
    return_point: Option<(Cell, Cell)>,
}

impl Viewport {
    pub fn new(grid_size: Size, panel: Rect) -> Self {
        Self {
            grid_size,
            panel,
            scroll_offset: Cell::default(),
            selected_zoom: None,
            is_overview: false,
            return_point: None,
        }
    }

    pub const fn scroll_offset(&self) -> Cell {
        self.scroll_offset
    }

    pub fn zoom(&self) -> Zoom {
        self.selected_zoom
            .unwrap_or_else(|| Zoom::find_largest_fitting(self.grid_size, self.panel))
    }

    /// Returns the area of the cells, inside the rulers. A small grid is centered in its panel.
    pub fn cells_area(&self) -> Rect {
        let required = self.zoom().measure_panel(self.grid_size);
        let left =
            self.panel.width.saturating_sub(required.width) / 2 + measure_gutter(self.grid_size);
        let top = self.panel.height.saturating_sub(required.height) / 2 + 1;
        let inner = self.panel.inner(Margin::new(1, 1));
        (inner + Offset::new(left.into(), top.into())).intersection(inner)
    }

    pub fn count_visible_rows(&self) -> usize {
        let zoom = self.zoom();
        let capacity = (self.cells_area().height + zoom.row_gap()) / zoom.stride.height;
        self.grid_size.rows().min(capacity.into())
    }

    pub fn count_visible_columns(&self) -> usize {
        let capacity = self.cells_area().width / self.zoom().stride.width;
        self.grid_size.columns().min(capacity.into())
    }

    /// Returns `None` if the panel is too small for any cell.
    pub fn visible_region(&self) -> Option<Region> {
        let size = Size::new(self.count_visible_rows(), self.count_visible_columns()).ok()?;
        Some(Region {
            corner: self.scroll_offset,
            size,
        })
    }

    pub fn is_visible(&self, cell: Cell) -> bool {
        self.visible_region()
            .is_some_and(|region| region.contains(cell))
    }

    /// Returns each visible cell with its screen area, in reading order.
    pub fn visible_cells(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let (zoom, area) = (self.zoom(), self.cells_area());
        let cells = self.visible_region().into_iter().flat_map(Region::cells);
        cells.map(move |cell| (cell, self.locate_cell(cell, zoom, area)))
    }

    /// Returns the screen area of `cell`, if it is visible.
    pub fn find_area(&self, cell: Cell) -> Option<Rect> {
        self.is_visible(cell)
            .then(|| self.locate_cell(cell, self.zoom(), self.cells_area()))
    }

    fn locate_cell(&self, cell: Cell, zoom: Zoom, cells_area: Rect) -> Rect {
        let x = (cell.column - self.scroll_offset.column) as u16 * zoom.stride.width;
        let y = (cell.row - self.scroll_offset.row) as u16 * zoom.stride.height;
        Rect::from((
            Position::new(cells_area.x + x, cells_area.y + y),
            zoom.cell_size,
        ))
    }

    /// Returns the cell that is drawn at `position`.
    pub fn find_cell(&self, position: Position) -> Option<Cell> {
        if self.is_overview {
            return None;
        }
        let (area, stride) = (self.cells_area(), self.zoom().stride);
        let row = position.y.checked_sub(area.y)? / stride.height;
        let column = position.x.checked_sub(area.x)? / stride.width;
        let cell = Cell::new(
            self.scroll_offset.row + usize::from(row),
            self.scroll_offset.column + usize::from(column),
        );
        self.is_visible(cell).then_some(cell)
    }

    /// Scrolls as little as keeps `cursor` and its neighbors visible. A jump centers it.
    pub fn follow_cursor(&mut self, cursor: Cell, grid_size: Size) {
        self.grid_size = grid_size;
        let Cell { row, column } = self.scroll_offset;
        self.scroll_offset = Cell::new(
            adjust_scroll_offset(row, cursor.row, self.count_visible_rows(), grid_size.rows()),
            adjust_scroll_offset(
                column,
                cursor.column,
                self.count_visible_columns(),
                grid_size.columns(),
            ),
        );
    }

    /// Scrolls or zooms. Returns the distance by which `motion` scrolls, which the cursor moves too.
    pub(super) fn apply_motion(&mut self, motion: Motion) -> usize {
        self.return_point = None;
        let (direction, distance) = match motion {
            Motion::Scroll(direction) => (direction, WHEEL_SCROLL_DISTANCE),
            Motion::Page(direction @ (Direction::Up | Direction::Down)) => {
                (direction, self.count_visible_rows().max(1))
            }
            Motion::Page(direction) => (direction, self.count_visible_columns().max(1)),
            Motion::CycleZoom => {
                self.cycle_zoom();
                return 0;
            }
            Motion::ZoomInOn(cell) => {
                self.is_overview = false;
                self.center_on(cell);
                return 0;
            }
            _ => return 0,
        };
        self.scroll_offset = direction.offset_cell(self.scroll_offset, distance);
        distance
    }

    fn center_on(&mut self, cell: Cell) {
        let top = Direction::Up.offset_cell(cell, self.count_visible_rows() / 2);
        self.scroll_offset = Direction::Left.offset_cell(top, self.count_visible_columns() / 2);
    }

    /// Scrolls to the walk of `candidate`, or else to the frontier at `step_index`, unless it is
    /// visible. Returns the cell to which `cursor` must then move.
    pub fn reveal_step(
        &mut self,
        candidate: &CandidateExplanation,
        step_index: usize,
        cursor: Cell,
    ) -> Option<Cell> {
        let region = self.visible_region()?;
        let CandidateExplanation { explanation, walk } = candidate;
        let frontier = &explanation.steps[step_index].frontier;
        let target = match walk.get(step_index) {
            Some(_) if walk.iter().all(|&cell| region.contains(cell)) => return None,
            Some(&robot) => robot,
            None if region.cells().any(|cell| frontier.contains(cell)) => return None,
            None => find_densest_cell(frontier, region.size)?,
        };
        self.return_point
            .get_or_insert((cursor, self.scroll_offset));
        self.center_on(find_center(walk).unwrap_or(target));
        self.follow_cursor(target, self.grid_size);
        Some(target)
    }

    /// Undoes the scrolling of [`Self::reveal_step`], if there was any, and returns the earlier cursor.
    pub(super) fn return_from_reveal(&mut self) -> Option<Cell> {
        let cursor;
        (cursor, self.scroll_offset) = self.return_point.take()?;
        Some(cursor)
    }

    pub const fn clear_return_point(&mut self) {
        self.return_point = None;
    }

    pub const fn is_overview(&self) -> bool {
        self.is_overview
    }

    pub fn shows_whole_grid(&self) -> bool {
        (self.count_visible_rows(), self.count_visible_columns())
            == (self.grid_size.rows(), self.grid_size.columns())
    }

    fn cycle_zoom(&mut self) {
        let zoom = self.zoom();
        if self.is_overview || (zoom == Zoom::COMPACT && self.shows_whole_grid()) {
            // Back at the default; if that is the smallest zoom, the next press starts from the largest.
            let was_default = self.selected_zoom.take().is_none();
            if was_default && !self.is_overview {
                self.selected_zoom = Some(Zoom::BOXED);
            }
            self.is_overview = false;
        } else if let Some(smaller) = zoom.find_smaller() {
            self.selected_zoom = Some(smaller);
        } else {
            self.is_overview = true;
        }
    }
}

/// Returns the one of the first cells of `frontier` that has the most others in a `window` around it.
fn find_densest_cell(frontier: &CellSet, window: Size) -> Option<Cell> {
    const MAX_COMPARED_CELLS: usize = 200;
    let cells = Vec::from_iter(frontier.iter().take(MAX_COMPARED_CELLS));
    let count_near = |center: &Cell| {
        let is_near = |cell: &&Cell| {
            2 * cell.row.abs_diff(center.row) < window.rows()
                && 2 * cell.column.abs_diff(center.column) < window.columns()
        };
        cells.iter().filter(is_near).count()
    };
    cells.iter().copied().rev().max_by_key(count_near)
}

/// Returns the center of the bounding box of `cells`. It is rounded up, as that of the viewport is.
fn find_center(cells: &[Cell]) -> Option<Cell> {
    let find_midpoint = |get_index: fn(&Cell) -> usize| {
        let indices = cells.iter().map(get_index);
        Some((indices.clone().min()? + indices.max()?).div_ceil(2))
    };
    Some(Cell::new(
        find_midpoint(|cell| cell.row)?,
        find_midpoint(|cell| cell.column)?,
    ))
}

/// Returns the scroll offset of [`Viewport::follow_cursor`] on one axis.
fn adjust_scroll_offset(
    offset: usize,
    cursor: usize,
    visible_count: usize,
    total_count: usize,
) -> usize {
    let offset = if (offset..offset + visible_count).contains(&cursor) {
        offset
    } else {
        cursor.saturating_sub(visible_count / 2)
    };
    let margin = usize::from(visible_count > 4);
    let max_offset = cursor.saturating_sub(margin);
    let min_offset = (cursor + margin + 1).saturating_sub(visible_count);
    offset
        .min(max_offset)
        .max(min_offset)
        .min(total_count - visible_count)
}

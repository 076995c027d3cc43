//! The cursor, the selection, and the visible part of the grid.

use ratatui::layout::{Margin, Offset, Position, Rect};

use super::zoom::{Zoom, measure_gutter};
use crate::{
    engine::CellSet,
    grid::{Cell, Region, Size},
    tui::analysis::CandidateExplanation,
};

const WHEEL_SCROLL_DISTANCE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Down,
    Up,
    Right,
}

impl Direction {
    /// Returns the cell at `distance` in this direction, which may be outside the grid.
    const fn offset_cell(self, Cell { row, column }: Cell, distance: usize) -> Cell {
        match self {
            Self::Left => Cell::new(row, column.saturating_sub(distance)),
            Self::Right => Cell::new(row, column.saturating_add(distance)),
            Self::Up => Cell::new(row.saturating_sub(distance), column),
            Self::Down => Cell::new(row.saturating_add(distance), column),
        }
    }
}

/// A change of the cursor, the selection or the scroll offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step(Direction),
    ExtendSelection(Direction),
    /// Extends the selection to a cell.
    DragTo(Cell),
    /// Starts or ends a selection that every motion extends.
    ToggleSelection,
    SelectAll,
    Scroll(Direction),
    Page(Direction),
    Edge(Direction),
    /// Moves in reading order, wrapping after the last cell.
    NextCell,
    PreviousCell,
    /// Moves to a cell, and centers it if it was not visible.
    To(Cell),
    CenterOn(Cell),
    /// Zooms out by one level: to smaller cells, then to the whole grid, then back to the default.
    CycleZoom,
    /// Leaves the overview, centered on a cell.
    ZoomInOn(Cell),
}

/// The corner of the selection opposite the cursor.
#[derive(Clone, Copy, Debug)]
struct SelectionAnchor {
    cell: Cell,
    /// Whether every motion extends the selection, and not only Shift and a drag.
    is_sticky: bool,
}

#[derive(Debug)]
pub struct Viewport {
    grid_size: Size,
    /// The grid's panel, including its border.
    panel: Rect,
    cursor: Cell,
    /// The top left visible cell.
    scroll_offset: Cell,
    /// Overrides the largest zoom that fits.
    selected_zoom: Option<Zoom>,
    /// The panel shows the whole grid as pixels. The zoom and the scroll offset are kept for leaving it.
    is_overview: bool,
    /// The cursor and the scroll offset before a step of the candidate scrolled. Any motion clears it.
    return_point: Option<(Cell, Cell)>,
    anchor: Option<SelectionAnchor>,
}

impl Viewport {
    pub fn new(grid_size: Size) -> Self {
        Self {
            grid_size,
            panel: Rect::ZERO,
            cursor: Cell::default(),
            scroll_offset: Cell::default(),
            selected_zoom: None,
            is_overview: false,
            return_point: None,
            anchor: None,
        }
    }

    pub const fn cursor(&self) -> Cell {
        self.cursor
    }

    pub fn selection(&self) -> Option<Region> {
        Some(Region::between(self.anchor?.cell, self.cursor))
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

    /// Sets the sizes of the grid and its panel, and keeps the cursor visible.
    pub fn set_geometry(&mut self, grid_size: Size, panel: Rect) {
        if grid_size != self.grid_size {
            self.clear_selection();
        }
        self.grid_size = grid_size;
        self.panel = panel;
        self.move_cursor(self.cursor);
    }

    /// Moves the cursor to the `cell` of a change that left the grid at `grid_size`.
    pub fn move_to_change(&mut self, grid_size: Size, cell: Cell) {
        self.clear_selection();
        self.grid_size = grid_size;
        self.apply_motion(Motion::To(cell));
    }

    /// Like [`Self::move_to_change`] for undo and redo. A selection that contains `cell` is kept.
    pub(super) fn move_to_undone_change(&mut self, grid_size: Size, cell: Cell) {
        let is_selected = self.selection().is_some_and(|region| region.contains(cell));
        if !is_selected || grid_size != self.grid_size {
            self.move_to_change(grid_size, cell);
        }
    }

    pub fn apply_motion(&mut self, motion: Motion) {
        let (size, cursor) = (self.grid_size, self.cursor);
        let (index, cell_count) = (size.get_cell_index(cursor), size.cell_count());
        self.anchor = self.get_anchor_after(motion);
        self.return_point = None;
        match motion {
            Motion::Step(direction) | Motion::ExtendSelection(direction) => {
                self.move_cursor(direction.offset_cell(cursor, 1));
            }
            Motion::DragTo(cell) => self.move_cursor(cell),
            Motion::SelectAll => self.move_cursor(size.last_cell()),
            Motion::Scroll(direction) => self.scroll_view(direction, WHEEL_SCROLL_DISTANCE),
            Motion::Page(direction) => {
                let distance = match direction {
                    Direction::Left | Direction::Right => self.count_visible_columns(),
                    Direction::Up | Direction::Down => self.count_visible_rows(),
                };
                self.scroll_view(direction, distance.max(1));
            }
            Motion::Edge(direction) => self.move_cursor(direction.offset_cell(cursor, usize::MAX)),
            Motion::NextCell => {
                self.move_cursor(size.get_cell((index + 1) % cell_count));
            }
            Motion::PreviousCell => {
                self.move_cursor(size.get_cell((index + cell_count - 1) % cell_count))
            }
            Motion::ToggleSelection => {}
            Motion::To(cell) if self.is_visible(cell) => self.move_cursor(cell),
            Motion::To(cell) | Motion::CenterOn(cell) => {
                let top = Direction::Up.offset_cell(cell, self.count_visible_rows() / 2);
                self.scroll_offset =
                    Direction::Left.offset_cell(top, self.count_visible_columns() / 2);
                self.move_cursor(cell);
            }
            Motion::CycleZoom => self.cycle_zoom(),
            Motion::ZoomInOn(cell) => {
                self.is_overview = false;
                self.apply_motion(Motion::CenterOn(cell));
            }
        }
    }

    fn get_anchor_after(&self, motion: Motion) -> Option<SelectionAnchor> {
        let create_anchor = |cell, is_sticky| Some(SelectionAnchor { cell, is_sticky });
        match (motion, self.anchor) {
            (Motion::ExtendSelection(_), None) => create_anchor(self.cursor, false),
            (Motion::DragTo(cell), None) if cell != self.cursor => {
                create_anchor(self.cursor, false)
            }
            (Motion::ToggleSelection, None) => create_anchor(self.cursor, true),
            (Motion::ToggleSelection, Some(_)) => None,
            (Motion::SelectAll, _) => create_anchor(Cell::default(), false),
            (Motion::ExtendSelection(_) | Motion::DragTo(_) | Motion::CycleZoom, anchor) => anchor,
            (_, anchor) => anchor.filter(|anchor| anchor.is_sticky),
        }
    }

    /// Returns `true` if there was a selection.
    pub const fn clear_selection(&mut self) -> bool {
        self.anchor.take().is_some()
    }

    /// Scrolls to the walk of `candidate`, or else to the frontier at `step_index`, unless it is
    /// visible. A selection is left as it is, and so is the scroll offset with it.
    pub fn reveal_step(&mut self, candidate: &CandidateExplanation, step_index: usize) {
        let (Some(region), None) = (self.visible_region(), self.anchor) else {
            return;
        };
        let CandidateExplanation { explanation, walk } = candidate;
        let frontier = &explanation.steps[step_index].frontier;
        let target = match walk.get(step_index) {
            Some(_) if walk.iter().all(|&cell| region.contains(cell)) => None,
            Some(&robot) => Some(robot),
            None if region.cells().any(|cell| frontier.contains(cell)) => None,
            None => find_densest_cell(frontier, region.size),
        };
        let Some(cell) = target else { return };
        let return_point = self
            .return_point
            .unwrap_or((self.cursor, self.scroll_offset));
        self.apply_motion(Motion::CenterOn(find_center(walk).unwrap_or(cell)));
        self.move_cursor(cell);
        self.return_point = Some(return_point);
    }

    /// Undoes the scrolling of [`Self::reveal_step`]. Returns `true` if there was any.
    pub fn return_from_reveal(&mut self) -> bool {
        let Some((cursor, scroll_offset)) = self.return_point.take() else {
            return false;
        };
        self.scroll_offset = scroll_offset;
        self.move_cursor(cursor);
        true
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
        self.move_cursor(self.cursor);
    }

    /// Moves the scroll offset and the cursor together.
    fn scroll_view(&mut self, direction: Direction, distance: usize) {
        self.scroll_offset = direction.offset_cell(self.scroll_offset, distance);
        self.move_cursor(direction.offset_cell(self.cursor, distance));
    }

    pub(super) fn move_cursor(&mut self, cell: Cell) {
        let (size, offset) = (self.grid_size, self.scroll_offset);
        self.cursor = size.clamp_cell(cell);
        self.scroll_offset = Cell::new(
            adjust_scroll_offset(
                offset.row,
                self.cursor.row,
                self.count_visible_rows(),
                size.rows(),
            ),
            adjust_scroll_offset(
                offset.column,
                self.cursor.column,
                self.count_visible_columns(),
                size.columns(),
            ),
        );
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

/// Changes `offset` on one axis by the least amount that keeps `cursor` and its neighbors visible.
fn adjust_scroll_offset(
    offset: usize,
    cursor: usize,
    visible_count: usize,
    total_count: usize,
) -> usize {
    let margin = usize::from(visible_count > 4);
    let max_offset = cursor.saturating_sub(margin);
    let min_offset = (cursor + margin + 1).saturating_sub(visible_count);
    offset
        .min(max_offset)
        .max(min_offset)
        .min(total_count - visible_count)
}

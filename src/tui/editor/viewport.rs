//! The cursor, the selection, and the visible part of the grid.

use ratatui::layout::{Margin, Offset, Position, Rect};

use super::zoom::{Zoom, get_gutter_width};
use crate::{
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
    /// Raises the default zoom to one with gaps, in which the arrows of a walk are drawn.
    pub needs_cell_gaps: bool,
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
            needs_cell_gaps: false,
            anchor: None,
        }
    }

    pub const fn get_cursor(&self) -> Cell {
        self.cursor
    }

    pub fn get_selection(&self) -> Option<Region> {
        Some(Region::between(self.anchor?.cell, self.cursor))
    }

    pub const fn get_scroll_offset(&self) -> Cell {
        self.scroll_offset
    }

    pub fn get_zoom(&self) -> Zoom {
        let fitting_zoom = Zoom::find_largest_fitting(self.grid_size, self.panel);
        let lacks_gaps = self.needs_cell_gaps && fitting_zoom.get_row_gap() == 0;
        self.selected_zoom.unwrap_or(if lacks_gaps {
            Zoom::Spaced
        } else {
            fitting_zoom
        })
    }

    /// Returns the area of the cells, inside the rulers. A small grid is centered in its panel.
    pub fn get_cells_area(&self) -> Rect {
        let required = self.get_zoom().get_required_size(self.grid_size);
        let left =
            self.panel.width.saturating_sub(required.width) / 2 + get_gutter_width(self.grid_size);
        let top = self.panel.height.saturating_sub(required.height) / 2 + 1;
        let inner = self.panel.inner(Margin::new(1, 1));
        (inner + Offset::new(left.into(), top.into())).intersection(inner)
    }

    pub fn count_visible_rows(&self) -> usize {
        let zoom = self.get_zoom();
        let capacity =
            (self.get_cells_area().height + zoom.get_row_gap()) / zoom.get_cell_stride().height;
        self.grid_size.rows().min(capacity.into())
    }

    pub fn count_visible_columns(&self) -> usize {
        let capacity =
            self.get_cells_area().width.saturating_sub(1) / self.get_zoom().get_cell_stride().width;
        self.grid_size.columns().min(capacity.into())
    }

    pub fn is_visible(&self, cell: Cell) -> bool {
        let Cell { row, column } = self.scroll_offset;
        (row..row + self.count_visible_rows()).contains(&cell.row)
            && (column..column + self.count_visible_columns()).contains(&cell.column)
    }

    /// Returns each visible cell with its screen area, in reading order.
    pub fn iter_visible_cells(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let (zoom, area, offset) = (self.get_zoom(), self.get_cells_area(), self.scroll_offset);
        let (stride, column_count) = (zoom.get_cell_stride(), self.count_visible_columns());
        (0..self.count_visible_rows() * column_count).map(move |index| {
            let (row, column) = (index / column_count, index % column_count);
            let position = Position::new(
                area.x + column as u16 * stride.width,
                area.y + row as u16 * stride.height,
            );
            let cell = Cell::new(offset.row + row, offset.column + column);
            (cell, Rect::from((position, zoom.get_cell_size())))
        })
    }

    /// Returns the cell that is drawn at `position`.
    pub fn find_cell(&self, position: Position) -> Option<Cell> {
        if self.is_overview {
            return None;
        }
        let (area, stride) = (self.get_cells_area(), self.get_zoom().get_cell_stride());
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
        let is_selected = self
            .get_selection()
            .is_some_and(|region| region.contains(cell));
        if !is_selected || grid_size != self.grid_size {
            self.move_to_change(grid_size, cell);
        }
    }

    pub fn apply_motion(&mut self, motion: Motion) {
        let (size, cursor) = (self.grid_size, self.cursor);
        let (index, cell_count) = (size.get_cell_index(cursor), size.get_cell_count());
        self.anchor = self.get_anchor_after(motion);
        match motion {
            Motion::Step(direction) | Motion::ExtendSelection(direction) => {
                self.move_cursor(direction.offset_cell(cursor, 1));
            }
            Motion::DragTo(cell) => self.move_cursor(cell),
            Motion::SelectAll => self.move_cursor(size.get_last_cell()),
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

    /// Scrolls to the walk of `candidate`, or else to a cell of the frontier at `step_index`, unless it is visible.
    pub fn reveal_step(&mut self, candidate: &CandidateExplanation, step_index: usize) {
        let CandidateExplanation { explanation, walk } = candidate;
        let frontier =
            &explanation.steps[step_index.min(explanation.find_last_nonempty_step())].frontier;
        let (is_revealed, target) = match walk.get(step_index) {
            Some(&robot) => (walk.iter().all(|&cell| self.is_visible(cell)), Some(robot)),
            None => (
                self.iter_visible_cells()
                    .any(|(cell, _)| frontier.contains(cell)),
                frontier.find_next(self.cursor),
            ),
        };
        // A viewport that is not laid out yet shows nothing.
        if let Some(cell) = target
            && !is_revealed
            && !self.panel.is_empty()
        {
            self.apply_motion(Motion::CenterOn(find_center(walk).unwrap_or(cell)));
            self.move_cursor(cell);
        }
    }

    pub const fn is_overview(&self) -> bool {
        self.is_overview
    }

    pub fn shows_whole_grid(&self) -> bool {
        (self.count_visible_rows(), self.count_visible_columns())
            == (self.grid_size.rows(), self.grid_size.columns())
    }

    fn cycle_zoom(&mut self) {
        let zoom = self.get_zoom();
        if self.is_overview || (zoom == Zoom::Compact && self.shows_whole_grid()) {
            // Back at the default; if that is the smallest zoom, the next press starts from the largest.
            let was_default = self.selected_zoom.take().is_none();
            if was_default && !self.is_overview {
                self.selected_zoom = Some(Zoom::Boxed);
            }
            self.is_overview = false;
        } else if zoom == Zoom::Compact {
            self.is_overview = true;
        } else {
            self.selected_zoom = Some(zoom.next());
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

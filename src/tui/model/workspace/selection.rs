//! The cursor of a document, and the rectangle that it may span.

use crate::{
    grid::{Cell, Region, Size},
    tui::action::{Direction, Motion},
};

/// The corner of the selection opposite the cursor.
#[derive(Clone, Copy, Debug)]
struct SelectionAnchor {
    cell: Cell,
    /// Whether every motion extends the selection, and not only Shift and a drag.
    is_sticky: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    cursor: Cell,
    anchor: Option<SelectionAnchor>,
}

impl Selection {
    pub const fn from_cursor(cursor: Cell) -> Self {
        Self {
            cursor,
            anchor: None,
        }
    }

    pub const fn cursor(self) -> Cell {
        self.cursor
    }

    /// Returns `None` if there is only a cursor.
    pub fn region(self) -> Option<Region> {
        Some(Region::between(self.anchor?.cell, self.cursor))
    }

    /// Returns `true` if a region was selected.
    pub const fn clear_anchor(&mut self) -> bool {
        self.anchor.take().is_some()
    }

    /// `scroll_distance` is the number of cells by which `motion` has scrolled the viewport.
    pub fn apply_motion(&mut self, motion: Motion, size: Size, scroll_distance: usize) {
        let (index, cell_count) = (size.cell_index(self.cursor), size.cell_count());
        self.anchor = self.get_anchor_after(motion);
        let offset_cursor =
            |direction: Direction, distance| direction.offset_cell(self.cursor, distance);
        self.cursor = size.clamp_cell(match motion {
            Motion::Step(direction) | Motion::ExtendSelection(direction) => {
                offset_cursor(direction, 1)
            }
            Motion::Scroll(direction) | Motion::Page(direction) => {
                offset_cursor(direction, scroll_distance)
            }
            Motion::Edge(direction) => offset_cursor(direction, usize::MAX),
            Motion::DragTo(cell) | Motion::To(cell) | Motion::ZoomInOn(cell) => cell,
            Motion::SelectAll => size.last_cell(),
            Motion::NextCell => size.cell_at((index + 1) % cell_count),
            Motion::PreviousCell => size.cell_at((index + cell_count - 1) % cell_count),
            Motion::ToggleSelection | Motion::CycleZoom => self.cursor,
        });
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
}

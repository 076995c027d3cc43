//! The digits typed since the last other action, so that Backspace can restore their cells and a
//! separator can follow them, as when a grid file is typed in.

use std::time::{Duration, Instant};

use super::workspace::Generation;
use crate::grid::Cell;

/// Space is a separator for this long after a digit. Later it starts playback.
const SPACE_SEPARATOR_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct TypedCell {
    pub cell: Cell,
    /// `false` if the cell already held the digit, so that typing added no undo step.
    pub is_changed: bool,
}

#[derive(Default)]
pub struct TypingState {
    typed_cells: Vec<TypedCell>,
    /// The workspace's generation after the last typed cell. Any other change ends the run.
    generation: Generation,
    /// When the last digit was typed, unless a space or a line break has followed it.
    last_digit_time: Option<Instant>,
}

impl TypingState {
    pub const fn accepts_separator(&self) -> bool {
        self.last_digit_time.is_some()
    }

    pub fn accepts_space(&self, now: Instant) -> bool {
        self.last_digit_time
            .is_some_and(|time| now < time + SPACE_SEPARATOR_TIMEOUT)
    }

    /// Records a separator, and returns the cell that it follows.
    pub fn consume_separator(&mut self) -> Option<Cell> {
        self.last_digit_time = None;
        self.typed_cells.last().map(|typed| typed.cell)
    }

    pub(super) fn push(&mut self, typed: TypedCell, generations: [Generation; 2], now: Instant) {
        let [before, after] = generations;
        if before != self.generation {
            self.typed_cells.clear();
        }
        self.typed_cells.push(typed);
        self.generation = after;
        self.last_digit_time = Some(now);
    }

    /// Removes the last typed cell, unless the workspace has changed in another way since.
    pub(super) fn pop(&mut self, generation: Generation) -> Option<TypedCell> {
        self.last_digit_time = None;
        self.typed_cells
            .pop()
            .filter(|_| generation == self.generation)
    }

    pub(super) const fn set_generation(&mut self, generation: Generation) {
        self.generation = generation;
    }
}

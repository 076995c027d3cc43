//! A limit on the work of an incremental search, beyond which a full search is faster.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::Control;

/// The search was canceled or exceeded its budget. Its `Control` tells which.
pub(super) struct Interruption;

/// Counts the moves that all threads of one search examine.
pub(super) struct WorkBudget<'a> {
    control: &'a Control,
    max_move_count: u64,
    move_count: AtomicU64,
}

impl<'a> WorkBudget<'a> {
    pub const fn new(max_move_count: u64, control: &'a Control) -> Self {
        Self {
            control,
            max_move_count,
            move_count: AtomicU64::new(0),
        }
    }

    pub fn charge_moves(&self, move_count: usize) -> Result<(), Interruption> {
        let previous_count = self.move_count.fetch_add(move_count as u64, Relaxed);
        if previous_count > self.max_move_count || self.control.check_canceled().is_err() {
            return Err(Interruption);
        }
        Ok(())
    }
}

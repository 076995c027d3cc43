//! The queue for input that arrives before the result that it acts on.
//!
//! Most events pass straight through. `n` directly after an edit waits for the new answer, and later
//! keys wait behind it, so fast and slow typing have the same effect.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use crossterm::event::Event;

/// The longest time for which one event delays the others.
const INPUT_QUEUE_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputState {
    Ready,
    /// The event can be handled, but a running task may first open a document or a dialog.
    Deferred,
    /// The event needs a result that has not arrived.
    Blocked,
}

#[derive(Default)]
pub struct TypeaheadQueue {
    /// Each event with the time at which it times out.
    events: VecDeque<(Instant, Event)>,
}

impl TypeaheadQueue {
    pub fn push(&mut self, event: Event, now: Instant) {
        self.events.push_back((now + INPUT_QUEUE_TIMEOUT, event));
    }

    /// Returns the state of the front event, if that event is ready or has timed out. A blocked one
    /// times out only if it delays another.
    pub fn find_due_state(
        &self,
        now: Instant,
        get_state: impl Fn(&Event) -> InputState,
    ) -> Option<InputState> {
        let (deadline, event) = self.events.front()?;
        let has_timed_out = now >= *deadline;
        let is_unblocked = |(_, event): &(Instant, Event)| get_state(event) != InputState::Blocked;
        let state = get_state(event);
        let is_due = match state {
            InputState::Ready => true,
            InputState::Deferred => has_timed_out,
            InputState::Blocked => has_timed_out && self.events.iter().any(is_unblocked),
        };
        is_due.then_some(state)
    }

    pub fn pop(&mut self) -> Option<Event> {
        Some(self.events.pop_front()?.1)
    }

    /// Returns the front event's timeout, or `None` if the queue is empty or that time is not after `now`.
    pub fn get_deadline(&self, now: Instant) -> Option<Instant> {
        let &(deadline, _) = self.events.front()?;
        (deadline > now).then_some(deadline)
    }
}

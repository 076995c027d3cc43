//! Playback: the timer, and how each tick advances the candidate.

use std::time::{Duration, Instant};

use super::CandidateState;
use crate::{
    engine::Number,
    tui::{action::CycleDirection, model::analysis::Analysis},
};

const FIRST_INTERVAL_SECONDS: f64 = 1.2;
/// Ticks are never more frequent than this. Faster playback skips numbers instead.
const MIN_INTERVAL_SECONDS: f64 = 0.033;
/// The ratio of each interval to the previous one, so that playback reaches any answer in seconds.
const INTERVAL_DECAY: f64 = 0.92;
const MAX_SPEED_EXPONENT: i32 = 3;

#[derive(Debug, Default)]
pub struct Playback {
    /// The time of the next tick; `None` while stopped.
    deadline: Option<Instant>,
    tick_count: i32,
    /// The speed is 2 to this power.
    speed_exponent: i32,
    /// Whether each prefix of a number gets its own tick.
    pub(super) is_digit_mode: bool,
}

impl Playback {
    pub const fn is_running(&self) -> bool {
        self.deadline.is_some()
    }

    pub const fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Returns the speed and the mode, such as `×2, digit by digit`.
    pub(super) fn format_mode(&self) -> String {
        let mode = if self.is_digit_mode {
            ", digit by digit"
        } else {
            ""
        };
        match self.speed_exponent {
            0.. => format!("×{}{mode}", 1 << self.speed_exponent),
            _ => format!("×1/{}{mode}", 1 << -self.speed_exponent),
        }
    }

    pub(super) fn start_timer(&mut self, now: Instant) {
        self.tick_count = 0;
        self.schedule_tick(now);
    }

    pub const fn stop_timer(&mut self) {
        self.deadline = None;
    }

    pub(super) fn change_speed(&mut self, direction: CycleDirection) {
        let exponent = match direction {
            CycleDirection::Next => self.speed_exponent + 1,
            CycleDirection::Previous => self.speed_exponent - 1,
        };
        self.speed_exponent = exponent.clamp(-MAX_SPEED_EXPONENT, MAX_SPEED_EXPONENT);
    }

    /// If a tick is due at `now`, schedules the next and returns how many numbers to advance.
    pub(super) fn advance_tick(&mut self, now: Instant) -> Option<Number> {
        if now < self.deadline? {
            return None;
        }
        let stride = (MIN_INTERVAL_SECONDS / self.seconds_per_step()).max(1.0);
        self.tick_count += 1;
        self.schedule_tick(now);
        Some(stride as Number)
    }

    fn seconds_per_step(&self) -> f64 {
        let seconds = if self.is_digit_mode || self.speed_exponent < 0 {
            // These modes are for reading each step, so they do not accelerate.
            FIRST_INTERVAL_SECONDS
        } else {
            FIRST_INTERVAL_SECONDS * INTERVAL_DECAY.powi(self.tick_count)
        };
        seconds / 2_f64.powi(self.speed_exponent)
    }

    fn schedule_tick(&mut self, now: Instant) {
        let seconds = self.seconds_per_step().max(MIN_INTERVAL_SECONDS);
        self.deadline = Some(now + Duration::from_secs_f64(seconds));
    }
}

impl CandidateState {
    /// Plays from the candidate to the answer, or from the first number if the candidate is not below the answer.
    pub(super) fn start_playback(&mut self, analysis: &Analysis, now: Instant) {
        let is_below_answer = |number| analysis.answer().is_none_or(|answer| number < answer);
        if self.playback.is_digit_mode {
            self.focused_index = Some(0);
        } else if !self.pinned_number.is_some_and(is_below_answer) {
            self.pin_number(analysis.snapshot().rules.first_number(), analysis);
        }
        self.playback.start_timer(now);
    }

    pub(super) fn advance_playback(&mut self, stride: Number, analysis: &Analysis) {
        let is_digit_mode = self.playback.is_digit_mode;
        if is_digit_mode {
            let Some(candidate) = analysis.explanation() else {
                return;
            };
            let next_index = self.focused_index.map_or(0, |index| index + 1);
            if next_index <= candidate.explanation.find_last_nonempty_step() {
                self.focused_index = Some(next_index);
                return;
            }
        }
        let Some(current) = self.pinned_number else {
            self.unpin_number();
            return;
        };
        let next = current.saturating_add(stride);
        self.driven_walk = None;
        self.focused_index = is_digit_mode.then_some(0);
        match analysis.answer() {
            // Digit mode ends with the digits of the answer itself.
            Some(answer) if next == answer && is_digit_mode => self.pinned_number = None,
            Some(answer) if next >= answer => {
                self.unpin_number();
            }
            // The candidate never exceeds a running solver's progress.
            _ => {
                let limit = analysis.solver_progress().unwrap_or(next);
                self.pinned_number = Some(next.min(limit).max(current));
            }
        }
    }
}

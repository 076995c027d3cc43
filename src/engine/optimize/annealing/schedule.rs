//! The annealing schedule: geometric cooling, then a phase at constant temperature.
//!
//! Every value is relative to the *cost scale*, the mean count of numbers that become missing when one cell
//! is removed. That is about ten with orthogonal moves and hundreds with king moves, so no fixed temperature
//! suits both. The factors are empirical.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::{Annealer, WeightUpdate};

/// At an easy goal the estimated cost scale is 0, but a missing number still costs 1.
const MIN_COST_SCALE: f32 = 2.0;
/// The fraction of a run that is spent on cooling.
pub(super) const COOLING_FRACTION: f32 = 0.4;
/// The temperature after cooling is this times `sqrt(cost_scale)`.
const FINAL_TEMPERATURE_FACTOR: f32 = 0.055;
/// The weight increment peaks when cooling ends, at this times `cost_scale`.
const PEAK_INCREMENT_FACTOR: f32 = 0.04;
/// The weight increment at the end of a run, as a fraction of its peak.
const FINAL_INCREMENT_RATIO: f32 = 0.4;
/// Weights on many missing numbers at once are noise. So the increment falls by this power of the missing
/// count, measured in units of `MISSING_UNIT_FACTOR` times its fluctuation, down to `MIN_INCREMENT_RATIO`.
const MISSING_COUNT_EXPONENT: f32 = 0.6;
const MISSING_UNIT_FACTOR: f32 = 0.06;
const MIN_INCREMENT_RATIO: f32 = 0.45;
/// The decay is this times `sqrt(goal)`, within `DECAY_RANGE`. Below a small goal the same few numbers
/// keep going missing, so their weights are worth keeping. Below a large one they seldom recur.
const DECAY_FACTOR: f32 = 0.001;
const DECAY_RANGE: (f32, f32) = (0.025, 0.15);

/// The temperature at the start of a run, as a fraction of the cost scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InitialTemperature(f32);

impl InitialTemperature {
    /// The run starts at the final temperature.
    pub const NONE: Self = Self(0.0);
    /// Only the border cells of a good grid change.
    const LOW: Self = Self(0.01);
    /// The central cells change too.
    pub const HIGH: Self = Self(0.11);

    /// Samples a temperature from `LOW` to `HIGH`.
    pub fn sample_log_uniform(rng: &mut Xoshiro256PlusPlus) -> Self {
        Self(interpolate_geometric(
            Self::LOW.0,
            Self::HIGH.0,
            rng.random(),
        ))
    }
}

/// Returns the temperature and the weight update at `progress`, which runs from 0 to 1.
pub(super) fn compute_parameters(
    annealer: &Annealer<'_>,
    progress: f32,
    missing_count: usize,
) -> (f32, WeightUpdate) {
    let cost_scale = annealer.cost_scale.max(MIN_COST_SCALE);
    let min_temperature = FINAL_TEMPERATURE_FACTOR * cost_scale.sqrt();
    let max_temperature = (annealer.initial_temperature.0 * cost_scale).max(min_temperature);
    let cooling_progress = (progress / COOLING_FRACTION).min(1.0);
    let final_phase_progress = ((progress - COOLING_FRACTION) / (1.0 - COOLING_FRACTION)).max(0.0);
    let phase_ratio = cooling_progress * FINAL_INCREMENT_RATIO.powf(final_phase_progress);
    let fluctuation = (cost_scale * annealer.free_cells.len() as f32).sqrt();
    let scarcity = (MISSING_UNIT_FACTOR * fluctuation + 1.0) / (missing_count as f32 + 1.0);
    let scarcity_ratio = scarcity
        .powf(MISSING_COUNT_EXPONENT)
        .max(MIN_INCREMENT_RATIO);
    let weight_update = WeightUpdate {
        increment: PEAK_INCREMENT_FACTOR * cost_scale * phase_ratio * scarcity_ratio,
        decay: (DECAY_FACTOR * (annealer.goal as f32).sqrt()).clamp(DECAY_RANGE.0, DECAY_RANGE.1),
    };
    let temperature = interpolate_geometric(max_temperature, min_temperature, cooling_progress);
    (temperature, weight_update)
}

fn interpolate_geometric(start: f32, end: f32, fraction: f32) -> f32 {
    start * (end / start).powf(fraction)
}

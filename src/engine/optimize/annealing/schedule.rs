//! The annealing schedule: geometric cooling, then a phase at constant temperature.
//!
//! Every value is relative to the *cost scale*, the mean count of numbers that become missing when one cell
//! is removed. That is about ten with orthogonal moves and hundreds with king moves, so no fixed temperature
//! suits both. The factors are empirical, and results change little when one is halved or doubled.

use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::WeightUpdate;

/// At an easy goal the estimated cost scale is 0, but a missing number still costs 1.
const MIN_COST_SCALE: f32 = 2.0;
/// The fraction of a run that is spent on cooling.
pub(super) const COOLING_FRACTION: f32 = 0.4;
/// The temperature after cooling is this times `sqrt(cost_scale)`.
const FINAL_TEMPERATURE_FACTOR: f32 = 0.055;
/// The weight increment peaks when cooling ends, at this times `cost_scale`.
const PEAK_INCREMENT_FACTOR: f32 = 0.018;
/// The weight increment at the end of a run, as a fraction of its peak.
const FINAL_INCREMENT_RATIO: f32 = 0.4;
const WEIGHT_DECAY: f32 = 0.06;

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
    progress: f32,
    initial_temperature: InitialTemperature,
    cost_scale: f32,
) -> (f32, WeightUpdate) {
    let cost_scale = cost_scale.max(MIN_COST_SCALE);
    let min_temperature = FINAL_TEMPERATURE_FACTOR * cost_scale.sqrt();
    let max_temperature = (initial_temperature.0 * cost_scale).max(min_temperature);
    let cooling_progress = (progress / COOLING_FRACTION).min(1.0);
    let final_phase_progress = ((progress - COOLING_FRACTION) / (1.0 - COOLING_FRACTION)).max(0.0);
    let increment_ratio = interpolate_geometric(1.0, FINAL_INCREMENT_RATIO, final_phase_progress);
    let weight_update = WeightUpdate {
        increment: PEAK_INCREMENT_FACTOR * cost_scale * cooling_progress * increment_ratio,
        decay: WEIGHT_DECAY,
    };
    let temperature = interpolate_geometric(max_temperature, min_temperature, cooling_progress);
    (temperature, weight_update)
}

fn interpolate_geometric(start: f32, end: f32, fraction: f32) -> f32 {
    start * (end / start).powf(fraction)
}

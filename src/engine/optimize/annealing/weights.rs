//! Dynamic constraint weights.
//!
//! Every required number has weight 1, plus an extra weight that grows while the number is missing and
//! decays exponentially. The extra weight lets the search leave local minima in which a few numbers stay missing.

/// The change to the extra weights after a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WeightUpdate {
    /// Added to the extra weight of each missing number.
    pub increment: f32,
    /// The fraction that every extra weight loses.
    pub decay: f32,
}

impl WeightUpdate {
    /// Makes all extra weights negligible, which is cheaper than zeroing them.
    pub(super) const RESET: Self = Self {
        increment: 0.0,
        decay: 0.9999,
    };
}

/// A common factor of all stored extra weights, so that decaying them takes one multiplication.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WeightUnit(f32);

impl WeightUnit {
    pub const ONE: Self = Self(1.0);

    /// Returns the weight of a number, given its stored extra weight.
    #[inline(always)]
    pub fn compute_weight(self, stored_weight: f32) -> f32 {
        1.0 + stored_weight * self.0
    }

    /// Applies the decay of `update`, and returns its increment in the new unit.
    pub fn apply_decay<'a>(
        &mut self,
        update: WeightUpdate,
        stored_weights: impl Iterator<Item = &'a mut f32>,
    ) -> f32 {
        self.0 *= 1.0 - update.decay;
        // Renormalize before the unit underflows.
        if self.0 < 1e-20 {
            for stored_weight in stored_weights {
                let weight = *stored_weight * self.0;
                *stored_weight = if weight < 1e-6 { 0.0 } else { weight };
            }
            *self = Self::ONE;
        }
        update.increment / self.0
    }
}

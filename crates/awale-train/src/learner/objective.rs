//! What is minimised.

use awale_net::{Head, Shape};

use crate::config::Settings;

/// The weight of the draw's loss and of the gain's. More takes units from the policy and the value.
const FORECAST_WEIGHT: f32 = 0.5;

/// Means over some samples, before the steps that they caused.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    /// In the order of [`Head::ALL`].
    pub heads: [f64; Head::ALL.len()],
    pub entropy: f64,
}

impl Losses {
    /// Adds `share` of each of the other's.
    pub fn add(&mut self, other: Self, share: f64) {
        self.heads.iter_mut().zip(other.heads).for_each(|(sum, loss)| *sum += loss * share);
        self.entropy += other.entropy * share;
    }
}

/// A model's heads, each with its weight in the loss. `Sample::new` gives their targets.
pub(super) type Objective = [(Head, f32)];

pub(super) fn objective(shape: &Shape, settings: &Settings) -> Vec<(Head, f32)> {
    let weights: [f32; Head::ALL.len()] =
        [1.0, settings.value_weight as f32, FORECAST_WEIGHT, FORECAST_WEIGHT];
    shape.heads.iter().copied().zip(weights).collect()
}

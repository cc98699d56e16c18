//! Muon for the weights between hidden layers, and AdamW for the rest.

use burn::optim::momentum::MomentumConfig;
use burn::optim::{
    AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, Muon, MuonConfig,
    Optimizer as _,
};
use burn::tensor::{Device, Tensor, TensorData};

use crate::config::Settings;

/// The learning rate rises over these first steps, in which Adam would otherwise move all of a
/// unit's weights the same way and leave it dead.
const WARM_UP_STEPS: u64 = 50;
const MUON_MOMENTUM: f32 = 0.95;

/// The optimizer's memory, away from any device.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Moments {
    pub steps: u64,
    /// The first and second moments of each layer's weights and biases; empty before any step.
    /// Muon leaves the second at zero.
    pub tensors: Vec<[Vec<f32>; 2]>,
}

/// Weights or biases, with the optimizer's memory of them.
#[derive(Clone)]
pub(super) struct Parameter {
    pub value: Tensor<2>,
    pub moments: [Tensor<2>; 2],
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    FirstLayer,
    /// The weights between two hidden layers.
    Between,
    Other,
}

pub(super) struct Optimizer {
    adam: AdamW,
    muon: Option<Muon>,
    first_layer_boost: f64,
    weight_decay: f64,
    /// The steps made so far.
    pub steps: u64,
}

impl Optimizer {
    pub fn new(steps: u64, settings: &Settings) -> Self {
        // The momentum is kept here, because burn's cannot be read for saving.
        let muon = MuonConfig::new()
            .with_momentum(MomentumConfig::new().with_momentum(0.0))
            .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW);
        Self {
            adam: AdamWConfig::new().with_weight_decay(0.0).build(),
            muon: settings.muon.then(|| muon.build()),
            first_layer_boost: settings.first_layer_boost,
            weight_decay: settings.weight_decay,
            steps,
        }
    }

    /// The parameter after this step. It is taken whole, so that burn updates it in place.
    pub fn update(
        &self,
        learning_rate: f64,
        parameter: Parameter,
        gradient: Tensor<2>,
    ) -> Parameter {
        let rate = learning_rate * ((self.steps + 1) as f64 / WARM_UP_STEPS as f64).min(1.0);
        let Parameter { value, moments: [first, second], role } = parameter;
        let value = value * (1.0 - rate * self.weight_decay);
        if let (Role::Between, Some(muon)) = (role, &self.muon) {
            let velocity = first * MUON_MOMENTUM + gradient.clone();
            let nesterov = velocity.clone() * MUON_MOMENTUM + gradient;
            let value = muon.step(rate, value, nesterov, None).0;
            return Parameter { value, moments: [velocity, second], role };
        }
        let rate = if role == Role::FirstLayer { rate * self.first_layer_boost } else { rate };
        let state = AdamWState::new(AdaptiveMomentumState::new(self.steps as usize, first, second));
        let (value, state) = self.adam.step(rate, value, gradient, Some(state));
        let state = state.expect("AdamW has a state").momentum;
        Parameter { value, moments: [state.moment_1, state.moment_2], role }
    }
}

pub(super) fn matrix(numbers: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = numbers.len() / columns;
    Tensor::from_data(TensorData::new(numbers, [rows, columns]), device)
}

pub(super) fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor on a device that works")
}

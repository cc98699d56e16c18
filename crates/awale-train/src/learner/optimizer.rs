//! Muon for the weights between hidden layers, and AdamW for the rest.

use burn::optim::momentum::MomentumConfig;
use burn::optim::{
    AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, Muon, MuonConfig,
    Optimizer as _,
};
use burn::tensor::Tensor;

use super::graph::{matrix, numbers};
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

type Pair = [Tensor<2>; 2];

pub(super) struct Optimizer {
    adam: AdamW,
    muon: Option<Muon>,
    moments: Vec<Pair>,
    steps: u64,
    weight_decay: f64,
}

impl Optimizer {
    /// `parameters` are each layer's weights, and then its biases.
    pub fn new(parameters: &[Tensor<2>], saved: &Moments, settings: &Settings) -> Self {
        let moments = parameters.iter().enumerate().map(|(index, parameter)| {
            let like_it = |numbers| matrix(numbers, parameter.dims()[1], &parameter.device());
            let zeros = || [parameter.zeros_like(), parameter.zeros_like()];
            saved.tensors.get(index).map_or_else(zeros, |pair| pair.clone().map(like_it))
        });
        // The momentum is kept here, because burn's cannot be read for saving.
        let muon = MuonConfig::new()
            .with_momentum(MomentumConfig::new().with_momentum(0.0))
            .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW);
        Self {
            adam: AdamWConfig::new().with_weight_decay(0.0).build(),
            muon: settings.muon.then(|| muon.build()),
            moments: moments.collect(),
            steps: saved.steps,
            weight_decay: settings.weight_decay,
        }
    }

    /// The next parameters.
    pub fn step(
        &mut self,
        learning_rate: f64,
        parameters: Vec<Tensor<2>>,
        gradients: Vec<Tensor<2>>,
    ) -> Vec<Tensor<2>> {
        let rate = learning_rate * ((self.steps + 1) as f64 / WARM_UP_STEPS as f64).min(1.0);
        let between_hidden_layers = 2..parameters.len() - 2;
        // Taken out, so that burn sees no other owner and updates them in place.
        let all = parameters.into_iter().zip(gradients).zip(std::mem::take(&mut self.moments));
        let stepped = all.enumerate().map(|(index, ((parameter, gradient), moments))| {
            let parameter = parameter * (1.0 - rate * self.weight_decay);
            match &self.muon {
                Some(muon) if index.is_multiple_of(2) && between_hidden_layers.contains(&index) => {
                    let [velocity, unused] = moments;
                    let velocity = velocity * MUON_MOMENTUM + gradient.clone();
                    let nesterov = velocity.clone() * MUON_MOMENTUM + gradient;
                    (muon.step(rate, parameter, nesterov, None).0, [velocity, unused])
                }
                _ => self.adam_step(rate, parameter, gradient, moments),
            }
        });
        let (parameters, moments) = stepped.unzip();
        (self.moments, self.steps) = (moments, self.steps + 1);
        parameters
    }

    fn adam_step(
        &self,
        rate: f64,
        parameter: Tensor<2>,
        gradient: Tensor<2>,
        [first, second]: Pair,
    ) -> (Tensor<2>, Pair) {
        let state = AdamWState::new(AdaptiveMomentumState::new(self.steps as usize, first, second));
        let (parameter, state) = self.adam.step(rate, parameter, gradient, Some(state));
        let state = state.expect("AdamW has a state").momentum;
        (parameter, [state.moment_1, state.moment_2])
    }

    pub fn moments(&self) -> Moments {
        let in_use = self.moments.iter().filter(|_| self.steps > 0);
        Moments {
            steps: self.steps,
            tensors: in_use.map(|pair| pair.clone().map(numbers)).collect(),
        }
    }
}

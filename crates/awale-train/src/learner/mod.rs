//! Gradient steps with burn.

mod device;
mod graph;
mod one_hot;
#[cfg(test)]
mod tests;

use awale_env::Rules;
use awale_net::{Encoding, Layer, Model};
use burn::optim::{AdamW, AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};

use self::graph::matrix;
use crate::Error;
use crate::config::{DeviceKind, Schedule, Settings};
use crate::sample::Sample;

/// Guessing scores under 6. Waiting for an overflow would save ruined models on the way there.
const ABSURD_LOSS: f64 = 1000.0;

/// Means over some samples, before the steps that they caused.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    pub policy: f64,
    pub value: f64,
    pub entropy: f64,
}

/// AdamW's memory, away from any device.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Moments {
    pub steps: u64,
    /// The first and second moments of each layer's weights and biases; empty before any step.
    pub tensors: Vec<[Vec<f32>; 2]>,
}

pub(crate) struct Learner {
    rules: Rules,
    device: Device,
    on_cpu: bool,
    /// Each layer's weights, and then its biases as one row.
    parameters: Vec<Tensor<2>>,
    optimizer: AdamW,
    states: Vec<Option<AdamWState<2>>>,
    value_weight: f32,
}

/// The learning rate of an iteration, counted from 1.
pub(crate) fn learning_rate(settings: &Settings, iteration: u64) -> f64 {
    let progress = (iteration - 1) as f64 / settings.iterations as f64;
    let share = match settings.schedule {
        Schedule::Linear => 1.0 - progress,
        Schedule::Cosine => (1.0 + (progress * std::f64::consts::PI).cos()) / 2.0,
        Schedule::Constant => 1.0,
    };
    settings.learning_rate * share
}

fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor on a device that works")
}

impl Learner {
    /// Refuses a device that is not built in or not present.
    pub fn check_device(settings: &Settings) -> Result<(), Error> {
        device::open(settings.device).map(drop)
    }

    pub fn new(model: &Model, moments: &Moments, settings: &Settings) -> Result<Self, Error> {
        let device = device::open(settings.device)?;
        let parameters = model.layers().iter().flat_map(|layer| {
            [layer.weights(), layer.biases()]
                .map(|part| matrix(part.to_vec(), layer.outputs(), &device))
        });
        let parameters: Vec<Tensor<2>> = parameters.collect();
        let states = parameters.iter().enumerate().map(|(index, parameter)| {
            let pair = moments.tensors.get(index)?.clone();
            let [first, second] = pair.map(|moment| matrix(moment, parameter.dims()[1], &device));
            Some(AdamWState::new(AdaptiveMomentumState::new(moments.steps as usize, first, second)))
        });
        Ok(Self {
            rules: *model.rules(),
            states: states.collect(),
            parameters,
            device,
            on_cpu: settings.device == DeviceKind::Cpu,
            optimizer: AdamWConfig::new().with_weight_decay(settings.weight_decay as f32).build(),
            value_weight: settings.value_weight as f32,
        })
    }

    /// One step of the optimizer.
    pub fn step(&mut self, batch: &[Sample], learning_rate: f64) -> Result<Losses, Error> {
        let (losses, gradients) = self.gradients(batch);
        if !(..ABSURD_LOSS).contains(&(losses.policy + losses.value)) {
            return Err(Error::Diverged);
        }
        // Taken out, so that burn sees no other owner and updates them in place.
        let parameters = std::mem::take(&mut self.parameters).into_iter().zip(gradients);
        for ((parameter, gradient), state) in parameters.zip(&mut self.states) {
            let (stepped, next) =
                self.optimizer.step(learning_rate, parameter, gradient, state.take());
            self.parameters.push(stepped);
            *state = next;
        }
        Ok(losses)
    }

    fn gradients(&self, batch: &[Sample]) -> (Losses, Vec<Tensor<2>>) {
        let encoding = Encoding::new(&self.rules);
        let width = self.parameters[0].dims()[1];
        // On the CPU the graph starts at the first layer's sums, and elsewhere at its weights.
        let mut leaves = self.parameters.clone();
        if self.on_cpu {
            let sums = one_hot::forward(&numbers(leaves[0].clone()), encoding, batch);
            leaves[0] = matrix(sums, width, &self.device);
        }
        let leaves: Vec<_> =
            leaves.into_iter().map(|leaf| leaf.autodiff().require_grad()).collect();
        let first = leaves[0].clone();
        let embedded = if self.on_cpu { first } else { graph::embed(first, encoding, batch) };

        let (logits, values) = graph::heads(embedded, &leaves[1..]);
        let terms = graph::terms(logits, values, batch);
        let mut all =
            (terms.policy_loss.clone() + terms.value_loss.clone() * self.value_weight).backward();
        let gradients =
            leaves.iter().map(|leaf| leaf.grad_remove(&mut all).expect("a leaf in use"));
        let mut gradients: Vec<Tensor<2>> = gradients.collect();
        if self.on_cpu {
            let of_weights = one_hot::backward(&numbers(gradients.remove(0)), encoding, batch);
            gradients.insert(0, matrix(of_weights, width, &self.device));
        }

        let [policy, value, entropy] = [terms.policy_loss, terms.value_loss, terms.entropy]
            .map(|mean| f64::from(mean.into_scalar::<f32>()));
        (Losses { policy, value, entropy }, gradients)
    }

    pub fn model(&self) -> Result<Model, Error> {
        let layers = self.parameters.as_chunks().0.iter().cloned();
        let layers = layers.map(|[weights, biases]| Layer::new(numbers(weights), numbers(biases)));
        Model::new(self.rules, layers.collect()).map_err(|_| Error::Diverged)
    }

    pub fn moments(&self) -> Moments {
        let states = || self.states.iter().flatten().map(|state| &state.momentum);
        let tensors =
            states().map(|state| [&state.moment_1, &state.moment_2].map(|m| numbers(m.clone())));
        Moments {
            steps: states().next().map_or(0, |state| state.time as u64),
            tensors: tensors.collect(),
        }
    }
}

//! Gradient steps with burn.

mod device;
mod graph;
mod one_hot;
mod optimizer;
#[cfg(test)]
mod tests;

use awale_env::{Dispatch, Rules};
use awale_net::{Encoding, Layer, Model};
use burn::tensor::{Device, Tensor};

use self::graph::{matrix, numbers};
use self::one_hot::FirstLayer;
pub(crate) use self::optimizer::Moments;
use self::optimizer::Optimizer;
use crate::Error;
use crate::config::{DeviceKind, Settings};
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

pub(crate) struct Learner {
    rules: Rules,
    device: Device,
    on_cpu: bool,
    /// Each layer's weights, and then its biases as one row.
    parameters: Vec<Tensor<2>>,
    optimizer: Optimizer,
    value_weight: f32,
}

/// Has glibc keep the memory of one step's tensors for the next, which saves a fifth of a step in
/// page faults: freeing a large block raises its thresholds to that size (see `mallopt(3)`).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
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
        keep_freed_memory();
        Ok(Self {
            rules: *model.rules(),
            optimizer: Optimizer::new(&parameters, moments, settings),
            parameters,
            device,
            on_cpu: settings.device == DeviceKind::Cpu,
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
        let parameters = std::mem::take(&mut self.parameters);
        self.parameters = self.optimizer.step(learning_rate, parameters, gradients);
        Ok(losses)
    }

    fn gradients(&self, batch: &[Sample]) -> (Losses, Vec<Tensor<2>>) {
        let encoding = Encoding::new(&self.rules);
        if !self.on_cpu {
            return self.differentiate(self.parameters.clone(), batch, |leaves| {
                graph::heads(graph::first_layer(leaves, encoding, batch), &leaves[2..])
            });
        }

        let simd = Dispatch::in_use();
        // Here burn's graph starts at the first layer's activations.
        let [weights, biases] = [0, 1].map(|index| numbers(self.parameters[index].clone()));
        let first = simd.run(
            #[inline(always)]
            || FirstLayer::forward(&weights, &biases, encoding, batch),
        );
        let as_tensor = |numbers| matrix(numbers, biases.len(), &self.device);
        let leaves = [&[as_tensor(first.activations.clone())], &self.parameters[2..]].concat();
        let (losses, mut gradients) = self
            .differentiate(leaves, batch, |leaves| graph::heads(leaves[0].clone(), &leaves[1..]));
        let of_activations = numbers(gradients.remove(0));
        let of_first = simd
            .run(
                #[inline(always)]
                || first.backward(&of_activations),
            )
            .map(as_tensor);
        (losses, of_first.into_iter().chain(gradients).collect())
    }

    /// The losses of the logits and values that `network` makes of `leaves`, and their gradients.
    fn differentiate(
        &self,
        leaves: Vec<Tensor<2>>,
        batch: &[Sample],
        network: impl Fn(&[Tensor<2>]) -> (Tensor<2>, Tensor<2>),
    ) -> (Losses, Vec<Tensor<2>>) {
        let leaves: Vec<_> =
            leaves.into_iter().map(|leaf| leaf.autodiff().require_grad()).collect();
        let (logits, values) = network(&leaves);
        let terms = graph::terms(logits, values, batch);
        let mut all =
            (terms.policy_loss.clone() + terms.value_loss.clone() * self.value_weight).backward();
        let gradients =
            leaves.iter().map(|leaf| leaf.grad_remove(&mut all).expect("a leaf in use"));

        let [policy, value, entropy] = [terms.policy_loss, terms.value_loss, terms.entropy]
            .map(|mean| f64::from(mean.into_scalar::<f32>()));
        (Losses { policy, value, entropy }, gradients.collect())
    }

    pub fn model(&self) -> Result<Model, Error> {
        let layers = self.parameters.as_chunks().0.iter().cloned();
        let layers = layers.map(|[weights, biases]| Layer::new(numbers(weights), numbers(biases)));
        Model::new(self.rules, layers.collect()).map_err(|_| Error::Diverged)
    }

    pub fn moments(&self) -> Moments {
        self.optimizer.moments()
    }
}

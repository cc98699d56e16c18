//! Gradient steps with burn.

mod cpu;
mod device;
mod graph;
mod optimizer;
#[cfg(test)]
mod tests;

use awale_net::{Head, Layer, Model, Shape};
use burn::tensor::{Device, Tensor, TensorData};

use self::cpu::Cpu;
pub(crate) use self::cpu::shards_of;
pub(crate) use self::optimizer::Moments;
use self::optimizer::{Optimizer, Parameter, Role};
use crate::Error;
use crate::config::{DeviceKind, Settings};
use crate::sample::Sample;

/// Guessing scores under 6 in the main heads. Waiting for an overflow would save ruined models on the way there.
const ABSURD_LOSS: f64 = 1000.0;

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

/// A model's heads, each with its weight in the loss. [`Sample::new`] gives their targets.
type Objective = [(Head, f32)];

fn objective(shape: &Shape, settings: &Settings) -> Vec<(Head, f32)> {
    let weights: [f32; Head::ALL.len()] =
        [1.0, settings.value_weight as f32, FORECAST_WEIGHT, FORECAST_WEIGHT];
    shape.heads.iter().copied().zip(weights).collect()
}

pub(crate) struct Learner {
    shape: Shape,
    objective: Vec<(Head, f32)>,
    weights: Weights,
    optimizer: Optimizer,
}

enum Weights {
    Cpu(Cpu),
    /// Each layer's weights, and then its biases as one row.
    Gpu(Vec<Parameter>),
}

impl Learner {
    /// Refuses a device that is not built in or not present.
    pub fn check_device(settings: &Settings) -> Result<(), Error> {
        device::open(settings.device).map(drop)
    }

    pub fn new(model: &Model, moments: &Moments, settings: &Settings) -> Result<Self, Error> {
        let (device, layers) = (device::open(settings.device)?, model.layers());
        let parts = layers.iter().flat_map(|layer| [layer.weights(), layer.biases()]);
        let with_moments = |(index, part): (usize, &[f32])| {
            let zeros = || [0, 1].map(|_| vec![0.0; part.len()]);
            let [first, second] = moments.tensors.get(index).cloned().unwrap_or_else(zeros);
            [part.to_vec(), first, second]
        };
        let parameters = parts.enumerate().map(with_moments).enumerate().map(|(index, part)| {
            let [value, moments @ ..] =
                part.map(|part| matrix(part, layers[index / 2].outputs(), &device));
            let role = match index / 2 {
                0 => Role::FirstLayer,
                layer if index % 2 == 0 && layer + 1 < layers.len() => Role::Between,
                _ => Role::Other,
            };
            Parameter { value, moments, role }
        });
        let weights = match settings.device {
            DeviceKind::Cpu => {
                Weights::Cpu(Cpu::new(model.shape().encoding(), parameters.collect()))
            }
            DeviceKind::Wgpu | DeviceKind::Cuda => Weights::Gpu(parameters.collect()),
        };
        let (shape, optimizer) = (model.shape().clone(), Optimizer::new(moments.steps, settings));
        Ok(Self { objective: objective(&shape, settings), shape, weights, optimizer })
    }

    /// One step of the optimizer. After an error the learner is of no more use.
    pub fn step(&mut self, batch: &[Sample], learning_rate: f64) -> Result<Losses, Error> {
        let update =
            |parameter, gradient| self.optimizer.update(learning_rate, parameter, gradient);
        let losses = match &mut self.weights {
            Weights::Cpu(cpu) => cpu.step(batch, &self.objective, update),
            Weights::Gpu(parameters) => {
                graph::step(parameters, self.shape.encoding(), batch, &self.objective, update)
            }
        };
        self.optimizer.steps += 1;
        match losses.heads[..Head::MAIN.len()].iter().sum() {
            ..ABSURD_LOSS => Ok(losses),
            _ => Err(Error::Diverged),
        }
    }

    /// The model as it is now, and the optimizer's memory.
    pub fn snapshot(&self) -> Result<(Model, Moments), Error> {
        let whole = |Parameter { value, moments: [first, second], .. }| [value, first, second];
        let parts: Vec<_> =
            self.parameters().into_iter().map(|parameter| whole(parameter).map(numbers)).collect();
        let (values, tensors): (Vec<_>, Vec<_>) =
            parts.into_iter().map(|[value, moments @ ..]| (value, moments)).unzip();
        let mut values = values.into_iter();
        let layers = std::iter::from_fn(|| Some(Layer::new(values.next()?, values.next()?)));
        let model =
            Model::new(self.shape.clone(), layers.collect()).map_err(|_| Error::Diverged)?;
        match self.optimizer.steps {
            0 => Ok((model, Moments::default())),
            steps => Ok((model, Moments { steps, tensors })),
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        match &self.weights {
            Weights::Cpu(cpu) => cpu.parameters(),
            Weights::Gpu(parameters) => parameters.clone(),
        }
    }
}

fn matrix(numbers: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = numbers.len() / columns;
    Tensor::from_data(TensorData::new(numbers, [rows, columns]), device)
}

fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor on a device that works")
}

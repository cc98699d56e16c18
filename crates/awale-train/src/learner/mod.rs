//! Gradient steps with burn.

mod cpu;
mod device;
mod graph;
mod objective;
mod optimizer;
#[cfg(test)]
mod tests;

use awale_net::{Head, Layer, Model, Shape};
use itertools::Itertools;

use self::cpu::Cpu;
pub(crate) use self::cpu::shards_of;
pub(crate) use self::objective::Losses;
use self::objective::objective;
pub(crate) use self::optimizer::Moments;
use self::optimizer::{Optimizer, Parameter, Role, matrix, numbers};
use crate::Error;
use crate::config::{DeviceKind, Settings};
use crate::sample::Sample;

/// Guessing scores under 6 in the main heads. Waiting for an overflow would save ruined models on the way there.
const ABSURD_LOSS: f64 = 1000.0;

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
        let device = device::open(settings.device)?;
        let mut saved = moments.tensors.iter().cloned();
        let mut parameters = Vec::new();
        for (index, layer) in model.layers().iter().enumerate() {
            let roles = match index {
                0 => [Role::FirstLayer; 2],
                _ if index + 1 < model.layers().len() => [Role::Between, Role::Other],
                _ => [Role::Other; 2],
            };
            let tensor = |numbers| matrix(numbers, layer.outputs(), &device);
            for (part, role) in [layer.weights(), layer.biases()].into_iter().zip(roles) {
                let moments = saved.next().unwrap_or_else(|| [0, 1].map(|_| vec![0.0; part.len()]));
                let value = tensor(part.to_vec());
                parameters.push(Parameter { value, moments: moments.map(tensor), role });
            }
        }
        let shape = model.shape().clone();
        let weights = match settings.device {
            DeviceKind::Cpu => Weights::Cpu(Cpu::new(shape.encoding(), parameters)),
            DeviceKind::Wgpu | DeviceKind::Cuda => Weights::Gpu(parameters),
        };
        let optimizer = Optimizer::new(moments.steps, settings);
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
        let plain =
            |parameter: Parameter| (numbers(parameter.value), parameter.moments.map(numbers));
        let (values, tensors): (Vec<_>, Vec<_>) = self.parameters().into_iter().map(plain).unzip();
        let layers =
            values.into_iter().tuples().map(|(weights, biases)| Layer::new(weights, biases));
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

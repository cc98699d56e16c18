//! The first layer and its gradient, as plain sums of rows.
//!
//! burn's embedding copies a row for each slot of each sample before it adds them, and again for the gradient,
//! which takes longer than all the rest of a step. Here the layer is cut into strips of units, whose
//! rows stay in the first-level cache, and each strip is updated as a parameter of its own.

use std::array::from_fn;

use awale_env::Dispatch;
use awale_net::{Active, Encoder, Encoding};
use burn::tensor::Tensor;
use bytemuck::{Pod, Zeroable};

use crate::learner::optimizer::{Parameter, Role, matrix, numbers};
use crate::sample::Sample;

const UNITS: usize = 32;

/// A number for each unit of a strip.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row([f32; UNITS]);

impl Row {
    /// The start of `numbers`, padded with zeros.
    #[inline(always)]
    fn read(numbers: &[f32]) -> Self {
        Self(numbers.first_chunk().copied().unwrap_or_else(|| {
            let mut row = [0.0; UNITS];
            row[..numbers.len()].copy_from_slice(numbers);
            row
        }))
    }

    /// Fills the start of `numbers`, as far as it goes.
    #[inline(always)]
    fn write(self, numbers: &mut [f32]) {
        match numbers.first_chunk_mut() {
            Some(start) => *start = self.0,
            None => numbers.copy_from_slice(&self.0[..numbers.len()]),
        }
    }

    #[inline(always)]
    fn add(&mut self, terms: &Self) {
        self.0.iter_mut().zip(&terms.0).for_each(|(sum, term)| *sum += term);
    }

    /// These numbers where `gate` is positive, and 0 elsewhere.
    #[inline(always)]
    fn where_positive(mut self, gate: Self) -> Self {
        for (number, gate) in self.0.iter_mut().zip(gate.0) {
            *number = if gate > 0.0 { *number } else { 0.0 };
        }
        self
    }
}

/// Some units' weights for each input, and their biases as the last row.
pub(super) struct Strip {
    parameter: Parameter,
    /// A copy of the parameter's value.
    rows: Vec<Row>,
}

impl Strip {
    fn new(parameter: Parameter) -> Self {
        let rows = numbers(parameter.value.clone()).chunks(UNITS).map(Row::read).collect();
        Self { parameter, rows }
    }

    /// Gathers its gradient from its part of each shard's, and has `update` apply it.
    pub fn update<'a>(
        self,
        encoding: Encoding,
        shards: impl Iterator<Item = (&'a [Active], &'a [Row])>,
        update: impl Fn(Parameter, Tensor<2>) -> Parameter,
    ) -> Self {
        let Self { parameter, rows: mut sums } = self;
        sums.fill(Row::zeroed());
        let slots = encoding.slots();
        let (of_biases, of_weights) = sums.split_last_mut().expect("a row of biases");
        Dispatch::in_use().run(
            #[inline(always)]
            || {
                for (active, of_sums) in shards {
                    for (active, &of_sum) in active.iter().zip(of_sums) {
                        // `for_each` may be left out of line, where it would lack the wide vectors.
                        for &input in &active[..slots] {
                            of_weights[usize::from(input)].add(&of_sum);
                        }
                    }
                }
            },
        );
        // Every sample is in exactly one row of the first pit.
        of_weights[..encoding.buckets()].iter().for_each(|row| of_biases.add(row));
        let gradient =
            matrix(bytemuck::cast_slice(&sums).to_vec(), UNITS, &parameter.value.device());
        Self::new(update(parameter, gradient))
    }
}

/// A shard's gradient of the first layer's sums.
pub(super) struct Gradient {
    active: Vec<Active>,
    /// For each strip, a row for each sample.
    rows: Vec<Row>,
}

impl Gradient {
    pub fn strip(&self, index: usize) -> (&[Active], &[Row]) {
        (&self.active, &self.rows[index * self.active.len()..][..self.active.len()])
    }
}

pub(super) struct FirstLayer {
    pub encoding: Encoding,
    pub width: usize,
    pub strips: Vec<Strip>,
}

impl FirstLayer {
    pub fn new(encoding: Encoding, weights: &Parameter, biases: &Parameter) -> Self {
        let (width, device) = (weights.value.dims()[1], weights.value.device());
        let (weights, biases) = (tensors(weights), tensors(biases));
        let whole: [_; 3] =
            from_fn(|part| [&weights, &biases].map(|of| numbers(of[part].clone())).concat());
        let strip = |start| {
            Strip::new(parameter(whole.each_ref().map(|whole| {
                let rows = whole.chunks(width).flat_map(|row| Row::read(&row[start..]).0);
                matrix(rows.collect(), UNITS, &device)
            })))
        };
        Self { encoding, width, strips: (0..width).step_by(UNITS).map(strip).collect() }
    }

    /// The weights and the biases, each whole.
    pub fn parameters(&self) -> [Parameter; 2] {
        let inputs = self.encoding.inputs();
        let device = self.strips[0].parameter.value.device();
        let mut weights: [_; 3] = from_fn(|_| vec![0.0; (inputs + 1) * self.width]);
        for (strip, start) in self.strips.iter().zip((0..).step_by(UNITS)) {
            for (whole, part) in weights.iter_mut().zip(tensors(&strip.parameter)) {
                for (to, row) in
                    whole.chunks_mut(self.width).zip(numbers(part.clone()).chunks(UNITS))
                {
                    Row::read(row).write(&mut to[start..]);
                }
            }
        }
        let biases = weights.each_mut().map(|whole| whole.split_off(inputs * self.width));
        [weights, biases]
            .map(|parts| parameter(parts.map(|part| matrix(part, self.width, &device))))
    }

    pub fn active_inputs(&self, samples: &[Sample]) -> Vec<Active> {
        let positions = Vec::from_iter(samples.iter().map(Sample::position));
        let mut active = vec![Active::default(); samples.len()];
        let dispatch = Dispatch::in_use();
        let mut encoder = Encoder::new(self.encoding);
        dispatch.run(
            #[inline(always)]
            || encoder.encode(dispatch, &positions, &mut active),
        );
        active
    }

    /// A row of activations for each sample.
    pub fn forward(&self, active: &[Active]) -> Vec<f32> {
        let mut activations = vec![0.0; active.len() * self.width];
        let slots = self.encoding.slots();
        Dispatch::in_use().run(
            #[inline(always)]
            || {
                for (strip, start) in self.strips.iter().zip((0..).step_by(UNITS)) {
                    let (biases, weights) = strip.rows.split_last().expect("a row of biases");
                    for (activations, active) in activations.chunks_mut(self.width).zip(active) {
                        let mut sums = *biases;
                        for &input in &active[..slots] {
                            sums.add(&weights[usize::from(input)]);
                        }
                        sums.where_positive(sums).write(&mut activations[start..]);
                    }
                }
            },
        );
        activations
    }

    /// The gradient of the sums, from the activations and their gradient.
    pub fn backward(&self, active: Vec<Active>, activations: &[f32], of_them: &[f32]) -> Gradient {
        let mut rows = Vec::with_capacity(self.strips.len() * active.len());
        Dispatch::in_use().run(
            #[inline(always)]
            || {
                for start in (0..self.width).step_by(UNITS) {
                    let gates = activations.chunks(self.width);
                    for (gate, gradient) in gates.zip(of_them.chunks(self.width)) {
                        let gate = Row::read(&gate[start..]);
                        rows.push(Row::read(&gradient[start..]).where_positive(gate));
                    }
                }
            },
        );
        Gradient { active, rows }
    }
}

fn tensors(parameter: &Parameter) -> [&Tensor<2>; 3] {
    [&parameter.value, &parameter.moments[0], &parameter.moments[1]]
}

fn parameter([value, first, second]: [Tensor<2>; 3]) -> Parameter {
    Parameter { value, moments: [first, second], role: Role::FirstLayer }
}

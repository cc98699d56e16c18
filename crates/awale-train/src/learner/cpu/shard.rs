//! The gradients that a part of a batch gives.

use awale_env::Dispatch;
use burn::tensor::{Tensor, TensorData};

use super::first_layer::{FirstLayer, Gradient};
use super::loss;
use crate::learner::objective::{Losses, Objective};
use crate::learner::optimizer::{Parameter, matrix};
use crate::sample::Sample;

pub(super) struct Shard {
    pub loss_totals: Losses,
    pub of_first: Gradient,
    /// In the order of the later layers' parameters.
    pub of_later: Vec<Tensor<2>>,
}

impl Shard {
    /// Its gradients are its part of the means over a batch of `batch_size`.
    pub fn new(
        first: &FirstLayer,
        later: &[Parameter],
        samples: &[Sample],
        batch_size: usize,
        objective: &Objective,
    ) -> Self {
        let layers = later.as_chunks::<2>().0;
        let device = later[0].value.device();
        let active = first.active_inputs(samples);
        // What goes into each later layer, and at last what comes out of the heads.
        let mut rows = vec![matrix(first.forward(&active), first.width, &device)];
        for (index, [weights, biases]) in layers.iter().enumerate() {
            let least = if index + 1 < layers.len() { 0.0 } else { f32::NEG_INFINITY };
            let sums = rows[index].clone().matmul(weights.value.clone().transpose());
            rows.push(in_place(sums, |sums| {
                activate(sums, floats(&biases.value.to_data()), least)
            }));
        }

        let mut loss_totals = Losses::default();
        let mut of_sums = in_place(rows.pop().expect("the heads"), |outputs| {
            let width = outputs.len() / samples.len();
            for (outputs, sample) in outputs.chunks_exact_mut(width).zip(samples) {
                loss_totals.add(loss::differentiate(outputs, sample, objective), 1.0);
            }
            outputs.iter_mut().for_each(|part| *part /= batch_size as f32);
        });

        let mut of_later = Vec::new();
        loop {
            let (inputs, [weights, _]) = (rows.pop().expect("a layer's"), &layers[rows.len()]);
            of_later.push(of_sums.clone().sum_dim(0));
            of_later.push(of_sums.clone().transpose().matmul(inputs.clone()));
            let of_inputs = of_sums.matmul(weights.value.clone());
            let inputs = inputs.into_data();
            if rows.is_empty() {
                let of_first =
                    first.backward(active, floats(&inputs), floats(&of_inputs.into_data()));
                of_later.reverse();
                return Self { loss_totals, of_first, of_later };
            }
            of_sums = in_place(of_inputs, |gradient| pass_active(gradient, floats(&inputs)));
        }
    }
}

fn floats(data: &TensorData) -> &[f32] {
    data.as_slice().expect("floats")
}

/// Changes a tensor's numbers, with no copy if it has no other owner.
fn in_place(tensor: Tensor<2>, change: impl FnOnce(&mut [f32])) -> Tensor<2> {
    let (device, mut data) = (tensor.device(), tensor.into_data());
    change(data.as_mut_slice().expect("floats"));
    Tensor::from_data(data, &device)
}

/// Adds the biases to each row, and raises the sums to `least`.
fn activate(rows: &mut [f32], biases: &[f32], least: f32) {
    Dispatch::in_use().run(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(biases.len()) {
                for (sum, bias) in row.iter_mut().zip(biases) {
                    *sum = if *sum + bias < least { least } else { *sum + bias };
                }
            }
        },
    );
}

/// A ReLU passes the gradient only where it is active.
fn pass_active(gradient: &mut [f32], activations: &[f32]) {
    Dispatch::in_use().run(
        #[inline(always)]
        || {
            for (gradient, &activation) in gradient.iter_mut().zip(activations) {
                *gradient = if activation > 0.0 { *gradient } else { 0.0 };
            }
        },
    );
}

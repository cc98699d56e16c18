//! The network and its loss as a graph that burn differentiates. GPUs learn by it, and it is what
//! the CPU's gradients are tested against.

use awale_env::{Dispatch, ROW};
use awale_net::{Activation, Encoder, Encoding, Head};
use burn::tensor::activation::{log_sigmoid, log_softmax, relu};
use burn::tensor::module::embedding;
use burn::tensor::{Int, Tensor, TensorData};

use super::objective::{Losses, Objective};
use super::optimizer::{Parameter, matrix};
use crate::sample::Sample;

/// Added to the logits of illegal moves. It is finite, so that their probability is 0 and their
/// term in the loss is 0 times a number.
const MASKED: f32 = -1e9;

/// Hands each parameter to `update` with its gradient, and keeps what comes back.
pub(super) fn step(
    parameters: &mut Vec<Parameter>,
    encoding: Encoding,
    batch: &[Sample],
    objective: &Objective,
    update: impl Fn(Parameter, Tensor<2>) -> Parameter,
) -> Losses {
    let leaf = |parameter: &Parameter| parameter.value.clone().autodiff().require_grad();
    let leaves: Vec<_> = parameters.iter().map(leaf).collect();
    let outputs = forward(&leaves, encoding, batch);
    let targets = batch.iter().flat_map(Sample::targets).collect();
    let targets = matrix(targets, Head::OUTPUTS, &outputs.device());

    let mut losses = Losses::default();
    let mean = |terms: Tensor<2>| terms.sum() / batch.len() as f32;
    let number = |mean: Tensor<1>| f64::from(mean.into_scalar::<f32>());
    let weighted = objective.iter().zip(&mut losses.heads).map(|(&(head, weight), loss)| {
        let [outputs, targets] =
            [&outputs, &targets].map(|all| all.clone().narrow(1, head.start, head.size));
        let own = mean(match head.activation {
            Activation::Softmax => {
                let log_priors = log_softmax(masked(outputs, batch), 1);
                let detached = log_priors.clone().inner();
                losses.entropy = -number(mean(detached.clone().exp() * detached));
                -log_priors * targets
            }
            Activation::Tanh => (outputs.tanh() - targets).square(),
            Activation::Sigmoid => -log_sigmoid(-outputs.clone()) - outputs * targets,
            Activation::Seeds => (outputs - targets).square(),
        });
        *loss = number(own.clone());
        own * weight
    });
    let mut all = weighted.reduce(Tensor::add).expect("a head").backward();
    let gradients =
        leaves.into_iter().map(|leaf| leaf.grad_remove(&mut all).expect("a leaf in use"));
    let stepped = parameters.drain(..).zip(gradients).map(|(old, gradient)| update(old, gradient));
    *parameters = stepped.collect();
    losses
}

/// A row of outputs for each sample, before their activations.
pub(super) fn forward(parameters: &[Tensor<2>], encoding: Encoding, batch: &[Sample]) -> Tensor<2> {
    let positions = Vec::from_iter(batch.iter().map(Sample::position));
    let (mut active, slots) = (vec![Default::default(); batch.len()], encoding.slots());
    Encoder::new(encoding).encode(Dispatch::in_use(), &positions, &mut active);
    let inputs = active.iter().flat_map(|active| &active[..slots]).map(|&input| i32::from(input));
    let inputs = TensorData::new(inputs.collect(), [batch.len(), slots]);

    let ([weights, biases], later) = parameters.as_chunks().0.split_first().expect("a layer");
    let rows = embedding(weights.clone(), Tensor::<2, Int>::from_data(inputs, &weights.device()));
    let first = rows.sum_dim(1).squeeze_dim(1) + biases.clone();
    later
        .iter()
        .fold(first, |sums, [weights, biases]| relu(sums).matmul(weights.clone()) + biases.clone())
}

fn masked(logits: Tensor<2>, batch: &[Sample]) -> Tensor<2> {
    let mask = |sample: &Sample| {
        let legal = sample.legal().bits();
        (0..ROW).map(move |pit| if legal >> pit & 1 == 1 { 0.0 } else { MASKED })
    };
    let masks = matrix(batch.iter().flat_map(mask).collect(), ROW, &logits.device());
    logits + masks
}

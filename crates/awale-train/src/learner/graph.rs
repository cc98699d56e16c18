//! The network and its loss, in burn's tensors.

use awale_env::{BOARD_LEN, ROW};
use awale_net::Encoding;
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::module::embedding;
use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::sample::Sample;

/// Added to the logits of illegal moves. It is finite, so that their probability is 0 and their
/// term in the loss is 0 times a number.
const MASKED: f32 = -1e9;

pub(super) fn matrix(numbers: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = numbers.len() / columns;
    Tensor::from_data(TensorData::new(numbers, [rows, columns]), device)
}

pub(super) fn numbers(tensor: Tensor<2>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor on a device that works")
}

/// The first layer's activations: for each sample, the ReLU of the biases and 14 rows of weights.
pub(super) fn first_layer(
    parameters: &[Tensor<2>],
    encoding: Encoding,
    batch: &[Sample],
) -> Tensor<2> {
    let (weights, biases) = (parameters[0].clone(), parameters[1].clone());
    let inputs = batch.iter().flat_map(|sample| encoding.active_inputs(sample.position()));
    let inputs =
        TensorData::new(inputs.map(|input| input as i32).collect(), [batch.len(), BOARD_LEN]);
    let inputs = Tensor::<2, Int>::from_data(inputs, &weights.device());
    relu(embedding(weights, inputs).sum_dim(1).squeeze_dim(1) + biases)
}

/// The logits and values, from the first layer's activations and the other layers' parameters.
pub(super) fn heads(activations: Tensor<2>, parameters: &[Tensor<2>]) -> (Tensor<2>, Tensor<2>) {
    let apply = |inputs: Tensor<2>, [weights, biases]: &[Tensor<2>; 2]| {
        inputs.matmul(weights.clone()) + biases.clone()
    };
    let (last, hidden) = parameters.as_chunks().0.split_last().expect("the heads");
    let features = hidden.iter().fold(activations, |inputs, layer| relu(apply(inputs, layer)));
    let outputs = apply(features, last);
    (outputs.clone().narrow(1, 0, ROW), outputs.narrow(1, ROW, 1).tanh())
}

/// Means over a batch.
pub(super) struct Terms {
    pub policy_loss: Tensor<1>,
    pub value_loss: Tensor<1>,
    pub entropy: Tensor<1>,
}

pub(super) fn terms(logits: Tensor<2>, values: Tensor<2>, batch: &[Sample]) -> Terms {
    let device = logits.device();
    let mask = |sample: &Sample| {
        let legal = sample.legal().bits();
        (0..ROW).map(move |pit| if legal >> pit & 1 == 1 { 0.0 } else { MASKED })
    };
    let masks = matrix(batch.iter().flat_map(mask).collect(), ROW, &device);
    let policies = matrix(batch.iter().flat_map(Sample::policy).collect(), ROW, &device);
    let targets = matrix(batch.iter().map(Sample::value).collect(), 1, &device);

    let log_priors = log_softmax(logits + masks, 1);
    let detached = log_priors.clone().inner();
    let per_sample = -1.0 / batch.len() as f32;
    Terms {
        entropy: (detached.clone().exp() * detached).sum() * per_sample,
        policy_loss: (log_priors * policies).sum() * per_sample,
        value_loss: (values - targets).square().mean(),
    }
}

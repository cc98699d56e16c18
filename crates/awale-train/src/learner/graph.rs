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

/// The first layer before its bias: for each sample, the sum of its 14 rows of `weights`.
pub(super) fn embed(weights: Tensor<2>, encoding: Encoding, batch: &[Sample]) -> Tensor<2> {
    let inputs = batch.iter().flat_map(|sample| encoding.active_inputs(sample.position()));
    let inputs =
        TensorData::new(inputs.map(|input| input as i32).collect(), [batch.len(), BOARD_LEN]);
    let inputs = Tensor::<2, Int>::from_data(inputs, &weights.device());
    embedding(weights, inputs).sum_dim(1).squeeze_dim(1)
}

/// The logits and values, from the first layer's sums and every parameter after its weights.
pub(super) fn heads(embedded: Tensor<2>, parameters: &[Tensor<2>]) -> (Tensor<2>, Tensor<2>) {
    let (first_bias, layers) = parameters.split_first().expect("a bias");
    let mut outputs = embedded + first_bias.clone();
    for [weights, bias] in layers.as_chunks().0 {
        outputs = relu(outputs).matmul(weights.clone()) + bias.clone();
    }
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

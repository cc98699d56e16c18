//! A step on every core, with the same bytes on any number of threads.
//!
//! ```text
//! each shard of the batch: forward, and back  ->  each parameter: its shards' gradients, and its update
//! ```
//!
//! The shards depend on the batch's size alone, and are summed in their order. burn makes the matrix
//! products and the updates. Its autodiff is left out, since its threads wait for one lock, and most
//! of its time went into copies.

mod first_layer;
mod loss;
mod shard;

use awale_net::Encoding;
use burn::tensor::Tensor;
use rayon::prelude::*;

use self::first_layer::{FirstLayer, Strip};
use self::shard::Shard;
use super::objective::{Losses, Objective};
use super::optimizer::Parameter;
use crate::sample::Sample;

/// A shard of about this size stays in a core's own cache, and still makes efficient products.
const SHARD_SAMPLES: usize = 256;
/// Each holds a gradient of the later layers.
const MOST_SHARDS: usize = 16;

pub(crate) fn shards_of(batch_size: usize) -> usize {
    batch_size.div_ceil(SHARD_SAMPLES).min(MOST_SHARDS)
}

pub(super) struct Cpu {
    first: FirstLayer,
    /// Each later layer's weights, with a row for each unit, and then its biases as one row. Muon
    /// would transpose the weights of a layer that narrows, and burn is slow on such views.
    later: Vec<Parameter>,
}

impl Cpu {
    /// `parameters` are each layer's weights, and then its biases.
    pub fn new(encoding: Encoding, mut parameters: Vec<Parameter>) -> Self {
        keep_freed_memory();
        let later = with_weights_transposed(parameters.split_off(2));
        Self { first: FirstLayer::new(encoding, &parameters[0], &parameters[1]), later }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        [self.first.parameters().into(), with_weights_transposed(self.later.clone())].concat()
    }

    /// Hands each parameter to `update` with its gradient, and keeps what comes back.
    pub fn step(
        &mut self,
        batch: &[Sample],
        objective: &Objective,
        update: impl Fn(Parameter, Tensor<2>) -> Parameter + Sync,
    ) -> Losses {
        let shards = batch.par_chunks(batch.len().div_ceil(shards_of(batch.len()))).with_max_len(1);
        let shards: Vec<Shard> = shards
            .map(|samples| Shard::new(&self.first, &self.later, samples, batch.len(), objective))
            .collect();

        let update_later = |(index, parameter): (usize, Parameter)| {
            let gradients = shards.iter().map(|shard| shard.of_later[index].clone());
            update(parameter, gradients.reduce(Tensor::add).expect("a batch has a shard"))
        };
        let encoding = self.first.encoding;
        let update_strip = |(index, strip): (usize, Strip)| {
            strip.update(encoding, shards.iter().map(|shard| shard.of_first.strip(index)), &update)
        };
        let (later, strips) =
            (std::mem::take(&mut self.later), std::mem::take(&mut self.first.strips));
        // Muon's updates are the longest tasks, so they start first.
        (self.later, self.first.strips) = rayon::join(
            || later.into_par_iter().with_max_len(1).enumerate().map(update_later).collect(),
            || strips.into_par_iter().with_max_len(1).enumerate().map(update_strip).collect(),
        );

        let mut losses = Losses::default();
        shards.iter().for_each(|shard| losses.add(shard.loss_totals, 1.0 / batch.len() as f64));
        losses
    }
}

fn with_weights_transposed(mut layers: Vec<Parameter>) -> Vec<Parameter> {
    for Parameter { value, moments: [first, second], .. } in layers.iter_mut().step_by(2) {
        for tensor in [value, first, second] {
            *tensor = Tensor::from_data(tensor.clone().transpose().into_data(), &tensor.device());
        }
    }
    layers
}

/// Has glibc keep the memory of one step's tensors for the next, which saves a fifth of a step in
/// page faults: freeing a large block raises its thresholds to that size (see `mallopt(3)`).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

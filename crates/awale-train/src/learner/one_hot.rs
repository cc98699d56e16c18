//! The first layer and its gradient on the CPU, as plain sums of rows.
//!
//! burn's embedding copies 14 rows for each sample before it adds them, and again for the gradient,
//! which takes longer than all the rest of a step.

use awale_net::Encoding;

use crate::sample::Sample;

fn add(sums: &mut [f32], row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
}

/// For each sample, the sum of its 14 rows of `weights`.
pub(super) fn forward(weights: &[f32], encoding: Encoding, batch: &[Sample]) -> Vec<f32> {
    let width = weights.len() / encoding.inputs();
    let mut sums = vec![0.0; batch.len() * width];
    for (sums, sample) in sums.chunks_exact_mut(width).zip(batch) {
        let rows = encoding
            .active_inputs(sample.position())
            .map(|input| &weights[input * width..][..width]);
        // Two passes of seven rows: each sum is stored twice, not fourteen times.
        for [a, b, c, d, e, f, g] in rows.as_chunks().0 {
            for unit in 0..width {
                sums[unit] +=
                    (a[unit] + b[unit]) + (c[unit] + d[unit]) + (e[unit] + f[unit] + g[unit]);
            }
        }
    }
    sums
}

/// The gradient of the weights, from that of the sums.
pub(super) fn backward(of_sums: &[f32], encoding: Encoding, batch: &[Sample]) -> Vec<f32> {
    let width = of_sums.len() / batch.len();
    let mut of_weights = vec![0.0; encoding.inputs() * width];
    for (of_sums, sample) in of_sums.chunks_exact(width).zip(batch) {
        for input in encoding.active_inputs(sample.position()) {
            add(&mut of_weights[input * width..][..width], of_sums);
        }
    }
    of_weights
}

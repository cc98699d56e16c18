//! The last layer.

use std::array::from_fn;

use crate::aligned::Aligned;
use crate::{Head, Layer};

/// Its outputs, padded to whole AVX2 vectors.
pub(super) const HEADS: usize = Head::OUTPUTS.next_multiple_of(8);
/// Hidden layers are padded to a multiple of this many units.
pub(super) const PADDING: usize = 16;

/// Without an instruction for it, a fused multiply-add is a slow function call.
#[inline(always)]
pub(super) fn multiply_add<const FUSED: bool>(a: f32, b: f32, sum: f32) -> f32 {
    if FUSED { a.mul_add(b, sum) } else { a * b + sum }
}

/// The biases, and then a row for each input.
#[derive(Debug)]
pub(super) struct Heads(Aligned<f32>);

impl Heads {
    pub fn new(layer: &Layer) -> Self {
        let mut rows = Aligned::zeros((1 + layer.inputs().next_multiple_of(PADDING)) * HEADS);
        let sources = [layer.biases()].into_iter().chain(layer.weights().chunks(layer.outputs()));
        for (row, source) in rows.as_mut().chunks_mut(HEADS).zip(sources) {
            row[..source.len()].copy_from_slice(source);
        }
        Self(rows)
    }

    /// The outputs, before their activations. They are few, so eight sums run side by side to hide
    /// the latency of each.
    #[inline(always)]
    pub fn apply<const FUSED: bool>(&self, features: &[f32]) -> [f32; HEADS] {
        let (biases, rows) = self.0.as_ref().as_chunks().0.split_first().expect("a row of biases");
        let mut sums = [[0.0; HEADS]; 8];
        sums[0] = *biases;
        for (rows, factors) in rows.as_chunks::<8>().0.iter().zip(features.as_chunks::<8>().0) {
            for part in 0..8 {
                for (sum, &weight) in sums[part].iter_mut().zip(&rows[part]) {
                    *sum = multiply_add::<FUSED>(weight, factors[part], *sum);
                }
            }
        }
        let [a, b, c, d, e, f, g, h] = sums;
        from_fn(|i| ((a[i] + b[i]) + (c[i] + d[i])) + ((e[i] + f[i]) + (g[i] + h[i])))
    }
}

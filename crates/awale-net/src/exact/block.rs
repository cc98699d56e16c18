//! A layer's weights, cut into blocks whose sums stay in registers.

use std::array::from_fn;

use crate::aligned::Aligned;
use crate::{Head, Layer};

/// The last layer's outputs, padded to whole AVX2 vectors.
pub(super) const HEADS: usize = Head::OUTPUTS.next_multiple_of(8);
/// Hidden layers are padded to a multiple of this many units.
pub(super) const PADDING: usize = 16;
/// The sums of a block fill at most eight AVX2 registers.
const WIDEST: usize = 64;

/// A run of a layer's outputs.
#[derive(Debug)]
pub(super) struct Block {
    start: usize,
    width: usize,
    /// The biases, and then a row for each input.
    rows: Aligned<f32>,
}

impl Block {
    pub fn new(layer: &Layer, start: usize, width: usize) -> Self {
        let mut rows = Aligned::zeros((1 + layer.inputs().next_multiple_of(PADDING)) * width);
        let sources = [layer.biases()].into_iter().chain(layer.weights().chunks(layer.outputs()));
        for (row, source) in rows.as_mut().chunks_mut(width).zip(sources) {
            row.iter_mut().zip(&source[start..]).for_each(|(to, &from)| *to = from);
        }
        Self { start, width, rows }
    }

    /// Cuts a layer into the widest blocks, and narrower ones for what is left.
    pub fn split(layer: &Layer) -> Vec<Self> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        let end = layer.outputs().next_multiple_of(PADDING);
        while start < end {
            let width = (1 << (end - start).ilog2()).min(WIDEST);
            blocks.push(Self::new(layer, start, width));
            start += width;
        }
        blocks
    }

    /// Writes the ReLU of the biases and the rows of `terms`. `add` takes a sum, a weight and the
    /// second part of the term.
    #[inline(always)]
    pub fn apply<T: Copy>(
        &self,
        terms: impl Iterator<Item = (usize, T)>,
        add: impl Fn(f32, f32, T) -> f32,
        out: &mut [f32],
    ) {
        match self.width {
            WIDEST => self.sum::<T, WIDEST>(terms, add, out),
            32 => self.sum::<T, 32>(terms, add, out),
            _ => self.sum::<T, PADDING>(terms, add, out),
        }
    }

    #[inline(always)]
    fn sum<T: Copy, const WIDTH: usize>(
        &self,
        terms: impl Iterator<Item = (usize, T)>,
        add: impl Fn(f32, f32, T) -> f32,
        out: &mut [f32],
    ) {
        let (biases, rows) = self.rows.as_ref().as_chunks().0.split_first().expect("the biases");
        let mut sums: [f32; WIDTH] = *biases;
        for (input, factor) in terms {
            // Updated in place, the sums of some widths are kept on the stack.
            let row = &rows[input];
            sums = from_fn(|unit| add(sums[unit], row[unit], factor));
        }
        sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        out[self.start..][..WIDTH].copy_from_slice(&sums);
    }

    /// The outputs of a block of [`HEADS`], with no ReLU. They are few, so eight sums run side by
    /// side to hide the latency of each.
    #[inline(always)]
    pub fn heads<const FUSED: bool>(&self, features: &[f32]) -> [f32; HEADS] {
        let (biases, rows) = self.rows.as_ref().as_chunks().0.split_first().expect("the biases");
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

/// Without an instruction for it, a fused multiply-add is a slow function call.
#[inline(always)]
pub(super) fn multiply_add<const FUSED: bool>(a: f32, b: f32, sum: f32) -> f32 {
    if FUSED { a.mul_add(b, sum) } else { a * b + sum }
}

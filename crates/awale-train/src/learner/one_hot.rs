//! The first layer and its gradient on the CPU, as plain sums of rows.
//!
//! burn's embedding copies 14 rows for each sample before it adds them, and again for the gradient,
//! which takes longer than all the rest of a step.

use awale_env::BOARD_LEN;
use awale_net::Encoding;

use crate::sample::Sample;

/// The units that are worked on together: their weights stay in the first-level cache.
const STRIP: usize = 32;
type Strip = [f32; STRIP];

/// The start of `numbers`, padded with zeros.
#[inline(always)]
fn read(numbers: &[f32]) -> Strip {
    numbers.first_chunk().copied().unwrap_or_else(|| {
        let mut strip = [0.0; STRIP];
        strip[..numbers.len()].copy_from_slice(numbers);
        strip
    })
}

/// Fills the start of `numbers`, as far as it goes.
#[inline(always)]
fn write(numbers: &mut [f32], strip: Strip) {
    match numbers.first_chunk_mut() {
        Some(start) => *start = strip,
        None => numbers.copy_from_slice(&strip[..numbers.len()]),
    }
}

#[inline(always)]
fn add(sums: &mut Strip, terms: &Strip) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// The first layer, applied to one batch.
pub(super) struct FirstLayer {
    encoding: Encoding,
    inputs: Vec<[usize; BOARD_LEN]>,
    /// A row for each sample, after the ReLU.
    pub activations: Vec<f32>,
}

impl FirstLayer {
    #[inline(always)]
    pub fn forward(weights: &[f32], biases: &[f32], encoding: Encoding, batch: &[Sample]) -> Self {
        let inputs: Vec<_> =
            batch.iter().map(|sample| encoding.active_inputs(sample.position())).collect();
        let width = biases.len();
        let mut activations = vec![0.0; batch.len() * width];
        for start in (0..width).step_by(STRIP) {
            let rows: Vec<Strip> = weights.chunks(width).map(|row| read(&row[start..])).collect();
            for (activations, inputs) in activations.chunks_mut(width).zip(&inputs) {
                let mut sums = read(&biases[start..]);
                // Told the length, the compiler would unroll this and keep the sums on the stack.
                for &input in std::hint::black_box(&inputs[..]) {
                    add(&mut sums, &rows[input]);
                }
                write(&mut activations[start..], sums.map(|sum| if sum > 0.0 { sum } else { 0.0 }));
            }
        }
        Self { encoding, inputs, activations }
    }

    /// The gradients of the weights and the biases, from that of the activations.
    #[inline(always)]
    pub fn backward(&self, of_activations: &[f32]) -> [Vec<f32>; 2] {
        let width = self.activations.len() / self.inputs.len();
        let mut of_weights = vec![0.0; self.encoding.inputs() * width];
        let mut of_biases = vec![0.0; width];
        for start in (0..width).step_by(STRIP) {
            let mut rows = vec![[0.0; STRIP]; self.encoding.inputs()];
            let samples = of_activations.chunks(width).zip(self.activations.chunks(width));
            for ((gradient, activations), inputs) in samples.zip(&self.inputs) {
                let (mut gradient, activations) =
                    (read(&gradient[start..]), read(&activations[start..]));
                for (gradient, activation) in gradient.iter_mut().zip(activations) {
                    *gradient = if activation > 0.0 { *gradient } else { 0.0 };
                }
                inputs.iter().for_each(|&input| add(&mut rows[input], &gradient));
            }
            // Every sample is in exactly one row of the first pit.
            let mut total = [0.0; STRIP];
            rows[..self.encoding.buckets()].iter().for_each(|row| add(&mut total, row));
            write(&mut of_biases[start..], total);
            of_weights
                .chunks_mut(width)
                .zip(rows)
                .for_each(|(to, row)| write(&mut to[start..], row));
        }
        [of_weights, of_biases]
    }
}

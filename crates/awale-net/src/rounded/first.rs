//! The first layer: for each position, a sum of one row of 16-bit weights for each slot.

use bytemuck::{Zeroable, cast};

use super::nearest;
use super::sizes::Unit;
use super::vectors::Vectors;
use crate::aligned::{Aligned, Line};
use crate::{Active, Encoding, Layer};

/// The units that are summed together. Their rows stay in the first-level cache for a whole batch.
const STRIP: usize = 64;
const STRIP_LINES: usize = STRIP * size_of::<i16>() / size_of::<Line>();
/// Sums have this many bits below the step of an activation.
const FRACTION: u32 = 4;
/// Short of `i16::MAX` by more than rounding can add.
const LARGEST_SUM: f32 = 32_000.0;

pub(super) fn padded(units: usize) -> usize {
    units.next_multiple_of(STRIP)
}

#[derive(Debug)]
pub(super) struct First {
    slots: usize,
    inputs: usize,
    /// For each strip, a row for each input. Those of the first slot include the biases.
    rows: Aligned<i16>,
}

impl First {
    /// It lengthens the steps of any `units` whose sums could overflow.
    pub fn new(encoding: Encoding, layer: &Layer, units: &mut [Unit]) -> Self {
        let (width, parts) = (layer.outputs(), (1 << FRACTION) as f32);
        let mut bounds: Vec<f32> = layer.biases().iter().map(|bias| bias.abs()).collect();
        let mut weights = layer.weights().chunks(width);
        for size in encoding.sizes() {
            let mut largest = vec![0.0f32; width];
            for row in weights.by_ref().take(size) {
                for (most, weight) in largest.iter_mut().zip(row) {
                    *most = most.max(weight.abs());
                }
            }
            bounds.iter_mut().zip(largest).for_each(|(bound, largest)| *bound += largest);
        }
        for (unit, bound) in units.iter_mut().zip(bounds) {
            unit.step = unit.step.max(bound / (LARGEST_SUM / parts));
        }

        let scales: Vec<f32> = units.iter().map(|unit| parts / unit.step).collect();
        let mut rows = Aligned::zeros(encoding.inputs() * padded(width));
        let strips = rows.as_mut().chunks_mut(encoding.inputs() * STRIP);
        for (strip, start) in strips.zip((0..).step_by(STRIP)) {
            let rows = strip.chunks_mut(STRIP).zip(layer.weights().chunks(width));
            for (input, (row, weights)) in rows.enumerate() {
                let has_bias = f32::from(input < encoding.buckets());
                let terms =
                    weights[start..].iter().zip(&layer.biases()[start..]).zip(&scales[start..]);
                for (to, ((weight, bias), scale)) in row.iter_mut().zip(terms) {
                    // Half a step, since the shift that drops the fraction rounds down.
                    *to = nearest(weight * scale + has_bias * (bias * scale + parts / 2.0)) as i16;
                }
            }
        }
        Self { slots: encoding.slots(), inputs: encoding.inputs(), rows }
    }

    /// Writes each position's activations to its own row of `out`, `stride` bytes apart.
    #[inline(always)]
    pub fn apply<V: Vectors>(&self, vectors: V, active: &[Active], out: &mut [u8], stride: usize) {
        let strips = self.rows.lines().as_chunks::<STRIP_LINES>().0;
        for (strip, rows) in strips.chunks_exact(self.inputs).enumerate() {
            for (inputs, out) in active.iter().zip(out.chunks_exact_mut(stride)) {
                let mut sums = [V::Line::zeroed(); STRIP_LINES];
                for &input in &inputs[..self.slots] {
                    for (sum, &line) in sums.iter_mut().zip(&rows[usize::from(input)]) {
                        *sum = vectors.add_words(*sum, cast(line));
                    }
                }
                out.as_chunks_mut().0[strip] =
                    cast::<_, [u8; STRIP]>(vectors.to_activations::<{ FRACTION as i32 }>(sums));
            }
        }
    }
}

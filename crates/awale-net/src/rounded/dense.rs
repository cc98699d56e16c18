//! A later layer: 7-bit activations times 8-bit weights, summed in 32 bits.

use bytemuck::{Zeroable, cast, cast_slice};

use super::sizes::Unit;
use super::vectors::Vectors;
use super::{LAST_UNITS, TOP, nearest};
use crate::aligned::{Aligned, Line};
use crate::{Head, Layer};

/// A line of weights is this many inputs for each of [`LINE_UNITS`] units.
const GROUP: usize = 4;
pub(super) const LINE_UNITS: usize = size_of::<Line>() / GROUP;
/// The groups whose products are summed in 16 bits where there is no VNNI. In such a run, the first
/// two inputs of every group share one sum, and the last two another.
const RUN: usize = 8;
const RUN_INPUTS: usize = RUN * GROUP;
/// So the positive weights of such a sum may total only this, and likewise the negative ones.
const LARGEST_TOTAL: i32 = i16::MAX as i32 / TOP as i32;

#[derive(Debug)]
pub(super) struct Dense {
    runs: usize,
    /// For each 16 units, a line for each group of inputs.
    weights: Aligned<i8>,
    /// What turns each unit's sum into a number of its steps.
    scales: Aligned<f32>,
    biases: Aligned<f32>,
}

impl Dense {
    /// A layer that gives the size of each of `outputs` in its own steps.
    pub fn hidden(layer: &Layer, inputs: &[Unit], outputs: &[Unit]) -> Self {
        let mut dense = Self::zeros(inputs.len(), outputs.len());
        for (index, unit) in outputs.iter().enumerate() {
            let mut weights = column(layer, index, inputs);
            let quantum = dense.take_weights(index, &mut weights);
            // The bias makes up for what rounding takes from the unit on average.
            let lost =
                weights.iter().zip(inputs).map(|(rest, input)| rest * (input.mean / input.step));
            dense.scales.as_mut()[index] = quantum / unit.step;
            dense.biases.as_mut()[index] = (layer.biases()[index] + lost.sum::<f32>()) / unit.step;
        }
        dense
    }

    /// The units after the heads give what rounding leaves over of the first outputs.
    pub fn heads(layer: &Layer, inputs: &[Unit]) -> Self {
        let mut dense = Self::zeros(inputs.len(), LAST_UNITS);
        for (index, &bias) in layer.biases().iter().enumerate() {
            let mut weights = column(layer, index, inputs);
            for index in (index..LAST_UNITS).step_by(Head::OUTPUTS) {
                dense.scales.as_mut()[index] = dense.take_weights(index, &mut weights);
            }
            dense.biases.as_mut()[index] = bias;
        }
        dense
    }

    fn zeros(inputs: usize, outputs: usize) -> Self {
        let (runs, width) = (inputs.div_ceil(RUN_INPUTS), outputs.next_multiple_of(LINE_UNITS));
        let weights = Aligned::zeros(runs * RUN_INPUTS * width);
        Self { runs, weights, scales: Aligned::zeros(width), biases: Aligned::zeros(width) }
    }

    /// Rounds `weights` for unit `index`, and leaves the rest in them. It gives what 1 stands for.
    fn take_weights(&mut self, index: usize, weights: &mut [f32]) -> f32 {
        let (rounded, quantum) = round(weights);
        for (at, (weight, rounded)) in weights.iter_mut().zip(rounded).enumerate() {
            let line = index / LINE_UNITS * self.runs * RUN + at / GROUP;
            let place = (line * LINE_UNITS + index % LINE_UNITS) * GROUP + at % GROUP;
            self.weights.as_mut()[place] = rounded as i8;
            *weight -= rounded as f32 * quantum;
        }
        quantum
    }

    /// Takes rows of activations, `stride` bytes apart, and hands `finish` the number of a row, that
    /// of a line of units, and their 16 sizes in floats. It works in tiles of `ROWS` by `LINES`.
    #[inline(always)]
    pub fn apply<V: Vectors, const ROWS: usize, const LINES: usize>(
        &self,
        vectors: V,
        activations: &[u8],
        stride: usize,
        finish: impl FnMut(usize, usize, V::Line),
    ) {
        const { assert!(LINES <= 4) };
        let (rows, lines) = (activations.len() / stride, self.scales.lines().len());
        let (activations, stride) = (cast_slice(activations), stride / RUN_INPUTS);
        let mut tiles = Tiles { vectors, layer: self, activations, stride, finish };
        for tile in 0..lines / LINES {
            tiles.column::<ROWS, LINES>(rows, tile * LINES);
        }
        let done = lines - lines % LINES;
        match lines % LINES {
            0 => {}
            3 => tiles.column::<ROWS, 3>(rows, done),
            2 => tiles.column::<ROWS, 2>(rows, done),
            _ => tiles.column::<ROWS, 1>(rows, done),
        }
    }
}

/// The weights of unit `index`, for inputs that are counted in their steps.
fn column(layer: &Layer, index: usize, inputs: &[Unit]) -> Vec<f32> {
    let weights = layer.weights()[index..].iter().step_by(layer.outputs());
    weights.zip(inputs).map(|(weight, input)| (weight * input.step).clamp(-1e30, 1e30)).collect()
}

/// One unit's weights as the largest whole numbers that cannot overflow, and what 1 stands for.
fn round(exact: &[f32]) -> (Vec<i32>, f32) {
    let largest = exact.iter().fold(1e-30, |most: f32, weight| most.max(weight.abs()));
    let mut quantum = largest / f32::from(i8::MAX);
    loop {
        let rounded: Vec<i32> = exact.iter().map(|weight| nearest(weight / quantum)).collect();
        let total = rounded.chunks(RUN_INPUTS).map(largest_total).max().unwrap_or(0);
        if total <= LARGEST_TOTAL {
            return (rounded, quantum);
        }
        quantum *= (total + 1) as f32 / LARGEST_TOTAL as f32;
    }
}

/// The largest total of like-signed weights that meet in one 16-bit sum of a run.
fn largest_total(run: &[i32]) -> i32 {
    let mut totals = [[0; 2]; 2];
    for (at, &weight) in run.iter().enumerate() {
        let [positive, negative] = &mut totals[at % GROUP / 2];
        (*positive, *negative) = (*positive + weight.max(0), *negative - weight.min(0));
    }
    totals.into_iter().flatten().max().unwrap_or(0)
}

struct Tiles<'a, V, F> {
    vectors: V,
    layer: &'a Dense,
    activations: &'a [[i32; RUN]],
    /// In runs.
    stride: usize,
    finish: F,
}

impl<V: Vectors, F: FnMut(usize, usize, V::Line)> Tiles<'_, V, F> {
    #[inline(always)]
    fn column<const ROWS: usize, const LINES: usize>(&mut self, rows: usize, line: usize) {
        for tile in 0..rows / ROWS {
            self.tile::<ROWS, LINES>(tile * ROWS, line);
        }
        for row in rows - rows % ROWS..rows {
            self.tile::<1, LINES>(row, line);
        }
    }

    #[inline(always)]
    fn tile<const ROWS: usize, const LINES: usize>(&mut self, first_row: usize, first_line: usize) {
        let (vectors, Dense { runs, weights, scales, biases }) = (self.vectors, self.layer);
        let (runs, all_weights) = (*runs, weights.lines().as_chunks::<RUN>().0);
        let (mut inputs, mut weights) =
            ([&self.activations[..0]; ROWS], [&all_weights[..0]; LINES]);
        for (row, inputs) in inputs.iter_mut().enumerate() {
            *inputs = &self.activations[(first_row + row) * self.stride..][..runs];
        }
        for (line, weights) in weights.iter_mut().enumerate() {
            *weights = &all_weights[(first_line + line) * runs..][..runs];
        }

        let mut sums = [[V::Line::zeroed(); LINES]; ROWS];
        for run in 0..runs {
            let mut products = [[V::Products::zeroed(); LINES]; ROWS];
            for (products, &sums) in products.as_flattened_mut().iter_mut().zip(sums.as_flattened())
            {
                *products = vectors.begin_run(sums);
            }
            // The compiler does not unroll a loop over the groups, which costs a tenth.
            macro_rules! add_groups {
                ($($group:literal)*) => {$(
                    for row in 0..ROWS {
                        for line in 0..LINES {
                            let (inputs, weights) = (inputs[row][run][$group], weights[line][run][$group]);
                            products[row][line] = vectors.add_products(products[row][line], inputs, cast(weights));
                        }
                    }
                )*};
            }
            add_groups!(0 1 2 3 4 5 6 7);
            for (sums, &products) in sums.as_flattened_mut().iter_mut().zip(products.as_flattened())
            {
                *sums = vectors.end_run(*sums, products);
            }
        }

        for line in 0..LINES {
            let (scales, biases) =
                (scales.lines()[first_line + line], biases.lines()[first_line + line]);
            for (row, sums) in sums.iter().enumerate() {
                let sizes = vectors.rescale(sums[line], cast(scales), cast(biases));
                (self.finish)(first_row + row, first_line + line, sizes);
            }
        }
    }
}

//! Scales that make a model's hidden layers fill the range of 16-bit integers.
//!
//! A ReLU unit can be scaled freely if the next layer undoes it, so each unit gets its own scale.

use awale_env::random::stream;
use awale_env::{Game, Position, Rules};

use crate::kernel::PRODUCT_SHIFT;
use crate::{Layer, Model};

/// The positions on which each unit's size is measured, and the random plies between two of them.
const PROBES: usize = 64;
const PLIES_BETWEEN_PROBES: usize = 7;
/// A unit can grow this many times larger than on any probe before it is clipped.
const HEADROOM: f32 = 4.0;

/// Layers that compute what `model` does, but for rounding, when the hidden ones are read as `i16`.
pub(crate) fn scaled_layers(model: &Model) -> Vec<Layer> {
    let (heads, hidden) = model.layers().split_last().expect("a model has layers");
    let mut layers = Vec::new();
    // What one step of a weight adds to its unit for each step of the unit's own scale.
    let mut row_factors = vec![1.0; hidden[0].inputs()];
    let mut scales = Vec::new();
    for (layer, peaks) in hidden.iter().zip(peaks(model)) {
        let mut ranges: Vec<f32> = peaks.iter().map(|peak| (peak * HEADROOM).max(1e-6)).collect();
        for (row, factor) in layer.weights().chunks(layer.outputs()).zip(&row_factors) {
            widen(&mut ranges, row.iter().map(|weight| weight * factor));
        }
        widen(&mut ranges, layer.biases().iter().copied());
        scales = ranges.iter().map(|range| f32::from(i16::MAX) / range).collect();
        layers.push(scaled(layer, &row_factors, &scales));
        row_factors = scales.iter().map(|scale| (1 << PRODUCT_SHIFT) as f32 / scale).collect();
    }
    let row_factors: Vec<f32> = scales.iter().map(|scale| scale.recip()).collect();
    layers.push(scaled(heads, &row_factors, &[1.0; Model::OUTPUTS]));
    layers
}

fn scaled(layer: &Layer, row_factors: &[f32], scales: &[f32]) -> Layer {
    let mut weights = Vec::with_capacity(layer.weights().len());
    for (row, factor) in layer.weights().chunks(layer.outputs()).zip(row_factors) {
        weights.extend(row.iter().zip(scales).map(|(weight, scale)| weight * factor * scale));
    }
    Layer::new(
        weights,
        layer.biases().iter().zip(scales).map(|(bias, scale)| bias * scale).collect(),
    )
}

fn widen(ranges: &mut [f32], numbers: impl Iterator<Item = f32>) {
    ranges.iter_mut().zip(numbers).for_each(|(range, number)| *range = range.max(number.abs()));
}

/// For each hidden layer, the largest size that each unit has on the probes, before its ReLU.
fn peaks(model: &Model) -> Vec<Vec<f32>> {
    let mut peaks: Vec<_> = model.hidden().into_iter().map(|width| vec![0.0; width]).collect();
    for position in probes(*model.rules()) {
        let mut terms = model.encoding().active_inputs(position).map(|input| (input, 1.0)).to_vec();
        for (layer, peaks) in model.layers().iter().zip(&mut peaks) {
            let mut sums = layer.biases().to_vec();
            for (input, factor) in terms {
                let row = &layer.weights()[input * layer.outputs()..];
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * factor);
            }
            widen(peaks, sums.iter().copied());
            terms = sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0.0).collect();
        }
    }
    peaks
}

/// Positions of random games, always the same.
fn probes(rules: Rules) -> impl Iterator<Item = Position> {
    let (mut game, mut rng) = (Game::new(rules), stream(0, &[]));
    let positions = std::iter::repeat_with(move || {
        let played = game.legal_moves().choose(&mut rng).map(|pit| game.play(pit));
        if played.is_none() || game.end().is_some() {
            game = Game::new(rules);
        }
        game.position()
    });
    positions.step_by(PLIES_BETWEEN_PROBES).take(PROBES)
}

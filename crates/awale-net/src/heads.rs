//! What a network says: the one list of its heads, and what they mean.

use std::array::from_fn;
use std::ops::Range;

use awale_env::{Position, ROW};
use awale_search::{Evaluation, Forecast};

/// What turns a head's outputs into its answer. It also decides the head's loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    /// Probabilities of the legal pits.
    Softmax,
    /// A number from -1 to 1.
    Tanh,
    /// A chance.
    Sigmoid,
    /// Seeds, of which an output of 1 is [`Activation::SEEDS`].
    Seeds,
}

impl Activation {
    /// About what a game's gain varies by.
    pub const SEEDS: f32 = 8.0;
}

/// Some neighbouring outputs of the last layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    /// Its name in a model file.
    pub name: &'static str,
    /// Its first output.
    pub start: usize,
    /// The number of its outputs.
    pub size: usize,
    /// What follows them.
    pub activation: Activation,
}

impl Head {
    /// The move to play.
    pub const POLICY: Self =
        Self { name: "policy", start: 0, size: ROW, activation: Activation::Softmax };
    /// The chance of a win less that of a loss.
    pub const VALUE: Self = Self::POLICY.followed_by("value", 1, Activation::Tanh);
    /// The chance of a draw.
    pub const DRAW: Self = Self::VALUE.followed_by("draw", 1, Activation::Sigmoid);
    /// What the lead will have grown by at the end.
    pub const GAIN: Self = Self::DRAW.followed_by("gain", 1, Activation::Seeds);

    /// Every head, in order.
    pub const ALL: &[Self] = &[Self::POLICY, Self::VALUE, Self::DRAW, Self::GAIN];
    /// Those that a search needs, and all that a model of format 1 has.
    pub const MAIN: &[Self] = &[Self::POLICY, Self::VALUE];
    /// The outputs of all the heads.
    pub const OUTPUTS: usize = Self::ALL[Self::ALL.len() - 1].outputs().end;

    const fn followed_by(self, name: &'static str, size: usize, activation: Activation) -> Self {
        Self { name, start: self.outputs().end, size, activation }
    }

    /// Its places in the last layer.
    pub const fn outputs(self) -> Range<usize> {
        self.start..self.start + self.size
    }

    /// That of a head with one output.
    #[inline(always)]
    fn answer(self, outputs: &[f32], tanh: &impl Fn(f32) -> f32) -> f32 {
        let output = outputs[self.start];
        match self.activation {
            Activation::Softmax => 1.0,
            Activation::Tanh => tanh(output),
            Activation::Sigmoid => 0.5 + 0.5 * tanh(0.5 * output),
            Activation::Seeds => Activation::SEEDS * output,
        }
    }
}

/// Reads the `outputs` of a model with these `heads`. Each pass has its own `tanh`.
#[inline(always)]
pub(crate) fn read(
    heads: &[Head],
    outputs: &[f32],
    position: Position,
    tanh: impl Fn(f32) -> f32,
) -> Evaluation {
    let logits = from_fn(|pit| outputs[Head::POLICY.start + pit]);
    let mut evaluation = Evaluation::new(logits, Head::VALUE.answer(outputs, &tanh));
    if heads.len() > Head::MAIN.len() {
        let in_play = f32::from(position.seeds_in_play());
        let lead =
            position.lead() as f32 + Head::GAIN.answer(outputs, &tanh).min(in_play).max(-in_play);
        evaluation.forecast = Some(Forecast { draw: Head::DRAW.answer(outputs, &tanh), lead });
        // Games that stop at a majority never show the network one.
        if let Some(outcome) = position.decided() {
            evaluation.value = outcome.value();
        }
    }
    evaluation
}

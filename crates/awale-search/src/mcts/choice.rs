//! What a search makes of its root.

use awale_env::{Move, Moves, Outcome, ROW};
use rand::{Rng, RngExt};

use crate::Forecast;
use crate::lanes::Lanes;

/// What a search concluded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// The move to play.
    pub best: Move,
    /// The position's value.
    pub value: f32,
    /// How the game will end after `best`, if the evaluator makes forecasts.
    pub forecast: Option<Forecast>,
    /// The improved probabilities of the pits: the target for a policy head.
    pub policy: [f32; ROW],
    /// The result with best play, if the search proved it.
    pub proof: Option<Outcome>,
    /// The simulations that this call made. A proof ends the search early.
    pub simulations: u32,
}

/// What an algorithm makes of the root, proofs aside.
pub(super) struct Choice {
    pub best: Move,
    pub policy: Lanes,
    pub value: f32,
}

/// A standard Gumbel draw for each of `moves`, and some other number for the rest, always finite.
#[inline(always)]
pub(super) fn noise(moves: Moves, rng: &mut dyn Rng) -> Lanes {
    let mut uniform = Lanes::splat(0.5);
    moves.iter().for_each(|pit| uniform[pit] = rng.sample(rand::distr::Open01));
    (uniform.ln() * -1.0).ln() * -1.0
}

//! What pairs of games say about strength.

mod bradley_terry;
mod pentanomial;
mod repetition;
mod sprt;

use std::f64::consts::LN_10;

pub use self::bradley_terry::{Rating, Ratings};
pub use self::pentanomial::Pentanomial;
pub(crate) use self::repetition::Counter;
pub use self::sprt::{EloModel, Hypothesis, Sprt, SprtVerdict};

/// A number for each bin of a [`Pentanomial`].
type Bins = [f64; 5];

/// Elo in one unit of the natural logarithm of the odds.
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Normalized Elo in a lead of one standard deviation of a pair's score.
const NORMALIZED_ELO_PER_DEVIATION: f64 = std::f64::consts::SQRT_2 * ELO_PER_LOGIT;
/// The share of the points that each bin of a [`Pentanomial`] stands for.
const PAIR_SCORES: Bins = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Halves an interval so many times, around the point from which `is_past` holds.
fn bisect([mut low, mut high]: [f64; 2], times: u32, is_past: impl Fn(f64) -> bool) -> [f64; 2] {
    for _ in 0..times {
        let middle = (low + high) / 2.0;
        if is_past(middle) { high = middle } else { low = middle }
    }
    [low, high]
}

fn score_of_logit(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

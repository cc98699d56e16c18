//! The generalized sequential probability ratio test over pairs of games.

use serde::Serialize;

use super::{
    Bins, ELO_PER_LOGIT, NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, bisect, score_of_logit,
};
use crate::{Error, Pentanomial};

/// The scale on which an [`Sprt`] states its hypotheses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// That of [`Pentanomial::elo`].
    #[default]
    Logistic,
    /// That of [`Pentanomial::normalized_elo`].
    Normalized,
}

impl EloModel {
    /// Each with its name.
    pub const NAMED: &[(&str, Self)] =
        &[("logistic", Self::Logistic), ("normalized", Self::Normalized)];
}

/// What an [`Sprt`] accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The difference is the lower of the two, or less.
    H0,
    /// The difference is the higher of the two, or more.
    H1,
}

/// An [`Sprt`], and what it makes of some pairs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SprtVerdict {
    /// The lower hypothesis.
    pub elo0: f64,
    /// The higher.
    pub elo1: f64,
    /// Their scale.
    pub model: EloModel,
    /// See [`Sprt::llr`].
    pub llr: f64,
    /// See [`Sprt::BOUND`].
    pub bound: f64,
    /// The hypothesis that the pairs accept, if they are enough.
    pub accepted: Option<Hypothesis>,
}

/// A test between two Elo differences that errs one time in twenty when either is the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elos: [f64; 2],
    model: EloModel,
}

impl Sprt {
    /// The log-likelihood ratio at which the test ends, either way: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_438_979_166_440_3;
    /// The largest difference that a hypothesis can name.
    pub const MAX_ELO: f64 = 2000.0;

    /// The test of `elo0` against `elo1`, which must be higher.
    pub fn new(elo0: f64, elo1: f64, model: EloModel) -> Result<Self, Error> {
        let most = Self::MAX_ELO;
        if -most <= elo0 && elo0 < elo1 && elo1 <= most {
            return Ok(Self { elos: [elo0, elo1], model });
        }
        Err(Error::Setup(format!(
            "an SPRT needs two Elo differences from -{most} to {most}, the lower first, \
             as in 0,10; not {elo0},{elo1}"
        )))
    }

    /// The log-likelihood ratio of the likeliest distribution of pairs under each hypothesis.
    /// A pair that is won 2-0 never lowers it.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        let [null, alternative] = self.elos.map(|elo| {
            // The opponent's view makes a negative hypothesis a positive one, and the test exactly
            // as fair to one player as to the other.
            let counts = if elo < 0.0 { pairs.reversed() } else { *pairs }.weights();
            match self.model {
                EloModel::Logistic => {
                    let expected = score_of_logit(elo.abs() / ELO_PER_LOGIT);
                    surplus(&counts, &PAIR_SCORES.map(|score| score - expected))
                }
                EloModel::Normalized => {
                    surplus_over_lead(&counts, elo.abs() / NORMALIZED_ELO_PER_DEVIATION)
                }
            }
        });
        null.abs() - alternative.abs()
    }

    /// Where the test stands after these pairs.
    pub fn verdict(&self, pairs: &Pentanomial) -> SprtVerdict {
        let ([elo0, elo1], llr) = (self.elos, self.llr(pairs));
        let likelier = if llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 };
        let accepted = (llr.abs() >= Self::BOUND).then_some(likelier);
        SprtVerdict { elo0, elo1, model: self.model, llr, bound: Self::BOUND, accepted }
    }
}

/// The log-likelihood that `counts` lose if `values` must average zero, with the sign of the
/// average that they do have.
///
/// By Lagrange the likeliest such distribution divides each share by `1 + x * value`, for the `x`
/// that makes the loss largest. An empty bin takes whatever share is left over.
fn surplus(counts: &Bins, values: &Bins) -> f64 {
    let seen = || counts.iter().zip(values).filter(|&(&count, _)| count > 0.0);
    let slope =
        |x: f64| seen().map(|(count, value)| count * value / (1.0 + x * value)).sum::<f64>();
    let low = -1.0 / values.iter().copied().fold(f64::MIN, f64::max);
    let high = -1.0 / values.iter().copied().fold(f64::MAX, f64::min);
    let [low, high] = bisect([low, high], f64::MANTISSA_DIGITS, |x| slope(x) <= 0.0);
    let x = (low + high) / 2.0;
    seen().map(|(count, value)| count * libm::log1p(x * value)).sum::<f64>().copysign(x)
}

/// The same, if the mean score must be `lead` standard deviations above one half.
///
/// With `y` a score less one half, that says that the mean of `y` is `ratio` times its root mean
/// square. The latter is the least mean of `(scale + y^2 / scale) / 2`, so each scale gives a linear
/// condition, and the one with the largest surplus is the true one.
///
/// At a small scale, a pair won 2-0 would count against its winner for the variance that it adds.
/// Those scales are left out. That changes nothing unless a hypothesis is far from zero, or nearly
/// all pairs are alike.
fn surplus_over_lead(counts: &Bins, lead: f64) -> f64 {
    let ratio = lead / libm::hypot(1.0, lead);
    let at_scale = |log_scale: f64| {
        let scale = libm::exp(log_scale);
        let value = |y: f64| y - ratio * (scale + y * y / scale) / 2.0;
        surplus(counts, &PAIR_SCORES.map(|score| value(score - 0.5)))
    };
    let least = (0.85 * ratio).min((2.0 + ratio) / 6.0).max(f64::EPSILON);
    peak(at_scale, libm::log(least), libm::log(0.5))
}

/// The largest value of a function with one peak, by golden-section search.
fn peak(f: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let shrink = (5f64.sqrt() - 1.0) / 2.0;
    let ends = f(low).max(f(high));
    let mut inner = low + shrink * (high - low);
    let mut best = f(inner);
    while (high - low).abs() > 1e-5 {
        let other = high - shrink * (high - low);
        let value = f(other);
        if value > best {
            (high, inner, best) = (inner, other, value);
        } else {
            (low, high) = (high, other);
        }
    }
    best.max(ends)
}

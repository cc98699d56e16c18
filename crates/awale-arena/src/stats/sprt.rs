//! The generalized sequential probability ratio test over pairs of games.

use super::{ELO_PER_LOGIT, NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, score_of_logit};
use crate::{Error, Pentanomial};

/// The count that stands in for an empty bin, so that a hypothesis can give it some chance.
const EMPTY_BIN: f64 = 1e-3;

/// A number for each bin of a [`Pentanomial`].
type Bins = [f64; 5];

/// The scale on which an [`Sprt`] states its hypotheses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EloModel {
    /// That of [`Pentanomial::elo`].
    #[default]
    Logistic,
    /// That of [`Pentanomial::normalized_elo`].
    Normalized,
}

/// What an [`Sprt`] accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The difference is the lower of the two, or less.
    H0,
    /// The difference is the higher of the two, or more.
    H1,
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
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(EMPTY_BIN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [null, alternative] = self.elos.map(|elo| match self.model {
            EloModel::Logistic => {
                let expected = score_of_logit(elo / ELO_PER_LOGIT);
                likeliest_with_zero_mean(&seen, &PAIR_SCORES.map(|score| score - expected))
            }
            EloModel::Normalized => likeliest_with_lead(&seen, elo / NORMALIZED_ELO_PER_DEVIATION),
        });
        (0..5).map(|bin| counts[bin] * libm::log(alternative[bin] / null[bin])).sum()
    }

    /// The hypothesis that these pairs accept, if they are enough.
    pub fn decide(&self, pairs: &Pentanomial) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= Self::BOUND).then_some(if llr > 0.0 {
            Hypothesis::H1
        } else {
            Hypothesis::H0
        })
    }
}

/// The distribution that makes `seen` likeliest, among those under which `values` average zero.
///
/// By Lagrange it is `seen / (1 + x * values)`, for the one `x` that gives that average.
fn likeliest_with_zero_mean(seen: &Bins, values: &Bins) -> Bins {
    let tilted =
        |x: f64| -> Bins { std::array::from_fn(|bin| seen[bin] / (1.0 + x * values[bin])) };
    let mut low = -1.0 / values.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.iter().copied().fold(f64::MAX, f64::min);
    // The average falls from infinity to minus infinity between these two poles.
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = (low + high) / 2.0;
        if mean(&tilted(middle), values) > 0.0 { low = middle } else { high = middle }
    }
    tilted((low + high) / 2.0)
}

/// The same, among those whose mean score is `lead` standard deviations above one half.
///
/// That condition is not linear, so it is linearised around the last answer until that settles.
fn likeliest_with_lead(seen: &Bins, lead: f64) -> Bins {
    // This start leaves values of both signs for any lead, and so does every later step.
    let mut deviation = (0.25 / lead.abs()).min(0.125f64.sqrt());
    let mut centre = 0.5 + lead * deviation;
    let mut likeliest = *seen;
    for _ in 0..100 {
        let values = PAIR_SCORES.map(|score| {
            score - 0.5 - lead * (deviation + (score - centre).powi(2) / deviation) / 2.0
        });
        likeliest = likeliest_with_zero_mean(seen, &values);
        let before = (centre, deviation);
        centre = mean(&likeliest, &PAIR_SCORES);
        deviation = mean(&likeliest, &PAIR_SCORES.map(|score| (score - centre).powi(2))).sqrt();
        if (centre - before.0).abs() + (deviation - before.1).abs() < 1e-9 {
            break;
        }
    }
    likeliest
}

fn mean(chances: &Bins, values: &Bins) -> f64 {
    chances.iter().zip(values).map(|(chance, value)| chance * value).sum()
}

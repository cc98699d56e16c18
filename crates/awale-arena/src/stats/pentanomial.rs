//! The score of a match, and how far to trust it.

use std::f64::consts::SQRT_2;

use super::{NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, Z_95};

/// How many pairs of games brought 0, 1/2, 1, 3/2 and 2 points.
///
/// The two games of a pair share an opening, so they are one observation and not two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs, for the opponent.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    fn mean_of(&self, f: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter().zip(PAIR_SCORES).map(|(&n, score)| n as f64 * f(score));
        terms.sum::<f64>() / self.pairs() as f64
    }

    /// The mean squared distance of the pairs' scores from `centre`.
    pub(super) fn spread_about(&self, centre: f64) -> f64 {
        self.mean_of(|score| (score - centre).powi(2))
    }

    /// Whether the pairs are all alike, and so say nothing of their own variance.
    pub(super) fn is_uniform(&self) -> bool {
        self.0.iter().filter(|&&count| count > 0).count() <= 1
    }

    /// The largest chance of another result that would give pairs all alike one time in twenty.
    fn chance_unseen(&self) -> f64 {
        1.0 - 0.05f64.powf(1.0 / self.pairs() as f64)
    }

    fn standard_error(&self) -> f64 {
        (self.spread_about(self.score()) / self.pairs() as f64).sqrt()
    }

    /// The share of the points, from 0 to 1; one half when there are no pairs.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { self.mean_of(|score| score) }
    }

    /// The 95% interval of the score. When every pair had the same result, it is what the chance of
    /// a different one could still be.
    pub fn score_interval(&self) -> [f64; 2] {
        let score = self.score();
        if self.is_uniform() {
            let unseen = self.chance_unseen();
            return [score * (1.0 - unseen), score + (1.0 - score) * unseen];
        }
        let error = self.standard_error();
        [(score - Z_95 * error).max(0.0), (score + Z_95 * error).min(1.0)]
    }

    /// The logistic Elo difference; infinite after a clean sweep.
    pub fn elo(&self) -> f64 {
        elo_of(self.score())
    }

    /// The Elo at the ends of [`Pentanomial::score_interval`].
    pub fn elo_interval(&self) -> [f64; 2] {
        self.score_interval().map(elo_of)
    }

    /// The lead in units of its own noise, which does not depend on how often games are drawn.
    /// It is infinite when every pair gave the same lead.
    pub fn normalized_elo(&self) -> f64 {
        normalized_elo_of(self.score(), self.spread_about(self.score()))
    }

    /// The 95% interval of [`Pentanomial::normalized_elo`].
    pub fn normalized_elo_interval(&self) -> [f64; 2] {
        let score = self.score();
        if self.is_uniform() {
            let unseen = self.chance_unseen();
            let [low, high] = [0.0, 1.0].map(|other: f64| {
                let variance = (other - score).powi(2) * unseen * (1.0 - unseen);
                normalized_elo_of(score + (other - score) * unseen, variance)
            });
            return [low.min(self.normalized_elo()), high.max(self.normalized_elo())];
        }
        let margin = Z_95 * self.standard_error();
        [score - margin, score + margin].map(|end| normalized_elo_of(end, self.spread_about(score)))
    }

    /// The likelihood of superiority: the chance that the true score is above one half.
    pub fn los(&self) -> f64 {
        let lead = self.score() - 0.5;
        if lead == 0.0 {
            0.5
        } else if self.is_uniform() {
            // The sign test, from a uniform prior, needs no variance.
            0.5 + lead.signum() * (0.5 - 0.5f64.powf(self.pairs() as f64 + 1.0))
        } else {
            0.5 * libm::erfc(-lead / self.standard_error() / SQRT_2)
        }
    }
}

fn normalized_elo_of(score: f64, variance: f64) -> f64 {
    if score == 0.5 { 0.0 } else { NORMALIZED_ELO_PER_DEVIATION * (score - 0.5) / variance.sqrt() }
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

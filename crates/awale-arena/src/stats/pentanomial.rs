//! The score of a match, and how far to trust it.
//!
//! An interval holds what every distribution of pairs gives under which the match is likely enough.
//! So it allows for results that were not seen, and a better result never has a worse bound. In a long
//! match it is the usual 1.96 standard errors.

use super::{Bins, NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, bisect};

/// The log-likelihood that a long match may lose at 95%: half of 1.96 squared.
const LIKELIHOOD_AT_95: f64 = 1.9208;
/// A short match may lose more, as if it had so many more pairs. Found by simulation.
const SHORT_MATCH_PAIRS: f64 = 6.0;
const LOG_GAPS: [f64; 2] = [-30.0, 20.0];

/// How many pairs of games brought 0, 1/2, 1, 3/2 and 2 points.
///
/// The two games of a pair share an opening, so they are one observation and not two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pentanomial {
    /// The pairs by their points, worst first.
    pub counts: [u64; 5],
    /// How many of them tell as much as one that is independent: 1, unless openings repeat.
    pub repetition: f64,
}

impl Default for Pentanomial {
    fn default() -> Self {
        Self::new([0; 5])
    }
}

impl Pentanomial {
    /// Independent pairs.
    pub fn new(counts: [u64; 5]) -> Self {
        Self { counts, repetition: 1.0 }
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The independent pairs that they are worth.
    pub fn independent_pairs(&self) -> f64 {
        self.pairs() as f64 / self.repetition
    }

    /// The same pairs, for the opponent.
    pub fn reversed(mut self) -> Self {
        self.counts.reverse();
        self
    }

    fn bins(&self) -> Bins {
        self.counts.map(|count| count as f64)
    }

    pub(super) fn weights(&self) -> Bins {
        self.bins().map(|count| count / self.repetition)
    }

    /// The variance of a pair's score.
    pub(super) fn variance(&self) -> f64 {
        variance(&self.bins())
    }

    /// The share of the points, from 0 to 1; one half when there are no pairs.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { mean(&self.bins(), |score| score) }
    }

    /// The 95% interval of the score.
    pub fn score_interval(&self) -> [f64; 2] {
        let lowest = |pairs: Self| {
            let bounds = [pairs.least(PAIR_SCORES), pairs.least_after_a_sweep()];
            bounds.iter().map(|shares| mean(shares, |score| score)).fold(pairs.score(), f64::min)
        };
        [lowest(*self), (1.0 - lowest(self.reversed())).max(self.score())]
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
        if self.score() == 0.5 { 0.0 } else { normalized_elo_of(&self.bins()) }
    }

    /// The 95% interval of [`Pentanomial::normalized_elo`].
    pub fn normalized_elo_interval(&self) -> [f64; 2] {
        let lowest = |pairs: Self| {
            // It is not linear in the shares, so its slope is taken again at each answer.
            let slope = |shares: &Bins| {
                let tilt =
                    mean(shares, |score| score - 0.5) / mean(shares, |score| (score - 0.5).powi(2));
                PAIR_SCORES.map(|score| (score - 0.5) - tilt / 2.0 * (score - 0.5).powi(2))
            };
            let next = |shares: &Bins| Some(pairs.least(slope(shares)));
            let steps = std::iter::successors(Some(pairs.least(PAIR_SCORES)), next);
            let bounds = steps.take(6).chain([pairs.least_after_a_sweep()]);
            bounds.map(|shares| normalized_elo_of(&shares)).fold(pairs.normalized_elo(), f64::min)
        };
        [lowest(*self), -lowest(self.reversed())]
    }

    /// Of the distributions that are likely enough, the one with the least mean of `values`.
    fn least(&self, values: Bins) -> Bins {
        let pairs = self.independent_pairs();
        if pairs == 0.0 {
            return [1.0, 0.0, 0.0, 0.0, 0.0];
        }
        let allowed = LIKELIHOOD_AT_95 * self.leniency();
        let worst = (0..5).min_by(|&a, &b| values[a].total_cmp(&values[b])).expect("five bins");
        let tilted = |log_gap| self.tilted(values.map(|value| value - values[worst]), log_gap);
        let [_, far] = bisect(LOG_GAPS, 40, |log_gap| tilted(log_gap).1 <= allowed);
        // What likelihood is left to lose goes on the worst result, which was then never seen.
        let (shares, lost) = tilted(far);
        let kept = libm::exp((lost - allowed) / pairs);
        let mut shares = shares.map(|share| share * kept);
        shares[worst] += 1.0 - kept;
        shares
    }

    /// The likeliest distribution with a lower mean of `heights`, and the log-likelihood that it loses.
    /// By Lagrange it divides each bin's share by how far that is above some floor, a gap below 0.
    fn tilted(&self, heights: Bins, log_gap: f64) -> (Bins, f64) {
        let (weights, pairs) = (self.weights(), self.independent_pairs());
        let heights = heights.map(|height| height + libm::exp(log_gap));
        let total: f64 = (0..5).map(|bin| weights[bin] / heights[bin]).sum();
        let loss = |bin: usize| weights[bin] * libm::log(heights[bin] * total / pairs);
        (std::array::from_fn(|bin| weights[bin] / heights[bin] / total), (0..5).map(loss).sum())
    }

    /// How many times the likelihood of a long match this one may lose.
    fn leniency(&self) -> f64 {
        1.0 + SHORT_MATCH_PAIRS / self.independent_pairs().max(SHORT_MATCH_PAIRS)
    }

    /// The worst distribution that would win as many pairs 2-0 one time in twenty.
    fn least_after_a_sweep(&self) -> Bins {
        let won = libm::pow(0.05, 1.0 / self.independent_pairs());
        [1.0 - won, 0.0, 0.0, 0.0, won]
    }

    /// The likelihood of superiority: the chance that the true score is above one half. It comes from
    /// the same likelihood as the intervals.
    pub fn los(&self) -> f64 {
        match self.score() {
            0.5 => return 0.5,
            ..0.5 => return 1.0 - self.reversed().los(),
            _ => {}
        }
        let score = |shares: &Bins| mean(shares, |score| score);
        let is_ahead = |log_gap| score(&self.tilted(PAIR_SCORES, log_gap).0) >= 0.5;
        let (shares, lost) = self.tilted(PAIR_SCORES, bisect(LOG_GAPS, 40, is_ahead)[1]);
        // If no pair was lost 0-2, a level player must have been lucky in that too.
        let lost = lost + self.independent_pairs() * libm::log(2.0 * score(&shares));
        0.5 * libm::erfc(-(lost.max(0.0) / self.leniency()).sqrt())
    }
}

/// Of `f` of a pair's score, under these weights.
fn mean(weights: &Bins, f: impl Fn(f64) -> f64) -> f64 {
    let terms = weights.iter().zip(PAIR_SCORES).map(|(weight, score)| weight * f(score));
    terms.sum::<f64>() / weights.iter().sum::<f64>()
}

fn variance(weights: &Bins) -> f64 {
    let centre = mean(weights, |score| score);
    mean(weights, |score| (score - centre).powi(2))
}

fn normalized_elo_of(weights: &Bins) -> f64 {
    NORMALIZED_ELO_PER_DEVIATION * mean(weights, |score| score - 0.5) / variance(weights).sqrt()
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

//! What a match's pairs of games say about strength.

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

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

    fn mean_of(&self, f: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter().enumerate().map(|(bin, &n)| n as f64 * f(bin as f64 / 4.0));
        terms.sum::<f64>() / self.pairs() as f64
    }

    /// The share of the points, from 0 to 1; one half when there are no pairs.
    pub fn score(&self) -> f64 {
        if self.pairs() == 0 { 0.5 } else { self.mean_of(|score| score) }
    }

    /// The 95% interval of the score. When every pair had the same result, it is what the chance of
    /// a different one could still be.
    pub fn score_interval(&self) -> [f64; 2] {
        let (score, pairs) = (self.score(), self.pairs() as f64);
        if self.0.iter().filter(|&&count| count > 0).count() <= 1 {
            let unseen = 1.0 - 0.05f64.powf(1.0 / pairs);
            return [score * (1.0 - unseen), score + (1.0 - score) * unseen];
        }
        let error = (self.mean_of(|x| (x - score).powi(2)) / pairs).sqrt();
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
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

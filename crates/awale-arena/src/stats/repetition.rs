//! Counting pairs of games that may share their openings.

use std::collections::HashMap;

use awale_env::Position;

use super::{PAIR_SCORES, Pentanomial};

/// A pair that repeats another move for move tells nothing new, and pairs of one opening tell less
/// the more they agree. The larger of those two effects counts.
#[derive(Default)]
pub(crate) struct Counter {
    counts: [u64; 5],
    /// For each opening, its pairs and the sum of their scores.
    openings: HashMap<Position, [f64; 2]>,
    /// Over the openings, the sums of: pairs squared, pairs times scores, and scores squared.
    moments: [f64; 3],
    /// How often each pair of games was played, and the sum of the squares of those numbers.
    copies: HashMap<u64, u64>,
    copies_squared: u64,
}

impl Counter {
    /// Counts a pair in `bin`, whose `games` have this hash, and gives the pairs so far.
    pub fn add(&mut self, bin: usize, opening: Position, games: u64) -> Pentanomial {
        self.counts[bin] += 1;
        let copies = self.copies.entry(games).or_default();
        self.copies_squared += 2 * *copies + 1;
        *copies += 1;
        let terms = |[pairs, scores]: [f64; 2]| [pairs * pairs, pairs * scores, scores * scores];
        let own = self.openings.entry(opening).or_default();
        let before = std::mem::replace(own, [own[0] + 1.0, own[1] + PAIR_SCORES[bin]]);
        self.moments =
            std::array::from_fn(|at| self.moments[at] + terms(*own)[at] - terms(before)[at]);

        let all = Pentanomial::new(self.counts);
        let (pairs, score) = (all.pairs() as f64, all.score());
        if self.openings.len() as f64 == pairs {
            return all;
        }
        let between_openings =
            self.moments[2] - 2.0 * score * self.moments[1] + score * score * self.moments[0];
        let agreement =
            if all.variance() > 0.0 { between_openings / (pairs * all.variance()) } else { 1.0 };
        Pentanomial { repetition: agreement.max(self.copies_squared as f64 / pairs), ..all }
    }
}

//! What the seeds of a point say of its strength.

use awale_arena::{Rating, Ratings};

/// An estimate and the ends of its 95% interval, if there is one.
type Estimate = [Option<f64>; 3];

/// Each finished seed's number as a player, and its Elo.
#[derive(Clone, Default)]
pub(crate) struct Seeds(pub Vec<(usize, f64)>);

impl Seeds {
    pub fn deviation(&self) -> Option<f64> {
        let count = self.0.len() as f64;
        let mean = self.0.iter().map(|(_, elo)| elo).sum::<f64>() / count;
        let squares: f64 = self.0.iter().map(|(_, elo)| (elo - mean).powi(2)).sum();
        (count > 1.0).then(|| (squares / (count - 1.0)).sqrt())
    }

    /// The seeds' spread does not show the error that they share through the anchor, so the two add up.
    pub fn mean(&self, ratings: &Ratings) -> Estimate {
        let of_seeds = margin(&[self]);
        let rating = (!self.0.is_empty()).then(|| ratings.weighted(&self.terms(1.0)));
        estimate(rating, |of_games| of_games.hypot(of_seeds))
    }

    /// Here that error cancels, and the rest of the games' shows in the spread. But a few seeds can
    /// agree by luck, so it is never narrower than the games allow.
    pub fn over(&self, first: &Self, ratings: &Ratings) -> Estimate {
        if !self.0.is_empty() && self.0 == first.0 {
            return [Some(0.0); 3];
        }
        let of_seeds = margin(&[self, first]);
        let terms = [self.terms(1.0), first.terms(-1.0)].concat();
        let rating = (!self.0.is_empty() && !first.0.is_empty()).then(|| ratings.weighted(&terms));
        estimate(rating, |of_games| of_games.max(of_seeds))
    }

    fn terms(&self, sign: f64) -> Vec<(usize, f64)> {
        self.0.iter().map(|&(player, _)| (player, sign / self.0.len() as f64)).collect()
    }
}

fn estimate(rating: Option<Rating>, widen: impl Fn(f64) -> f64) -> Estimate {
    let Some(Rating { elo, interval: [low, high], .. }) = rating else { return [None; 3] };
    [elo, elo - widen(elo - low), elo + widen(high - elo)].map(Some)
}

/// Half of the 95% interval of a sum or a difference of means, by Welch's t.
fn margin(points: &[&Seeds]) -> f64 {
    let part = |seeds: &&Seeds| {
        Some((seeds.deviation()?.powi(2) / seeds.0.len() as f64, seeds.0.len() as f64 - 1.0))
    };
    let parts = || points.iter().filter_map(part);
    let variance: f64 = parts().map(|(variance, _)| variance).sum();
    let inverse_degrees: f64 =
        parts().map(|(part, degrees)| (part / variance).powi(2) / degrees).sum();
    if variance > 0.0 { student_t(inverse_degrees) * variance.sqrt() } else { 0.0 }
}

/// The standard errors on each side of a 95% interval, by one over the degrees of freedom.
fn student_t(x: f64) -> f64 {
    (0.673 + x * (1.21 + x * (0.773 - x * 0.114))).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_t_is_that_of_the_tables() {
        for (degrees, t) in
            [(1.0, 12.706), (2.0, 4.303), (3.0, 3.182), (5.0, 2.571), (10.0, 2.228), (1e6, 1.96)]
        {
            assert!((student_t(1.0 / degrees) / t - 1.0).abs() < 0.003, "{degrees}");
        }
    }

    #[test]
    fn a_difference_has_none_of_a_distant_anchors_error() {
        use awale_arena::Pentanomial;

        // Players 1 to 3 are level, 4 to 6 are 70 Elo above them, and all nearly sweep the anchor.
        let ratings = Ratings::fit(7, 0, |a, b| {
            let (low, high) = (a.min(b), a.max(b));
            let counts = match (low, high) {
                (0, 1..) => [0, 0, 1, 0, 49],
                (1..=3, 4..) => [8, 0, 24, 0, 18],
                _ if low < high => [12, 0, 26, 0, 12],
                _ => [0; 5],
            };
            if a == high { Pentanomial::new(counts) } else { Pentanomial::new(counts).reversed() }
        });
        let [first, second] =
            [1..4, 4..7].map(|seeds| Seeds(seeds.map(|p| (p, ratings.of(p).elo)).collect()));
        assert!(first.mean(&ratings)[2] > second.mean(&ratings)[1]);
        let [difference, low, high] = second.over(&first, &ratings).map(Option::unwrap);
        assert!(
            (difference - 70.0).abs() < 3.0 && low > 35.0 && high < 105.0,
            "{difference} {low} {high}"
        );
        assert_eq!(first.over(&first, &ratings), [Some(0.0); 3]);
    }
}

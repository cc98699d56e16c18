//! Ratings of many players on one scale, by maximum likelihood.

use super::{ELO_PER_LOGIT, Pentanomial, Z_95, score_of_logit};

type Matrix = Vec<Vec<f64>>;

/// A player's strength, in Elo above the anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The estimate.
    pub elo: f64,
    /// Its 95% interval, which is endless for a player whom no games link to the anchor.
    pub interval: [f64; 2],
    /// Whether only clean sweeps lie between this player and the anchor. The games then show that
    /// the gap is large, but not how large.
    pub swept: bool,
}

/// The games between two players, seen by the first.
struct Meeting {
    players: [usize; 2],
    pairs: Pentanomial,
    games: f64,
    points: f64,
}

impl Meeting {
    fn expected_score(&self, strengths: &[f64]) -> f64 {
        score_of_logit(strengths[self.players[0]] - strengths[self.players[1]])
    }

    /// The variance of the points if games were independent and never drawn.
    fn binomial_variance(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected_score(strengths);
        self.games * expected * (1.0 - expected)
    }

    /// The variance of the points that the pairs show, misfit of the model included.
    fn observed_variance(&self, strengths: &[f64]) -> f64 {
        let spread = self.pairs.spread_about(self.expected_score(strengths));
        let observed = 4.0 * self.pairs.pairs() as f64 * spread;
        let least = if self.pairs.is_uniform() { self.binomial_variance(strengths) } else { 0.0 };
        observed.max(least)
    }
}

/// Rates `count` players, of whom `pairs(a, b)` gives `a`'s results against `b`.
pub(crate) fn rate(
    count: usize,
    anchor: usize,
    pairs: impl Fn(usize, usize) -> Pentanomial,
) -> Vec<Rating> {
    let linked = reachable(count, anchor, |a, b| pairs(a, b).pairs() > 0);
    let scored_against = |a, b| pairs(a, b).pairs() > pairs(a, b).0[0];
    let not_above: Vec<_> = (0..count).map(|a| reachable(count, a, scored_against)).collect();
    let swept = |a: usize, b: usize| !(not_above[a][b] && not_above[b][a]);

    let meeting = |(a, b): (usize, usize)| {
        let pairs = pairs(a, b);
        let played = 2.0 * pairs.pairs() as f64;
        // Across a clean sweep the likeliest gap is infinite. A share of one draw bounds it.
        let drawn = if swept(a, b) { 1.0 / (count - 1) as f64 } else { 0.0 };
        let (games, points) = (played + drawn, played * pairs.score() + drawn / 2.0);
        (played > 0.0 && linked[a]).then_some(Meeting { players: [a, b], pairs, games, points })
    };
    let pairings = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
    let meetings: Vec<Meeting> = pairings.filter_map(meeting).collect();
    let free: Vec<bool> = (0..count).map(|player| linked[player] && player != anchor).collect();

    let strengths = fit(&meetings, &free);
    let influence = inverse_information(&meetings, &free, &strengths);
    let variances: Vec<f64> = meetings.iter().map(|m| m.observed_variance(&strengths)).collect();
    let rating = |player: usize| {
        // Each meeting's noise, times how far its points move this rating: the sandwich estimate.
        let pull = |m: &Meeting| influence[player][m.players[0]] - influence[player][m.players[1]];
        let variance: f64 = meetings.iter().zip(&variances).map(|(m, v)| pull(m).powi(2) * v).sum();
        let error = if linked[player] { variance.sqrt() } else { f64::INFINITY };
        let (elo, margin) = (ELO_PER_LOGIT * strengths[player], ELO_PER_LOGIT * Z_95 * error);
        let swept = linked[player] && swept(player, anchor);
        Rating { elo, interval: [elo - margin, elo + margin], swept }
    };
    (0..count).map(rating).collect()
}

/// The players that a chain of `step`s leads to from `start`.
fn reachable(count: usize, start: usize, step: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let mut reached = vec![false; count];
    reached[start] = true;
    let mut open = vec![start];
    while let Some(from) = open.pop() {
        for (to, reached) in reached.iter_mut().enumerate() {
            if !*reached && step(from, to) {
                *reached = true;
                open.push(to);
            }
        }
    }
    reached
}

/// The likeliest strengths in logits, by Newton's method. Those not `free` stay at zero.
fn fit(meetings: &[Meeting], free: &[bool]) -> Vec<f64> {
    let mut strengths = vec![0.0; free.len()];
    for _ in 0..200 {
        let mut surplus = vec![0.0; free.len()];
        for meeting in meetings {
            let points = meeting.points - meeting.games * meeting.expected_score(&strengths);
            surplus[meeting.players[0]] += points;
            surplus[meeting.players[1]] -= points;
        }
        let step_of = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum();
        let steps: Vec<f64> =
            inverse_information(meetings, free, &strengths).iter().map(step_of).collect();
        let gap_change = |m: &Meeting| (steps[m.players[0]] - steps[m.players[1]]).abs();
        let largest = meetings.iter().map(gap_change).fold(0.0, f64::max);
        // The curvature holds for about a logit, and a longer step could overshoot.
        for (strength, step) in strengths.iter_mut().zip(&steps) {
            *strength += step / largest.max(1.0);
        }
        if largest < 1e-10 {
            break;
        }
    }
    strengths
}

/// The inverse of the Fisher information, with zeros for the players that are not `free`.
fn inverse_information(meetings: &[Meeting], free: &[bool], strengths: &[f64]) -> Matrix {
    let mut matrix = vec![vec![0.0; free.len()]; free.len()];
    for meeting in meetings {
        let ([a, b], weight) = (meeting.players, meeting.binomial_variance(strengths));
        for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
            if free[row] && free[column] {
                matrix[row][column] += sign * weight;
            }
        }
    }
    // Gauss-Jordan in place. The matrix is positive definite, so the diagonal serves as pivots.
    for pivot in (0..free.len()).filter(|&player| free[player]) {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

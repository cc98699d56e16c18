//! Ratings of many players on one scale, by maximum likelihood.

use super::{ELO_PER_LOGIT, Pentanomial, bisect, score_of_logit};

type Matrix = Vec<Vec<f64>>;

/// Of the points that a player dropped, it is taken to drop at least this share in the long run.
/// That leaves a clean sweep a finite bound.
const LEAST_SHARE_DROPPED: f64 = 0.01;
/// In logits. No margin is wider.
const WIDEST_MARGIN: f64 = 40.0;

/// A strength in Elo above the anchor, or a difference of strengths.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    games: f64,
    points: f64,
    /// How many fewer and how many more points the first player could be worth, at 95%.
    margins: [f64; 2],
}

impl Meeting {
    fn gap(&self, strengths: &[f64]) -> f64 {
        strengths[self.players[0]] - strengths[self.players[1]]
    }

    fn expected_score(&self, strengths: &[f64]) -> f64 {
        score_of_logit(self.gap(strengths))
    }

    /// The variance of the points if games were independent and never drawn.
    fn binomial_variance(&self, strengths: &[f64]) -> f64 {
        let expected = self.expected_score(strengths);
        self.games * expected * (1.0 - expected)
    }
}

/// The players of some games on one scale.
pub struct Ratings {
    meetings: Vec<Meeting>,
    /// In logits.
    strengths: Vec<f64>,
    /// How far a point that one player scores moves another's strength.
    influence: Matrix,
    linked: Vec<bool>,
    swept: Vec<bool>,
}

impl Ratings {
    /// Rates `count` players, of whom `pairs(a, b)` gives `a`'s results against `b`.
    pub fn fit(count: usize, anchor: usize, pairs: impl Fn(usize, usize) -> Pentanomial) -> Self {
        let linked = reachable(count, anchor, |a, b| pairs(a, b).pairs() > 0);
        let scored_against = |a, b| pairs(a, b).pairs() > pairs(a, b).counts[0];
        let not_above: Vec<_> = (0..count).map(|a| reachable(count, a, scored_against)).collect();
        let swept = |a: usize, b: usize| !(not_above[a][b] && not_above[b][a]);

        let meeting = |(a, b): (usize, usize)| {
            let pairs = Some(pairs(a, b)).filter(|pairs| pairs.pairs() > 0 && linked[a])?;
            let played = 2.0 * pairs.independent_pairs();
            // Across a clean sweep the likeliest gap is infinite. A share of one draw bounds it.
            let drawn = if swept(a, b) { 1.0 / (count - 1) as f64 } else { 0.0 };
            let (games, points) = (played + drawn, played * pairs.score() + drawn / 2.0);
            let [low, high] = pairs.score_interval().map(|score| games * score);
            let most = [points, games - points].map(|room| room * (1.0 - LEAST_SHARE_DROPPED));
            let margins = [(points - low).clamp(0.0, most[0]), (high - points).clamp(0.0, most[1])];
            Some(Meeting { players: [a, b], games, points, margins })
        };
        let pairings = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
        let meetings: Vec<Meeting> = pairings.filter_map(meeting).collect();
        let free: Vec<bool> = (0..count).map(|player| linked[player] && player != anchor).collect();
        let strengths = fit(&meetings, &free);
        let influence = inverse_information(&meetings, &free, &strengths);
        let swept = (0..count).map(|player| linked[player] && swept(player, anchor)).collect();
        Self { meetings, strengths, influence, linked, swept }
    }

    /// The rating of one player.
    pub fn of(&self, player: usize) -> Rating {
        self.weighted(&[(player, 1.0)])
    }

    /// A sum of ratings, each player's times its weight: a mean, or a difference, whose interval is
    /// free of the errors that its players share. Between two players it is that of their match.
    pub fn weighted(&self, terms: &[(usize, f64)]) -> Rating {
        let sum = |values: &[f64]| {
            terms.iter().map(|&(player, weight)| weight * values[player]).sum::<f64>()
        };
        // The likeliest way for the strengths to move, if the sum moves by a logit.
        let pulls: Vec<f64> = self.influence.iter().map(|row| sum(row)).collect();
        let whole = sum(&pulls);
        let shifts = Vec::from_iter(self.meetings.iter().map(|m| m.gap(&pulls) / whole));
        let is_linked = terms.iter().all(|&(player, _)| self.linked[player]);
        let margin = |sign| match is_linked {
            false => f64::INFINITY,
            true if whole > 1e-12 => self.margin(&shifts, sign),
            true => 0.0,
        };
        let elo = ELO_PER_LOGIT * sum(&self.strengths) + 0.0;
        let interval = [-1.0, 1.0].map(|sign| elo + sign * ELO_PER_LOGIT * margin(sign));
        Rating { elo, interval, swept: terms.iter().any(|&(player, _)| self.swept[player]) }
    }

    /// How many logits a sum may move one way, if each moves the meetings' gaps by `shifts`.
    ///
    /// The meetings' own margins add up as independent errors do. The sum may then move until the
    /// points that it predicts are out by that much.
    fn margin(&self, shifts: &[f64], sign: f64) -> f64 {
        let meetings = || self.meetings.iter().zip(shifts.iter().map(|shift| sign * shift));
        let errors = meetings().map(|(m, shift)| shift * m.margins[usize::from(shift > 0.0)]);
        let allowed = errors.map(|error| error.powi(2)).sum::<f64>().sqrt();
        let scores =
            Vec::from_iter(self.meetings.iter().map(|m| m.expected_score(&self.strengths)));
        let is_too_far = |step: f64| {
            let misses = meetings().zip(&scores).map(|((m, shift), score)| {
                shift * m.games * (score_of_logit(m.gap(&self.strengths) + step * shift) - score)
            });
            misses.sum::<f64>() > allowed
        };
        bisect([0.0, WIDEST_MARGIN], 32, is_too_far)[1]
    }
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
        let gap_change = |m: &Meeting| m.gap(&steps).abs();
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

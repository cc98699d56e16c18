//! A match's statistics, under the names that every front end reports.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::{Contender, Error, Match, MatchResult, Pair, Sprt, SprtVerdict};

/// A player's result against one opponent. Intervals are of 95%, and a clean sweep makes Elo infinite.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MatchSummary {
    /// The opponent's name.
    pub opponent: String,
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// See [`crate::Pentanomial::score`].
    pub score: f64,
    /// See [`MatchResult::distinct_games`].
    pub distinct_games: u64,
    /// See [`MatchResult::opening_plies`].
    pub opening_plies: u32,
    /// The pairs by their points, worst first.
    pub pentanomial: [u64; 5],
    /// See [`crate::Pentanomial::elo`].
    pub elo: f64,
    /// The low end of its interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// See [`crate::Pentanomial::normalized_elo`].
    pub normalized_elo: f64,
    /// The low end of its interval.
    pub normalized_elo_low: f64,
    /// The high end.
    pub normalized_elo_high: f64,
    /// See [`crate::Pentanomial::los`].
    pub los: f64,
    /// Those of the losses that were forfeits.
    pub forfeits: u64,
    /// Those of the wins that were forfeits.
    pub opponent_forfeits: u64,
    /// See [`crate::Pentanomial::independent_pairs`].
    pub independent_pairs: f64,
    /// Games that South won.
    pub south_wins: u64,
    /// Games that North won.
    pub north_wins: u64,
    /// South's share of the points, whoever played South.
    pub south_score: f64,
    /// The low end of its interval.
    pub south_score_low: f64,
    /// The high end.
    pub south_score_high: f64,
    /// The mean length of a game, with its opening.
    pub mean_plies: f64,
    /// The player's mean lead in seeds, where the games ended.
    pub mean_lead: f64,
    /// The test, if the match was one.
    pub sprt: Option<SprtVerdict>,
}

impl MatchResult {
    /// Its statistics, as a result against the contender of this name.
    pub fn summary(&self, opponent: &str) -> MatchSummary {
        let pairs = self.pentanomial;
        let [elo_low, elo_high] = pairs.elo_interval();
        let [normalized_elo_low, normalized_elo_high] = pairs.normalized_elo_interval();
        let ([south_score_low, south_score_high], games) =
            (self.for_south.score_interval(), 2 * pairs.pairs());
        MatchSummary {
            opponent: opponent.to_owned(),
            games,
            wins: self.wins,
            draws: self.draws,
            losses: self.losses,
            score: pairs.score(),
            distinct_games: self.distinct_games,
            opening_plies: self.opening_plies,
            pentanomial: pairs.counts,
            elo: pairs.elo(),
            elo_low,
            elo_high,
            normalized_elo: pairs.normalized_elo(),
            normalized_elo_low,
            normalized_elo_high,
            los: pairs.los(),
            forfeits: self.forfeits,
            opponent_forfeits: self.opponent_forfeits,
            independent_pairs: pairs.independent_pairs(),
            south_wins: self.wins_by_side[0],
            north_wins: self.wins_by_side[1],
            south_score: self.for_south.score(),
            south_score_low,
            south_score_high,
            mean_plies: self.plies as f64 / games as f64,
            mean_lead: self.lead as f64 / games as f64,
            sprt: None,
        }
    }
}

impl Match {
    /// The games of a match whose user names no number. A test mostly ends long before its own.
    pub fn default_games(sprt: Option<Sprt>) -> u64 {
        if sprt.is_some() { 100_000 } else { 100 }
    }

    /// Plays as [`Match::play`] does, and ends as soon as `sprt` decides.
    ///
    /// `observe` sees each pair in order, with what the test makes of those so far.
    pub fn measure(
        &self,
        [player, opponent]: [&Contender; 2],
        sprt: Option<Sprt>,
        mut observe: impl FnMut(&Pair, Option<SprtVerdict>) + Send,
    ) -> Result<MatchSummary, Error> {
        let mut verdict = None;
        let result = self.play(player, opponent, |pair| {
            verdict = sprt.map(|sprt| sprt.verdict(&pair.so_far));
            observe(pair, verdict);
            match verdict.and_then(|verdict| verdict.accepted) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        })?;
        Ok(MatchSummary { sprt: verdict, ..result.summary(opponent.name()) })
    }
}

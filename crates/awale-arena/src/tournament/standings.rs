//! A tournament's results, and its players in the order of their ratings.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::{MatchResult, MatchSummary, Rating, Ratings};

/// A player's row of the cross-table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// The player's name.
    pub player: String,
    /// Its place among the players as they were given, from 0.
    pub index: usize,
    /// Its Elo above the anchor, unless no games link the two.
    pub elo: Option<f64>,
    /// The low end of the 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
    /// Whether it is the anchor.
    pub anchor: bool,
    /// See [`Rating::swept`].
    pub swept: bool,
    /// Games played.
    pub games: u64,
    /// Its share of their points, if there were any.
    pub score: Option<f64>,
    /// Games that it forfeited.
    pub forfeits: u64,
    /// Its result against each player that it met, in the order that they were given.
    pub results: Vec<MatchSummary>,
}

/// A cross-table. Players are known by their index in it, and any other index is a panic. Ratings are
/// on the scale where the player `anchor` has 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Standings {
    names: Vec<String>,
    results: HashMap<[usize; 2], MatchResult>,
}

impl Standings {
    /// A table of players who have not met yet.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), results: HashMap::new() }
    }

    /// Enters the result of `player` against `opponent`, in place of any earlier one.
    pub fn insert(&mut self, player: usize, opponent: usize, result: MatchResult) {
        if result.pentanomial.pairs() > 0 {
            self.results.insert([opponent, player], result.reversed());
            self.results.insert([player, opponent], result);
        }
    }

    /// The result of `player` against `opponent`, if they have met.
    pub fn result(&self, player: usize, opponent: usize) -> Option<&MatchResult> {
        self.results.get(&[player, opponent])
    }

    /// Each player's Bradley-Terry rating.
    pub fn ratings(&self, anchor: usize) -> Vec<Rating> {
        let pairs = |a, b| self.result(a, b).map(|result| result.pentanomial).unwrap_or_default();
        let ratings = Ratings::fit(self.names.len(), anchor, pairs);
        (0..self.names.len()).map(|player| ratings.of(player)).collect()
    }

    /// Every player's row, the highest rating first.
    pub fn ranking(&self, anchor: usize) -> Vec<Standing> {
        let ratings = self.ratings(anchor).into_iter().enumerate();
        let mut rows =
            Vec::from_iter(ratings.map(|(index, rating)| self.row(index, rating, anchor)));
        rows.sort_by(|a, b| b.elo.unwrap_or(f64::MIN).total_cmp(&a.elo.unwrap_or(f64::MIN)));
        rows
    }

    fn row(&self, index: usize, rating: Rating, anchor: usize) -> Standing {
        let against = |(other, opponent)| {
            Some(MatchSummary { opponent, result: *self.result(index, other)?, sprt: None })
        };
        let results = Vec::from_iter(self.names.iter().cloned().enumerate().filter_map(against));
        let total = |count: fn(&MatchResult) -> u64| results.iter().map(|r| count(&r.result)).sum();
        let (games, half_points): (u64, u64) =
            (total(|r| r.games()), total(|r| 2 * r.wins + r.draws));
        Standing {
            player: self.names[index].clone(),
            index,
            elo: rating.interval[0].is_finite().then_some(rating.elo),
            elo_low: rating.interval[0],
            elo_high: rating.interval[1],
            anchor: index == anchor,
            swept: rating.swept,
            games,
            score: (games > 0).then(|| half_points as f64 / (2 * games) as f64),
            forfeits: total(|r| r.forfeits),
            results,
        }
    }

    /// The ratings and the cross-table of scores as CSV, with the players in their order here.
    pub fn to_csv(&self, anchor: usize) -> Vec<u8> {
        let heading = ["player", "elo", "elo_low", "elo_high"].map(str::to_owned).into_iter();
        let heading = distinct(heading.chain(self.names.iter().cloned()));
        let names = heading[heading.len() - self.names.len()..].to_vec();
        let mut rows = vec![heading];
        for (player, rating) in self.ratings(anchor).into_iter().enumerate() {
            let mut row = vec![names[player].clone()];
            let elos = [rating.elo, rating.interval[0], rating.interval[1]];
            let rated = rating.interval[0].is_finite();
            row.extend(elos.map(|elo| if rated { format!("{elo:.2}") } else { String::new() }));
            let scores = (0..self.names.len()).map(|opponent| self.result(player, opponent));
            let cell = |result: &MatchResult| format!("{:.4}", result.pentanomial.score());
            row.extend(scores.map(|result| result.map(cell).unwrap_or_default()));
            rows.push(row);
        }
        awale_system::text::csv_bytes(rows)
    }
}

/// Numbers the names that repeat, as a reader of CSV keeps only one column of each name.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let number = |name: String| {
        let numbered = (2u32..).map(|number| format!("{name} ({number})"));
        [name.clone()].into_iter().chain(numbered).find(|name| seen.insert(name.clone()))
    };
    names.filter_map(number).collect()
}

//! A tournament's players in the order of their ratings.

use std::path::Path;

use awale_env::spec;
use serde::Serialize;

use crate::{Error, MatchSummary, PlayerSpec, Rating, Standings};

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

impl Standings {
    /// Every player's row, the highest rating first, on the scale where `anchor` has 0.
    ///
    /// # Panics
    ///
    /// If `anchor` is not the index of a player.
    pub fn ranking(&self, anchor: usize) -> Vec<Standing> {
        let ratings = self.ratings(anchor).into_iter().enumerate();
        let mut rows =
            Vec::from_iter(ratings.map(|(index, rating)| self.row(index, rating, anchor)));
        rows.sort_by(|a, b| b.elo.unwrap_or(f64::MIN).total_cmp(&a.elo.unwrap_or(f64::MIN)));
        rows
    }

    fn row(&self, index: usize, rating: Rating, anchor: usize) -> Standing {
        let names = self.names().iter().enumerate();
        let results: Vec<MatchSummary> = names
            .filter_map(|(other, name)| Some(self.result(index, other)?.summary(name)))
            .collect();
        let total = |count: fn(&MatchSummary) -> u64| results.iter().map(count).sum::<u64>();
        let (games, half_points) = (total(|r| r.games), total(|r| 2 * r.wins + r.draws));
        Standing {
            player: self.names()[index].clone(),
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
}

/// Finds among `names` the player that a user calls `anchor`: by its name, or a checkpoint by its
/// file's.
pub fn find_anchor(anchor: &str, names: &[impl AsRef<str>]) -> Result<usize, Error> {
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref));
    let exact = names.iter().position(|&name| name == anchor);
    let named = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(anchor)));
    let is_its_file = |&index: &usize| {
        let player = names[index].parse::<PlayerSpec>().ok();
        let path = player.as_ref().and_then(PlayerSpec::path);
        [Path::file_name, Path::file_stem]
            .iter()
            .any(|part| path.and_then(part) == Some(anchor.as_ref()))
    };
    match (named, &Vec::from_iter((0..names.len()).filter(is_its_file))[..]) {
        (Some(index), _) | (None, &[index]) => Ok(index),
        _ => Err(spec::unknown("anchor", anchor, &names).into()),
    }
}

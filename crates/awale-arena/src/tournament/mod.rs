//! Round robins, and the ratings that come of them.

mod ranking;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use awale_env::random::stream;
use rand::Rng;

pub use self::ranking::{Standing, find_anchor};
use crate::{Contender, Error, Match, MatchResult, Pair, Rating, Ratings};

/// A match between every two contenders.
///
/// ```
/// use awale_arena::{Contender, Match, Tournament};
/// use awale_env::Rules;
///
/// let players = ["random", "greedy", "minimax:depth=2"].map(Contender::load);
/// let players = players.into_iter().collect::<Result<Vec<_>, _>>()?;
/// let standings = Tournament::new(Match::new(Rules::ABAPA, 40)).play(&players, |_, _| ())?;
/// let ratings = standings.ratings(0);
/// assert_eq!(ratings[0].elo, 0.0);
/// assert!(ratings[2].interval[0] > 0.0);
/// # Ok::<(), awale_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The settings of each match. Each takes a seed of its own from this one's, so that their
    /// errors are independent. Its `stop` ends the whole tournament.
    pub each: Match,
}

impl Tournament {
    /// The most contenders in a tournament.
    pub const MAX_PLAYERS: usize = 500;

    /// A tournament whose matches are like `each`.
    pub fn new(each: Match) -> Self {
        Self { each }
    }

    /// The games that so many contenders will play in all.
    pub fn games(&self, contenders: usize) -> u64 {
        let matches = contenders as u64 * (contenders as u64).saturating_sub(1) / 2;
        matches.saturating_mul(self.each.games.div_ceil(2)).saturating_mul(2)
    }

    /// Plays the matches on rayon's threads. `observe` sees each pair, after the indices of its
    /// first and second contender.
    pub fn play(
        &self,
        contenders: &[Contender],
        mut observe: impl FnMut([usize; 2], &Pair) + Send,
    ) -> Result<Standings, Error> {
        let count = contenders.len();
        if !(2..=Self::MAX_PLAYERS).contains(&count) {
            return Err(Error::PlayerCount(count));
        }
        let mut standings = Standings::new(contenders.iter().map(Contender::name));
        // Neighbours meet first, so that an early stop leaves everyone on one scale.
        for [a, b] in (1..count).flat_map(|gap| (gap..count).map(move |b| [b - gap, b])) {
            if self.each.is_stopped() {
                break;
            }
            let seed = stream(self.each.seed, &[a as u64, b as u64]).next_u64();
            let settings = Match { seed, ..self.each.clone() };
            let result = settings.play(&contenders[a], &contenders[b], |pair| {
                observe([a, b], pair);
                ControlFlow::Continue(())
            })?;
            standings.insert(a, b, result);
        }
        Ok(standings)
    }
}

/// A cross-table. Players are known by their index in it.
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

    /// The players' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The result of `player` against `opponent`, if they have met.
    pub fn result(&self, player: usize, opponent: usize) -> Option<&MatchResult> {
        self.results.get(&[player, opponent])
    }

    /// Each player's Bradley-Terry rating, on the scale where `anchor` has 0.
    ///
    /// # Panics
    ///
    /// If `anchor` is not the index of a player.
    pub fn ratings(&self, anchor: usize) -> Vec<Rating> {
        let pairs = |a, b| self.result(a, b).map(|result| result.pentanomial).unwrap_or_default();
        let ratings = Ratings::fit(self.names.len(), anchor, pairs);
        (0..self.names.len()).map(|player| ratings.of(player)).collect()
    }

    /// The ratings and the cross-table of scores as CSV, with the players in their order here.
    ///
    /// # Panics
    ///
    /// If `anchor` is not the index of a player.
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

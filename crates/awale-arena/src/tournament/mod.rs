//! Round robins, and the ratings that come of them.

mod standings;

use std::ops::ControlFlow;
use std::path::Path;

use awale_env::random::stream;
use awale_env::spec;
use rand::Rng;

pub use self::standings::{Standing, Standings};
use crate::{Contender, Error, Match, Pair, PlayerSpec};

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
    pub const MAX_PLAYERS: usize = crate::error::MAX_PLAYERS;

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

/// Finds among `names` the player that a user calls `anchor`: by its name, or a checkpoint by its
/// file's.
pub fn find_anchor(anchor: &str, names: &[impl AsRef<str>]) -> Result<usize, Error> {
    let names = Vec::from_iter(names.iter().map(AsRef::as_ref));
    let exact = names.iter().position(|&name| name == anchor);
    let named = exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(anchor)));
    let is_its_file = |&index: &usize| {
        let player = names[index].parse::<PlayerSpec>().ok();
        let is_called =
            |path: &Path| [path.file_name(), path.file_stem()].contains(&Some(anchor.as_ref()));
        player.is_some_and(|player| player.path().is_some_and(is_called))
    };
    match (named, &Vec::from_iter((0..names.len()).filter(is_its_file))[..]) {
        (Some(index), _) | (None, &[index]) => Ok(index),
        _ => Err(spec::unknown("anchor", anchor, &names).into()),
    }
}

//! Self-play for a caller's own learner.

use std::ops::{ControlFlow, Range};

use awale_arena::{Contender, SearchOptions};
use awale_env::{Rules, spec};
use awale_net::Model;
use awale_search::BatchEvaluator;
use awale_system::Memory;

use super::round::Round;
use super::{Progress, Row, SelfPlay, games_at_once};
use crate::memory::{MOST_NODES, NODE_BYTES, PLIES_PER_SEED};
use crate::{Config, Error};

/// Long searches are made in fewer games at once than a caller asks for, so that their trees fit.
const MOST_SIMULATIONS: u64 = 1 << 20;
/// A game under way, without its tree and its rows.
const GAME_BYTES: f64 = 8192.0;
/// The tables of the config that decide how games are played.
const TABLES: [&str; 2] = ["search", "self_play"];

impl SelfPlay {
    /// The most games that the front ends take in one request.
    pub const MAX_GAMES: u64 = 1_000_000_000;

    /// Self-play for a player, which has these `search` options if it is a network. It is as the
    /// trainer's defaults have it, but with those options, and then `changes` such as `td_lambda=1`:
    /// keys of `[search]` and `[self_play]`. Where a config cannot describe the player, that searches
    /// in its own way.
    pub fn with_options(
        rules: Rules,
        seed: u64,
        search: Option<&SearchOptions>,
        changes: &[String],
    ) -> Result<Self, Error> {
        let own = search.and_then(SearchOptions::as_config);
        let changes =
            changes.iter().map(|change| in_its_table(change)).collect::<Result<Vec<_>, _>>()?;
        if let Some(change) =
            changes.iter().find(|change| own.is_none() && change.starts_with("search."))
        {
            return Err(Error::Config(format!(
                "`{change}` does nothing for a player that searches in its own way"
            )));
        }
        let config = Config::default().with(&[own.clone().unwrap_or_default(), changes].concat());
        let mut config = config.map_err(|error| {
            Error::Config(error.to_string().replace("search.algorithm=", "search="))
        })?;
        config.settings.seed = seed;
        Ok(Self { rules, has_teacher: own.is_none(), ..Self::with_table(&config, None) })
    }

    /// Whether it was made for a player that searches in its own way.
    pub fn has_teacher(&self) -> bool {
        self.has_teacher
    }

    /// The same as [`SelfPlay::rows`], for the player that [`SelfPlay::with_options`] was told of.
    pub fn rows_of(
        &self,
        player: &Contender,
        numbers: Range<u64>,
        observe: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Row>, Error> {
        if let Some(model) = player.model_for(&self.rules).filter(|_| !self.has_teacher) {
            return self.rows(&model, numbers, observe);
        }
        self.check_memory(&numbers, 0, Memory::of_this_process().free)?;
        super::teacher::play(self, player, numbers, &observe)
    }

    /// The rows of the games with these `numbers`, in the order of games and plies: what a trainer
    /// with this config would learn from, if it had `model`. They are played on rayon's threads.
    ///
    /// `observe` is called many times a second, and its break gives [`Error::Interrupted`]. Games
    /// that would not fit in memory are refused before any is played.
    pub fn rows(
        &self,
        model: &Model,
        numbers: Range<u64>,
        observe: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Row>, Error> {
        let at_once = rayon::current_num_threads() * games_at_once(self.settings.simulations);
        self.check_memory(&numbers, at_once, Memory::of_this_process().free)?;
        Ok(self.play_model(model, numbers, &observe, |played| played.rows)?.concat())
    }

    /// The same for any network, which is called on this thread with up to `batch` positions, one
    /// from each game under way. Its failure is [`Error::Source`].
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use awale_env::random::stream;
    /// use awale_net::{Model, Network};
    /// use awale_train::{Config, SelfPlay};
    ///
    /// let config = Config::parse("search.simulations = 8")?;
    /// let mut network = Network::new(&Model::random(*config.rules(), &[16], &mut stream(0, &[]))?);
    /// let play = SelfPlay::new(&config)?;
    /// let rows = play.rows_with(&mut network, 0..10, 64, |_| ControlFlow::Continue(()))?;
    /// assert_eq!(rows.last().map(|row| row.game), Some(9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rows_with(
        &self,
        network: &mut impl BatchEvaluator<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
        numbers: Range<u64>,
        batch: usize,
        observe: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Row>, Error> {
        let at_once = batch.min((MOST_SIMULATIONS / self.settings.simulations) as usize).max(1);
        self.check_memory(&numbers, at_once, Memory::of_this_process().free)?;
        let round = Round::new(self, numbers, at_once, &observe, |played| played.rows);
        Ok(round.play_here(network)?.concat())
    }

    fn check_memory(&self, numbers: &Range<u64>, at_once: usize, free: u64) -> Result<(), Error> {
        let games = numbers.end.saturating_sub(numbers.start) as f64;
        // At most a row is held as itself, in its arrays, and as the bytes of their file.
        let row = (size_of::<Row>() + 2 * Row::BYTES_IN_COLUMNS) as f64;
        let rows = games * PLIES_PER_SEED * f64::from(self.rules.total_seeds()) * row;
        let tree = (4.0 * self.settings.simulations as f64).min(MOST_NODES) * NODE_BYTES;
        let trees = games.min(at_once as f64) * (tree + GAME_BYTES);
        if rows + trees <= free as f64 {
            return Ok(());
        }
        let [needed, free] = [rows + trees, free as f64].map(|bytes| bytes / 1e9);
        let mend = if rows > trees {
            "games at a time, each lot with a seed of its own"
        } else {
            "simulations"
        };
        Err(Error::Config(format!(
            "{games} games need about {needed:.1} GB of memory, and {free:.1} GB is free; ask for \
             fewer {mend}"
        )))
    }
}

/// `KEY=VALUE` with the key's table before it, whether or not it had that.
fn in_its_table(change: &str) -> Result<String, Error> {
    let Some((key, value)) = change.split_once('=') else {
        let change = spec::excerpt(change);
        return Err(Error::Config(format!("`{change}` has no value: write it as in td_lambda=1")));
    };
    let names = Config::key_names().filter(|&name| name != "self_play.games");
    let leaves = Vec::from_iter(names.filter_map(|name| {
        Some((name.split_once('.').filter(|(table, _)| TABLES.contains(table))?.1, name))
    }));
    let key = key.trim();
    let name = match leaves.iter().find(|(_, name)| name.eq_ignore_ascii_case(key)) {
        Some(&(_, name)) => name,
        None => spec::choice("option of self-play", key, &leaves)?,
    };
    Ok(format!("{name}={value}"))
}

//! The games that an agent learns from.

mod episode;
pub(crate) mod file;
mod round;
mod row;
mod setup;
mod teacher;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};

use awale_arena::Contender;
use awale_net::{Model, Network};
use awale_search::{BatchEvaluator, Cached};
use awale_system::Memory;

use self::episode::Played;
pub use self::round::Progress;
use self::round::{Round, Watch};
pub use self::row::{Column, Numbers, Row};
pub use self::setup::SelfPlay;
use crate::config::Settings;
use crate::{Error, Games};

/// The games that a thread steps together. More would crowd the weights out of its caches.
const MOST_GAMES: u64 = 32;
/// Long searches are made in fewer games at once, so that their trees stay small together.
const MOST_SIMULATIONS: u64 = 1 << 16;
/// The same for a caller's own network, which gains more from large batches.
const MOST_CALLERS_SIMULATIONS: u64 = 1 << 20;
/// Most repeats come from a game's last few moves, and a larger cache would crowd out the weights.
const CACHED_POSITIONS: usize = 2048;
/// A network with fewer is evaluated again for less than the cache costs.
const LEAST_CACHED_PRODUCTS: usize = 16_384;
/// Plies in a game between good players, for each seed in it, rounded up.
const PLIES_PER_SEED: f64 = 3.0;
/// A node of the search tree, and the most that one tree holds.
const NODE_BYTES: f64 = 192.0;
const MOST_NODES: f64 = 1e6;
/// A game under way, without its tree and its rows.
const GAME_BYTES: f64 = 8192.0;

/// The games that a thread steps together, at `simulations` a move.
pub(crate) fn games_at_once(simulations: u64) -> usize {
    (MOST_SIMULATIONS / simulations).clamp(1, MOST_GAMES) as usize
}

pub(crate) fn plies_per_game(settings: &Settings) -> f64 {
    PLIES_PER_SEED * f64::from(settings.rules.total_seeds())
}

pub(crate) fn tree_bytes(settings: &Settings) -> f64 {
    (4.0 * settings.simulations as f64).min(MOST_NODES) * NODE_BYTES
}

/// Where a trainer gets its games: this machine, or a cluster that runs [`SelfPlay`] on parts of
/// the range and joins them with [`Games::append`].
pub trait GameSource: Send + Sync {
    /// The games with these `numbers`, in order, played by `model`. Once `stop` is raised it should
    /// soon give [`Error::Interrupted`].
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error>;
}

impl GameSource for SelfPlay {
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error> {
        let watch = |_| match stop.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let mut all = Games::default();
        for game in self.play_model(model, numbers, &watch, Played::into_games)? {
            all.append(&game);
        }
        Ok(all)
    }
}

impl SelfPlay {
    /// The most games that the front ends take in one request.
    pub const MAX_GAMES: u64 = 1_000_000_000;

    /// The rows of the games with these `numbers`, in the order of games and plies: what a trainer
    /// would learn from. `player` is the one that [`SelfPlay::with_options`] was told of.
    ///
    /// `observe` is called many times a second, and its break gives [`Error::Interrupted`]. Games
    /// that would not fit in memory are refused before any is played.
    pub fn rows_of(
        &self,
        player: &Contender,
        numbers: Range<u64>,
        observe: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Row>, Error> {
        let Some(model) = player.model_for(&self.settings.rules).filter(|_| !self.has_teacher())
        else {
            self.check_memory(&numbers, 0)?;
            return teacher::play(self, player, numbers, &observe);
        };
        let at_once = rayon::current_num_threads() * games_at_once(self.settings.simulations);
        self.check_memory(&numbers, at_once)?;
        Ok(self.play_model(&model, numbers, &observe, |played| played.rows)?.concat())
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
        let most = MOST_CALLERS_SIMULATIONS / self.settings.simulations;
        let at_once = batch.min(most as usize).max(1);
        self.check_memory(&numbers, at_once)?;
        let round = Round::new(self, numbers, at_once, &observe, |played| played.rows);
        Ok(round.play_here(network)?.concat())
    }

    /// What `keep` makes of each game, in order.
    fn play_model<T: Send>(
        &self,
        model: &Model,
        numbers: Range<u64>,
        watch: Watch,
        keep: fn(Played) -> T,
    ) -> Result<Vec<T>, Error> {
        let at_once = games_at_once(self.settings.simulations);
        let round = Round::new(self, numbers, at_once, watch, keep);
        let network = Network::rounded(model).under(&self.settings.rules);
        let products: usize = model.layers()[1..].iter().map(|layer| layer.weights().len()).sum();
        if products < LEAST_CACHED_PRODUCTS {
            return round.play(&network);
        }
        round.play(&Cached::new(network, CACHED_POSITIONS))
    }

    fn check_memory(&self, numbers: &Range<u64>, at_once: usize) -> Result<(), Error> {
        let free = Memory::of_this_process().free as f64;
        let games = numbers.end.saturating_sub(numbers.start) as f64;
        // At most a row is held as itself, in its arrays, and as the bytes of their file.
        let row = (size_of::<Row>() + 2 * Row::BYTES_IN_COLUMNS) as f64;
        let rows = games * plies_per_game(&self.settings) * row;
        let trees = games.min(at_once as f64) * (tree_bytes(&self.settings) + GAME_BYTES);
        if rows + trees <= free {
            return Ok(());
        }
        let [needed, free] = [rows + trees, free].map(|bytes| bytes / 1e9);
        let fewer = match rows > trees {
            true => "games at a time, each lot with a seed of its own",
            false => "simulations",
        };
        Err(Error::Config(format!(
            "{games} games need about {needed:.1} GB of memory, and {free:.1} GB is free; ask for \
             fewer {fewer}"
        )))
    }
}

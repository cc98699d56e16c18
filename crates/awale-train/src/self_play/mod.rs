//! The games that an agent learns from.

mod data;
mod episode;
pub(crate) mod file;
mod round;
mod row;
mod teacher;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use awale_env::Rules;
use awale_net::{Model, Network};
use awale_search::{Algorithm, Cached};
use awale_table::Table;

use self::episode::Played;
pub use self::round::Progress;
use self::round::{Round, Watch};
pub use self::row::{Column, Numbers, Row};
use crate::config::Settings;
use crate::{Config, Error, Games};

/// The games that a thread steps together. More would crowd the weights out of its caches.
const MOST_GAMES: u64 = 32;
/// Long searches are made in fewer games at once, so that their trees stay small together.
const MOST_SIMULATIONS: u64 = 1 << 16;
/// Most repeats come from a game's last few moves, and a larger cache would crowd out the weights.
const CACHED_POSITIONS: usize = 2048;
/// A network with fewer is evaluated again for less than the cache costs.
const LEAST_CACHED_PRODUCTS: usize = 16_384;

/// The games that a thread steps together, at `simulations` a move.
pub(crate) fn games_at_once(simulations: u64) -> usize {
    (MOST_SIMULATIONS / simulations).clamp(1, MOST_GAMES) as usize
}

/// Where a trainer gets its games: this machine, or a cluster that runs [`SelfPlay`] on parts of
/// the range and joins them with [`Games::append`].
pub trait GameSource: Send + Sync {
    /// The games with these `numbers`, in order, played by `model`. Once `stop` is raised it should
    /// soon give [`Error::Interrupted`].
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error>;
}

/// Self-play on rayon's threads, each of which steps a batch of games together.
///
/// A game depends only on the model, the config and its own number, so it is the same on any
/// thread and in any batch.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    rules: Rules,
    settings: Settings,
    table: Option<Arc<Table>>,
    /// For the first `temperature_plies`, and for the rest.
    algorithms: [Algorithm; 2],
    /// Whether a player searches in its own way, and not as the config has it.
    has_teacher: bool,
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
    /// Self-play as `config` describes it.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let table = if config.settings.table_ends_games { config.open_table()? } else { None };
        Ok(Self::with_table(config, table.map(Arc::new)))
    }

    /// The same, with the config's table already open.
    pub(crate) fn with_table(config: &Config, table: Option<Arc<Table>>) -> Self {
        let table = table.filter(|_| config.settings.table_ends_games);
        let algorithms = [true, false].map(|is_early| {
            let mut algorithm = config.settings.algorithm.algorithm();
            for (&name, &value) in &config.settings.search {
                if let Some(field) = algorithm.setting(name) {
                    *field = if is_early || name != "temperature" { value as f32 } else { 0.0 };
                }
            }
            algorithm
        });
        Self {
            rules: *config.rules(),
            settings: config.settings.clone(),
            table,
            algorithms,
            has_teacher: false,
        }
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
        let network = Network::rounded(model).under(&self.rules);
        let products: usize = model.layers()[1..].iter().map(|layer| layer.weights().len()).sum();
        if products < LEAST_CACHED_PRODUCTS {
            return round.play(&network);
        }
        round.play(&Cached::new(network, CACHED_POSITIONS))
    }

    fn algorithm(&self, ply: usize) -> Algorithm {
        self.algorithms[usize::from(ply as u64 >= self.settings.temperature_plies)]
    }
}

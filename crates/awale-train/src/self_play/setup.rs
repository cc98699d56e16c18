//! How games are played: as a config has it, or as a player and some changes do.

use std::sync::Arc;

use awale_arena::SearchOptions;
use awale_env::{Rules, spec};
use awale_search::Algorithm;
use awale_table::Table;
use itertools::{Itertools, chain};

use crate::config::{KEYS, Settings};
use crate::{Config, Error};

/// The tables of the config that decide how games are played.
const TABLES: [&str; 2] = ["search", "self_play"];

/// Self-play on rayon's threads, each of which steps a batch of games together.
///
/// A game depends only on the model, the config and its own number, so it is the same on any
/// thread and in any batch.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    pub(super) settings: Settings,
    pub(super) table: Option<Arc<Table>>,
    /// For the first `temperature_plies`, and for the rest.
    algorithms: [Algorithm; 2],
    has_teacher: bool,
}

impl SelfPlay {
    /// Self-play as `config` describes it.
    pub fn new(Config { settings, .. }: &Config) -> Result<Self, Error> {
        let table = if settings.table_ends_games { settings.open_table()? } else { None };
        Ok(Self::with_table(settings.clone(), table.map(Arc::new)))
    }

    /// The same, with the config's table already open.
    pub(crate) fn with_table(settings: Settings, table: Option<Arc<Table>>) -> Self {
        let mut early = settings.algorithm.algorithm();
        for (key, &value) in &settings.search {
            if let Some(field) = early.setting(key.trim_start_matches("search.")) {
                *field = value as f32;
            }
        }
        let mut late = early;
        if let Some(temperature) = late.setting("temperature") {
            *temperature = 0.0;
        }
        let table = table.filter(|_| settings.table_ends_games);
        Self { settings, table, algorithms: [early, late], has_teacher: false }
    }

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
        let has_teacher = own.is_none();
        let changes: Vec<_> = changes.iter().map(|change| in_its_table(change)).try_collect()?;
        if let Some(change) = changes.iter().find(|it| has_teacher && it.starts_with("search.")) {
            let whom = "a player that searches in its own way";
            return Err(Error::Config(format!("`{change}` does nothing for {whom}")));
        }
        let config = Config::default().with(&chain(own.unwrap_or_default(), changes).collect_vec());
        let as_for_a_player =
            |error: Error| error.to_string().replace("search.algorithm=", "search=");
        let settings = config.map_err(as_for_a_player).map_err(Error::Config)?.settings;
        Ok(Self { has_teacher, ..Self::with_table(Settings { rules, seed, ..settings }, None) })
    }

    /// Whether it was made for a player that searches in its own way.
    pub fn has_teacher(&self) -> bool {
        self.has_teacher
    }

    pub(super) fn algorithm(&self, ply: usize) -> Algorithm {
        self.algorithms[usize::from(ply as u64 >= self.settings.temperature_plies)]
    }
}

/// `KEY=VALUE` with the key's table before it, whether or not it had that.
fn in_its_table(change: &str) -> Result<String, Error> {
    let Some((key, value)) = change.split_once('=') else {
        let change = spec::excerpt(change);
        return Err(Error::Config(format!("`{change}` has no value: write it as in td_lambda=1")));
    };
    let names = KEYS.iter().map(|key| key.name.as_str()).filter(|&name| name != "self_play.games");
    let leaves = Vec::from_iter(names.filter_map(|name| {
        Some((name.split_once('.').filter(|(table, _)| TABLES.contains(table))?.1, name))
    }));
    let name = match leaves.iter().find(|(_, name)| name.eq_ignore_ascii_case(key.trim())) {
        Some(&(_, name)) => name,
        None => spec::choice("option of self-play", key.trim(), &leaves)?,
    };
    Ok(format!("{name}={value}"))
}

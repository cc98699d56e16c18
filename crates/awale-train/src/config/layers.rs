//! Where a key's value comes from, if the user has not given one.
//!
//! ```text
//! the defaults, a built-in config or a stored run  <  fine-tuning  <  the user's file and `--set`
//! ```

use awale_system::toml_file;

use super::{Config, Schedule, Settings};
use crate::Error;

const FINE_TUNING_RATE: f64 = 0.0002;

/// How runs were trained before these keys existed.
const BEFORE_THEIR_KEYS: &str = "
    network.lookahead = 0
    search.prior_weight = 1.0
    self_play.endgame_starts = 0.0
    learner.first_layer_boost = 1.0";

impl Config {
    /// Works the settings out from the layers.
    pub(super) fn resolved(mut self) -> Result<Self, Error> {
        self.settings = self.base.with(&self.told)?;
        if self.base.start_from.is_empty() && !self.settings.start_from.is_empty() {
            self.settings = for_fine_tuning(self.base.clone())?.with(&self.told)?;
        }
        Ok(self)
    }

    /// The same values, with only the rules counting as the user's word.
    pub(crate) fn into_base(mut self) -> Self {
        self.base = self.settings.clone();
        self.told.retain(|(key, _)| key.starts_with("rules"));
        self
    }

    /// Reads the config that a run has stored.
    pub(crate) fn parse_stored(text: &str) -> Result<Self, Error> {
        let mut earlier = Self::parse(BEFORE_THEIR_KEYS)?;
        // A model that it started from is no new start.
        earlier.settings.start_from = Self::parse(text)?.settings.start_from;
        earlier.into_base().with_values(toml_file::parse(text)?)
    }

    /// This config for a run that was trained with `stored`. Keys that the user has not given keep
    /// the run's values, whatever the defaults and the built-in configs have become since.
    pub fn continuing(mut self, stored: &Self) -> Self {
        self.base = stored.settings.clone();
        // Elsewhere it limits one command, and not the run.
        if self.base.schedule != Schedule::Timed {
            self.base.max_seconds = self.settings.max_seconds;
        }
        self.resolved().expect("checked values")
    }
}

/// A fresh network's settings would wreck the model that a run starts from, so it gets those of the
/// `abapa` config, at a fraction of its learning rate.
fn for_fine_tuning(mut base: Settings) -> Result<Settings, Error> {
    let abapa = Config::named("abapa")?.settings;
    base.search.insert("search.prior_weight".to_owned(), abapa.search["search.prior_weight"]);
    Ok(Settings {
        td_lambda: abapa.td_lambda,
        batch_size: abapa.batch_size,
        first_layer_boost: abapa.first_layer_boost,
        weight_decay: abapa.weight_decay,
        learning_rate: FINE_TUNING_RATE,
        // A config that asks for more of these has its reasons.
        simulations: abapa.simulations.max(base.simulations),
        endgame_starts: abapa.endgame_starts.max(base.endgame_starts),
        ..base
    })
}

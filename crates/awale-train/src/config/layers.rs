//! Where a key's value comes from, if the user has not given one.
//!
//! ```text
//! the defaults, a built-in config or a stored run  <  fine-tuning  <  the user's file and `--set`
//! ```

use awale_env::Rules;
use awale_system::toml_file;
use toml::Value;

use super::keys::{KEYS, Key};
use super::{Config, Schedule, Settings};
use crate::Error;

/// What a run that starts from a model gets. A fresh network's settings would wreck that model, so
/// these are those of the `abapa` config, at a fraction of its learning rate.
const FINE_TUNING: &str = "
    self_play.endgame_starts = 0.1
    self_play.td_lambda = 0.96
    search.simulations = 16
    search.prior_weight = 0.8
    learner.batch_size = 4096
    learner.learning_rate = 0.0002
    learner.first_layer_boost = 2.0
    learner.weight_decay = 0.04";

/// How runs were trained before these keys existed.
const BEFORE_THEIR_KEYS: &str = "
    network.lookahead = 0
    search.prior_weight = 1.0
    self_play.endgame_starts = 0.0
    learner.first_layer_boost = 1.0";

/// The key of a feature that is gone. Files that have it still open.
pub(super) const RETIRED: &str = "learner.side_weight";
const START_FROM: &str = "network.start_from";

#[derive(Clone, Debug, Default)]
pub(super) struct Layers {
    base: (Rules, Settings),
    /// What the user has said, in order.
    pub told: Vec<(String, Value)>,
}

impl Config {
    /// Takes in what the user says.
    pub(super) fn tell(mut self, entries: Vec<(String, Value)>) -> Result<Self, Error> {
        entries.iter().try_for_each(|(key, value)| self.set(key, value))?;
        let may_fine_tune = entries.iter().any(|(key, _)| key == START_FROM);
        self.layers.told.extend(entries);
        Ok(if may_fine_tune { self.resolved() } else { self })
    }

    fn resolved(self) -> Self {
        let Layers { base: (rules, settings), told } = self.layers.clone();
        let start_from = told.iter().rfind(|(key, _)| key == START_FROM).map(|(_, name)| name);
        let is_new_start = settings.start_from.is_empty()
            && start_from.is_some_and(|name| name.as_str() != Some(""));
        let mut config = Self { rules, settings: settings.clone(), layers: self.layers };
        if is_new_start {
            config.set_all(toml_file::parse(FINE_TUNING).expect("TOML"));
            // A config that asks for more of these has its reasons.
            config.settings.simulations = config.settings.simulations.max(settings.simulations);
            config.settings.endgame_starts =
                config.settings.endgame_starts.max(settings.endgame_starts);
        }
        config.set_all(told);
        config
    }

    fn set_all(&mut self, checked: impl IntoIterator<Item = (String, Value)>) {
        checked
            .into_iter()
            .for_each(|(key, value)| self.set(&key, &value).expect("a checked value"));
    }

    /// The same values, with only the rules counting as the user's word.
    pub(super) fn into_base(mut self) -> Self {
        self.layers.base = (self.rules, self.settings.clone());
        self.layers.told.retain(|(key, _)| key.starts_with("rules"));
        self
    }

    /// Reads the config that a run has stored.
    pub(crate) fn parse_stored(text: &str) -> Result<Self, Error> {
        let mut earlier = Self::parse(BEFORE_THEIR_KEYS)?;
        // A model that it started from is no new start.
        earlier.settings.start_from = Self::parse(text)?.settings.start_from;
        earlier.into_base().with_file(text)
    }

    /// This config for a run that was trained with `stored`. Keys that the user has not given keep
    /// the run's values, whatever the defaults and the built-in configs have become since.
    pub fn continuing(mut self, stored: &Self) -> Self {
        let mut settings = stored.settings.clone();
        // Elsewhere it limits one command, and not the run.
        if settings.schedule != Schedule::Timed {
            settings.max_seconds = self.settings.max_seconds;
        }
        self.layers.base = (stored.rules, settings);
        self.resolved()
    }

    /// The same for a new run that must compare with an earlier one, which was `asked` for and then
    /// trained with `stored`. It takes that one's values for the keys that neither was given.
    pub fn beside(mut self, asked: &Self, stored: &Self) -> Self {
        let is_told = |key: &&Key| asked.layers.told.iter().any(|(told, _)| *told == key.name);
        for key in KEYS.iter().filter(|key| !is_told(key)) {
            (key.set)(&mut self.layers.base.1, &(key.get)(&stored.settings))
                .expect("its own value");
        }
        self.resolved()
    }
}

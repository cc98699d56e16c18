//! The config of a run.

mod idle;
mod keys;
mod kind;
mod layers;
mod named_files;
mod reference;
mod values;

use std::path::Path;

use awale_env::{Rules, spec};
use awale_run::Plan;
use awale_system::toml_file;
use itertools::Itertools;
use toml::Value;

pub(crate) use self::keys::{DeviceKind, KEYS, Schedule, Settings};
use self::values::{PRESET, RETIRED};
use crate::Error;

macro_rules! configs {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../", env!("AWALE_CONFIGS"), "/", $name, ".toml")))),*]
    };
}

/// The configs that come with the library, as names and TOML. The first is the default.
pub(crate) const BUILT_IN: &[(&str, &str)] =
    configs!["quick", "smoke", "sprint", "puct", "awale", "abapa", "awari"];

/// The keys and the tables that watch a run, and have no part in what it learns.
const WATCHING: [&str; 3] = ["evaluation.", "checkpoints.", "table.positions"];

/// Everything that decides a run. Every value in it has been checked.
#[derive(Clone, Debug, Default)]
pub struct Config {
    pub(crate) settings: Settings,
    /// What the settings would be if the user had said nothing.
    base: Settings,
    /// What the user has said, in order.
    told: Vec<(String, Value)>,
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}

impl Config {
    /// Reads TOML. Keys that it leaves out keep their defaults.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::default().with_values(toml_file::parse(text)?)
    }

    /// Reads the file at `name`, or else the built-in config of that name.
    pub fn load(name: &Path) -> Result<Self, Error> {
        let is_a_name = name.components().count() == 1 && name.extension().is_none();
        if is_a_name && !name.is_file() {
            return Self::named(&name.to_string_lossy());
        }
        Self::read(name, Self::parse)
    }

    pub(crate) fn read(path: &Path, parse: fn(&str) -> Result<Self, Error>) -> Result<Self, Error> {
        let in_file = |error| Error::Config(format!("{}: {error}", path.display()));
        parse(&toml_file::read(path)?).map_err(in_file)
    }

    /// The built-in config of this name, whatever files there are.
    pub fn named(name: &str) -> Result<Self, Error> {
        let hint = |unknown| Error::Config(format!("{unknown}, or the path of a TOML file"));
        let text = spec::choice("built-in config", name, BUILT_IN).map_err(hint)?;
        Ok(Self::parse(text)?.into_base())
    }

    /// This config changed by `KEY=VALUE` texts, as in `learner.batch_size=256`.
    ///
    /// The last of a key wins. Setting `rules.preset` resets the rule options, except those that are
    /// set here too. A change that would do nothing is refused.
    pub fn with(self, assignments: &[impl AsRef<str>]) -> Result<Self, Error> {
        let values: Vec<_> =
            assignments.iter().map(|it| values::assignment(it.as_ref())).try_collect()?;
        let changed = self.clone().with_values(values)?;
        // A whole config can be given again: its idle keys keep their values, or have its model's.
        let mut before = self;
        for (key, _) in &changed.told[before.told.len()..] {
            if key == RETIRED {
                let fate = "is gone with the side heads, which the lookahead replaces";
                return Err(Error::Config(format!("`{key}` {fate}: leave it out")));
            }
            if key.starts_with("network.")
                && changed.idle_reason(key).is_some()
                && let Ok(Some(model)) = changed.settings.borrowed_model()
            {
                before.settings.take_shape_of(&model);
            }
            changed.refuse_idle(key, &before)?;
        }
        Ok(changed)
    }

    /// This config changed as by a file with these dotted keys and their values.
    pub fn with_values(
        mut self,
        values: impl IntoIterator<Item = (impl AsRef<str>, Value)>,
    ) -> Result<Self, Error> {
        let mut entries = toml_file::Entries::new();
        for (key, value) in values {
            let mut flat = toml_file::Entries::new();
            toml_file::insert(&mut flat, key.as_ref(), value)?;
            entries.extend(flat);
            // `rules` is short for the preset, which can come with its options.
            if let Some(rules) = entries.remove("rules") {
                entries.insert(PRESET.to_owned(), rules);
            }
        }
        self.told.extend(entries.into_iter().sorted_by_key(|(key, _)| key != PRESET));
        self.resolved()
    }

    /// Why the dotted `key` does nothing in this config, in words that follow "does nothing".
    pub fn idle_reason(&self, key: &str) -> Option<&'static str> {
        self.settings.idle_reason(key)
    }

    /// Fails if `key` has changed since it was `before`, and does nothing.
    pub fn refuse_idle(&self, key: &str, before: &Self) -> Result<(), Error> {
        let reason = self.idle_reason(key).filter(|_| self.get(key) != before.get(key));
        let Some(reason) = reason else { return Ok(()) };
        Err(Error::Config(format!("`{key}` does nothing {reason}: change that, or leave it out")))
    }

    /// Every value that decides what is learnt. Configs that agree in these train the same model.
    pub fn recipe(&self) -> Vec<(String, String)> {
        let is_watching = |key: &str| WATCHING.iter().any(|start| key.starts_with(start));
        let mut values = self.settings.values();
        values.retain(|(key, value)| {
            // A timed schedule that is idle is this one.
            let is_linear = key == "learner.schedule" && value.as_str() == Some("linear");
            key != PRESET && !is_watching(key) && !is_linear && self.idle_reason(key).is_none()
        });
        values.into_iter().map(|(key, value)| (key, value.to_string())).collect()
    }

    /// The value of a dotted key, as TOML.
    pub fn get(&self, key: &str) -> Option<String> {
        let mut values = self.settings.values().into_iter();
        Some(values.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1.to_string())
    }

    /// The keys whose values differ in `other`, each with its value here and there.
    pub fn differences(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = (String, Value, Value)> + use<> {
        let pairs = self.settings.values().into_iter().zip(other.settings.values());
        // Equal rules can be written from different presets.
        let is_moot = self.rules() == other.rules();
        pairs
            .filter(move |(ours, theirs)| ours != theirs && !(is_moot && ours.0 == PRESET))
            .map(|((key, ours), (_, theirs))| (key, ours, theirs))
    }

    /// Every key as a Markdown table, with its default, range and meaning.
    pub fn reference() -> String {
        reference::table()
    }

    /// The config as TOML, with every value resolved.
    pub fn to_toml(&self) -> String {
        let (mut text, mut current) = (String::new(), String::new());
        for (name, value) in self.settings.values() {
            let (table, key) = name.split_once('.').unwrap_or(("", &name));
            if table != current {
                text += &format!("\n[{table}]\n");
                table.clone_into(&mut current);
            }
            text += &format!("{key} = {value}\n");
        }
        text
    }

    /// The rules that the agent learns.
    pub fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    /// The iterations of the whole run.
    pub fn iterations(&self) -> u64 {
        self.settings.iterations
    }

    /// What decides all its chance.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// The limit on its time, if there is one.
    pub fn max_seconds(&self) -> Option<f64> {
        Some(self.settings.max_seconds).filter(|&seconds| seconds > 0.0)
    }

    /// When the run is finished: after its iterations, or under the `timed` schedule its time.
    pub fn plan(&self) -> Plan {
        let is_timed = self.settings.schedule == Schedule::Timed;
        Plan { iterations: self.iterations(), seconds: self.max_seconds().filter(|_| is_timed) }
    }

    /// The games against each of [`awale_arena::LADDER`] that a finished run is shown off with.
    pub fn final_games(&self) -> u64 {
        self.settings.final_games
    }

    /// The model's simulations a move in those games.
    pub fn final_simulations(&self) -> u64 {
        self.settings.final_simulations
    }
}

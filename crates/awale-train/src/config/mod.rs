//! The config of a run.

mod built_in;
mod idle;
mod keys;
mod kinds;
mod layers;
mod locate;
mod reference;
mod source;

use std::collections::HashSet;
use std::path::Path;

use awale_env::{Rules, spec};
use awale_net::Shape;
use awale_run::Plan;
use awale_system::toml_file;
use awale_table::Table;
use toml::Value;

use self::built_in::BUILT_IN;
use self::keys::KEYS;
pub(crate) use self::keys::{DeviceKind, Schedule, SearchKind, Settings};
use self::layers::{Layers, RETIRED};
use crate::Error;

const PRESET: &str = "rules.preset";

/// Everything that decides a run. Every value in it has been checked.
#[derive(Clone, Debug, Default)]
pub struct Config {
    rules: Rules,
    pub(crate) settings: Settings,
    layers: Layers,
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        (self.rules, &self.settings) == (other.rules, &other.settings)
    }
}

impl Config {
    /// Reads TOML. Keys that it leaves out keep their defaults.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::default().with_file(text)
    }

    fn with_file(self, text: &str) -> Result<Self, Error> {
        self.with_values(
            toml_file::parse(text)?.into_iter().filter(|(key, _)| !Self::is_retired(key)),
        )
    }

    /// Whether a file may still have this key, which now means nothing.
    pub fn is_retired(key: &str) -> bool {
        key == RETIRED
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
        Self::parse(spec::choice("built-in config", name, BUILT_IN).map_err(hint)?)
            .map(Self::into_base)
    }

    /// This config changed by `KEY=VALUE` texts, as in `learner.batch_size=256`.
    ///
    /// The last of a key wins. Setting `rules.preset` resets the rule options, except those that are
    /// set here too. A change that would do nothing is refused.
    pub fn with(self, assignments: &[impl AsRef<str>]) -> Result<Self, Error> {
        let values = assignments.iter().map(|text| source::assignment(text.as_ref()));
        let changed = self.clone().with_values(values.collect::<Result<Vec<_>, _>>()?)?;
        changed.refuse_idle(&self)?;
        Ok(changed)
    }

    /// This config changed as by a file with these dotted keys and their values.
    pub fn with_values(
        self,
        values: impl IntoIterator<Item = (impl AsRef<str>, Value)>,
    ) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for (key, value) in values {
            let mut flat = toml_file::Entries::new();
            toml_file::insert(&mut flat, key.as_ref(), value)?;
            entries.extend(flat);
        }
        let mut seen = HashSet::new();
        entries.reverse();
        entries.retain(|(key, _)| seen.insert(key.clone()));
        entries.reverse();
        entries.sort_by_key(|(key, _)| key != PRESET && key != "rules");
        self.tell(entries)
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        let text = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let rule = name.strip_prefix("rules.").filter(|option| Rules::OPTIONS.contains(option));
        if let Some(key) = KEYS.iter().find(|key| key.name == name) {
            (key.set)(&mut self.settings, value)?;
        } else if let Some(option) = rule {
            self.rules = self.rules.with(option, &text())?;
        } else if name == PRESET || name == "rules" {
            self.rules = text().parse()?;
        } else if Self::is_retired(name) {
            let problem = "is gone with the side heads, which the lookahead replaces: leave it out";
            return Err(Error::Config(format!("`{name}` {problem}")));
        } else {
            return Err(self.unknown_key(name));
        }
        Ok(())
    }

    fn unknown_key(&self, name: &str) -> Error {
        fn leaf(name: &str) -> &str {
            name.rsplit('.').next().unwrap_or(name)
        }
        let values = self.values();
        let names: Vec<&str> = values.iter().map(|(name, _)| name.as_str()).collect();
        // A right key in the wrong table is a likelier slip than a spelling that happens to be near.
        let misplaced: Vec<&str> =
            names.iter().copied().filter(|n| leaf(n) == leaf(name)).collect();
        let by_leaf = || {
            let near =
                spec::nearest(leaf(name), &names.iter().map(|n| leaf(n)).collect::<Vec<_>>())?;
            names.iter().copied().find(|name| leaf(name) == near)
        };
        let by_name = |among: &[&'_ str]| spec::nearest(name, among).map(str::to_owned);
        let near = match (&misplaced[..], name.contains('.')) {
            ([first, ..], _) => by_name(&misplaced).or_else(|| Some((*first).to_owned())),
            (_, true) => by_name(&names).or_else(|| by_leaf().map(str::to_owned)),
            (_, false) => by_leaf().map(str::to_owned).or_else(|| by_name(&names)),
        };
        let hint = near.map(|near| format!(" did you mean `{near}`?")).unwrap_or_default();
        let name = spec::excerpt(name);
        Error::Config(format!("unknown key `{name}`:{hint} `awale config` lists every key"))
    }

    /// Every dotted key with its value, in the order of the reference.
    fn values(&self) -> Vec<(String, Value)> {
        let setting = |key: &keys::Key| (key.name.clone(), (key.get)(&self.settings));
        let (top, rest): (Vec<_>, Vec<_>) =
            KEYS.iter().map(setting).partition(|(name, _)| !name.contains('.'));
        let preset = (PRESET.to_owned(), self.rules.preset().0.into());
        let options = self.rules.options().into_iter().map(|(option, text)| {
            (format!("rules.{option}"), text.parse().unwrap_or(Value::String(text)))
        });
        top.into_iter().chain([preset]).chain(options).chain(rest).collect()
    }

    /// The dotted name of every key but the rules'.
    pub(crate) fn key_names() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|key| key.name.as_str())
    }

    /// The value of a dotted key, as TOML.
    pub fn get(&self, key: &str) -> Option<String> {
        let named = self.values().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        named.map(|(_, value)| value.to_string())
    }

    /// The keys whose values differ in `other`, each with its value here and there, as TOML.
    pub fn differences(&self, other: &Self) -> Vec<[String; 3]> {
        let as_text = |(key, ours, theirs): (String, Value, Value)| {
            [key, ours.to_string(), theirs.to_string()]
        };
        self.changed_values(other).map(as_text).collect()
    }

    pub(crate) fn changed_values(
        &self,
        other: &Self,
    ) -> impl Iterator<Item = (String, Value, Value)> {
        let pairs = self.values().into_iter().zip(other.values());
        // Equal rules can be written from different presets.
        let is_moot = self.rules == other.rules;
        pairs
            .filter(move |(ours, theirs)| ours != theirs && !(is_moot && ours.0 == PRESET))
            .map(|((key, a), (_, b))| (key, a, b))
    }

    /// The config as TOML, with every value resolved.
    pub fn to_toml(&self) -> String {
        let (mut text, mut current) = (String::new(), String::new());
        for (name, value) in self.values() {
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
        &self.rules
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
        Plan::new(self.iterations(), self.max_seconds().filter(|_| is_timed))
    }

    /// The games against each baseline of [`awale_arena::LADDER`] that a finished run is shown off
    /// with. 0 means none.
    pub fn final_games(&self) -> u64 {
        self.settings.final_games
    }

    /// The model's simulations a move in those games.
    pub fn final_simulations(&self) -> u64 {
        self.settings.final_simulations
    }

    /// Opens the endgame table that it names, if any.
    pub(crate) fn open_table(&self) -> Result<Option<Table>, Error> {
        let path = &self.settings.table;
        if path.is_empty() && self.settings.table_ends_games {
            return Err(Error::Config("`table.end_games` needs a `table.path`".to_owned()));
        }
        let open =
            || Table::open(path).and_then(|table| table.check_rules(&self.rules).map(|()| table));
        let table = (!path.is_empty()).then(open).transpose();
        table.map_err(|error| Error::Config(format!("table.path: {error}")))
    }

    /// That of a new network.
    pub(crate) fn shape(&self) -> Shape {
        let hidden = Vec::from_iter(self.settings.hidden.iter().map(|&width| width as usize));
        Shape { lookahead: self.settings.lookahead as usize, ..Shape::new(self.rules, &hidden) }
    }

    pub(crate) fn set_shape(&mut self, shape: &Shape) {
        self.settings.hidden = shape.hidden.iter().map(|&width| width as u64).collect();
        self.settings.lookahead = shape.lookahead as u64;
    }
}

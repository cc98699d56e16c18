//! The options of the players that search a tree.

use std::path::PathBuf;
use std::str::FromStr;

use awale_env::spec;
use awale_search::{Level, Setting};

use super::table::{TABLE_KEY, table_path};
use crate::player_spec::split_options;
use crate::{Budget, Error};

const KEYS: &[&str] = &["sims", "ms", "tc", "search", TABLE_KEY];
/// These are made for a network, and would mean nothing over random playouts.
const NETWORK_KEYS: &[&str] = &["level", "threads"];
const MAX_SIMULATIONS: u64 = 1_000_000_000;

/// How a model searches. As text it is what follows the colon in `runs/a:sims=32,search=gumbel`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchOptions {
    pub(crate) budget: Budget,
    pub(super) is_gumbel: Option<bool>,
    /// It gives the simulations and the temperature that are not set.
    pub(super) level: Option<Level>,
    pub(super) threads: Option<usize>,
    /// The search's own settings, in the order given.
    pub(super) settings: Vec<(&'static str, f64)>,
    pub(crate) table: Option<PathBuf>,
}

impl SearchOptions {
    /// The most threads in one search.
    pub const MAX_THREADS: usize = 1024;

    /// So many simulations a move. With none, the bare network plays.
    pub fn simulations(count: u64) -> Self {
        Self { budget: Budget { nodes: Some(count), ..Budget::default() }, ..Self::default() }
    }

    /// These options with one set. The value is never split.
    pub fn with_option(mut self, key: &str, value: &str) -> Result<Self, Error> {
        self.set(key, value, true)?;
        Ok(self)
    }

    /// These options as changes to a config, unless self-play's own search cannot follow them.
    pub fn as_config(&self) -> Option<Vec<String>> {
        let Self { budget, is_gumbel, level, table, settings, .. } = self;
        let is_plain = budget.time_for_move().is_none()
            && budget.nodes != Some(0)
            && level.is_none()
            && table.is_none()
            && self.threads() == 1;
        let simulations = budget.nodes.map(|count| format!("search.simulations={count}"));
        let algorithm = (*is_gumbel == Some(false)).then(|| "search.algorithm=puct".to_owned());
        let settings = settings.iter().map(|(name, value)| format!("search.{name}={value}"));
        is_plain.then(|| simulations.into_iter().chain(algorithm).chain(settings).collect())
    }

    /// The level, if that is all that is set, or else `None` if nothing is. An export keeps no more.
    pub fn only_level(&self) -> Result<Option<Level>, Error> {
        let others = "an export keeps only a `level`: give other limits where it is used";
        (*self == Self { level: self.level, ..Self::default() })
            .then_some(self.level)
            .ok_or_else(|| Error::Setup(others.to_owned()))
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or(1)
    }

    pub(crate) fn set(
        &mut self,
        key: &str,
        value: &str,
        has_network: bool,
    ) -> Result<(), awale_env::Error> {
        match key.to_ascii_lowercase().as_str() {
            "sims" => self.budget.nodes = Some(spec::number(key, value, 0..=MAX_SIMULATIONS)?),
            key if self.budget.set_time(key, value)? => {}
            "search" => {
                let searches = [("puct", false), ("gumbel", true)];
                self.is_gumbel = Some(spec::choice("search", value, &searches)?);
            }
            "level" if has_network => self.level = Some(value.parse()?),
            "threads" if has_network => {
                self.threads = Some(spec::number(key, value, 1..=Self::MAX_THREADS)?)
            }
            TABLE_KEY => self.table = Some(table_path(value)?),
            key if let Some(Setting { name, range, .. }) =
                Setting::all().find(|setting| setting.name == key) =>
            {
                let number = value.parse().ok().filter(|number| range.contains(number));
                let expected = || format!("a number from {} to {}", range.start(), range.end());
                self.settings
                    .push((name, number.ok_or_else(|| spec::bad_value(key, value, expected()))?));
            }
            _ => {
                let (kind, own) = if has_network {
                    ("option of a model", NETWORK_KEYS)
                } else {
                    ("option of rollout", &[][..])
                };
                let known = KEYS
                    .iter()
                    .chain(own)
                    .copied()
                    .chain(Setting::all().map(|setting| setting.name));
                return Err(spec::unknown(kind, key, &Vec::from_iter(known)));
            }
        }
        Ok(())
    }
}

impl FromStr for SearchOptions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut pairs = split_options(text, TABLE_KEY)?.into_iter();
        pairs.try_fold(Self::default(), |options, (key, value)| options.with_option(key, value))
    }
}

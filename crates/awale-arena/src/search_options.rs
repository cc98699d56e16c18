//! The options of the players that search.

use std::path::PathBuf;
use std::str::FromStr;

use awale_env::spec;
use awale_search::{Level, Minimax, Setting};

use crate::budget::milliseconds;
use crate::syntax::{known_word, split_options, unquote};
use crate::{Budget, Error};

pub(crate) const TABLE_KEY: &str = "table";
pub(crate) const MINIMAX_KEYS: &[&str] = &["depth", "ms", "tc", TABLE_KEY];
pub(crate) const ROLLOUT_KEYS: &[&str] = &["sims", "ms", "tc", "search", TABLE_KEY];
/// The last two are made for a network, and would mean nothing over random playouts.
pub(crate) const MODEL_KEYS: &[&str] =
    &["sims", "ms", "tc", "search", TABLE_KEY, "level", "threads"];
const MAX_SIMULATIONS: u64 = 1_000_000_000;

/// How a model searches. As text it is what follows the colon in `runs/a:sims=32,search=gumbel`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchOptions {
    pub(crate) budget: Budget,
    pub(crate) is_gumbel: Option<bool>,
    /// It gives the simulations and the temperature that are not set.
    pub(crate) level: Option<Level>,
    pub(crate) threads: Option<usize>,
    /// The search's own settings, in the order given.
    pub(crate) settings: Vec<(&'static str, f64)>,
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
        self.set(key, value, "a model", MODEL_KEYS)?;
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
        let has_others = *self != Self { level: self.level, ..Self::default() };
        if has_others { Err(Error::Setup(others.to_owned())) } else { Ok(self.level) }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads.unwrap_or(1)
    }

    /// Sets an option of a `player` that takes `keys`, and with `search` all of that one's settings.
    pub(crate) fn set(
        &mut self,
        key: &str,
        value: &str,
        player: &str,
        keys: &[&str],
    ) -> Result<(), Error> {
        let mut known = keys.to_vec();
        if keys.contains(&"search") {
            known.extend(Setting::all().map(|setting| setting.name));
        }
        match known_word(&format!("option of {player}"), key, &known)? {
            "sims" => self.budget.nodes = Some(spec::number(key, value, 0..=MAX_SIMULATIONS)?),
            "depth" => self.budget.depth = Some(spec::number(key, value, 1..=Minimax::MAX_DEPTH)?),
            "ms" => self.budget.time = Some(milliseconds(key, value)?),
            "tc" => self.budget.clock = Some(value.parse()?),
            "search" => {
                let searches = [("puct", false), ("gumbel", true)];
                self.is_gumbel = Some(spec::choice("search", value, &searches)?);
            }
            "level" => self.level = Some(value.parse()?),
            "threads" => self.threads = Some(spec::number(key, value, 1..=Self::MAX_THREADS)?),
            TABLE_KEY if unquote(value).is_empty() => {
                return Err(spec::bad_value(key, "", "the file of an endgame table").into());
            }
            TABLE_KEY => self.table = Some(unquote(value).into()),
            name => {
                let Setting { name, range, .. } =
                    Setting::all().find(|setting| setting.name == name).expect("a known key");
                let number = value.parse().ok().filter(|number| range.contains(number));
                let expected = format!("a number from {} to {}", range.start(), range.end());
                let number = number.ok_or_else(|| spec::bad_value(key, value, expected))?;
                self.settings.push((name, number));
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

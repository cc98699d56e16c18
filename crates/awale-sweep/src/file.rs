//! The keys of a sweep file.

use std::ops::RangeInclusive;

use awale_arena::Match;
use awale_env::spec;
use awale_system::toml_file;
use toml::Value;

use crate::{Error, rating};

pub(crate) const MAX_RUNS: usize = 1000;
/// Several times as many as a config has.
const MAX_KEYS: usize = 500;
const KEYS: [&str; 9] = [
    "base",
    "seeds",
    "set",
    "grid",
    "rating.games",
    "rating.simulations",
    "rating.baselines",
    "rating.rivals",
    "rating.rules",
];

/// What a sweep file says. Its config keys have not been checked yet.
#[derive(Default)]
pub(crate) struct SweepFile {
    pub base: Option<String>,
    /// Empty for the base config's own seed.
    pub seeds: Vec<u64>,
    /// Dotted keys and their values, for every run.
    pub set: Vec<(String, Value)>,
    /// Dotted keys in alphabetical order, each with at least one value.
    pub grid: Vec<(String, Vec<Value>)>,
    pub rating: rating::Settings,
}

impl SweepFile {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let entries = toml_file::parse(text).map_err(awale_train::Error::from)?;
        if entries.len() > MAX_KEYS {
            let keys = entries.len();
            return Err(Error::Setup(format!("it has {keys} keys, and can have {MAX_KEYS}")));
        }
        let varied = |key: &str| entries.contains_key(&format!("grid.{key}"));
        let mut fixed = entries.keys().filter_map(|key| key.strip_prefix("set."));
        if let Some(key) = fixed.find(|key| varied(key)) {
            return Err(Error::Setup(format!("`{key}` is in both [set] and [grid]; keep one")));
        }
        let seeds = ["seeds", "set.seed", "grid.seed"].map(|key| entries.contains_key(key));
        if seeds.into_iter().filter(|&given| given).count() > 1 {
            return Err(Error::Setup("the seeds are given twice; keep only `seeds`".to_owned()));
        }

        let mut file = Self::default();
        entries.iter().try_for_each(|(key, value)| file.read(key, value))?;
        if file.grid.is_empty() && file.seeds.is_empty() {
            let mend = "give `seeds`, or a [grid] such as search.simulations = [16, 32]";
            return Err(Error::Setup(format!("there is nothing to sweep: {mend}")));
        }
        Ok(file)
    }

    fn read(&mut self, key: &str, value: &Value) -> Result<(), Error> {
        let rating = &mut self.rating;
        match (key, key.split_once('.')) {
            ("base", _) => self.base = Some(text(key, value)?),
            ("seeds", _) if !value.is_array() => {
                self.seeds = (0..number(key, value, 1..=MAX_RUNS as u64)?).collect();
            }
            ("seeds" | "grid.seed", _) => {
                let seed = |value| number("seeds", value, 0..=i64::MAX as u64);
                self.seeds = list(key, value)?.iter().map(seed).collect::<Result<_, _>>()?;
            }
            (_, Some(("set", key))) => self.set.push((key.into(), value.clone())),
            (_, Some(("grid", name))) => self.grid.push((name.into(), list(key, value)?.into())),
            ("rating.games", _) => rating.games = number(key, value, 1..=Match::MAX_GAMES)?,
            ("rating.simulations", _) => rating.simulations = number(key, value, 0..=1_000_000)?,
            ("rating.rivals", _) => rating.rivals = number(key, value, 0..=1000)? as usize,
            ("rating.rules", _) => rating.rules = Some(text(key, value)?.parse()?),
            ("rating.baselines", _) => {
                let names =
                    if value.is_str() { std::slice::from_ref(value) } else { list(key, value)? };
                rating.baselines =
                    names.iter().map(|name| text(key, name)).collect::<Result<_, _>>()?;
            }
            ("set" | "grid" | "rating", _) => {
                let expected = format!("a table, headed [{key}]");
                return Err(spec::bad_value(key, &value.to_string(), expected).into());
            }
            _ => {
                let unknown = spec::unknown("key", key, &KEYS);
                let hint = "The keys of a config go under [set] or [grid]";
                return Err(Error::Setup(format!("{unknown}. {hint}")));
            }
        }
        Ok(())
    }
}

fn text(key: &str, value: &Value) -> Result<String, Error> {
    let refusal = || spec::bad_value(key, &value.to_string(), "a text in quotes");
    Ok(value.as_str().ok_or_else(refusal)?.to_owned())
}

fn number(key: &str, value: &Value, range: RangeInclusive<u64>) -> Result<u64, Error> {
    // People write 1e3.
    let digits = value.as_float().map_or_else(|| value.to_string(), |float| float.to_string());
    Ok(spec::number(key, &digits, range)?)
}

fn list<'a>(key: &str, value: &'a Value) -> Result<&'a [Value], Error> {
    let refusal = || spec::bad_value(key, &value.to_string(), "a list of one value or more");
    Ok(value.as_array().filter(|items| !items.is_empty()).ok_or_else(refusal)?)
}

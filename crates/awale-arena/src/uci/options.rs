//! The options of our engine.

use awale_env::{Error, ROW, Rules, spec};
use awale_search::Level;

use super::{RULES_OPTION, TURN_OPTION};
use crate::SearchOptions;

const DEFAULT_HASH_MB: usize = 192;
const MAX_HASH_MB: usize = 1 << 17;
const SWITCH: &[(&str, bool)] = &[("true", true), ("false", false)];

#[derive(Clone, Copy)]
pub struct Options {
    pub rules: Rules,
    /// Without one, the player is as it was named.
    pub level: Option<Level>,
    pub threads: usize,
    pub hash_mb: usize,
    pub lines: usize,
    pub shows_wdl: bool,
    pub has_model: bool,
}

struct Key {
    name: &'static str,
    needs_model: bool,
    /// What follows `type` in the answer to `uci`.
    describe: fn(&Options) -> String,
    set: fn(&mut Options, &str, &str) -> Result<(), Error>,
}

/// GUIs set the three after the first unasked. No player here has a book or needs to know the others.
const KEYS: &[Key] = &[
    Key {
        name: RULES_OPTION,
        needs_model: false,
        describe: |options| format!("string default {}", options.rules),
        set: |options, _, value| value.parse().map(|rules| options.rules = rules),
    },
    Key {
        name: TURN_OPTION,
        needs_model: false,
        describe: |_| "combo default south var south var north".to_owned(),
        set: |_, name, value| choice(name, value, &[("south", ()), ("north", ())]),
    },
    Key {
        name: "OwnBook",
        needs_model: false,
        describe: switch,
        set: |_, name, value| choice(name, value, SWITCH).map(drop),
    },
    Key {
        name: "Ponder",
        needs_model: false,
        describe: switch,
        set: |_, name, value| choice(name, value, SWITCH).map(drop),
    },
    Key {
        name: "MultiPV",
        needs_model: false,
        describe: |_| format!("spin default 1 min 1 max {ROW}"),
        set: |options, name, value| {
            spec::number(name, value, 1..=usize::MAX).map(|lines| options.lines = lines)
        },
    },
    Key {
        name: "UCI_ShowWDL",
        needs_model: true,
        describe: switch,
        set: |options, name, value| {
            choice(name, value, SWITCH).map(|shows| options.shows_wdl = shows)
        },
    },
    Key {
        name: "Threads",
        needs_model: true,
        describe: |options| {
            format!("spin default {} min 1 max {}", options.threads, SearchOptions::MAX_THREADS)
        },
        set: |options, name, value| {
            spec::number(name, value, 1..=SearchOptions::MAX_THREADS)
                .map(|threads| options.threads = threads)
        },
    },
    Key {
        name: "Hash",
        needs_model: true,
        describe: |_| format!("spin default {DEFAULT_HASH_MB} min 1 max {MAX_HASH_MB}"),
        set: |options, name, value| {
            spec::number(name, value, 1..=MAX_HASH_MB).map(|mb| options.hash_mb = mb)
        },
    },
    Key {
        name: "Level",
        needs_model: true,
        describe: |_| format!("spin default 0 min 0 max {}", Level::all().count()),
        set: |options, _, value| {
            (value != "0").then(|| value.parse()).transpose().map(|level| options.level = level)
        },
    },
];

fn switch(_: &Options) -> String {
    "check default false".to_owned()
}

fn choice<T: Copy>(name: &str, value: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    spec::choice(name, value, choices).map_err(|_| {
        spec::bad_value(
            name,
            value,
            Vec::from_iter(choices.iter().map(|&(word, _)| word)).join(" or "),
        )
    })
}

impl Options {
    pub fn new(rules: Rules, threads: usize, has_model: bool) -> Self {
        Self {
            rules,
            level: None,
            threads,
            hash_mb: DEFAULT_HASH_MB,
            lines: 1,
            shows_wdl: false,
            has_model,
        }
    }

    /// A line for each that this player has.
    pub fn offers(&self) -> impl Iterator<Item = String> {
        let keys = KEYS.iter().filter(|key| self.has_model || !key.needs_model);
        keys.map(|key| format!("option name {} type {}", key.name, (key.describe)(self)))
    }

    pub fn with(mut self, name: &str, value: &str) -> Result<Self, crate::Error> {
        let key =
            spec::choice("option", name, &Vec::from_iter(KEYS.iter().map(|key| (key.name, key))))?;
        if key.needs_model && !self.has_model {
            return Err(crate::Error::Setup(format!(
                "only a player with a model has `{}`",
                key.name
            )));
        }
        (key.set)(&mut self, key.name, value)?;
        Ok(self)
    }
}

//! The options of our engine.

use awale_env::{ROW, Rules, spec};
use awale_search::Level;

use super::{RULES_OPTION, TURN_OPTION, one_of};
use crate::syntax::known_word;
use crate::{Contender, Error, SearchOptions};

/// GUIs ask for as many as chess could have.
const MAX_LINES: usize = 500;
const DEFAULT_HASH_MB: usize = 192;
const MAX_HASH_MB: usize = 1 << 17;
const MAX_THREADS: usize = SearchOptions::MAX_THREADS;
/// So many of the options are any player's, and the rest a model's.
const FOR_ANY_PLAYER: usize = 5;

#[derive(Clone, Copy)]
pub struct Options {
    pub rules: Rules,
    /// Without one, the player is as it was named.
    pub level: Option<Level>,
    pub threads: usize,
    pub hash_mb: usize,
    pub lines: usize,
    pub shows_wdl: bool,
    has_model: bool,
}

impl Options {
    pub fn new(contender: &Contender, rules: Rules) -> Self {
        Self {
            rules,
            level: None,
            threads: contender.threads(),
            hash_mb: DEFAULT_HASH_MB,
            lines: 1,
            shows_wdl: false,
            has_model: contender.model_for(&rules).is_some(),
        }
    }

    /// Each one's name, and what follows `type` in the answer to `uci`.
    fn all(&self) -> [(&'static str, String); 9] {
        let switch = || "check default false".to_owned();
        let spin = |default, min, max| format!("spin default {default} min {min} max {max}");
        [
            (RULES_OPTION, format!("string default {}", self.rules)),
            (TURN_OPTION, "combo default south var south var north".to_owned()),
            ("OwnBook", switch()),
            ("Ponder", switch()),
            ("MultiPV", spin(1, 1, ROW)),
            ("UCI_ShowWDL", switch()),
            ("Threads", spin(self.threads, 1, MAX_THREADS)),
            ("Hash", spin(DEFAULT_HASH_MB, 1, MAX_HASH_MB)),
            ("Level", spin(0, 0, Level::all().count())),
        ]
    }

    /// A line for each that this player has.
    pub fn offers(&self) -> impl Iterator<Item = String> {
        let own =
            self.all().into_iter().take(if self.has_model { usize::MAX } else { FOR_ANY_PLAYER });
        own.map(|(name, kind)| format!("option name {name} type {kind}"))
    }

    pub fn with(mut self, name: &str, value: &str) -> Result<Self, Error> {
        let names = self.all().map(|(name, _)| name);
        let name = known_word("option", name, &names)?;
        if !self.has_model && names[FOR_ANY_PLAYER..].contains(&name) {
            return Err(Error::Setup(format!("only a player with a model has `{name}`")));
        }
        match name {
            RULES_OPTION => self.rules = value.parse()?,
            "MultiPV" => self.lines = spec::number(name, value, 1..=MAX_LINES)?,
            "UCI_ShowWDL" => self.shows_wdl = one_of(name, value, &["true", "false"])? == "true",
            "Threads" => self.threads = spec::number(name, value, 1..=MAX_THREADS)?,
            "Hash" => self.hash_mb = spec::number(name, value, 1..=MAX_HASH_MB)?,
            "Level" => self.level = (value != "0").then(|| value.parse()).transpose()?,
            // GUIs set the rest unasked. No player here has a book, or needs to know the others.
            TURN_OPTION => _ = one_of(name, value, &["south", "north"])?,
            _ => _ = one_of(name, value, &["true", "false"])?,
        }
        Ok(self)
    }
}

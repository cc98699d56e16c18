//! A player's name and options, parsed.

mod checkpoints;
mod split;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use awale_env::spec;
use awale_run::model_file;

use self::split::split_name;
pub(crate) use self::split::{split_options, unquote};
use crate::players::{BuiltinFactory, MinimaxOptions, RolloutFactory, Simple, TABLE_KEY};
use crate::uci::{COMMAND_KEY, EngineOptions};
use crate::{Contender, Error, SearchOptions, load_model};

/// A player as `NAME[:key=value,...]` describes it: checked, but with no file opened and no engine
/// started. It prints as it was written.
///
/// ```
/// use std::path::Path;
///
/// use awale_arena::PlayerSpec;
///
/// let player: PlayerSpec = r"C:\runs\lr=0.1,seed=2:sims=32".parse()?;
/// assert_eq!(player.path(), Some(Path::new(r"C:\runs\lr=0.1,seed=2")));
///
/// let minimax = "minimax".parse::<PlayerSpec>()?.with_option("depth", "4")?;
/// assert_eq!(minimax.load()?.name(), "minimax:depth=4");
/// # Ok::<(), awale_arena::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSpec {
    name: String,
    /// All that follows the name, as it was written.
    suffix: String,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Simple(Simple),
    Minimax(MinimaxOptions),
    Rollout(SearchOptions),
    Builtin(SearchOptions),
    Engine(EngineOptions),
    /// A model file, or a run.
    Saved(PathBuf, SearchOptions),
}

impl Kind {
    fn named(name: &str) -> Result<Self, awale_env::Error> {
        type New = fn() -> Kind;
        let kinds: [(&str, New); 6] = [
            ("random", || Self::Simple(Simple::Random)),
            ("greedy", || Self::Simple(Simple::Greedy)),
            ("minimax", || Self::Minimax(MinimaxOptions::default())),
            ("rollout", || Self::Rollout(SearchOptions::default())),
            ("builtin", || Self::Builtin(SearchOptions::default())),
            ("uci", || Self::Engine(EngineOptions::default())),
        ];
        spec::choice("player", name.trim(), &kinds).map(|new| new())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), awale_env::Error> {
        match self {
            Self::Simple(simple) => Err(spec::unknown(&format!("option of {simple}"), key, &[])),
            Self::Minimax(options) => options.set(key, value),
            Self::Rollout(options) => options.set(key, value, false),
            Self::Builtin(options) | Self::Saved(_, options) => options.set(key, value, true),
            Self::Engine(options) => options.set(key, value),
        }
    }
}

impl PlayerSpec {
    /// The longest text that is read as a player.
    pub const MAX_BYTES: usize = 1 << 15;

    /// The model file or the run at `path`, whatever its name looks like.
    pub fn of_path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let is_ambiguous = path.to_str().is_some_and(|name| Kind::named(name).is_ok());
        let name = if is_ambiguous { Path::new(".").join(&path) } else { path.clone() };
        let kind = Kind::Saved(path, SearchOptions::default());
        Self { name: name.display().to_string(), suffix: String::new(), kind }
    }

    /// This player with one option set. The value is never split.
    pub fn with_option(mut self, key: &str, value: &str) -> Result<Self, Error> {
        self.kind.set(key, value)?;
        let mark = if self.suffix.is_empty() { ':' } else { ',' };
        let quote = if value.contains(',') && !value.contains('"') { "\"" } else { "" };
        self.suffix += &format!("{mark}{key}={quote}{value}{quote}");
        Ok(self)
    }

    /// The model file or the run that it names, if any.
    pub fn path(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Saved(path, _) => Some(path),
            _ => None,
        }
    }

    /// Whether it is the shipped model.
    pub fn is_builtin(&self) -> bool {
        matches!(self.kind, Kind::Builtin(_))
    }

    /// How it searches, if it is a model.
    pub fn search_options(&self) -> Option<&SearchOptions> {
        match &self.kind {
            Kind::Builtin(options) | Kind::Saved(_, options) => Some(options),
            _ => None,
        }
    }

    /// The files that it reads: its model, its table, or those that an engine's command names.
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.kind {
            Kind::Simple(_) => Vec::new(),
            Kind::Minimax(options) => Vec::from_iter(options.table.clone()),
            Kind::Rollout(options) | Kind::Builtin(options) => {
                Vec::from_iter(options.table.clone())
            }
            Kind::Saved(path, options) => {
                [model_file(path)].into_iter().chain(options.table.clone()).collect()
            }
            Kind::Engine(options) => {
                // The engine can be ours, serving a model.
                let paths = options.words().map(|word| model_file(split_name(word).0.as_ref()));
                paths.filter(|path| path.is_file()).collect()
            }
        }
    }

    /// Opens its files, or starts its engine.
    pub fn load(&self) -> Result<Contender, Error> {
        let name = self.to_string();
        Ok(match &self.kind {
            Kind::Simple(simple) => Contender::new(name, *simple),
            Kind::Minimax(options) => {
                Contender::new(name, options.open()?).within(options.budget, 1)
            }
            Kind::Rollout(options) => {
                Contender::new(name, RolloutFactory::open(options)?).within(options.budget, 1)
            }
            Kind::Builtin(options) => Contender::new(name, BuiltinFactory::open(options)?)
                .within(options.budget, options.threads()),
            Kind::Engine(options) => {
                Contender::new(name, options.start()?).within(options.budget, 1)
            }
            Kind::Saved(path, options) => Contender::of_model(name, load_model(path)?, options)?,
        })
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    /// Where a colon or a comma could be part of a path, the files that exist decide.
    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > Self::MAX_BYTES {
            return Err(Error::NameTooLong);
        }
        let (name, options) = split_name(text);
        let mut kind = match Kind::named(name) {
            Ok(kind) => kind,
            Err(_) if name.contains(['/', '\\', '.']) || Path::new(name).exists() => {
                Kind::Saved(name.into(), SearchOptions::default())
            }
            Err(unknown) => return Err(Error::UnknownPlayer(unknown)),
        };
        let file_key = if matches!(kind, Kind::Engine(_)) { COMMAND_KEY } else { TABLE_KEY };
        for (key, value) in split_options(options, file_key)? {
            kind.set(key, value)?;
        }
        Ok(Self { name: name.to_owned(), suffix: text[name.len()..].to_owned(), kind })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.suffix)
    }
}

//! A player's name and options, parsed.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{fmt, fs};

use awale_env::spec;
use awale_net::Model;
use awale_run::{RunFolder, model_file};

use crate::contender::Recipe;
use crate::players::{Settings, Source};
use crate::search_options::{MINIMAX_KEYS, MODEL_KEYS, ROLLOUT_KEYS, TABLE_KEY};
use crate::syntax::{split_name, split_options};
use crate::uci::{COMMAND_KEY, Launch, Launcher};
use crate::{Budget, Contender, Error, SearchOptions};

/// The longest text that is read as a player.
const MAX_BYTES: usize = 1 << 15;
const MINIMAX_DEPTH: u32 = 6;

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
    options: SearchOptions,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Random,
    Greedy,
    Minimax,
    Rollout,
    Builtin,
    Engine(Launch),
    /// A model file, or a run.
    Saved(PathBuf),
}

impl Kind {
    fn named(name: &str) -> Result<Self, awale_env::Error> {
        let kinds = [
            ("random", &Self::Random),
            ("greedy", &Self::Greedy),
            ("minimax", &Self::Minimax),
            ("rollout", &Self::Rollout),
            ("builtin", &Self::Builtin),
            ("uci", &Self::Engine(Launch::default())),
        ];
        spec::choice("player", name.trim(), &kinds).cloned()
    }

    fn is_name(name: &str) -> bool {
        Self::named(name).is_ok()
    }
}

impl PlayerSpec {
    /// The model file or the run at `path`, whatever its name looks like.
    pub fn of_path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let is_ambiguous = path.to_str().is_some_and(Kind::is_name);
        let name = if is_ambiguous { Path::new(".").join(&path) } else { path.clone() };
        Self::new(name.display().to_string(), Kind::Saved(path))
    }

    fn new(name: String, kind: Kind) -> Self {
        Self { name, suffix: String::new(), kind, options: SearchOptions::default() }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let (player, keys) = match &mut self.kind {
            Kind::Random => ("random", &[][..]),
            Kind::Greedy => ("greedy", &[][..]),
            Kind::Minimax => ("minimax", MINIMAX_KEYS),
            Kind::Rollout => ("rollout", ROLLOUT_KEYS),
            Kind::Builtin | Kind::Saved(_) => ("a model", MODEL_KEYS),
            Kind::Engine(launch) => return Ok(launch.set(key, value, &mut self.options.budget)?),
        };
        self.options.set(key, value, player, keys)
    }

    /// This player with one option set. The value is never split.
    pub fn with_option(mut self, key: &str, value: &str) -> Result<Self, Error> {
        self.set(key, value)?;
        let mark = if self.suffix.is_empty() { ':' } else { ',' };
        let quote = if value.contains(',') && !value.contains('"') { "\"" } else { "" };
        self.suffix += &format!("{mark}{key}={quote}{value}{quote}");
        Ok(self)
    }

    /// The model file or the run that it names, if any.
    pub fn path(&self) -> Option<&Path> {
        if let Kind::Saved(path) = &self.kind { Some(path) } else { None }
    }

    /// Whether it is the shipped model.
    pub fn is_builtin(&self) -> bool {
        self.kind == Kind::Builtin
    }

    /// How it searches, if it is a model.
    pub fn search_options(&self) -> Option<&SearchOptions> {
        matches!(self.kind, Kind::Builtin | Kind::Saved(_)).then_some(&self.options)
    }

    /// The files that it reads: its model, its table, or those that an engine's command names.
    pub fn files(&self) -> Vec<PathBuf> {
        if let Kind::Engine(launch) = &self.kind {
            // The engine can be ours, serving a model.
            let model = |word| model_file(split_name(word, Kind::is_name).0.as_ref());
            return launch.words().map(model).filter(|path| path.is_file()).collect();
        }
        self.path().map(model_file).into_iter().chain(self.options.table.clone()).collect()
    }

    /// If it names a run or its `checkpoints` folder: each checkpoint with the same options, oldest
    /// first. The run's newest model comes last unless it is a checkpoint too.
    pub fn checkpoints(&self) -> Result<Option<Vec<Self>>, Error> {
        let Some(folder) = self.path().filter(|path| path.is_dir()) else { return Ok(None) };
        let run = RunFolder::new(folder);
        let mut models = Vec::from_iter(run.checkpoints()?.into_iter().map(|(_, path)| path));
        let newest = run.model();
        let is_copy = |last: &PathBuf| fs::read(last).ok() == fs::read(&newest).ok();
        if newest.is_file() && !models.last().is_some_and(is_copy) {
            models.push(newest);
        }
        if models.is_empty() {
            let mend = "name the folder of a training run";
            return Err(Error::Setup(format!("{} holds no checkpoints; {mend}", folder.display())));
        }
        let with_options = |path: PathBuf| Self {
            name: path.display().to_string(),
            kind: Kind::Saved(path),
            ..self.clone()
        };
        Ok(Some(models.into_iter().map(with_options).collect()))
    }

    /// Opens its files, or starts its engine.
    pub fn load(&self) -> Result<Contender, Error> {
        let (name, options) = (self.to_string(), &self.options);
        let to_depth = Budget { depth: Some(MINIMAX_DEPTH), ..Budget::default() };
        let recipe = match &self.kind {
            Kind::Random => Recipe::Simple { is_greedy: false },
            Kind::Greedy => Recipe::Simple { is_greedy: true },
            Kind::Minimax => Recipe::Minimax(options.budget.or(to_depth)),
            Kind::Rollout => Recipe::Rollout(Settings::of_rollouts(options)?),
            Kind::Builtin => Recipe::Network(Source::Shipped, Settings::of_model(options)?),
            Kind::Engine(launch) => Recipe::Engine(Launcher::start(launch, options.budget)?.into()),
            Kind::Saved(path) => return Contender::of_model(name, load_model(path)?, options),
        };
        Contender::open(name, recipe, options)
    }
}

impl Contender {
    /// The player that `text` describes, such as `minimax:depth=6` or `runs/quick:sims=0`.
    pub fn load(text: &str) -> Result<Self, Error> {
        text.parse::<PlayerSpec>()?.load()
    }
}

/// Reads a model file, or the newest model of a run.
pub fn load_model(path: &Path) -> Result<Model, Error> {
    Ok(Model::load(model_file(path))?)
}

impl FromStr for PlayerSpec {
    type Err = Error;

    /// Where a colon or a comma could be part of a path, the files that exist decide.
    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_BYTES {
            return Err(Error::NameTooLong(MAX_BYTES));
        }
        let (name, options) = split_name(text, Kind::is_name);
        let kind = match Kind::named(name) {
            Ok(kind) => kind,
            Err(_) if name.contains(['/', '\\', '.']) || Path::new(name).exists() => {
                Kind::Saved(name.into())
            }
            Err(unknown) => return Err(Error::UnknownPlayer(unknown)),
        };
        let file_key = if matches!(kind, Kind::Engine(_)) { COMMAND_KEY } else { TABLE_KEY };
        let mut player = Self::new(name.to_owned(), kind);
        for (key, value) in split_options(options, file_key)? {
            player.set(key, value)?;
        }
        Ok(Self { suffix: text[name.len()..].to_owned(), ..player })
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.suffix)
    }
}

//! From a player's name and options to something that can make players.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use awale_env::{Rules, spec};
use awale_net::Model;

use crate::players::{BuiltinFactory, MinimaxFactory, ModelFactory, RolloutFactory, Simple};
use crate::uci::UciFactory;
use crate::{Error, Player};

/// Makes players that are all alike: a match needs one on each thread.
pub trait PlayerFactory: Send + Sync {
    /// A new player for games under `rules`.
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error>;

    /// The model that its players use whatever the rules, if any.
    fn model(&self) -> Option<&Model> {
        None
    }

    /// The model that its players use under `rules`, if any.
    fn model_for(&self, _rules: &Rules) -> Option<Model> {
        self.model().cloned()
    }

    /// The only rules that its players can play under, if they are so bound.
    fn required_rules(&self) -> Option<Rules> {
        None
    }

    /// What a user should know before it plays under `rules`, in words that follow its name.
    fn warning(&self, rules: &Rules) -> Option<String> {
        let trained =
            self.model_for(rules).map(|model| *model.rules()).filter(|trained| trained != rules)?;
        Some(format!("was trained under the rules `{trained}`, not `{rules}`"))
    }
}

type Loader = fn(&[(&str, &str)]) -> Result<Arc<dyn PlayerFactory>, Error>;

/// The players that have a name. Anything else is the path of a model or a run.
const NAMED: &[(&str, Loader)] = &[
    ("random", |options| Ok(Arc::new(Simple::Random.without(options)?))),
    ("greedy", |options| Ok(Arc::new(Simple::Greedy.without(options)?))),
    ("minimax", |options| Ok(Arc::new(MinimaxFactory::new(options)?))),
    ("rollout", |options| Ok(Arc::new(RolloutFactory::new(options)?))),
    ("builtin", |options| Ok(Arc::new(BuiltinFactory::new(options)?))),
    ("uci", |options| Ok(Arc::new(UciFactory::new(options)?))),
];

/// A named kind of player, checked and with its files loaded. Clones are cheap.
#[derive(Clone)]
pub struct Contender {
    name: String,
    factory: Arc<dyn PlayerFactory>,
}

impl Contender {
    /// The player that `text` describes, such as `minimax:depth=6` or `runs/quick:sims=0`.
    pub fn load(text: &str) -> Result<Self, Error> {
        let (name, options) = split_name(text);
        let options = spec::options(options)?;
        let factory = match spec::choice("player", name.trim(), NAMED) {
            Ok(load) => load(&options)?,
            Err(unknown) if !looks_like_path(name) => {
                return Err(Error::Setup(format!("{unknown}, or the path of a run or a model")));
            }
            Err(_) => Arc::new(ModelFactory::new(load_model(Path::new(name))?, &options)?),
        };
        Ok(Self { name: text.to_owned(), factory })
    }

    /// A model that is already in memory, with options such as `sims=32`.
    pub fn from_model(name: impl Into<String>, model: Model, options: &str) -> Result<Self, Error> {
        Ok(Self::new(name, ModelFactory::new(model, &spec::options(options)?)?))
    }

    /// A kind of player that this crate does not know.
    pub fn new(name: impl Into<String>, factory: impl PlayerFactory + 'static) -> Self {
        Self { name: name.into(), factory: Arc::new(factory) }
    }

    /// The name that reports use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The model that it plays with whatever the rules, if any. `builtin` has none.
    pub fn model(&self) -> Option<&Model> {
        self.factory.model()
    }

    /// The model that it plays with under `rules`, if any.
    pub fn model_for(&self, rules: &Rules) -> Option<Model> {
        self.factory.model_for(rules)
    }

    /// A new player for games under `rules`.
    pub fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        self.factory.player(rules)
    }

    /// Fails if it is bound to other rules, as one with an endgame table can be.
    pub fn check(&self, rules: &Rules) -> Result<(), Error> {
        self.factory.required_rules().map_or(Ok(()), |_| self.player(rules).map(drop))
    }

    /// What a user should be told before it plays under `rules`, if anything.
    pub fn warning(&self, rules: &Rules) -> Option<String> {
        self.factory.warning(rules).map(|warning| format!("{} {warning}", self.name))
    }

    /// Whether `name` is that of a kind of player, and so is not a path.
    pub(crate) fn is_named(name: &str) -> bool {
        spec::choice("", name.trim(), NAMED).is_ok()
    }
}

impl fmt::Debug for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Contender").field(&self.name).finish()
    }
}

/// The rules to use when none are named: the first that a contender is bound to, else the first
/// model's, else the default.
pub fn rules_for(contenders: &[Contender]) -> Rules {
    let required = contenders.iter().find_map(|contender| contender.factory.required_rules());
    let trained = || contenders.iter().find_map(Contender::model).map(|model| *model.rules());
    required.or_else(trained).unwrap_or_default()
}

/// Cuts `NAME:options` in two. A path can hold colons of its own, as `C:\runs\a:sims=0` does.
pub(crate) fn split_name(text: &str) -> (&str, &str) {
    let at = |colon: usize| (&text[..colon], &text[colon + 1..]);
    let cuts = || text.match_indices(':').map(|(colon, _)| at(colon));
    let named = cuts().next().filter(|(name, _)| Contender::is_named(name));
    let existing =
        || [(text, "")].into_iter().chain(cuts().rev()).find(|(p, _)| Path::new(p).exists());
    let last = || cuts().rfind(|(_, options)| options.contains('='));
    named.or_else(existing).or_else(last).unwrap_or((text, ""))
}

fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\', '.']) || Path::new(name).exists()
}

/// Reads a model file, or the newest model of a run.
pub fn load_model(path: &Path) -> Result<Model, Error> {
    let file = if path.is_dir() { path.join("model.safetensors") } else { path.to_owned() };
    Ok(Model::load(file)?)
}

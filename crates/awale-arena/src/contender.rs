//! Kinds of player that are ready to play.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_env::random::Stream;
use awale_env::{Game, Move, Rules};
use awale_net::{Model, Network};
use awale_search::BatchEvaluator;

use crate::matches::{Company, Team};
use crate::players::{AnyNetwork, Clocked, ModelFactory, NetworkFactory};
use crate::{Budget, Clock, Error, Player, PlayerSpec, Request, SearchOptions};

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

    /// The rules that its players were made for, if they are not `rules`.
    fn own_rules(&self, rules: &Rules) -> Option<Rules> {
        self.model_for(rules).map(|model| *model.rules()).filter(|trained| trained != rules)
    }

    /// What a user should know before it plays under `rules`, in words that follow its name.
    fn warning(&self, rules: &Rules) -> Option<String> {
        let trained = self.own_rules(rules)?;
        Some(format!("was trained under the rules `{trained}`, not `{rules}`"))
    }

    /// The rules that its players were made for, whatever the rules in force.
    fn trained_rules(&self) -> Option<Rules> {
        self.model().map(|model| *model.rules())
    }

    /// The network that its players use under `rules`, if any.
    fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        self.model_for(rules).map(|model| AnyNetwork::new(Network::new(&model).under(rules)))
    }

    /// Whether one thread can play several of its games at once.
    fn company(&self, _rules: &Rules) -> Company {
        Company::Alone
    }
}

/// A named kind of player, checked and with its files loaded. Clones are cheap.
#[derive(Clone)]
pub struct Contender {
    name: String,
    factory: Arc<dyn PlayerFactory>,
    clock: Option<Clock>,
    threads: usize,
}

impl Contender {
    /// The player that `text` describes, such as `minimax:depth=6` or `runs/quick:sims=0`.
    pub fn load(text: &str) -> Result<Self, Error> {
        text.parse::<PlayerSpec>()?.load()
    }

    /// A model that is already in memory.
    pub fn of_model(
        name: impl Into<String>,
        model: Model,
        options: &SearchOptions,
    ) -> Result<Self, Error> {
        Ok(Self::new(name, ModelFactory::open(model, options)?)
            .within(options.budget, options.threads()))
    }

    /// A caller's own network, which searches as a model does. `make` gives it for the rules in
    /// force, as often as once a game, and `trained_under` are the rules that it was made for, if any.
    ///
    /// A match plays up to `batch` games at once for it, from one thread. It gets single positions
    /// if it has a time limit or a table, or if its opponent is timed or from outside this crate.
    /// Its failure ends the match with [`Error::Player`].
    pub fn of_network<E>(
        name: impl Into<String>,
        trained_under: Option<Rules>,
        batch: usize,
        make: impl Fn(&Rules) -> E + Send + Sync + 'static,
        options: &SearchOptions,
    ) -> Result<Self, Error>
    where
        E: BatchEvaluator<Error: Into<Box<dyn std::error::Error + Send + Sync>>> + Send + 'static,
    {
        let make = move |rules: &Rules| AnyNetwork::new(make(rules));
        Ok(Self::new(name, NetworkFactory::open(trained_under, batch, make, options)?)
            .within(options.budget, 1))
    }

    /// Any kind of player, such as one that this crate does not know.
    pub fn new(name: impl Into<String>, factory: impl PlayerFactory + 'static) -> Self {
        Self { name: name.into(), factory: Arc::new(factory), clock: None, threads: 1 }
    }

    pub(crate) fn within(self, budget: Budget, threads: usize) -> Self {
        Self { clock: budget.clock, threads, ..self }
    }

    /// The same player under another name.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The threads that each of its players thinks on.
    pub fn threads(&self) -> usize {
        self.threads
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
        let player = self.factory.player(rules)?;
        Ok(match self.clock {
            Some(clock) => Box::new(Clocked::new(player, clock)),
            None => player,
        })
    }

    pub(crate) fn company(&self, rules: &Rules) -> Company {
        self.factory.company(rules)
    }

    pub(crate) fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        self.factory.network(rules)
    }

    /// A move in each game, as a new player with that chance would choose it. A caller's network
    /// gets them in batches. The games must have the same rules, and `stop` cuts the searches short.
    pub fn choose_each(
        &self,
        turns: &[(&Game, Stream)],
        stop: &Arc<AtomicBool>,
    ) -> Result<Vec<Move>, Error> {
        let Some(rules) = turns.first().map(|(game, _)| game.rules()) else {
            return Ok(Vec::new());
        };
        let boards = Company::batch(&[self.company(rules)]).unwrap_or(1).min(turns.len());
        let (mut team, mut moves) = (Team::new(self, rules, boards, false)?, Vec::new());
        let request = Request { stop: Some(Arc::clone(stop)), ..Request::default() };
        for batch in turns.chunks(boards) {
            for (board, (game, rng)) in batch.iter().enumerate() {
                team.start_game(board, game.mover(), rng.clone());
            }
            let games = Vec::from_iter(batch.iter().map(|&(game, _)| Some(game)));
            for choice in team.choose(&games, &request)?.into_iter().flatten() {
                moves.push(choice?);
            }
        }
        Ok(moves)
    }

    /// Fails if it is bound to other rules, as one with an endgame table can be.
    pub fn check(&self, rules: &Rules) -> Result<(), Error> {
        self.factory.required_rules().map_or(Ok(()), |_| self.player(rules).map(drop))
    }

    /// The rules that it was made for, if they are not `rules`.
    pub fn own_rules(&self, rules: &Rules) -> Option<Rules> {
        self.factory.own_rules(rules)
    }

    /// What a user should be told before it plays under `rules`, if anything.
    pub fn warning(&self, rules: &Rules) -> Option<String> {
        self.factory.warning(rules).map(|warning| format!("{} {warning}", self.name))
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
    let trained = || contenders.iter().find_map(|contender| contender.factory.trained_rules());
    required.or_else(trained).unwrap_or_default()
}

/// Reads a model file, or the newest model of a run.
pub fn load_model(path: &Path) -> Result<Model, Error> {
    Ok(Model::load(awale_run::model_file(path))?)
}

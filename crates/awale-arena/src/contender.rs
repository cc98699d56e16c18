//! Kinds of player that are ready to play.

use std::fmt;
use std::sync::Arc;

use awale_env::Rules;
use awale_env::random::stream;
use awale_net::Model;
use awale_search::{BatchEvaluator, Endgames, Rollout};
use awale_table::Table;

use crate::players::{
    Advised, AnyNetwork, Clocked, Company, MinimaxPlayer, Settings, SimplePlayer, Source,
    TreePlayer,
};
use crate::uci::Launcher;
use crate::{Budget, Clock, Error, Player, PlayerFactory, SearchOptions};

/// What a contender's players are made from.
pub(crate) enum Recipe {
    Simple { is_greedy: bool },
    Minimax(Budget),
    Rollout(Settings),
    Network(Source, Settings),
    Engine(Box<Launcher>),
    Foreign(Box<dyn PlayerFactory>),
}

/// A named kind of player, checked and with its files loaded. Clones are cheap.
#[derive(Clone)]
pub struct Contender {
    name: String,
    recipe: Arc<Recipe>,
    table: Option<Arc<Table>>,
    clock: Option<Clock>,
    threads: usize,
}

impl Contender {
    /// A model that is already in memory.
    pub fn of_model(
        name: impl Into<String>,
        model: Model,
        options: &SearchOptions,
    ) -> Result<Self, Error> {
        let recipe = Recipe::Network(Source::of_model(model), Settings::of_model(options)?);
        Self::open(name.into(), recipe, options)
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
        if options.threads() > 1 {
            return Err(Error::Setup("only a model searches on several `threads`".to_owned()));
        }
        let make = Arc::new(move |rules: &Rules| AnyNetwork::new(make(rules)));
        let source = Source::Own { make, trained_under, batch };
        Self::open(name.into(), Recipe::Network(source, Settings::of_model(options)?), options)
    }

    /// Any kind of player, such as one that this crate does not know.
    pub fn new(name: impl Into<String>, factory: impl PlayerFactory + 'static) -> Self {
        let recipe = Arc::new(Recipe::Foreign(Box::new(factory)));
        Self { name: name.into(), recipe, table: None, clock: None, threads: 1 }
    }

    pub(crate) fn open(
        name: String,
        recipe: Recipe,
        options: &SearchOptions,
    ) -> Result<Self, Error> {
        let table = options.table.as_deref().map(Table::open).transpose()?.map(Arc::new);
        let (clock, threads) = (options.budget.clock, options.threads());
        Ok(Self { name, recipe: Arc::new(recipe), table, clock, threads })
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

    fn source(&self) -> Option<&Source> {
        if let Recipe::Network(source, _) = &*self.recipe { Some(source) } else { None }
    }

    /// The model that it plays with under `rules`, if any.
    pub fn model_for(&self, rules: &Rules) -> Option<Model> {
        Some(self.source()?.compiled(rules)?.model.clone())
    }

    pub(crate) fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        Some(self.source()?.network(rules))
    }

    /// A new player for games under `rules`.
    pub fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        self.check(rules)?;
        let endgames = self.table.clone().map(|table| table as Arc<dyn Endgames>);
        let mut player: Box<dyn Player> = match &*self.recipe {
            Recipe::Simple { is_greedy } => Box::new(SimplePlayer::new(*is_greedy)),
            Recipe::Minimax(budget) => Box::new(MinimaxPlayer::new(*budget, endgames)),
            Recipe::Rollout(settings) => {
                Box::new(TreePlayer::new(Rollout::new(*rules, stream(0, &[])), *settings, endgames))
            }
            Recipe::Network(source, settings) => source.player(rules, *settings, endgames),
            Recipe::Engine(launcher) => Box::new(launcher.player()),
            Recipe::Foreign(factory) => factory.player(rules)?,
        };
        if let Some(table) = self.table.clone() {
            player = Box::new(Advised { player, table });
        }
        if let Some(clock) = self.clock {
            player = Box::new(Clocked { player, at_start: clock, now: clock });
        }
        Ok(player)
    }

    pub(crate) fn company(&self) -> Company {
        match &*self.recipe {
            Recipe::Engine(_) | Recipe::Foreign(_) => Company::Alone,
            Recipe::Minimax(budget) if budget.time_for_move().is_some() => Company::Alone,
            Recipe::Simple { .. } | Recipe::Minimax(Budget { depth: Some(..=6), .. }) => {
                Company::Any
            }
            Recipe::Minimax(_) => Company::Slow { simulations: 0 },
            Recipe::Rollout(settings) => settings.company_apart(),
            Recipe::Network(source, settings) => {
                settings.company(source.batch(), self.table.is_some())
            }
        }
    }

    /// Fails if it is bound to other rules, as one with an endgame table can be.
    pub fn check(&self, rules: &Rules) -> Result<(), Error> {
        Ok(self.table.iter().try_for_each(|table| table.check_rules(rules))?)
    }

    /// The rules that it was made for, if they are not `rules`.
    pub fn own_rules(&self, rules: &Rules) -> Option<Rules> {
        let own = match &*self.recipe {
            Recipe::Engine(launcher) => launcher.only_rules,
            _ => self.source()?.trained_rules(Some(rules)),
        };
        own.filter(|own| own != rules)
    }

    /// What a user should be told before it plays under `rules`, if anything.
    pub fn warning(&self, rules: &Rules) -> Option<String> {
        let warning = match &*self.recipe {
            Recipe::Engine(launcher) => launcher.warning(rules)?,
            _ => format!("was trained under the rules `{}`, not `{rules}`", self.own_rules(rules)?),
        };
        Some(format!("{} {warning}", self.name))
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
    let bound = contenders.iter().find_map(|each| Some(*each.table.as_ref()?.rules()));
    let trained = || contenders.iter().find_map(|each| each.source()?.trained_rules(None));
    bound.or_else(trained).unwrap_or_default()
}

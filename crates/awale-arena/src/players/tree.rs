//! The players that search a tree: over a network, or over random playouts.

use std::sync::OnceLock;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Moves, Outcome, Rules, Side, Status};
use awale_net::{Model, Network};
use awale_search::{
    Algorithm, Cached, Decision, Evaluator, Forecast, Gumbel, Level, Mcts, Puct, Rollout,
};
use rand::SeedableRng;

use super::table::Advice;
use super::{AnyNetwork, search_each_move};
use crate::matches::{Company, Lockstep};
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request, SearchOptions};

const MODEL_SIMULATIONS: u64 = 800;
const ROLLOUT_SIMULATIONS: u64 = 1000;
/// A Gumbel search plans its simulations. Against the clock it makes plans of this many, and then
/// of twice as many each time.
const FIRST_PLAN: u64 = 64;
/// For each game.
pub(crate) const CACHED_POSITIONS: usize = 4096;
/// One playout is a far noisier value than a network's, and needs more exploring.
const ROLLOUT_EXPLORATION: f32 = 3.0;
/// A move's value is trusted from so many visits, if they are also one in `TRUSTED_SHARE` of all.
const TRUSTED_VISITS: u64 = 32;
const TRUSTED_SHARE: u64 = 50;

/// A player's options, with their defaults filled in and their table opened.
#[derive(Clone)]
pub(super) struct Settings {
    budget: Budget,
    puct: Puct,
    is_gumbel: bool,
    /// Whether it plays at a level: from an empty tree, and never past its simulations.
    is_level: bool,
    pub table: Advice,
}

impl Settings {
    pub fn of_model(options: &SearchOptions) -> Result<Self, Error> {
        Self::open(options, MODEL_SIMULATIONS, Puct::default())
    }

    fn open(options: &SearchOptions, simulations: u64, mut puct: Puct) -> Result<Self, Error> {
        let SearchOptions { mut budget, is_gumbel, level, temperature, .. } = *options;
        budget.nodes = budget.nodes.or(level.map(|level| level.simulations().into()));
        if budget == Budget::default() {
            budget.nodes = Some(simulations);
        }
        puct.temperature = temperature.or(level.map(Level::temperature)).unwrap_or(0.0);
        let table = Advice::open(options.table.as_deref())?;
        let is_gumbel = is_gumbel.unwrap_or(false);
        Ok(Self { budget, puct, is_gumbel, is_level: level.is_some(), table })
    }

    fn at_level(&self, level: Level) -> Self {
        let budget = Budget { nodes: Some(level.simulations().into()), ..Budget::default() };
        Self { budget, puct: level.puct(), is_gumbel: false, is_level: true, ..self.clone() }
    }

    fn algorithm(&self) -> Algorithm {
        let mut gumbel = Gumbel::default();
        // The best of logits plus Gumbel noise of this scale is a draw at this temperature.
        gumbel.noise = self.puct.temperature;
        if self.is_gumbel { gumbel.into() } else { self.puct.into() }
    }

    /// Whether a search within `budget` is only the network's own choice.
    fn is_bare(&self, budget: Budget) -> bool {
        budget.nodes == Some(0) && !self.is_level && self.puct.temperature == 0.0
    }

    /// How a network plays in a match. `batch` is what a caller's own wants at once.
    pub fn company(&self, batch: Option<usize>) -> Company {
        let budget = self.budget_for(&Request::default());
        match budget {
            Budget { nodes: Some(0), .. } if batch.is_none() => Company::Any,
            Budget { nodes: Some(simulations), time: None, .. } if self.table.rules().is_none() => {
                let algorithm = (!self.is_bare(budget)).then(|| self.algorithm());
                let keeps_tree = !self.is_level;
                Company::Lockstep(Lockstep { algorithm, simulations, keeps_tree, batch })
            }
            _ => self.company_apart(),
        }
    }

    fn company_apart(&self) -> Company {
        match self.budget_for(&Request::default()) {
            Budget { nodes: Some(simulations), time: None, .. } => Company::Slow { simulations },
            _ => Company::Alone,
        }
    }

    /// The limits of one search, with any depth turned into simulations.
    fn budget_for(&self, request: &Request) -> Budget {
        let Budget { depth, nodes, time } = request.budget.unwrap_or(self.budget);
        let for_depth = depth.map(|depth| 4 << depth.min(28));
        let for_level = self.budget.nodes.filter(|_| self.is_level);
        Budget {
            depth: None,
            nodes: [nodes, for_depth, for_level].into_iter().flatten().min(),
            time,
        }
    }
}

pub(crate) struct ModelFactory {
    model: Model,
    network: Network,
    /// Made for the first player: a match in lockstep needs none.
    rounded: OnceLock<Network>,
    settings: Settings,
}

impl ModelFactory {
    pub fn open(model: Model, options: &SearchOptions) -> Result<Self, Error> {
        Ok(Self::new(model, Settings::of_model(options)?))
    }

    pub(super) fn new(model: Model, settings: Settings) -> Self {
        Self { network: Network::new(&model), rounded: OnceLock::new(), model, settings }
    }
}

impl PlayerFactory for ModelFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let network = Cached::new(self.network.under(rules), CACHED_POSITIONS);
        let mut player = TreePlayer::new(network, self.settings.clone(), |_, _| ());
        player.for_clock =
            Some(self.rounded.get_or_init(|| Network::rounded(&self.model)).under(rules));
        self.settings.table.advise(player, rules)
    }

    fn required_rules(&self) -> Option<Rules> {
        self.settings.table.rules()
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn company(&self, _: &Rules) -> Company {
        self.settings.company(None)
    }

    fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        Some(AnyNetwork::new(self.network.under(rules)))
    }
}

pub(crate) struct RolloutFactory(Settings);

impl RolloutFactory {
    pub fn open(options: &SearchOptions) -> Result<Self, Error> {
        let mut puct = Puct::default();
        puct.exploration = ROLLOUT_EXPLORATION;
        // Every move gets a first playout before any gets a second.
        puct.first_play_reduction = -2.0;
        Settings::open(options, ROLLOUT_SIMULATIONS, puct).map(Self)
    }
}

impl PlayerFactory for RolloutFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let rollout = Rollout::new(*rules, stream(0, &[]));
        let reseed =
            |rollout: &mut Rollout, rng: &mut Stream| rollout.reseed(Stream::from_rng(rng));
        self.0.table.advise(TreePlayer::new(rollout, self.0.clone(), reseed), rules)
    }

    fn required_rules(&self) -> Option<Rules> {
        self.0.table.rules()
    }

    fn company(&self, _: &Rules) -> Company {
        self.0.company_apart()
    }
}

pub(super) struct TreePlayer<E> {
    evaluator: E,
    /// A quicker and rougher one, for searches that only time limits. Those are made in bursts.
    for_clock: Option<Network>,
    /// Hands the evaluator its share of a new game's chance.
    reseed: fn(&mut E, &mut Stream),
    settings: Settings,
    search: Mcts,
    rng: Stream,
}

impl<E: Evaluator + Send> TreePlayer<E> {
    pub fn new(evaluator: E, settings: Settings, reseed: fn(&mut E, &mut Stream)) -> Self {
        let mut search = Mcts::new(settings.algorithm());
        search.set_endgames(settings.table.endgames());
        Self { evaluator, for_clock: None, reseed, settings, search, rng: stream(0, &[]) }
    }

    /// The evaluator's own opinion, with no look-ahead at all.
    fn bare(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let (moves, evaluation) =
            (request.moves_in(game), self.evaluator.evaluate(game.position()));
        let best = evaluation.best(moves).ok_or(Error::GameOver)?;
        let priors = evaluation.priors(game.legal_moves());
        let views = moves.iter().filter(|_| request.every_move).map(|pit| {
            let (value, forecast) = self.guess_after(game, pit);
            let view = MoveAnalysis::new(game, pit, value, None);
            MoveAnalysis { prior: priors[pit.index()], forecast, ..view }
        });
        // With a forecast, the network's own value is exact there.
        let proof = evaluation.forecast.and(game.position().decided());
        let analysis = Analysis {
            value: evaluation.value,
            proof,
            moves: views.collect(),
            ..Analysis::of_move(best)
        };
        Ok(analysis.with_forecast(evaluation.forecast))
    }

    fn share_out(
        &mut self,
        game: &Game,
        request: &Request,
        budget: Budget,
    ) -> Result<Analysis, Error> {
        let mut analysis = search_each_move(self, game, request, budget)?;
        let priors = self.evaluator.evaluate(game.position()).priors(game.legal_moves());
        for view in &mut analysis.moves {
            view.prior = priors[view.pit.index()];
            // A move that ends the game had no search.
            view.forecast = view.forecast.or_else(|| self.guess_after(game, view.pit).1);
        }
        let best = analysis.moves.iter().find(|view| view.pit == analysis.best);
        let forecast = best.and_then(|view| view.forecast);
        Ok(analysis.with_forecast(forecast))
    }

    fn search(
        &mut self,
        game: &Game,
        request: &Request,
        budget: Budget,
    ) -> Result<Analysis, Error> {
        self.search.restrict_root(if request.among.is_empty() {
            Moves::ALL
        } else {
            request.among
        });
        let (decision, nodes) = self.grow(game, request, budget).ok_or(Error::GameOver)?;
        let line = self.search.principal_variation(decision.best);
        let moves = self.search.root_moves().into_iter().filter_map(|stats| {
            let (pit, prior, visits, proof) = (stats.pit, stats.prior, stats.visits, stats.proof);
            let found = stats.value.map(|value| (value, stats.forecast));
            let (value, forecast) =
                found.or_else(|| request.every_move.then(|| self.guess_after(game, pit)))?;
            Some(MoveAnalysis { pit, prior, visits, value, forecast, proof, few_visits: false })
        });
        let analysis = Analysis {
            best: decision.best,
            value: decision.value,
            draw: None,
            lead: None,
            proof: decision.proof,
            moves: moves.collect(),
            depth: line.len() as u32,
            line,
            nodes,
        };
        Ok(analysis.with_forecast(decision.forecast))
    }

    /// Grows the tree within `budget`, and gives the simulations made.
    fn grow(&mut self, game: &Game, request: &Request, budget: Budget) -> Option<(Decision, u64)> {
        let Self { search, evaluator, for_clock, rng, .. } = self;
        let (most, time_is_up) = (budget.nodes.unwrap_or(u64::MAX), request.timer(budget.time));
        let (mut nodes, is_racing) = (0, budget.nodes.is_none() && !self.settings.is_gumbel);
        loop {
            let plan = if self.settings.is_gumbel && budget.nodes.is_none() {
                nodes + FIRST_PLAN
            } else {
                most
            };
            let plan = u32::try_from(plan.min(most - nodes)).unwrap_or(u32::MAX);
            let decision = match for_clock.as_mut().filter(|_| is_racing) {
                Some(network) => search.search_in_bursts(game, network, plan, rng, &time_is_up),
                None => search.search_until(game, evaluator, plan, rng, &time_is_up),
            }?;
            nodes += u64::from(decision.simulations);
            if decision.simulations < plan || nodes == most || time_is_up() {
                return Some((decision, nodes));
            }
        }
    }

    /// The value and any forecast of a move that the search has not tried.
    fn guess_after(&mut self, game: &Game, pit: Move) -> (f32, Option<Forecast>) {
        let (rules, next) = (game.rules(), game.rules().apply(game.position(), pit));
        let (value, forecast) = match rules.status(next, || game.has_seen(next)) {
            Status::Playing(_) => {
                let evaluation = self.evaluator.evaluate(next);
                (evaluation.value, evaluation.forecast)
            }
            Status::Over(end) => {
                let forecasts = self.evaluator.evaluate(game.position()).forecast.is_some();
                let lead = rules.settle(next, end).lead();
                (Outcome::of_lead(lead).value(), forecasts.then(|| Forecast::of_end(lead)))
            }
        };
        (-value, forecast.map(|forecast| -forecast))
    }
}

impl<E: Evaluator + Send> Player for TreePlayer<E> {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
        (self.reseed)(&mut self.evaluator, &mut self.rng);
        self.search.clear();
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let mut settings = match request.level {
            Some(level) => self.settings.at_level(level),
            None => self.settings.clone(),
        };
        if request.every_move {
            settings.puct.temperature = 0.0;
        }
        let budget = settings.budget_for(request);
        let searches = budget.nodes != Some(0);
        if settings.is_bare(budget) {
            return self.bare(game, request);
        }
        self.search.set_algorithm(settings.algorithm());
        if settings.is_level || request.equal_shares {
            self.search.clear();
        }
        let mut analysis = if request.equal_shares && searches {
            self.share_out(game, request, budget)?
        } else {
            self.search(game, request, budget)?
        };

        let all: u64 = analysis.moves.iter().map(|view| u64::from(view.visits)).sum();
        let enough = TRUSTED_VISITS.max(all.div_ceil(TRUSTED_SHARE));
        for view in &mut analysis.moves {
            view.few_visits = view.proof.is_none() && u64::from(view.visits) < enough;
        }
        Ok(analysis)
    }
}

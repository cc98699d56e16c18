//! The players that search a tree: over a network, or over random playouts.

use std::sync::OnceLock;
use std::thread;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Moves, Outcome, Rules, Side, Status};
use awale_net::{Model, Network};
use awale_search::{Cached, Decision, Evaluator, Forecast, Mcts, MoveStats, Puct, Rollout};
use rand::SeedableRng;

use super::settings::Settings;
use super::{AnyNetwork, search_each_move};
use crate::matches::Company;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request, SearchOptions};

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
        player.racers.push(self.rounded.get_or_init(|| Network::rounded(&self.model)).under(rules));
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
        // Every move gets a first playout before any gets a second.
        let puct = Puct {
            exploration: ROLLOUT_EXPLORATION,
            first_play_reduction: -2.0,
            ..Puct::default()
        };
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
    /// Quicker and rougher ones, for searches that only time limits or that have several threads.
    /// Those are made in bursts. There is one for each thread so far, or none at all.
    racers: Vec<Network>,
    /// Hands the evaluator its share of a new game's chance.
    reseed: fn(&mut E, &mut Stream),
    settings: Settings,
    search: Mcts,
    rng: Stream,
}

impl<E: Evaluator + Send> TreePlayer<E> {
    pub fn new(evaluator: E, settings: Settings, reseed: fn(&mut E, &mut Stream)) -> Self {
        let mut search = Mcts::new(settings.algorithm);
        search.set_endgames(settings.table.endgames());
        Self { evaluator, racers: Vec::new(), reseed, settings, search, rng: stream(0, &[]) }
    }

    /// The evaluator's own opinion, with no look-ahead at all.
    fn bare(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let (moves, evaluation) =
            (request.moves_in(game), self.evaluator.evaluate(game.position()));
        let best = evaluation.best(moves).ok_or(Error::GameOver)?;
        let priors = evaluation.priors(game.legal_moves());
        let views = moves.iter().filter(|_| request.every_move || request.lines).map(|pit| {
            let (value, forecast) = self.guess_after(game, pit);
            let view = MoveAnalysis::new(game, pit, value, None);
            MoveAnalysis { prior: priors[pit.index()], forecast, ..view }
        });
        // With a forecast, the network's own value is exact there.
        let proof = evaluation.forecast.and(game.position().decided());
        let analysis = Analysis {
            value: Some(evaluation.value),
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
        Ok(analysis.with_best_forecast())
    }

    /// Grows the tree within `budget`. Pausing for a report changes nothing that it finds.
    fn search(
        &mut self,
        game: &Game,
        request: &Request,
        settings: &Settings,
        budget: Budget,
    ) -> Option<Analysis> {
        self.search.restrict_root(if request.among.is_empty() {
            Moves::ALL
        } else {
            request.among
        });
        let every_core = || {
            thread::available_parallelism()
                .ok()
                .filter(|_| request.every_move && budget.nodes.is_none())
        };
        let threads = request
            .threads
            .or(settings.threads)
            .or_else(|| every_core().map(usize::from))
            .unwrap_or(1);
        let is_racing = settings.can_race(budget)
            && (budget.nodes.is_none() || threads > 1)
            && !self.racers.is_empty();
        while is_racing && self.racers.len() < threads {
            self.racers.push(self.racers[0].clone());
        }
        let (most, time_is_up) = (budget.nodes.unwrap_or(u64::MAX), request.timer(budget));
        let (mut nodes, mut reporter) = (0, request.reporter());
        loop {
            let plan = if settings.is_gumbel() && budget.nodes.is_none() {
                nodes + FIRST_PLAN
            } else {
                most
            };
            let plan = u32::try_from(plan.min(most - nodes)).unwrap_or(u32::MAX);
            let (mut rng, pauses) =
                (self.rng.clone(), || time_is_up() || !settings.is_gumbel() && reporter.is_due());
            let decision = match is_racing {
                true => self.search.search_on_threads(
                    game,
                    &mut self.racers[..threads],
                    plan,
                    &mut rng,
                    pauses,
                ),
                false => {
                    self.search.search_until(game, &mut self.evaluator, plan, &mut rng, pauses)
                }
            }?;
            nodes += u64::from(decision.simulations);
            let has_ended =
                decision.proof.is_some() || decision.simulations < plan && !reporter.is_due();
            if has_ended || nodes == most || time_is_up() {
                self.rng = rng;
                return Some(self.describe(game, request, decision, nodes));
            }
            reporter.offer(|| Some(self.describe(game, request, decision, nodes)));
        }
    }

    fn describe(
        &mut self,
        game: &Game,
        request: &Request,
        decision: Decision,
        nodes: u64,
    ) -> Analysis {
        let is_wanted = request.every_move || request.lines;
        let line = self.search.principal_variation(decision.best);
        let moves = self.search.root_moves().into_iter().filter_map(|stats| {
            let MoveStats { pit, prior, visits, proof, .. } = stats;
            let found = stats.value.map(|value| (value, stats.forecast));
            let (value, forecast) =
                found.or_else(|| is_wanted.then(|| self.guess_after(game, pit)))?;
            let line = if is_wanted { self.search.principal_variation(pit) } else { vec![pit] };
            Some(MoveAnalysis {
                pit,
                line,
                prior,
                visits,
                value,
                forecast,
                proof,
                few_visits: false,
            })
        });
        let analysis = Analysis {
            value: Some(decision.value),
            proof: decision.proof,
            moves: moves.collect(),
            depth: line.len() as u32,
            line,
            nodes,
            ..Analysis::of_move(decision.best)
        };
        analysis.with_forecast(decision.forecast)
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
        let settings = self.settings.under(request);
        let budget = settings.budget_for(request);
        let searches = budget.nodes != Some(0);
        if settings.is_bare(budget) {
            return self.bare(game, request);
        }
        self.search.set_algorithm(settings.algorithm);
        request.memory.into_iter().for_each(|bytes| self.search.set_memory_limit(bytes));
        if settings.is_level || request.equal_shares {
            self.search.clear();
        }
        let mut analysis = if request.equal_shares && searches {
            self.share_out(game, request, budget)?
        } else {
            self.search(game, request, &settings, budget).ok_or(Error::GameOver)?
        };

        let all: u64 = analysis.moves.iter().map(|view| u64::from(view.visits)).sum();
        let enough = TRUSTED_VISITS.max(all.div_ceil(TRUSTED_SHARE));
        for view in &mut analysis.moves {
            view.few_visits = view.proof.is_none() && u64::from(view.visits) < enough;
        }
        Ok(analysis)
    }
}

//! The players that search a tree: over a network, or over random playouts.

use std::sync::Arc;
use std::thread;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Moves, Outcome, Side, Status};
use awale_net::Network;
use awale_search::{Cached, Decision, Endgames, Evaluator, Forecast, Mcts, MoveStats, Rollout};
use rand::SeedableRng;

use super::each_move::search_each_move;
use super::settings::Settings;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, Request};

/// A Gumbel search plans its simulations. Against the clock it makes plans of this many, and then
/// of twice as many each time.
const FIRST_PLAN: u64 = 64;
/// A move's value is trusted from so many visits, if they are also one in `TRUSTED_SHARE` of all.
const TRUSTED_VISITS: u64 = 32;
const TRUSTED_SHARE: u64 = 50;

/// What a tree player asks about its leaves.
pub trait Judge: Evaluator + Send {
    /// Forgets earlier games, and takes its share of the new one's chance.
    fn start_game(&mut self, _rng: &mut Stream) {}

    /// Why its latest answers are worth nothing, if they are.
    fn take_failure(&mut self) -> Option<Error> {
        None
    }
}

impl Judge for Cached<Network> {}

impl Judge for Rollout {
    fn start_game(&mut self, rng: &mut Stream) {
        self.reseed(Stream::from_rng(rng));
    }
}

pub struct TreePlayer<E> {
    evaluator: E,
    /// Quicker and rougher ones, for searches that only time limits or that have several threads.
    /// Those are made in bursts. There is one for each thread so far, or none at all.
    pub racers: Vec<Network>,
    settings: Settings,
    search: Mcts,
    rng: Stream,
}

impl<E: Judge> TreePlayer<E> {
    pub fn new(evaluator: E, settings: Settings, endgames: Option<Arc<dyn Endgames>>) -> Self {
        let mut search = Mcts::new(settings.algorithm);
        search.set_endgames(endgames);
        Self { evaluator, racers: Vec::new(), settings, search, rng: stream(0, &[]) }
    }

    fn think(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let settings = self.settings.under(request);
        let budget = settings.budget_for(request);
        if settings.is_bare(budget) {
            return self.bare(game, request);
        }
        self.search.set_algorithm(settings.algorithm);
        if let Some(bytes) = request.memory {
            self.search.set_memory_limit(bytes);
        }
        if settings.is_level || request.equal_shares {
            self.search.clear();
        }
        let mut analysis = if request.equal_shares && budget.nodes != Some(0) {
            self.share_out(game, request, budget)?
        } else {
            self.search(game, request, settings).ok_or(Error::GameOver)?
        };

        let all: u64 = analysis.moves.iter().map(|view| u64::from(view.visits)).sum();
        let enough = TRUSTED_VISITS.max(all.div_ceil(TRUSTED_SHARE));
        for view in &mut analysis.moves {
            view.few_visits = view.proof.is_none() && u64::from(view.visits) < enough;
        }
        Ok(analysis)
    }

    /// The evaluator's own opinion, with no look-ahead at all.
    fn bare(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let moves = request.moves_in(game);
        let evaluation = self.evaluator.evaluate(game.position());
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

    /// Grows the tree within its budget. Pausing for a report changes nothing that it finds.
    fn search(&mut self, game: &Game, request: &Request, settings: Settings) -> Option<Analysis> {
        let budget = settings.budget_for(request);
        let among = if request.among.is_empty() { Moves::ALL } else { request.among };
        self.search.restrict_root(among);
        let has_no_count = budget.nodes.is_none();
        let threads = match request.threads.or(settings.threads) {
            None if request.every_move && has_no_count => {
                thread::available_parallelism().map_or(1, usize::from)
            }
            told => told.unwrap_or(1),
        };
        let can_race = settings.can_race(budget) && !self.racers.is_empty();
        let is_racing = can_race && (has_no_count || threads > 1);
        while is_racing && self.racers.len() < threads {
            self.racers.push(self.racers[0].clone());
        }
        let (time_is_up, mut reporter) = (request.timer(budget), request.reporter());
        let (mut nodes, most) = (0, budget.nodes.unwrap_or(u64::MAX));
        loop {
            let plan = if settings.is_gumbel() && has_no_count { nodes + FIRST_PLAN } else { most };
            let plan = u32::try_from(plan.min(most - nodes)).unwrap_or(u32::MAX);
            let pauses = || time_is_up() || !settings.is_gumbel() && reporter.is_due();
            let mut rng = self.rng.clone();
            let decision = if is_racing {
                let racers = &mut self.racers[..threads];
                self.search.search_on_threads(game, racers, plan, &mut rng, pauses)?
            } else {
                self.search.search_until(game, &mut self.evaluator, plan, &mut rng, pauses)?
            };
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
            let lacks_forecast = stats.forecast.is_none() && decision.forecast.is_some();
            let guess = (is_wanted && (stats.value.is_none() || lacks_forecast))
                .then(|| self.guess_after(game, pit));
            let value = stats.value.or(guess.map(|(value, _)| value))?;
            let forecast = stats.forecast.or(guess.and_then(|(_, forecast)| forecast));
            let line = if is_wanted { self.search.principal_variation(pit) } else { vec![pit] };
            let few_visits = false;
            Some(MoveAnalysis { pit, line, prior, visits, value, forecast, proof, few_visits })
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

impl<E: Judge> Player for TreePlayer<E> {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
        self.evaluator.start_game(&mut self.rng);
        self.search.clear();
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let analysis = self.think(game, request);
        let Some(failure) = self.evaluator.take_failure() else { return analysis };
        self.search.clear();
        Err(failure)
    }
}

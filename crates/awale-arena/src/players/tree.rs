//! The players that search a tree: over a network, or over random playouts.

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Outcome, Rules, Side, Status, spec};
use awale_net::{Model, Network};
use awale_search::{Algorithm, Cached, Evaluator, Gumbel, Mcts, Puct, Rollout};
use rand::SeedableRng;

use super::table::TableOption;
use super::think_time;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request};

const MODEL_SIMULATIONS: u64 = 800;
const ROLLOUT_SIMULATIONS: u64 = 1000;
const OPTIONS: &[&str] = &["sims", "ms", "search", TableOption::KEY];
const MAX_SIMULATIONS: u64 = 1_000_000_000;
/// Simulations between two looks at the clock.
const SIMULATIONS_PER_POLL: u64 = 64;
const CACHED_POSITIONS: usize = 4096;
/// One playout is a far noisier value than a network's, and needs more exploring.
const ROLLOUT_EXPLORATION: f32 = 3.0;

#[derive(Clone)]
pub(super) struct Settings {
    budget: Budget,
    algorithm: Algorithm,
    pub table: TableOption,
}

impl Settings {
    pub fn of_model(options: &[(&str, &str)]) -> Result<Self, Error> {
        Self::new("option of a model", options, MODEL_SIMULATIONS, Puct::default())
    }

    fn new(kind: &str, options: &[(&str, &str)], sims: u64, puct: Puct) -> Result<Self, Error> {
        let mut gumbel = Gumbel::default();
        gumbel.noise = 0.0;
        let algorithms = [("puct", puct.into()), ("gumbel", gumbel.into())];
        let (mut budget, mut algorithm) = (Budget::default(), puct.into());
        for &(key, value) in options {
            match key.to_ascii_lowercase().as_str() {
                "sims" => budget.nodes = Some(spec::number(key, value, 0..=MAX_SIMULATIONS)?),
                "ms" => budget.time = Some(think_time(key, value)?),
                "search" => algorithm = spec::choice("search", value, &algorithms)?,
                TableOption::KEY => {}
                _ => return Err(spec::unknown(kind, key, OPTIONS).into()),
            }
        }
        if budget.time.is_some() && matches!(algorithm, Algorithm::Gumbel(_)) {
            let problem =
                "search=gumbel plans its simulations in advance: give it `sims`, not `ms`";
            return Err(Error::Setup(problem.to_owned()));
        }
        if budget == Budget::default() {
            budget.nodes = Some(sims);
        }
        Ok(Self { budget, algorithm, table: TableOption::open(options)? })
    }
}

pub(crate) struct ModelFactory {
    model: Model,
    network: Network,
    settings: Settings,
}

impl ModelFactory {
    pub fn new(model: Model, options: &[(&str, &str)]) -> Result<Self, Error> {
        Ok(Self::with_settings(model, Settings::of_model(options)?))
    }

    pub(super) fn with_settings(model: Model, settings: Settings) -> Self {
        Self { network: Network::new(&model), model, settings }
    }
}

impl PlayerFactory for ModelFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let network = Cached::new(self.network.clone(), CACHED_POSITIONS);
        let player = TreePlayer::new(network, self.settings.clone(), |_, _| ());
        self.settings.table.advise(player, rules)
    }

    fn required_rules(&self) -> Option<Rules> {
        self.settings.table.rules()
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }
}

pub(crate) struct RolloutFactory(Settings);

impl RolloutFactory {
    pub fn new(options: &[(&str, &str)]) -> Result<Self, Error> {
        let mut puct = Puct::default();
        puct.exploration = ROLLOUT_EXPLORATION;
        // Every move gets a first playout before any gets a second.
        puct.first_play_reduction = -2.0;
        Settings::new("option of rollout", options, ROLLOUT_SIMULATIONS, puct).map(Self)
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
}

struct TreePlayer<E> {
    evaluator: E,
    /// Hands the evaluator its share of a new game's chance.
    reseed: fn(&mut E, &mut Stream),
    settings: Settings,
    search: Mcts,
    rng: Stream,
}

impl<E: Evaluator> TreePlayer<E> {
    fn new(evaluator: E, settings: Settings, reseed: fn(&mut E, &mut Stream)) -> Self {
        let mut search = Mcts::new(settings.algorithm);
        search.set_endgames(settings.table.endgames());
        Self { evaluator, reseed, settings, search, rng: stream(0, &[]) }
    }

    /// The evaluator's own opinion, with no look-ahead at all.
    fn bare(&mut self, game: &Game, every_move: bool) -> Result<Analysis, Error> {
        let (legal, evaluation) = (game.legal_moves(), self.evaluator.evaluate(game.position()));
        let best = evaluation.best(legal).ok_or(Error::GameOver)?;
        let priors = evaluation.priors(legal);
        let moves = legal.iter().filter(|_| every_move).map(|pit| {
            let value = self.value_after(game, pit);
            MoveAnalysis { pit, prior: priors[pit.index()], visits: 0, value, proof: None }
        });
        Ok(Analysis { value: evaluation.value, moves: moves.collect(), ..Analysis::of_move(best) })
    }

    /// The value of a move that the search has not tried.
    fn value_after(&mut self, game: &Game, pit: Move) -> f32 {
        let next = game.rules().apply(game.position(), pit);
        -match game.rules().status(next, || game.has_seen(next)) {
            Status::Playing(_) => self.evaluator.evaluate(next).value,
            Status::Over(end) => Outcome::of_lead(game.rules().settle(next, end).lead()).value(),
        }
    }
}

impl<E: Evaluator + Send> Player for TreePlayer<E> {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
        (self.reseed)(&mut self.evaluator, &mut self.rng);
        self.search.clear();
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let budget = request.budget.unwrap_or(self.settings.budget);
        let for_depth = budget.depth.map(|depth| 4 << depth.min(28));
        let most = budget.nodes.into_iter().chain(for_depth).min().unwrap_or(u64::MAX);
        if most == 0 {
            return self.bare(game, request.every_move);
        }

        // Gumbel search cannot be cut into pieces, so limits from outside call for PUCT.
        let algorithm = match self.settings.algorithm {
            Algorithm::Gumbel(_) if request.budget.is_some() => Puct::default().into(),
            algorithm => algorithm,
        };
        self.search.set_algorithm(algorithm);
        let piece =
            if matches!(algorithm, Algorithm::Puct(_)) { SIMULATIONS_PER_POLL } else { most };
        let time_is_up = request.timer(budget.time);
        let mut nodes = 0;
        let decision = loop {
            let wanted = piece.min(most - nodes) as u32;
            let decision = self.search.search(game, &mut self.evaluator, wanted, &mut self.rng);
            let decision = decision.ok_or(Error::GameOver)?;
            nodes += u64::from(decision.simulations);
            if decision.simulations < wanted || nodes == most || time_is_up() {
                break decision;
            }
        };

        let line = self.search.principal_variation(decision.best);
        let moves = self.search.root_moves().into_iter().filter_map(|stats| {
            let (pit, prior, visits, proof) = (stats.pit, stats.prior, stats.visits, stats.proof);
            let value =
                stats.value.or_else(|| request.every_move.then(|| self.value_after(game, pit)))?;
            Some(MoveAnalysis { pit, prior, visits, value, proof })
        });
        Ok(Analysis {
            best: decision.best,
            value: decision.value,
            lead: None,
            proof: decision.proof,
            moves: moves.collect(),
            depth: line.len() as u32,
            line,
            nodes,
        })
    }
}

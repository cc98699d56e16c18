//! The games that an agent learns from.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use awale_env::random::stream;
use awale_env::{End, Game, Rules, Winner};
use awale_net::{Model, Network};
use awale_search::{Algorithm, Cached, Gumbel, Mcts, Puct};
use awale_table::Table;
use rayon::prelude::*;

use crate::config::{SearchKind, Settings};
use crate::games::Count;
use crate::sample::Sample;
use crate::{Config, Error, Games, starts, streams};

/// Few enough that the threads finish an iteration together.
const GAMES_PER_TASK: u64 = 2;
/// Most repeats come from the last few moves, and a larger cache would crowd out the weights.
const CACHED_POSITIONS: usize = 1024;

/// Where a trainer gets its games: this machine, or a cluster that runs [`SelfPlay`] on parts of
/// the range and joins them with [`Games::append`].
pub trait GameSource: Send + Sync {
    /// The games with these `numbers`, in order, played by `model`. Once `stop` is raised it should
    /// soon give [`Error::Interrupted`].
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error>;
}

/// Self-play on rayon's threads.
///
/// A game depends only on the model, the config and its own number, so it is the same on any
/// thread and in any batch.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    rules: Rules,
    settings: Settings,
    table: Option<Arc<Table>>,
}

impl GameSource for SelfPlay {
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error> {
        let network = Network::rounded(model);
        let tasks = numbers.end.saturating_sub(numbers.start).div_ceil(GAMES_PER_TASK) as usize;
        let parts = (0..tasks).into_par_iter().with_max_len(1).map(|task| {
            let network = Cached::new(network.clone(), CACHED_POSITIONS);
            let mut worker = Worker { network, search: Mcts::new(self.algorithm(0)) };
            worker.search.set_endgames(self.table.clone().map(|table| table as _));
            let mut games = Games::default();
            for number in
                numbers.clone().skip(task * GAMES_PER_TASK as usize).take(GAMES_PER_TASK as usize)
            {
                self.play_game(number, &mut worker, &mut games, stop)?;
            }
            Ok(games)
        });
        let mut all = Games::default();
        parts.collect::<Result<Vec<Games>, Error>>()?.iter().for_each(|part| all.append(part));
        Ok(all)
    }
}

struct Worker {
    network: Cached<Network>,
    search: Mcts,
}

impl SelfPlay {
    /// Self-play as `config` describes it.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let table = if config.settings.table_ends_games { config.open_table()? } else { None };
        Ok(Self::with_table(config, table.map(Arc::new)))
    }

    /// The same, with the config's table already open.
    pub(crate) fn with_table(config: &Config, table: Option<Arc<Table>>) -> Self {
        let table = table.filter(|_| config.settings.table_ends_games);
        Self { rules: *config.rules(), settings: config.settings.clone(), table }
    }

    fn play_game(
        &self,
        number: u64,
        Worker { network, search }: &mut Worker,
        games: &mut Games,
        stop: &AtomicBool,
    ) -> Result<(), Error> {
        let rng = &mut stream(self.settings.seed, &[streams::GAMES, number]);
        let mut game = starts::draw(self.rules, &self.settings, rng);
        let first_sample = games.samples.len();
        search.clear();
        let winner = loop {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            search.set_algorithm(self.algorithm(game.moves().len()));
            let decision = search.search(&game, network, self.settings.simulations as u32, rng);
            let decision = decision.expect("the game goes on");
            games.samples.push(Sample::new(
                game.position(),
                game.legal_moves(),
                decision.policy,
                decision.value,
            ));
            games.add(Count::Simulations, decision.simulations.into());
            game.play(decision.best).expect("the search chose a legal move");
            if let Some(outcome) = game.outcome().or_else(|| self.table.as_ref()?.proven(&game)) {
                break Winner::new(game.mover(), outcome);
            }
        };

        // From the end backwards, each search value is blended with the target that follows it.
        let lambda = self.settings.td_lambda as f32;
        let mut target = winner.outcome_for(game.mover()).value();
        for sample in games.samples[first_sample..].iter_mut().rev() {
            target = (1.0 - lambda) * sample.value() - lambda * target;
            sample.set_value(target);
        }
        count(&game, winner, games);
        Ok(())
    }

    fn algorithm(&self, ply: usize) -> Algorithm {
        let settings = &self.settings;
        match settings.algorithm {
            SearchKind::Gumbel => {
                let mut gumbel = Gumbel::default();
                gumbel.value_scale = settings.value_scale as f32;
                gumbel.visit_offset = settings.visit_offset as f32;
                gumbel.least_value_span = settings.least_value_span as f32;
                gumbel.exploration = settings.exploration as f32;
                gumbel.into()
            }
            SearchKind::Puct => {
                let mut puct = Puct::default();
                puct.exploration = settings.exploration as f32;
                // Visits under softened priors would be learnt, and then softened again.
                puct.prior_temperature = 1.0;
                puct.noise_fraction = settings.noise_fraction as f32;
                puct.noise_alpha = settings.noise_alpha as f32;
                if (ply as u64) < settings.temperature_plies {
                    puct.temperature = settings.temperature as f32;
                }
                puct.into()
            }
        }
    }
}

fn count(game: &Game, winner: Winner, games: &mut Games) {
    let ending = match game.end() {
        Some(End::Majority) => Count::Majorities,
        Some(End::NoMoves) => Count::NoMoves,
        Some(End::Cycle) => Count::Cycles,
        None => Count::Proven,
    };
    games.add(ending, 1);
    games.add(Count::Games, 1);
    games.add(Count::Plies, game.moves().len() as u64);
    games.add(Count::SouthWins, (winner == Winner::South).into());
    games.add(Count::Draws, (winner == Winner::Draw).into());
}

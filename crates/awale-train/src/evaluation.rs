//! The periodic measure of a run's strength. It has no effect on what is learnt.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use awale_arena::{Contender, Match};
use awale_env::random::stream;
use awale_net::Model;
use rand::Rng;

use crate::{Config, Error, Metrics, streams};

pub(crate) struct Evaluation {
    settings: Match,
    opponents: Vec<Contender>,
    /// The model's player options.
    options: String,
}

fn score_columns(opponent: &Contender) -> [String; 3] {
    ["score", "score_low", "score_high"].map(|kind| format!("{kind}/{}", opponent.name()))
}

impl Evaluation {
    pub fn new(config: &Config) -> Result<Self, Error> {
        let mut settings = Match::new(*config.rules(), config.settings.evaluation_games);
        settings.seed = stream(config.settings.seed, &[streams::EVALUATION]).next_u64();
        let mut opponents: Vec<Contender> = Vec::new();
        for name in &config.settings.opponents {
            let in_config = |error| Error::Config(format!("evaluation.opponents: {error}"));
            let opponent = Contender::load(name).map_err(in_config)?;
            // An opponent that cannot start should stop the run now, not ten iterations in.
            opponent.player(config.rules()).map_err(in_config)?;
            if opponents.iter().all(|earlier| earlier.name() != name) {
                opponents.push(opponent);
            }
        }
        let options = format!("sims={}", config.settings.evaluation_simulations);
        Ok(Self { settings, opponents, options })
    }

    pub fn columns(&self) -> impl Iterator<Item = String> {
        self.opponents.iter().flat_map(score_columns)
    }

    pub fn measure(
        &self,
        model: &Model,
        stop: &AtomicBool,
        metrics: &mut Metrics,
    ) -> Result<(), Error> {
        let agent = Contender::from_model("agent", model.clone(), &self.options)?;
        let stopped = || stop.load(Ordering::Relaxed);
        for opponent in &self.opponents {
            let flow =
                |_: &_| if stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            let pairs = self.settings.play(&agent, opponent, flow)?.pentanomial;
            if stopped() {
                return Err(Error::Interrupted);
            }
            let [low, high] = pairs.score_interval();
            for (column, value) in
                score_columns(opponent).into_iter().zip([pairs.score(), low, high])
            {
                metrics.push(column, value);
            }
        }
        Ok(())
    }
}

//! The periodic measure of a run's strength. It has no effect on what is learnt.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_arena::accuracy::TestSet;
use awale_arena::{Contender, Match, SearchOptions};
use awale_env::random::stream;
use awale_net::Model;
use awale_table::Table;
use rand::Rng;

use crate::{Config, Error, Metrics, streams};

const ACCURACY_COLUMNS: [&str; 3] = ["accuracy", "accuracy_low", "accuracy_high"];

pub(crate) struct Evaluation {
    settings: Match,
    opponents: Vec<Contender>,
    endgames: Option<TestSet>,
    options: SearchOptions,
}

fn score_columns(opponent: &Contender) -> [String; 3] {
    ["score", "score_low", "score_high"].map(|kind| format!("{kind}/{}", opponent.name()))
}

impl Evaluation {
    pub fn new(config: &Config, table: Option<&Table>) -> Result<Self, Error> {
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
        let positions = config.settings.table_positions as usize;
        let table = table.filter(|_| positions > 0);
        let endgames = table.map(|table| {
            TestSet::draw(table, positions, TestSet::DEFAULT_SEED, &AtomicBool::default(), |_| ())
        });
        let options = SearchOptions::simulations(config.settings.evaluation_simulations);
        Ok(Self { settings, opponents, endgames: endgames.transpose()?, options })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.opponents.iter().filter_map(|opponent| opponent.warning(&self.settings.rules))
    }

    pub fn columns(&self) -> impl Iterator<Item = String> {
        let accuracy = self.endgames.iter().flat_map(|_| ACCURACY_COLUMNS.map(str::to_owned));
        self.opponents.iter().flat_map(score_columns).chain(accuracy)
    }

    pub fn measure(
        &self,
        model: &Model,
        stop: &Arc<AtomicBool>,
        metrics: &mut Metrics,
    ) -> Result<(), Error> {
        let agent = Contender::of_model("agent", model.clone(), &self.options)?;
        let mut estimates = Vec::new();
        let settings = Match { stop: Arc::clone(stop), ..self.settings.clone() };
        for opponent in &self.opponents {
            let result = settings.play(&agent, opponent, |_| ControlFlow::Continue(()))?;
            estimates.push((result.pentanomial.score(), result.pentanomial.score_interval()));
        }
        if let Some(endgames) = &self.endgames {
            let tally = endgames.score(&agent, stop, || ())?.overall;
            estimates.push((tally.accuracy(), tally.interval()));
        }
        if settings.is_stopped() {
            return Err(Error::Interrupted);
        }
        let values = estimates.into_iter().flat_map(|(mean, [low, high])| [mean, low, high]);
        self.columns().zip(values).for_each(|(column, value)| metrics.push(column, value));
        Ok(())
    }
}

//! The periodic measure of a run's strength. It has no effect on what is learnt.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_arena::accuracy::TestSet;
use awale_arena::{Contender, Match, SearchOptions};
use awale_env::random::stream;
use awale_net::Model;
use awale_table::Table;
use itertools::Itertools;
use rand::Rng;

use crate::config::Settings;
use crate::{Error, Metrics, streams};

const ACCURACY_COLUMNS: [&str; 3] = ["accuracy", "accuracy_low", "accuracy_high"];

pub(crate) struct Evaluation {
    terms: Match,
    opponents: Vec<Contender>,
    endgames: Option<TestSet>,
    options: SearchOptions,
}

fn score_columns(opponent: &Contender) -> [String; 3] {
    ["score", "score_low", "score_high"].map(|kind| format!("{kind}/{}", opponent.name()))
}

impl Evaluation {
    pub fn new(settings: &Settings, table: Option<&Table>) -> Result<Self, Error> {
        let mut terms = Match::new(settings.rules, settings.evaluation_games);
        terms.seed = stream(settings.seed, &[streams::EVALUATION]).next_u64();
        let load = |name: &String| {
            let opponent = Contender::load(name)?;
            // An opponent that cannot start should stop the run now, not ten iterations in.
            opponent.player(&settings.rules).map(|_| opponent)
        };
        let opponents: Result<_, _> = settings.opponents.iter().unique().map(load).collect();
        let opponents =
            opponents.map_err(|e| Error::Config(format!("evaluation.opponents: {e}")))?;
        let positions = settings.table_positions as usize;
        let endgames = table.filter(|_| positions > 0).map(|table| {
            TestSet::draw(table, positions, TestSet::DEFAULT_SEED, &AtomicBool::default(), |_| ())
        });
        let options = SearchOptions::simulations(settings.evaluation_simulations);
        Ok(Self { terms, opponents, endgames: endgames.transpose()?, options })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.opponents.iter().filter_map(|opponent| opponent.warning(&self.terms.rules))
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
        let terms = Match { stop: Arc::clone(stop), ..self.terms.clone() };
        for opponent in &self.opponents {
            let result = terms.play(&agent, opponent, |_| ControlFlow::Continue(()))?;
            estimates.push((result.pentanomial.score(), result.pentanomial.score_interval()));
        }
        if let Some(endgames) = &self.endgames {
            let tally = endgames.score(&agent, stop, || ())?.overall;
            estimates.push((tally.accuracy(), tally.interval()));
        }
        if terms.is_stopped() {
            return Err(Error::Interrupted);
        }
        let values = estimates.into_iter().flat_map(|(mean, [low, high])| [mean, low, high]);
        metrics.0.extend(self.columns().zip(values));
        Ok(())
    }
}

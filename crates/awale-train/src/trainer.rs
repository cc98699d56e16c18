//! A run, as a caller sees it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_net::Model;

use crate::changes::allowed_changes;
use crate::first_model::{borrowed_model, random_model};
use crate::store::{self, State, Store};
use crate::training_loop::{self, Work};
use crate::{Config, Error, GameSource, Metrics};

/// Why [`Trainer::run`] returned. Unless the run is finished, it can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// All the iterations are done, or all the time of a `timed` run.
    Finished,
    /// `max_seconds` have passed, and the schedule has not ended.
    TimeLimit,
    /// The stop flag was raised. What was not yet saved was dropped.
    Interrupted,
}

/// What a caller hears of while a run trains.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// An iteration was saved.
    Iteration(&'a Metrics),
    /// Something that the user should be told, such as where a file of theirs was kept.
    Warning(&'a str),
}

/// A run, open in its folder. No other trainer can open the folder while this lives.
pub struct Trainer {
    store: Store,
    changes: Vec<[String; 3]>,
    /// `None` for a finished run, which must open even if its opponents or its table are gone.
    work: Option<Work>,
}

impl Trainer {
    /// A new run in `folder`, which must not hold one.
    pub fn start(mut config: Config, folder: &Path) -> Result<Self, Error> {
        let borrowed = borrowed_model(&config)?;
        if let Some(model) = &borrowed {
            config.set_shape(model.shape());
        }
        // The checks come before any weights are allocated, and before the folder is made.
        let work = Some(Work::new(&config)?);
        let model = borrowed.unwrap_or_else(|| random_model(&config));
        let store = Store::create(folder, State::new(config, model))?;
        Ok(Self { store, changes: Vec::new(), work })
    }

    /// The run in `folder` under `config`, or a new one if the folder holds none.
    ///
    /// The seed, the rules, the network and `learner.muon` must be the run's own. Other keys can
    /// change, and those that `config` was not given [keep the run's values](Config::continuing).
    pub fn resume(config: Config, folder: &Path) -> Result<Self, Error> {
        let Some(mut store) = Store::reopen(folder)? else {
            return Self::start(config, folder);
        };
        let state = &mut store.state;
        let mut config = config.continuing(&state.config);
        if !config.settings.start_from.is_empty() {
            config.set_shape(state.model.shape());
        }
        let (changes, mut work) = (allowed_changes(state, &config)?, None);
        if !(state.is_finished_under(&state.config) && state.is_finished_under(&config)) {
            work.insert(Work::new(&config)?).data.check_unchanged(&state.companions.data)?;
            state.config = config;
        }
        Ok(Self { store, changes, work })
    }

    /// The config of the run in `folder`, if it holds one.
    pub fn stored_config(folder: &Path) -> Result<Option<Config>, Error> {
        store::stored_config(folder)
    }

    /// The model that the run in `folder` has saved, whatever has been put in its file's place.
    pub fn stored_model(folder: &Path) -> Result<Option<Model>, Error> {
        Ok(store::read_state(&awale_run::RunFolder::new(folder))?.map(|state| state.model))
    }

    /// Takes the games from `source` in place of this machine's threads.
    pub fn set_source(&mut self, source: impl GameSource + 'static) {
        if let Some(work) = &mut self.work {
            work.source = Box::new(source);
        }
    }

    /// The config in force.
    pub fn config(&self) -> &Config {
        &self.store.state.config
    }

    /// The keys that changed on resuming, each with its old and new value. A run that stays
    /// finished keeps the old ones.
    pub fn changes(&self) -> &[[String; 3]] {
        &self.changes
    }

    /// The iterations done and saved.
    pub fn iteration(&self) -> u64 {
        self.store.state.progress.iteration
    }

    /// The time that they took, in seconds.
    pub fn seconds(&self) -> f64 {
        self.store.state.progress.seconds()
    }

    /// Whether the run's schedule has ended, as [`Config::plan`] defines it.
    pub fn is_finished(&self) -> bool {
        self.store.state.is_finished_under(self.config())
    }

    /// The newest model.
    pub fn model(&self) -> &Model {
        &self.store.state.model
    }

    /// The iteration of `best.safetensors`: the evaluated one with the highest rating so far. 0 is
    /// the model of `network.start_from`.
    pub fn best_iteration(&self) -> Option<u64> {
        self.store.history().best.map(|best| best.model.iteration)
    }

    /// Trains on rayon's threads. `observe` gets each iteration's metrics once it is saved, and the
    /// next, which runs meanwhile, has ended. It gets each warning as it comes.
    pub fn run(
        &mut self,
        stop: &Arc<AtomicBool>,
        mut observe: impl FnMut(Event<'_>),
    ) -> Result<Stop, Error> {
        let Some(work) = &self.work else {
            self.store.settle()?.iter().for_each(|warning| observe(Event::Warning(warning)));
            return Ok(Stop::Finished);
        };
        training_loop::train(&mut self.store, work, stop, &mut observe)
    }
}

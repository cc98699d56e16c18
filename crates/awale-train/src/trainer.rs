//! A run, as a caller sees it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_env::random::stream;
use awale_net::Model;
use awale_run::RunFolder;

use crate::store::{State, Store};
use crate::training_loop::{Work, pass_on_warnings};
use crate::{Config, Error, Event, GameSource, Stop, streams};

/// The keys, and tables of keys, that the weights, the optimizer or the games so far are bound to.
const FIXED_ON_RESUMING: [&str; 4] = ["seed", "rules.", "network.", "learner.muon"];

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
        let borrowed = config.settings.borrowed_model()?;
        if let Some(model) = &borrowed {
            config.settings.take_shape_of(model);
        }
        // The checks come before any weights are allocated, and before the folder is made.
        let work = Some(Work::new(&config)?);
        let rng = &mut stream(config.seed(), &[streams::WEIGHTS]);
        let random = || config.settings.shape().random(rng).expect("the widths were checked");
        let model = borrowed.unwrap_or_else(random);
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
            config.settings.take_shape_of(&state.model);
        }
        let changes = allowed_changes(state, &config)?;
        let mut work = None;
        if !(state.is_finished_under(&state.config) && state.is_finished_under(&config)) {
            work.insert(Work::new(&config)?).data.check_unchanged(&state.companions.data)?;
            state.config = config;
        }
        Ok(Self { store, changes, work })
    }

    /// The config of the run in `folder`, if it holds one, with its user's changes to `config.toml`.
    pub fn stored_config(folder: &Path) -> Result<Option<Config>, Error> {
        let trained = State::read(folder).map(|state| state.map(|state| state.config));
        let file = RunFolder::new(folder).config();
        if !file.exists() {
            return trained;
        }
        let written = Config::read(&file, Config::parse_stored)?;
        Ok(Some(match trained {
            Ok(Some(trained)) => written.continuing(&trained),
            _ => written,
        }))
    }

    /// The model that the run in `folder` has saved, whatever has been put in its file's place.
    pub fn stored_model(folder: &Path) -> Result<Option<Model>, Error> {
        Ok(State::read(folder)?.map(|state| state.model))
    }

    /// Takes the games from `source` in place of this machine's threads.
    pub fn set_source(&mut self, source: impl GameSource + 'static) {
        if let Some(work) = &mut self.work {
            work.source = Box::new(source);
        }
    }

    /// Has it stop after the iteration in which the run's clock reaches these `seconds`.
    pub fn pause_at(&mut self, seconds: f64) {
        if let Some(work) = &mut self.work {
            work.pause_at = seconds;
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
        let stopped = match &self.work {
            Some(work) => work.train(&mut self.store, stop, &mut observe),
            None => self.store.settle().map(|()| Stop::Finished),
        };
        pass_on_warnings(&mut self.store, &mut observe);
        match stopped {
            Err(Error::Interrupted) => Ok(Stop::Interrupted),
            stopped => stopped,
        }
    }
}

/// The keys that change, each with its old and new value, unless one of them may not.
fn allowed_changes(saved: &State, wanted: &Config) -> Result<Vec<[String; 3]>, Error> {
    if !saved.is_finished_under(&saved.config) {
        let (done, spent) = (saved.progress.iteration, saved.progress.seconds());
        if wanted.iterations() < done {
            let (wanted, planned) = (wanted.iterations(), saved.config.iterations());
            return Err(Error::FewerIterations { wanted, done, planned });
        }
        if let Some(wanted) = wanted.plan().seconds.filter(|&wanted| wanted < spent) {
            return Err(Error::FewerSeconds { wanted, spent });
        }
    }
    let changes = saved.config.differences(wanted);
    let changes =
        Vec::from_iter(changes.map(|(key, old, new)| [key, old.to_string(), new.to_string()]));
    let mut fixed = changes.clone();
    fixed.retain(|[key, ..]| FIXED_ON_RESUMING.iter().any(|fixed| key.starts_with(fixed)));
    if fixed.is_empty() { Ok(changes) } else { Err(Error::FixedKeys(fixed)) }
}

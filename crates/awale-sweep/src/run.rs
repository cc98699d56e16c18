//! One run of a sweep.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use awale_arena::{Contender, SearchOptions, load_model};
use awale_run::{MetricsTable, Plan, RunFolder};
use awale_train::{Config, Event, Trainer};

use crate::Error;

/// One point of the grid with one seed.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) point: usize,
    pub(crate) folder: RunFolder,
    pub(crate) config: Config,
    /// What its folder's model was trained with when the sweep opened, if there was one.
    pub(crate) stored: Option<Config>,
}

impl Run {
    /// Its values and seed, as in `search.simulations=16, seed 0`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its folder, which is that of any training run.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Its config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether its folder holds a model that has had all its iterations or all its `max_seconds`.
    pub fn is_done(&self) -> bool {
        let metrics = self.metrics();
        let [iterations, seconds] =
            ["iteration", "seconds"].map(|c| metrics.last(c).unwrap_or(0.0));
        // In a sweep `max_seconds` is part of a run's plan, whatever its schedule.
        let plan = Plan { seconds: self.config.max_seconds(), ..self.config.plan() };
        plan.is_finished(iterations as u64, seconds) && self.folder.model().is_file()
    }

    /// Empty if they cannot be read.
    pub(crate) fn metrics(&self) -> MetricsTable {
        self.folder.read_log().unwrap_or_default()
    }

    /// The model that it has trained as a player, or why there is none and what mends that.
    pub(crate) fn entrant(
        &self,
        options: &SearchOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Contender, String> {
        let afresh = format!("delete {} to train it afresh", self.folder().display());
        if !self.is_done() {
            return Err(match self.folder.read_log() {
                Err(error) if self.folder.metrics().exists() => error.to_string(),
                _ => format!("its model or its metrics are incomplete; {afresh}"),
            });
        }
        let with_mend = |error| match self.folder.state().exists() {
            true => format!("{error}; delete that file, and the run will write it again"),
            false => format!("{error}; {afresh}"),
        };
        let mut model = load_model(self.folder()).map_err(with_mend)?;
        let last_checkpoint = || {
            let (iteration, file) = self.folder.checkpoints().ok()?.pop()?;
            let is_last = self.metrics().last("iteration") == Some(iteration as f64);
            load_model(&file).ok().filter(|_| is_last)
        };
        let own = Trainer::stored_model(self.folder()).ok().flatten().or_else(last_checkpoint);
        if let Some(own) = own.filter(|own| *own != model) {
            let finding = "is not the model that its run trained, so the run's own is rated";
            warnings.push(format!("{} {finding}", self.folder.model().display()));
            model = own;
        }
        Contender::of_model(&self.name, model, options).map_err(with_mend)
    }

    /// Refuses a folder that was trained under other settings, and so would not compare with the
    /// others. Only a larger budget is allowed.
    pub(crate) fn check_folder(&self) -> Result<(), Error> {
        let Some(stored) = &self.stored else { return Ok(()) };
        let budget = |config: &Config| config.max_seconds().unwrap_or(f64::INFINITY);
        let may_differ = |key: &str| match key {
            "iterations" => self.config.iterations() > stored.iterations(),
            "max_seconds" => budget(&self.config) > budget(stored),
            _ => self.config.idle_reason(key).is_some(),
        };
        let change = stored.differences(&self.config).find(|(key, ..)| !may_differ(key));
        let Some((key, old, new)) = change else { return Ok(()) };
        let [old, new] = [old, new].map(|value| value.to_string());
        Err(Error::OtherSettings { folder: self.folder().to_owned(), key, old, new })
    }
}

/// Starts or resumes the run in `folder` as a sweep does: `max_seconds` bounds the whole run, and
/// not each resumption. With `turn`, it also returns after the first iteration that ends that late.
pub fn advance(
    config: &Config,
    folder: &Path,
    turn: Option<Duration>,
    stop: &Arc<AtomicBool>,
    observe: impl FnMut(Event<'_>),
) -> Result<(), awale_train::Error> {
    let mut trainer = Trainer::resume(config.clone(), folder)?;
    // Even the briefest turn has an iteration.
    let turn = turn.unwrap_or(Duration::MAX).max(Duration::from_micros(1));
    let end = trainer.seconds() + turn.as_secs_f64();
    trainer.pause_at(end.min(config.max_seconds().unwrap_or(end)));
    // With no time left it still runs, to end any saving that a crash cut short.
    trainer.run(stop, observe)?;
    if stop.load(Ordering::Relaxed) { Err(awale_train::Error::Interrupted) } else { Ok(()) }
}

//! One run of a sweep.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use awale_run::{MetricsTable, Plan, RunFolder};
use awale_train::{Config, Event, Trainer};

use crate::Error;

/// How often a raised stop flag is looked for.
const POLL: Duration = Duration::from_millis(20);

/// One point of the grid with one seed.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) point: usize,
    pub(crate) seed: u64,
    pub(crate) folder: PathBuf,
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
        &self.folder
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
        plan(&self.config).is_finished(iterations as u64, seconds)
            && RunFolder::new(&self.folder).model().is_file()
    }

    /// Empty if they cannot be read.
    pub(crate) fn metrics(&self) -> MetricsTable {
        RunFolder::new(&self.folder).read_log().unwrap_or_default()
    }

    /// That of its last iteration, if it is there.
    pub(crate) fn last_checkpoint(&self) -> Option<PathBuf> {
        let (iteration, file) = RunFolder::new(&self.folder).checkpoints().ok()?.pop()?;
        (Some(iteration as f64) == self.metrics().last("iteration")).then_some(file)
    }

    /// Why a run that has trained without an error is not done, and what mends that.
    pub(crate) fn why_not_done(&self) -> String {
        let folder = RunFolder::new(&self.folder);
        match folder.read_log() {
            Err(error) if folder.metrics().exists() => error.to_string(),
            _ => self.with_fresh_start("its model or its metrics are incomplete"),
        }
    }

    /// The `problem` of a model that cannot be loaded, and what mends that.
    pub(crate) fn with_mend_for_model(&self, problem: impl Display) -> String {
        let folder = RunFolder::new(&self.folder);
        if !folder.state().exists() {
            return self.with_fresh_start(problem);
        }
        format!("{problem}; delete that file, and the run will write it again")
    }

    fn with_fresh_start(&self, problem: impl Display) -> String {
        format!("{problem}; delete {} to train it afresh", self.folder.display())
    }

    /// Refuses a folder that was trained under other settings, and so would not compare with the
    /// others. Only a larger budget is allowed.
    pub(crate) fn check_folder(&self) -> Result<(), Error> {
        let Some(stored) = &self.stored else { return Ok(()) };
        let budget = |config: &Config| config.max_seconds().unwrap_or(f64::INFINITY);
        let may_differ = |key: &str| match key {
            "iterations" => self.config.iterations() > stored.iterations(),
            "max_seconds" => budget(&self.config) > budget(stored),
            // The model that it starts from decides these.
            "network.hidden" | "network.lookahead" => {
                stored.get("network.start_from").is_some_and(|name| name != "\"\"")
            }
            _ => false,
        };
        match stored.differences(&self.config).into_iter().find(|[key, ..]| !may_differ(key)) {
            None => Ok(()),
            Some([key, old, new]) => {
                Err(Error::OtherSettings { folder: self.folder.clone(), key, old, new })
            }
        }
    }
}

/// In a sweep `max_seconds` is part of a run's plan, whatever its schedule.
fn plan(config: &Config) -> Plan {
    Plan::new(config.iterations(), config.max_seconds())
}

/// Starts or resumes the run in `folder` as a sweep does: `max_seconds` bounds the whole run, and
/// not each resumption. With `turn`, it also returns after the first iteration that ends that late.
pub fn advance(
    config: &Config,
    folder: &Path,
    turn: Option<Duration>,
    stop: &AtomicBool,
    mut observe: impl FnMut(Event<'_>),
) -> Result<(), awale_train::Error> {
    let (mut trainer, plan) = (Trainer::resume(config.clone(), folder)?, plan(config));
    // The trainer watches one flag, and `stop` is shared with other runs. With no time left it
    // still runs, to end any saving that a crash cut short.
    let is_spent = plan.is_finished(trainer.iteration(), trainer.seconds());
    let (halt, began) = (&Arc::new(AtomicBool::new(is_spent)), Instant::now());
    std::thread::scope(|scope| {
        let (_training, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                halt.fetch_or(stop.load(Ordering::Relaxed), Ordering::Relaxed);
            }
        });
        trainer.run(halt, |event| {
            observe(event);
            let Event::Iteration(metrics) = event else { return };
            let spent =
                plan.is_finished(metrics.iteration(), metrics.get("seconds").unwrap_or(0.0));
            let late = turn.is_some_and(|turn| began.elapsed() >= turn);
            halt.fetch_or(spent || late, Ordering::Relaxed);
        })
    })?;
    if stop.load(Ordering::Relaxed) { Err(awale_train::Error::Interrupted) } else { Ok(()) }
}

//! One run of a sweep.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use awale_train::{Config, Metrics, Trainer};

use crate::Error;

const MODEL: &str = "model.safetensors";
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
        let last = self.last_metrics();
        let reached = |column, limit| last.get(column).is_some_and(|&value| value >= limit);
        let used_up = reached("iteration", self.config.iterations() as f64)
            || reached("seconds", time_budget(&self.config));
        used_up && self.folder.join(MODEL).is_file()
    }

    /// The last whole row of `metrics.csv`; empty if there is none.
    pub(crate) fn last_metrics(&self) -> HashMap<String, f64> {
        let read = || {
            let mut reader = csv::Reader::from_path(self.folder.join("metrics.csv")).ok()?;
            let heading = reader.headers().ok()?.clone();
            let row = reader.records().map_while(Result::ok).last()?;
            let cells = heading.iter().zip(&row);
            Some(cells.filter_map(|(name, cell)| Some((name.into(), cell.parse().ok()?))).collect())
        };
        read().unwrap_or_default()
    }

    /// Refuses a folder that was trained under other settings, and so would not compare with the
    /// others. Only a larger budget is allowed.
    pub(crate) fn check_folder(&self) -> Result<(), Error> {
        // A damaged folder is this run's failure, and not the sweep's.
        let stored = Trainer::stored_config(&self.folder).ok().flatten();
        let Some(stored) = stored.filter(|_| self.folder.join(MODEL).exists()) else {
            return Ok(());
        };
        let is_extended = |key: &str| match key {
            "iterations" => self.config.iterations() > stored.iterations(),
            "max_seconds" => time_budget(&self.config) > time_budget(&stored),
            _ => false,
        };
        match stored.differences(&self.config).iter().find(|[key, ..]| !is_extended(key)) {
            None => Ok(()),
            Some([key, old, new]) => Err(Error::Setup(format!(
                "{} was trained with `{key}` = {old}, and the sweep now asks for {new}: \
                 change it back, or choose another folder with --out",
                self.folder.display()
            ))),
        }
    }
}

fn time_budget(config: &Config) -> f64 {
    let seconds = config.get("max_seconds").and_then(|seconds| seconds.parse().ok());
    seconds.filter(|&seconds| seconds > 0.0).unwrap_or(f64::INFINITY)
}

/// Starts or resumes the run in `folder` as a sweep does: `max_seconds` bounds the whole run, and
/// not each resumption. With `turn`, it also returns after the first iteration that ends that late.
pub fn advance(
    config: &Config,
    folder: &Path,
    turn: Option<Duration>,
    stop: &AtomicBool,
    mut observe: impl FnMut(&Metrics),
) -> Result<(), awale_train::Error> {
    let (mut trainer, budget) = (Trainer::resume(config.clone(), folder)?, time_budget(config));
    if trainer.seconds() >= budget {
        return Ok(());
    }
    // The trainer watches one flag, and `stop` is shared with other runs.
    let (halt, began) = (&Arc::new(AtomicBool::new(false)), Instant::now());
    std::thread::scope(|scope| {
        let (_training, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                halt.fetch_or(stop.load(Ordering::Relaxed), Ordering::Relaxed);
            }
        });
        trainer.run(halt, |metrics| {
            observe(metrics);
            let spent = metrics.get("seconds").is_some_and(|seconds| seconds >= budget);
            let late = turn.is_some_and(|turn| began.elapsed() >= turn);
            halt.fetch_or(spent || late, Ordering::Relaxed);
        })
    })?;
    if stop.load(Ordering::Relaxed) { Err(awale_train::Error::Interrupted) } else { Ok(()) }
}

//! Where each file of a run is.

use std::fs::File;
use std::path::{Path, PathBuf};

use awale_system::{Error, files};

use crate::Error::{HoldsRun, HoldsSweep, NoState};
use crate::MetricsTable;
use crate::series::{CHECKPOINTS, EVENTS, ROUNDS, files_in};

/// The file that marks a sweep's folder, and that a sweep holds while it runs.
pub const SWEEP_LOCK: &str = ".lock";

const CONFIG: &str = "config.toml";
const METRICS: &str = "metrics.csv";
/// In a run from before the log, the rows that waited while a spreadsheet held its metrics.
const PENDING_METRICS: &str = "metrics.pending";
const MODEL: &str = "model.safetensors";
const BEST: &str = "best.safetensors";
const RESUME: &str = ROUNDS.folder;

/// The model that a user means by `path`: a run's newest if it is a folder, and else that file.
pub fn model_file(path: &Path) -> PathBuf {
    if path.is_dir() { RunFolder::new(path).model() } else { path.to_owned() }
}

/// The folder of a run, which may be finished, under way, or yet to start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// The folder at `path`. Nothing is read yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The run that `path` names, as its folder or as its config.
    pub fn named_by(path: &Path) -> Option<Self> {
        let folder = if path.ends_with(CONFIG) { path.parent()? } else { path };
        let run = Self::new(if folder == "" { Path::new(".") } else { folder });
        (run.holds_run() || run.0.join(RESUME).is_dir()).then_some(run)
    }

    /// The run that has `file` as one of its own, or would if the file were written.
    pub fn owning(file: &Path) -> Option<Self> {
        let is_among = |path: &Path, names: &[&str]| names.iter().any(|name| path.ends_with(name));
        let folder = file.parent()?;
        let is_checkpoint =
            folder.ends_with(CHECKPOINTS.folder) && CHECKPOINTS.number(file).is_some();
        let run = if is_checkpoint || is_among(folder, &[RESUME, EVENTS.folder]) {
            folder.parent()
        } else {
            is_among(file, &[CONFIG, METRICS, PENDING_METRICS, MODEL, BEST]).then_some(folder)
        };
        run.map(Self::new).filter(Self::holds_run)
    }

    /// Whether a trainer has been here. A model alone, or beside a config, makes no run.
    pub fn holds_run(&self) -> bool {
        let holds = |name: &str| self.0.join(name).exists();
        self.state().exists()
            || holds(METRICS) && [CONFIG, MODEL, CHECKPOINTS.folder].into_iter().any(holds)
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The config, with every value resolved.
    pub fn config(&self) -> PathBuf {
        self.0.join(CONFIG)
    }

    /// The table with a row for each iteration.
    pub fn metrics(&self) -> PathBuf {
        self.0.join(METRICS)
    }

    /// The trainer's own record, of which the metrics are a copy.
    pub(crate) fn log(&self) -> PathBuf {
        self.0.join(RESUME).join("metrics.log")
    }

    pub(crate) fn pending_metrics(&self) -> PathBuf {
        self.0.join(PENDING_METRICS)
    }

    /// The newest model.
    pub fn model(&self) -> PathBuf {
        self.0.join(MODEL)
    }

    /// The evaluated model with the highest rating so far. A run that was never rated has none.
    pub fn best(&self) -> PathBuf {
        self.0.join(BEST)
    }

    /// All that the run needs to go on, but for its replay window.
    pub fn state(&self) -> PathBuf {
        self.0.join(RESUME).join("state.bin")
    }

    /// Makes the folder this process's alone to write, until it drops the result or dies. Unless
    /// `resume` is set, it must not hold a run.
    pub fn claim(&self, resume: bool) -> Result<File, crate::Error> {
        let refuse_a_run = || {
            let has_results = self.model().exists()
                || self.metrics().exists()
                || files_in(&self.0.join(CHECKPOINTS.folder)).is_ok_and(|files| !files.is_empty());
            match self.state().exists() {
                true if !resume => Err(HoldsRun(self.0.clone())),
                false if has_results => Err(NoState(self.0.clone())),
                false if self.0.join(SWEEP_LOCK).is_file() => Err(HoldsSweep(self.0.clone())),
                _ => Ok(()),
            }
        };
        let file = self.0.join(RESUME).join("lock");
        // A folder that was never ours is refused before anything is made in it.
        if !file.exists() {
            refuse_a_run()?;
        }
        let lock = files::lock(&self.0, &file, "trainer")?;
        refuse_a_run().map(|()| lock)
    }

    /// Each checkpoint with its iteration, oldest first. A folder with no `checkpoints` in it is
    /// taken to be that folder itself.
    pub fn checkpoints(&self) -> Result<Vec<(u64, PathBuf)>, Error> {
        let inner = self.0.join(CHECKPOINTS.folder);
        CHECKPOINTS.list_in(if inner.is_dir() { &inner } else { &self.0 })
    }

    /// Reads the metrics as they now are, with any changes of their user's, and then any rows that
    /// they lack because another program holds the file.
    pub fn read_metrics(&self) -> Result<MetricsTable, Error> {
        let mut table = MetricsTable::read(&self.metrics())?;
        let last = table.last("iteration").unwrap_or(0.0) as u64;
        for waiting in [self.log(), self.pending_metrics()] {
            let waiting = MetricsTable::read(&waiting).unwrap_or_default();
            let later = waiting.rows().filter(|&(iteration, _)| iteration > last);
            later.for_each(|(iteration, row)| table.insert(iteration, row));
        }
        Ok(table)
    }

    /// Reads them as the trainer wrote them, if the run has its log.
    pub fn read_log(&self) -> Result<MetricsTable, Error> {
        if self.log().exists() { MetricsTable::read(&self.log()) } else { self.read_metrics() }
    }
}

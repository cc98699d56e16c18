//! Where each file of a run is.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use awale_system::Error;

use crate::MetricsTable;

/// The file that marks a sweep's folder, and that a sweep holds while it runs.
pub const SWEEP_LOCK: &str = ".lock";

const CONFIG: &str = "config.toml";
const METRICS: &str = "metrics.csv";
/// In a run from before the log, the rows that waited while a spreadsheet held its metrics.
const PENDING_METRICS: &str = "metrics.pending";
const MODEL: &str = "model.safetensors";
const BEST: &str = "best.safetensors";
const TENSORBOARD: &str = "tensorboard";
const CHECKPOINTS: &str = "checkpoints";
const RESUME: &str = "resume";

/// Files named by a number.
pub(crate) struct Series {
    folder: &'static str,
    prefix: &'static str,
    suffix: &'static str,
}

pub(crate) const MODELS: Series =
    Series { folder: CHECKPOINTS, prefix: "iteration-", suffix: ".safetensors" };
pub(crate) const ROUNDS: Series = Series { folder: RESUME, prefix: "games-", suffix: ".bin" };
pub(crate) const SELVES: Series =
    Series { folder: RESUME, prefix: "self-", suffix: ".safetensors" };
/// TensorBoard reads the files that have `tfevents` in their names, in the order of those names.
pub(crate) const EVENTS: Series =
    Series { folder: TENSORBOARD, prefix: "events.out.tfevents.", suffix: ".awale" };

impl Series {
    pub fn folder(&self, run: &RunFolder) -> PathBuf {
        run.0.join(self.folder)
    }

    pub fn file(&self, run: &RunFolder, number: u64) -> PathBuf {
        self.folder(run).join(format!("{}{number:06}{}", self.prefix, self.suffix))
    }

    fn number(&self, file: &Path) -> Option<u64> {
        let name = file.file_name()?.to_str()?;
        name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse().ok()
    }

    /// Those in `folder`, in order.
    pub fn list(&self, folder: &Path) -> Result<Vec<(u64, PathBuf)>, Error> {
        let files = files_in(folder)?.into_iter();
        let mut found: Vec<_> =
            files.filter_map(|file| Some((self.number(&file)?, file))).collect();
        found.sort_unstable();
        Ok(found)
    }
}

/// The files in `folder`; none if it does not exist.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    match fs::read_dir(folder) {
        Ok(entries) => Ok(entries.flatten().map(|e| e.path()).filter(|p| p.is_file()).collect()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(Error::io("read", folder)(cause)),
    }
}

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
        let is_among = |path: &Path, names: &[&str]| {
            names.iter().any(|name| path.file_name().is_some_and(|its| its == *name))
        };
        let folder = file.parent()?;
        let is_checkpoint = is_among(folder, &[CHECKPOINTS]) && MODELS.number(file).is_some();
        let run = if is_checkpoint || is_among(folder, &[RESUME, TENSORBOARD]) {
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
            || holds(METRICS) && [CONFIG, MODEL, CHECKPOINTS].into_iter().any(holds)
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

    /// A round of games in the replay window.
    pub fn round(&self, number: u64) -> PathBuf {
        ROUNDS.file(self, number)
    }

    /// The model of an iteration, where the trainer keeps it for its rating.
    pub fn earlier_self(&self, iteration: u64) -> PathBuf {
        SELVES.file(self, iteration)
    }

    pub(crate) fn lock(&self) -> PathBuf {
        self.0.join(RESUME).join("lock")
    }

    /// Each checkpoint with its iteration, oldest first. A folder with no `checkpoints` in it is
    /// taken to be that folder itself.
    pub fn checkpoints(&self) -> Result<Vec<(u64, PathBuf)>, Error> {
        let inner = MODELS.folder(self);
        MODELS.list(if inner.is_dir() { &inner } else { &self.0 })
    }

    /// Reads the metrics as they now are, with any changes of their user's.
    pub fn read_metrics(&self) -> Result<MetricsTable, Error> {
        let mut table = MetricsTable::read(&self.metrics())?;
        table.go_on_with(&MetricsTable::read(&self.pending_metrics()).unwrap_or_default());
        Ok(table)
    }

    /// Reads them as the trainer wrote them, if the run has its log.
    pub fn read_log(&self) -> Result<MetricsTable, Error> {
        if self.log().exists() { MetricsTable::read(&self.log()) } else { self.read_metrics() }
    }
}

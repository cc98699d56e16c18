//! What `awale.sweep` and the sweeps of `awale.ray` stand on.

use std::path::{Path, PathBuf};
use std::time::Duration;

use awale_sweep::{Event, Failures, Sweep};
use awale_train::Config;
use pyo3::prelude::*;

use crate::error::{Raised, Result, warn, whole};
use crate::pool::{Caller, supervise};

/// A run of a sweep, for Python to train.
#[pyclass(frozen, module = "awale._native")]
pub struct SweepRun(awale_sweep::Run);

#[pymethods]
impl SweepRun {
    #[getter]
    fn folder(&self) -> &Path {
        self.0.folder()
    }

    #[getter]
    fn config(&self) -> String {
        self.0.config().to_toml()
    }

    fn is_done(&self) -> bool {
        self.0.is_done()
    }
}

/// Trains a sweep's runs, rates them, and returns its folder and its results as JSON.
/// With `train`, that is given the runs instead, and returns why any failed.
#[pyfunction]
pub fn run_sweep(
    py: Python<'_>,
    file: PathBuf,
    out: Option<PathBuf>,
    threads: Option<i128>,
    jobs: i128,
    train: Option<Bound<'_, PyAny>>,
) -> Result<(PathBuf, String)> {
    let jobs = whole("jobs", jobs, 1..=1024)?;
    let sweep = py.detach(|| Sweep::open(&file, out.as_deref()))?;
    warn(py, sweep.warning())?;
    let runs = || Vec::from_iter(sweep.runs().iter().cloned().map(SweepRun));
    let failures = train.map(|train| train.call1((runs(),))?.extract::<Failures>()).transpose()?;
    let folder = sweep.folder().to_owned();
    let results = supervise(py, threads, move |stop| {
        let caller = Caller::current();
        let train_here = || {
            sweep.train(jobs, stop, |run, event| {
                if let Event::Warning(warning) = event {
                    caller.warn(format!("{}: {warning}", run.name()));
                }
            })
        };
        Ok(sweep.conclude(&failures.map_or_else(train_here, Ok)?, stop, |_, _| ())?)
    })?;
    warn(py, &results.warnings)?;
    Ok((folder, serde_json::to_string(&results).map_err(Raised::runtime)?))
}

/// Gives the run in `folder` a turn of about so many `seconds`, as a run of a sweep. Returns
/// what the user should be told.
#[pyfunction]
pub fn advance(
    py: Python<'_>,
    config: &str,
    folder: PathBuf,
    seconds: f64,
    threads: i128,
) -> Result<Vec<String>> {
    let (config, turn) = (Config::parse(config)?, Duration::try_from_secs_f64(seconds).ok());
    supervise(py, Some(threads), move |stop| {
        let mut warnings = Vec::new();
        awale_sweep::advance(&config, &folder, turn, stop, |event| {
            if let awale_train::Event::Warning(warning) = event {
                warnings.push(warning.to_owned());
            }
        })?;
        Ok(warnings)
    })
}

//! What `awale.sweep` and the sweeps of `awale.ray` stand on.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use awale_sweep::{Event, Failures};
use awale_train::Config;
use pyo3::prelude::*;

use crate::error::{Raised, Result, warn, whole};
use crate::pool::{Caller, supervise};

/// A sweep, which holds its folder until it is closed.
#[pyclass(module = "awale._native")]
pub struct Sweep(Option<Arc<awale_sweep::Sweep>>);

impl Sweep {
    fn open(&self) -> Result<Arc<awale_sweep::Sweep>> {
        self.0.clone().ok_or_else(|| Raised::runtime("the sweep is closed"))
    }
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(py: Python<'_>, file: PathBuf, out: Option<PathBuf>) -> Result<Self> {
        let sweep = py.detach(|| awale_sweep::Sweep::open(&file, out.as_deref()))?;
        warn(py, sweep.warning())?;
        Ok(Self(Some(Arc::new(sweep))))
    }

    #[getter]
    fn folder(&self) -> Result<PathBuf> {
        Ok(self.open()?.folder().to_owned())
    }

    /// The folder and the config of each run.
    fn runs(&self) -> Result<Vec<(PathBuf, String)>> {
        let describe = |run: &awale_sweep::Run| (run.folder().to_owned(), run.config().to_toml());
        Ok(self.open()?.runs().iter().map(describe).collect())
    }

    fn is_done(&self, run: usize) -> Result<bool> {
        Ok(self.open()?.runs().get(run).is_some_and(awale_sweep::Run::is_done))
    }

    fn train(&self, py: Python<'_>, jobs: i128, threads: Option<i128>) -> Result<Failures> {
        let (sweep, jobs) = (self.open()?, whole("jobs", jobs, 1..=1024)?);
        supervise(py, threads, move |stop| {
            let caller = Caller::current();
            Ok(sweep.train(jobs, stop, |run, event| {
                if let Event::Warning(warning) = event {
                    caller.warn(format!("{}: {warning}", run.name()));
                }
            })?)
        })
    }

    /// Rates the runs, writes the files, and returns the results as JSON.
    fn conclude(
        &self,
        py: Python<'_>,
        failures: Failures,
        threads: Option<i128>,
    ) -> Result<String> {
        let sweep = self.open()?;
        let results =
            supervise(py, threads, move |stop| Ok(sweep.conclude(&failures, stop, |_, _| ())?))?;
        warn(py, &results.warnings)?;
        serde_json::to_string(&results).map_err(Raised::runtime)
    }

    fn close(&mut self) {
        self.0 = None;
    }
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

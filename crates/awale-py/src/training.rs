//! What `awale.train` and the self-play of `awale.ray` stand on. Configs cross as TOML.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_cli::BUILT_IN_CONFIGS;
use awale_train::{Config, Error, GameSource, Games, Metrics, Stop, Trainer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::IntoPyDict;

use crate::crew::{Caller, supervise};
use crate::error::Result;
use crate::model::Model;

/// The config of the run in `stored` if that holds one, else the one named, with `KEY=VALUE`s.
#[pyfunction]
pub fn resolve_config(
    name: PathBuf,
    stored: Option<PathBuf>,
    changes: Vec<String>,
) -> Result<String> {
    let stored = stored.map_or(Ok(None), |folder| Trainer::stored_config(&folder))?;
    let config = stored.map_or_else(|| Config::load(&name, BUILT_IN_CONFIGS), Ok)?;
    Ok(config.with(&changes)?.to_toml())
}

/// A Python function from a model and a range of game numbers to the bytes of its parts, in order.
struct Function(Arc<Py<PyAny>>);

impl GameSource for Function {
    fn play(
        &self,
        model: &awale_net::Model,
        numbers: Range<u64>,
        _: &AtomicBool,
    ) -> Result<Games, Error> {
        let (function, arguments) =
            (Arc::clone(&self.0), (model.to_bytes(), numbers.start, numbers.end));
        let ask = move |py: Python<'_>| {
            function.bind(py).call1(arguments)?.extract::<Vec<PyBackedBytes>>()
        };
        let mut games = Games::default();
        for part in Caller::current().call(ask).ok_or(Error::Interrupted)? {
            games.append(&Games::from_bytes(&part)?);
        }
        Ok(games)
    }
}

/// Trains, and returns the newest model and whether the run is finished.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    config: &str,
    folder: PathBuf,
    resume: bool,
    threads: Option<i128>,
    progress: Option<Py<PyAny>>,
    source: Option<Py<PyAny>>,
) -> Result<(Model, bool)> {
    let (config, progress) = (Config::parse(config)?, progress.map(Arc::new));
    supervise(py, threads, move |stop| {
        let open = if resume { Trainer::resume } else { Trainer::start };
        let mut trainer = open(config, &folder)?;
        if let Some(source) = source {
            trainer.set_source(Function(Arc::new(source)));
        }
        let stopped =
            trainer.run(stop, |metrics| progress.iter().for_each(|f| report(f, metrics)))?;
        Ok((trainer.model().clone().into(), stopped == Stop::Finished))
    })
}

fn report(progress: &Arc<Py<PyAny>>, metrics: &Metrics) {
    let (progress, metrics) = (Arc::clone(progress), metrics.clone());
    Caller::current()
        .call(move |py| progress.call1(py, (metrics.iter().into_py_dict(py)?,)).map(drop));
}

/// Self-play as a config describes it.
#[pyclass(frozen, module = "awale._native")]
pub struct SelfPlay(Arc<awale_train::SelfPlay>);

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(config: &str) -> Result<Self> {
        Ok(Self(Arc::new(awale_train::SelfPlay::new(&Config::parse(config)?)?)))
    }

    /// The bytes of the games numbered from `start` up to `end`, played on one thread.
    fn play(&self, py: Python<'_>, model: &[u8], start: u64, end: u64) -> Result<Vec<u8>> {
        let (source, model) = (Arc::clone(&self.0), awale_net::Model::from_bytes(model)?);
        supervise(py, Some(1), move |stop| Ok(source.play(&model, start..end, stop)?.to_bytes()))
    }
}

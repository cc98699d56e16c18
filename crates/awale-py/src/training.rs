//! What `awale.train` and the self-play of `awale.ray` stand on. Configs cross as TOML.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_train::{Config, Error, Event, GameSource, Games, Metrics, Trainer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::IntoPyDict;

use crate::error::Result;
use crate::model::Model;
use crate::pool::{Caller, supervise};

/// About the most bytes that a run takes on so many threads, and that its self-play alone does.
#[pyfunction]
pub fn memory_needed(config: &str, threads: usize) -> Result<(u64, u64)> {
    Ok(Config::parse(config)?.memory(threads).into())
}

/// A Python function from a config, a model and a range of game numbers to the bytes of those games,
/// in parts.
struct Source {
    function: Arc<Py<PyAny>>,
    config: String,
}

impl GameSource for Source {
    fn play(
        &self,
        model: &awale_net::Model,
        numbers: Range<u64>,
        _: &AtomicBool,
    ) -> Result<Games, Error> {
        let function = Arc::clone(&self.function);
        let arguments = (self.config.clone(), model.to_bytes(), numbers.start, numbers.end);
        let parts = Caller::current().call(move |py| {
            Ok(function.bind(py).call1(arguments)?.extract::<Vec<PyBackedBytes>>()?)
        });
        let mut games = Games::default();
        for part in parts.map_err(|_| Error::Interrupted)? {
            games.append(&Games::from_bytes(&part)?);
        }
        Ok(games)
    }
}

/// Trains with these `KEY=VALUE`s. Returns the folder, the newest model, and whether it is finished.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "those of `awale.train`")]
pub fn train(
    py: Python<'_>,
    config: Option<PathBuf>,
    out: Option<PathBuf>,
    changes: Vec<String>,
    resume: bool,
    threads: Option<i128>,
    progress: Option<Py<PyAny>>,
    source: Option<Py<PyAny>>,
) -> Result<(PathBuf, Model, bool)> {
    let (config, folder) = Config::locate(config.as_deref(), out.as_deref(), resume)?;
    let config = config.with(&changes)?;
    let source =
        source.map(|function| Source { function: function.into(), config: config.to_toml() });
    let progress = progress.map(Arc::new);
    supervise(py, threads, move |stop| {
        let open = if resume { Trainer::resume } else { Trainer::start };
        let mut trainer = open(config, &folder)?;
        if let Some(source) = source {
            trainer.set_source(source);
        }
        trainer.run(stop, |event| match event {
            Event::Iteration(metrics) => progress.iter().for_each(|f| report(f, metrics)),
            Event::Warning(warning) => Caller::current().warn(warning.to_owned()),
        })?;
        Ok((folder, trainer.model().clone().into(), trainer.is_finished()))
    })
}

fn report(progress: &Arc<Py<PyAny>>, metrics: &Metrics) {
    let (progress, metrics) = (Arc::clone(progress), metrics.clone());
    let _ = Caller::current()
        .call(move |py| Ok(progress.call1(py, (metrics.iter().into_py_dict(py)?,)).map(drop)?));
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

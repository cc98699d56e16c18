//! What `awale.Run` reads from a run's folder.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use awale_arena::load_model;
use awale_run::RunFolder;
use awale_system::toml_file;
use awale_train::Trainer;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::error::{Raised, Result, warn};
use crate::model::Model;

/// A run's newest model, and whether the run is finished.
#[pyfunction]
pub fn read_run(folder: PathBuf) -> Result<(Model, bool)> {
    let run = RunFolder::new(&folder);
    if !run.holds_run() {
        let problem = format!("{} holds no run; name the folder of one", folder.display());
        return Err(io::Error::new(ErrorKind::NotFound, problem).into());
    }
    let (model, metrics) = (load_model(&folder)?, run.read_log()?);
    let [iterations, seconds] = ["iteration", "seconds"].map(|c| metrics.last(c).unwrap_or(0.0));
    let plan = Trainer::stored_config(&folder)?.map(|config| config.plan());
    Ok((model.into(), plan.is_some_and(|plan| plan.is_finished(iterations as u64, seconds))))
}

/// A run's model with the highest rating, if it has rated any.
#[pyfunction]
pub fn read_best(folder: PathBuf) -> Result<Option<Model>> {
    let file = RunFolder::new(folder).best();
    Ok(file.exists().then(|| load_model(&file)).transpose()?.map(Model::from))
}

/// Each column of a run's metrics, with NaN where it has no number; none if there is no file.
#[pyfunction]
pub fn read_metrics(py: Python<'_>, folder: PathBuf) -> Result<Vec<(String, Vec<f64>)>> {
    let run = RunFolder::new(folder);
    let metrics =
        run.metrics().exists().then(|| run.read_metrics()).transpose()?.unwrap_or_default();
    warn(py, metrics.warnings())?;
    let column = |name: &String| {
        (name.clone(), metrics.column(name).map(|value| value.unwrap_or(f64::NAN)).collect())
    };
    Ok(metrics.columns().iter().map(column).collect())
}

/// A run's config, by dotted key; empty if it has none.
#[pyfunction]
pub fn read_config(py: Python<'_>, folder: PathBuf) -> Result<Bound<'_, PyAny>> {
    let text = Trainer::stored_config(&folder)?.map(|config| config.to_toml());
    Ok(pythonize(py, &toml_file::parse(&text.unwrap_or_default()).map_err(Raised::value)?)?)
}

#[pyfunction]
pub fn list_checkpoints(folder: PathBuf) -> Result<Vec<(u64, PathBuf)>> {
    Ok(RunFolder::new(folder).checkpoints()?)
}

//! `awale.Model`.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use awale_arena::{Contender, load_model};
use awale_env::{Moves, Position, ROW, Rules};
use awale_export::{Agent, Format};
use awale_net::Network;
use awale_run::OutputFile;
use awale_search::{BatchEvaluator, Evaluation};
use numpy::PyArray1;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{matrix, positions, rows};
use crate::error::{Raised, Result, warn};
use crate::pool::supervise;

/// Below this many rows, handing them to other threads takes longer than evaluating them.
const ROWS_PER_TASK: usize = 256;

/// A trained network, from the bytes of a model file. `Model.load` reads one from disk.
#[pyclass(frozen, module = "awale")]
pub struct Model {
    pub model: awale_net::Model,
    network: Network,
}

impl From<awale_net::Model> for Model {
    fn from(model: awale_net::Model) -> Self {
        Self { network: Network::new(&model), model }
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(data: &[u8]) -> Result<Self> {
        Ok(awale_net::Model::from_bytes(data)?.into())
    }

    /// Reads a model file, the newest model of a run, or "builtin": the shipped model for `rules`.
    /// A model for other rules than those draws a warning.
    #[staticmethod]
    #[pyo3(signature = (path, rules = None))]
    fn load(py: Python<'_>, path: PathBuf, rules: Option<&str>) -> Result<Self> {
        let rules: Option<Rules> = rules.map(str::parse).transpose()?;
        let model = if path.as_os_str().eq_ignore_ascii_case("builtin") && !path.exists() {
            Contender::load("builtin")?.model_for(&rules.unwrap_or_default()).expect("its model")
        } else {
            load_model(&path)?
        };
        warn(py, warning(&path.to_string_lossy(), &model, rules)?)?;
        Ok(model.into())
    }

    /// The rules that it was trained under.
    #[getter]
    fn rules(&self) -> String {
        self.model.rules().to_string()
    }

    /// The widths of the hidden layers.
    #[getter]
    fn hidden(&self) -> Vec<usize> {
        self.model.hidden()
    }

    /// The number of weights and biases.
    #[getter]
    fn parameters(&self) -> usize {
        self.model.parameters()
    }

    /// The policy `[n, 6]` and the value `[n]` for `board` `[n, 14]` and `legal` `[n, 6]`, without
    /// search. One position may come without the first axis.
    fn predict<'py>(
        &self,
        board: &Bound<'py, PyAny>,
        legal: &Bound<'py, PyAny>,
    ) -> Result<Pair<Bound<'py, PyAny>>> {
        let py = board.py();
        let (positions, is_batch) = positions("board", board)?;
        let (masks, is_batch_of_masks) = rows::<ROW>("legal", legal)?;
        if (positions.len(), is_batch) != (masks.len(), is_batch_of_masks) {
            return Err(Raised::value("`board` and `legal` must have as many rows as each other"));
        }
        let read = |(found, mask): (Evaluation, &[f32; ROW])| {
            let bits = mask.iter().rev().fold(0, |bits, &pit| bits << 1 | u8::from(pit > 0.0));
            (if bits == 0 { [0.0; ROW] } else { found.priors(Moves::from_bits(bits)) }, found.value)
        };
        arrays(
            py,
            self.evaluate(py, positions)?.into_iter().zip(&masks).map(read).unzip(),
            is_batch,
        )
    }

    /// The mover's chances of a win, a draw and a loss `[n, 3]`, and its expected final lead in seeds
    /// `[n]`, for `board` `[n, 14]`. A model of format 1 gives `None` for both.
    fn outcome<'py>(&self, board: &Bound<'py, PyAny>) -> Result<Pair<Option<Bound<'py, PyAny>>>> {
        let py = board.py();
        let (positions, is_batch) = positions("board", board)?;
        if !self.model.shape().has_forecast() {
            return Ok((None, None));
        }
        let read = |found: Evaluation| {
            found.forecast.map(|forecast| (forecast.wdl(found.value), forecast.lead))
        };
        let outcomes = self.evaluate(py, positions)?.into_iter().filter_map(read);
        Ok(Some(arrays(py, outcomes.unzip(), is_batch)?).unzip())
    }

    /// Writes it as "onnx", "safetensors", "web" (a page to play on, which calls the agent `name`),
    /// "js", "npm" (a folder), "c" or "codingame". Without `format`, the path's ending decides.
    /// It plays by `rules`, or else by its own, and at any `level` unless told.
    #[pyo3(signature = (path, format = None, *, name = None, rules = None, level = None))]
    fn export(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        name: Option<&str>,
        rules: Option<&str>,
        level: Option<Bound<'_, PyAny>>,
    ) -> Result<()> {
        let format = format.map_or_else(|| Format::of_path(&path), str::parse)?;
        if name.is_some() && !format.has_name() {
            return Err(Raised::value(format!("`name` does nothing for the format {format}")));
        }
        let level = level.map(|level| level.to_string().parse()).transpose()?;
        let rules: Option<Rules> = rules.map(str::parse).transpose()?;
        let under = rules.map(|rules| format.under(&self.model, &rules)).transpose();
        let under = under.map_err(Raised::value)?;
        let agent = Agent { model: under.as_ref().unwrap_or(&self.model), level };
        let export =
            py.detach(|| format.export(agent, name.unwrap_or("Awale"))).map_err(Raised::value)?;
        if format == Format::Npm {
            fs::create_dir_all(&path).map_err(awale_system::Error::io("make the folder", &path))?;
        }
        // A warning can be made to raise, so none comes before all is written.
        let write = |(path, bytes): (PathBuf, _)| OutputFile::check(&path, &[])?.write(bytes);
        let kept = py.detach(|| export.files(&path).map(write).collect::<Result<Vec<_>, _>>())?;
        warn(py, kept.iter().flatten())?;
        warn(py, export.warning)?;
        warn(py, warning("the model", &self.model, rules)?)
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.model.to_bytes()
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.model.to_bytes(),)
    }

    fn __repr__(&self) -> String {
        format!("<Model for {}, hidden layers {:?}>", self.model.rules(), self.model.hidden())
    }
}

/// What a user who names `rules` should be told of a model.
fn warning(name: &str, model: &awale_net::Model, rules: Option<Rules>) -> Result<Option<String>> {
    let Some(rules) = rules else { return Ok(None) };
    Ok(Contender::of_model(name, model.clone(), &Default::default())?.warning(&rules))
}

type Pair<T> = (T, T);

/// A row and a number for each position: without the first axis, unless it `is_batch`.
fn arrays<const N: usize>(
    py: Python<'_>,
    (rows, numbers): (Vec<[f32; N]>, Vec<f32>),
    is_batch: bool,
) -> Result<Pair<Bound<'_, PyAny>>> {
    let (rows, numbers) = (matrix(py, rows).into_any(), PyArray1::from_vec(py, numbers).into_any());
    Ok(if is_batch { (rows, numbers) } else { (rows.get_item(0)?, numbers.get_item(0)?) })
}

impl Model {
    fn evaluate(&self, py: Python<'_>, positions: Vec<Position>) -> Result<Vec<Evaluation>> {
        let mut network = self.network.clone();
        let mut found = vec![Evaluation::default(); positions.len()];
        if positions.len() <= ROWS_PER_TASK {
            let Ok(()) = network.evaluate_batch(&positions, &mut found);
            return Ok(found);
        }
        supervise(py, None, move |stop| {
            let tasks =
                positions.par_chunks(ROWS_PER_TASK).zip(found.par_chunks_mut(ROWS_PER_TASK));
            tasks.for_each_with(network, |network, (positions, found)| {
                if !stop.load(Ordering::Relaxed) {
                    let Ok(()) = network.evaluate_batch(positions, found);
                }
            });
            Ok(found)
        })
    }
}

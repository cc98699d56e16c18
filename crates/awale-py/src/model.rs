//! `awale.Model`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use awale_arena::{Contender, load_model};
use awale_env::{BOARD_LEN, MAX_SEEDS, Moves, Position, ROW, Rules, Side};
use awale_export::{Agent, Format};
use awale_net::Network;
use awale_run::OutputFile;
use awale_search::{BatchEvaluator, Evaluation};
use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::matrix;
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

    /// Reads a model file, the newest model of a run, or the model of a named player. Of "builtin"
    /// that is the shipped model for `rules`. A model for other rules than those draws a warning.
    #[staticmethod]
    #[pyo3(signature = (path, rules = None))]
    fn load(py: Python<'_>, path: PathBuf, rules: Option<&str>) -> Result<Self> {
        let rules: Option<Rules> = rules.map(str::parse).transpose()?;
        let named = || Contender::load(path.to_str().filter(|_| !path.exists())?).ok();
        let of_name = || named()?.model_for(&rules.unwrap_or_default());
        let model = load_model(&path).or_else(|error| of_name().ok_or(error))?;
        if let Some(rules) = rules {
            let player =
                Contender::of_model(path.to_string_lossy(), model.clone(), &Default::default())?;
            warn(py, player.warning(&rules))?;
        }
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
    ) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let py = board.py();
        let (boards, batch) = rows::<BOARD_LEN>("board", board)?;
        let (masks, mask_batch) = rows::<ROW>("legal", legal)?;
        if batch != mask_batch {
            return Err(Raised::value("`board` and `legal` must have as many rows as each other"));
        }
        let read = |(found, mask): (Evaluation, &[f32; ROW])| {
            let bits = mask.iter().rev().fold(0, |bits, &pit| bits << 1 | u8::from(pit > 0.0));
            (if bits == 0 { [0.0; ROW] } else { found.priors(Moves::from_bits(bits)) }, found.value)
        };
        arrays(py, self.evaluate(py, &boards)?.into_iter().zip(&masks).map(read).unzip(), batch)
    }

    /// The mover's chances of a win, a draw and a loss `[n, 3]`, and its expected final lead in seeds
    /// `[n]`, for `board` `[n, 14]`. A model of format 1 gives `None` for both.
    fn outcome<'py>(&self, board: &Bound<'py, PyAny>) -> Result<Pair<Option<Bound<'py, PyAny>>>> {
        let (boards, batch) = rows::<BOARD_LEN>("board", board)?;
        let evaluations = self.evaluate(board.py(), &boards)?;
        if !self.model.shape().has_forecast() {
            return Ok((None, None));
        }
        let read = |found: &Evaluation| {
            found.forecast.map(|forecast| (forecast.wdl(found.value), forecast.lead))
        };
        Ok(Some(arrays(board.py(), evaluations.iter().filter_map(read).unzip(), batch)?).unzip())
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
        let under = rules
            .map(|rules| format.under(&self.model, &rules))
            .transpose()
            .map_err(Raised::value)?;
        let agent = Agent { model: under.as_ref().unwrap_or(&self.model), level };
        let export =
            py.detach(|| format.export(agent, name.unwrap_or("Awale"))).map_err(Raised::value)?;
        if format == Format::Npm {
            std::fs::create_dir_all(&path)?;
        }
        // A warning can be made to raise, so none comes before all is written.
        let write = |(path, bytes): (PathBuf, _)| OutputFile::check(&path, &[])?.write(bytes);
        let kept = py.detach(|| export.files(&path).map(write).collect::<Result<Vec<_>, _>>())?;
        let warnings = kept
            .iter()
            .flatten()
            .map(ToString::to_string)
            .chain(export.warning.iter().map(ToString::to_string));
        Ok(warnings
            .into_iter()
            .try_for_each(|text| py.import("warnings")?.call_method1("warn", (text,)).map(drop))?)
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

type Pair<T> = (T, T);

/// A row and a number for each position: without the first axis, unless they came as a `batch`.
fn arrays<const N: usize>(
    py: Python<'_>,
    (rows, numbers): (Vec<[f32; N]>, Vec<f32>),
    batch: Option<usize>,
) -> Result<Pair<Bound<'_, PyAny>>> {
    let (rows, numbers) = (matrix(py, rows).into_any(), PyArray1::from_vec(py, numbers).into_any());
    Ok(if batch.is_some() { (rows, numbers) } else { (rows.get_item(0)?, numbers.get_item(0)?) })
}

impl Model {
    fn evaluate(&self, py: Python<'_>, boards: &[[f32; BOARD_LEN]]) -> Result<Vec<Evaluation>> {
        let positions = boards.iter().enumerate().map(|(row, board)| position(row, board));
        let positions = positions.collect::<Result<Vec<_>>>()?;
        let (mut network, mut found) =
            (self.network.clone(), vec![Evaluation::default(); boards.len()]);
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

/// The rows of anything that NumPy reads as `[n, N]` or `[N]`, with `n` if it has that axis.
pub fn rows<const N: usize>(
    name: &str,
    given: &Bound<'_, PyAny>,
) -> Result<(Vec<[f32; N]>, Option<usize>)> {
    let array = given.py().import("numpy")?.call_method1("require", (given, "float32", "CAE"))?;
    let array = array.cast_into::<PyArrayDyn<f32>>().map_err(PyErr::from)?;
    let batch = match *array.shape() {
        [width] if width == N => None,
        [batch, width] if width == N => Some(batch),
        _ => {
            let shape = array.getattr("shape")?;
            return Err(Raised::value(format!(
                "`{name}` must have the shape (n, {N}), not {shape}"
            )));
        }
    };
    Ok((array.to_vec().map_err(Raised::value)?.as_chunks().0.to_vec(), batch))
}

pub fn position(row: usize, board: &[f32; BOARD_LEN]) -> Result<Position> {
    let counts = board.map(|seeds| seeds as u8);
    let position = Position::from_board(counts, Side::South);
    position.filter(|_| counts.map(f32::from) == *board).ok_or_else(|| {
        Raised::value(format!(
            "row {row} of `board` must hold whole seed counts, at most {MAX_SEEDS} in all: {board:?}"
        ))
    })
}

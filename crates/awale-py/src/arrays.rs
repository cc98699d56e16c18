//! NumPy arrays, in and out.

use std::sync::{Arc, Mutex, Weak};

use awale_env::{BOARD_LEN, MAX_SEEDS, Position, ROW, Side};
use numpy::ndarray::ArrayView2;
use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::{Raised, Result};

/// One action for each of so many games, from any array or sequence of integers.
pub fn actions(given: &Bound<'_, PyAny>, games: usize) -> Result<Vec<u8>> {
    let py = given.py();
    let array = match given.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => {
            let array = py.import("numpy")?.call_method1("asarray", (given,))?;
            array.cast_into().map_err(PyErr::from)?
        }
    };
    if array.shape() != [games] {
        let shape = array.getattr("shape")?;
        return Err(Raised::value(format!(
            "actions must have the shape ({games},), one for each game, not {shape}"
        )));
    }
    if !b"iu".contains(&array.dtype().kind()) {
        let problem = format!("actions must have an integer dtype, not {}", array.dtype());
        return Err(PyTypeError::new_err(problem).into());
    }

    let read = |array: &Bound<'_, PyAny>| {
        narrow::<i64>(array).or_else(|| narrow::<i32>(array)).or_else(|| narrow::<u8>(array))
    };
    let narrowed = match read(&array) {
        Some(narrowed) => narrowed,
        None => read(&array.call_method1("astype", ("int64", "C"))?)
            .ok_or_else(|| Raised::value("actions must be a plain array of integers"))?,
    };
    narrowed.or_else(|game| {
        let action = array.get_item(game)?;
        Err(Raised::value(format!("action {action} is illegal in game {game}: actions are 0 to 5")))
    })
}

/// If `array` is one run of `T`, its actions, or the index of the first that is not a pit.
fn narrow<T>(array: &Bound<'_, PyAny>) -> Option<Result<Vec<u8>, usize>>
where
    T: numpy::Element + Copy + Into<i64>,
{
    let array = array.cast::<PyArray1<T>>().ok()?.try_readonly().ok()?;
    let wide = array.as_slice().ok()?.iter().map(|&action| action.into() as u64);
    // Passes without a branch, which the compiler vectorises. Only a refusal looks for its cause.
    let actions: Vec<u8> = wide.clone().map(|action| action as u8).collect();
    let fits = wide.clone().fold(0, |bits, action| bits | action) <= u8::MAX.into();
    if fits && actions.iter().fold(0, |most, &action| action.max(most)) < ROW as u8 {
        return Some(Ok(actions));
    }
    wide.into_iter().position(|action| action >= ROW as u64).map(Err)
}

/// The rows of anything that NumPy reads as `[n, N]` or `[N]`, and whether it has the first axis.
pub fn rows<const N: usize>(name: &str, given: &Bound<'_, PyAny>) -> Result<(Vec<[f32; N]>, bool)> {
    let array = given.py().import("numpy")?.call_method1("require", (given, "float32", "CAE"))?;
    let array = array.cast_into::<PyArrayDyn<f32>>().map_err(PyErr::from)?;
    if array.ndim() > 2 || array.shape().last() != Some(&N) {
        let shape = array.getattr("shape")?;
        return Err(Raised::value(format!("`{name}` must have the shape (n, {N}), not {shape}")));
    }
    Ok((array.to_vec().map_err(Raised::value)?.as_chunks().0.to_vec(), array.ndim() == 2))
}

/// The same for boards, with South to move.
pub fn positions(name: &str, given: &Bound<'_, PyAny>) -> Result<(Vec<Position>, bool)> {
    let position = |(row, board): (usize, &[f32; BOARD_LEN])| {
        let counts = board.map(|seeds| seeds as u8);
        let position = Position::from_board(counts, Side::South);
        position.filter(|_| counts.map(f32::from) == *board).ok_or_else(|| {
            let counts = format!("whole seed counts, at most {MAX_SEEDS} in all");
            Raised::value(format!("row {row} of `{name}` must hold {counts}: {board:?}"))
        })
    };
    let (boards, is_batch) = rows(name, given)?;
    Ok((boards.iter().enumerate().map(position).collect::<Result<_>>()?, is_batch))
}

/// An array that owns these rows.
pub fn matrix<const N: usize>(py: Python<'_>, rows: Vec<[f32; N]>) -> Bound<'_, PyArray2<f32>> {
    let shape = (rows.len(), N);
    let rows = numpy::ndarray::Array2::from_shape_vec(shape, rows.into_flattened());
    rows.expect("whole rows").into_pyarray(py)
}

/// The memory of arrays that Python has let go of. Fresh memory for every step would cost more in
/// page faults than the step itself.
#[derive(Default)]
pub struct Shelf(Arc<Mutex<Vec<Vec<f32>>>>);

impl Shelf {
    const KEPT: usize = 4;

    /// A copy of `rows`, which needs no GIL.
    pub fn copy<const N: usize>(&self, rows: &[[f32; N]]) -> Loan {
        let mut loan = self.lend((rows.len(), N));
        loan.numbers.extend_from_slice(rows.as_flattened());
        loan
    }

    /// The same for `rows` that are zeros unless `filled`, which spares reading those.
    pub fn copy_sparse<const N: usize>(&self, rows: &[[f32; N]], filled: &[bool]) -> Loan {
        let mut loan = self.lend((rows.len(), N));
        loan.numbers.resize(rows.len() * N, 0.0);
        let pairs = loan.numbers.as_chunks_mut().0.iter_mut().zip(rows);
        pairs.zip(filled).filter(|(_, filled)| **filled).for_each(|((to, from), _)| *to = *from);
        loan
    }

    /// A loan that is still to be filled.
    fn lend(&self, shape: (usize, usize)) -> Loan {
        // Never waits, so that a fork while another thread holds the lock does no harm.
        let spare = self.0.try_lock().ok().and_then(|mut spares| spares.pop());
        let mut numbers = spare.unwrap_or_default();
        numbers.clear();
        Loan { numbers, shape, shelf: Arc::downgrade(&self.0) }
    }
}

/// The memory behind one array. It goes back to its shelf when the last view of it has gone.
#[pyclass(frozen, module = "awale._native")]
pub struct Loan {
    numbers: Vec<f32>,
    shape: (usize, usize),
    shelf: Weak<Mutex<Vec<Vec<f32>>>>,
}

impl Loan {
    pub fn into_array(mut self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let (shape, numbers) = (self.shape, self.numbers.as_mut_ptr());
        let owner = Bound::new(py, self)?.into_any();
        // SAFETY: `numbers` points at `shape` numbers on the heap, which `owner` neither moves nor
        // reads until it is dropped, and the array keeps `owner` alive.
        let array = unsafe {
            PyArray2::borrow_from_array(&ArrayView2::from_shape_ptr(shape, numbers), owner)
        };
        Ok(array.into_any().unbind())
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(shelf) = self.shelf.upgrade()
            && let Ok(mut spares) = shelf.try_lock()
            && spares.len() < Shelf::KEPT
        {
            spares.push(std::mem::take(&mut self.numbers));
        }
    }
}

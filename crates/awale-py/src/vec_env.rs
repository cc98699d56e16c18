//! `awale.VecEnv`.

use awale_env::Side;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::{self, Shelf};
use crate::error::{Raised, Result, whole};
use crate::pool::in_parallel;
use crate::starts;

/// Over a gigabyte, with the games' histories.
const MAX_GAMES: usize = 1 << 22;
/// The largest batch that `awale_env` steps without rayon.
const SERIAL_GAMES: usize = 8192;

/// The arrays of one step, with a row for each game. They belong to the caller, and never change.
#[pyclass(frozen, get_all, module = "awale")]
pub struct Step {
    /// float32 `[n, 14]`: the mover's pits, the opponent's, the mover's store, the opponent's.
    board: Py<PyAny>,
    /// float32 `[n, 6]`: 1 for each legal action, else 0.
    legal: Py<PyAny>,
    /// float32 `[n]`: for the player who just moved, 1 for a win, -1 for a loss, else 0.
    reward: Py<PyAny>,
    /// bool `[n]`: whether the game ended. If so, it has already restarted in `board`.
    done: Py<PyAny>,
    /// float32 `[n, 14]`: the last board of a game that is done, as the player who would have moved
    /// next sees it. Other rows are zeros.
    final_board: Py<PyAny>,
    /// int8 `[n]`: who is to move in `board`, 0 for South and 1 for North.
    mover: Py<PyAny>,
}

#[pymethods]
impl Step {
    #[new]
    fn new(
        board: Py<PyAny>,
        legal: Py<PyAny>,
        reward: Py<PyAny>,
        done: Py<PyAny>,
        final_board: Py<PyAny>,
        mover: Py<PyAny>,
    ) -> Self {
        Self { board, legal, reward, done, final_board, mover }
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyTuple>> {
        (&self.board, &self.legal, &self.reward, &self.done, &self.final_board, &self.mover)
            .into_pyobject(py)
    }
}

/// `n` games that are stepped together and restart by themselves.
///
/// Each game begins with `opening_plies` random moves, which `seed` decides.
#[pyclass(module = "awale")]
pub struct VecEnv {
    env: awale_env::VecEnv,
    boards: Shelf,
    masks: Shelf,
}

#[pymethods]
impl VecEnv {
    #[new]
    #[pyo3(signature = (n, rules = "awale", *, opening_plies = 0, seed = 0))]
    fn new(py: Python<'_>, n: i128, rules: &str, opening_plies: i128, seed: i128) -> Result<Self> {
        let rules = rules.parse()?;
        let games = whole("n", n, 1..=MAX_GAMES)?;
        let plies = starts::plies(opening_plies)?;
        let seed = whole("seed", seed, 0..=u64::MAX)?;
        Ok(Self::of(py.detach(|| awale_env::VecEnv::new(rules, games).with_openings(plies, seed))))
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> String {
        self.env.rules().to_string()
    }

    /// Starts every game anew, or from its row of `boards`, `[n, 14]`, with South to move.
    #[pyo3(signature = (boards = None))]
    fn reset(this: &Bound<'_, Self>, boards: Option<&Bound<'_, PyAny>>) -> Result<Step> {
        let starts = boards.map(|boards| arrays::positions("boards", boards)).transpose()?;
        Self::change(this, |env| {
            match starts {
                Some((starts, _)) => env.reset_to(&starts)?,
                None => env.reset(),
            }
            Ok(())
        })
    }

    /// Plays one action, 0 to 5 in the mover's row, in each game. If any is refused, none is played.
    fn step(this: &Bound<'_, Self>, actions: &Bound<'_, PyAny>) -> Result<Step> {
        let games = this.try_borrow().map_err(|_| busy())?.env.len();
        let actions = arrays::actions(actions, games)?;
        Self::change(this, |env| {
            let mut step = || env.step(&actions);
            Ok(if games > SERIAL_GAMES { in_parallel(step)? } else { step() }?)
        })
    }

    fn __len__(&self) -> usize {
        self.env.len()
    }

    fn __repr__(&self) -> String {
        format!("VecEnv({}, rules='{}')", self.env.len(), self.env.rules())
    }

    fn __copy__(&self) -> Self {
        Self::of(self.env.clone())
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.__copy__()
    }
}

impl VecEnv {
    fn of(env: awale_env::VecEnv) -> Self {
        Self { env, boards: Shelf::default(), masks: Shelf::default() }
    }

    /// Changes the games without the GIL, and copies out what they then show.
    fn change(
        this: &Bound<'_, Self>,
        change: impl FnOnce(&mut awale_env::VecEnv) -> Result<()> + Send,
    ) -> Result<Step> {
        let (py, mut this) = (this.py(), this.try_borrow_mut().map_err(|_| busy())?);
        let Self { env, boards, masks } = &mut *this;
        let [board, legal, final_board] = py.detach(|| -> Result<_> {
            change(env)?;
            Ok([
                boards.copy(env.boards()),
                masks.copy(env.masks()),
                boards.copy_sparse(env.final_boards(), env.done()),
            ])
        })?;
        let movers = env.positions().map(|position| i8::from(position.mover() == Side::North));
        Ok(Step {
            board: board.into_array(py)?,
            legal: legal.into_array(py)?,
            reward: PyArray1::from_slice(py, env.rewards()).into_any().unbind(),
            done: PyArray1::from_slice(py, env.done()).into_any().unbind(),
            final_board: final_board.into_array(py)?,
            mover: PyArray1::from_iter(py, movers).into_any().unbind(),
        })
    }
}

fn busy() -> Raised {
    Raised::runtime("another thread is stepping this VecEnv: give each thread its own")
}

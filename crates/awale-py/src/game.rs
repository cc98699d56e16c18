//! `awale.Game`.

use awale_env::{BOARD_LEN, End, Move, Position, ROW, Side, Winner, spec};
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};

use crate::drawing::{caption, pixels, svg};
use crate::error::{Raised, Result};

const SIDES: [(&str, Side); 2] = [("south", Side::South), ("north", Side::North)];

/// One game with its history, from the usual start or a FEN, after any `moves` such as "FfBe".
#[pyclass(module = "awale")]
pub struct Game(pub awale_env::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (rules = "awale", fen = None, moves = ""))]
    fn new(rules: &str, fen: Option<&str>, moves: &str) -> Result<Self> {
        let mut game = match fen {
            Some(fen) => awale_env::Game::from_fen(rules.parse()?, fen)?,
            None => awale_env::Game::new(rules.parse()?),
        };
        game.play_moves(moves)?;
        Ok(Self(game))
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The position. In a finished game, the seeds have been swept.
    #[getter]
    fn fen(&self) -> String {
        self.0.position().to_string()
    }

    /// The moves played so far, as letters.
    #[getter]
    fn moves(&self) -> String {
        self.0.move_list()
    }

    /// "south" or "north".
    #[getter]
    fn mover(&self) -> &'static str {
        self.0.mover().name()
    }

    /// float32 `[14]`: the mover's pits, the opponent's, the mover's store, the opponent's.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, &self.0.position().board().map(f32::from))
    }

    /// float32 `[6]`: 1 for each legal action, else 0.
    #[getter]
    fn legal<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, &self.0.legal_moves().mask())
    }

    /// The legal actions; none in a finished game.
    #[getter]
    fn actions(&self) -> Vec<usize> {
        self.0.legal_moves().iter().map(Move::index).collect()
    }

    /// The seeds that South and North have captured.
    #[getter]
    fn stores(&self) -> (u8, u8) {
        SIDES.map(|(_, side)| self.0.position().store(side)).into()
    }

    /// "majority", "no_moves" or "cycle"; None while the game is on.
    #[getter]
    fn end(&self) -> Option<&'static str> {
        self.0.end().map(End::name)
    }

    /// "south", "north" or "draw"; None while the game is on.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.winner().map(Winner::name)
    }

    /// The same as `board`, as "south" or "north" sees it.
    fn board_of<'py>(&self, py: Python<'py>, side: &str) -> Result<Bound<'py, PyArray1<f32>>> {
        let side = spec::choice("side", side, &SIDES)?;
        Ok(PyArray1::from_slice(py, &board_of(self.0.position(), side)))
    }

    /// Plays an action, 0 to 5, or letters such as "FfBe". If any is illegal, none is played.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> Result<()> {
        match r#move.cast::<PyString>() {
            Ok(letters) => Ok(self.0.play_moves(&letters.to_cow()?)?),
            Err(_) => Ok(self.0.play(action(r#move)?)?),
        }
    }

    /// Takes back the last move, and returns its action.
    fn undo(&mut self) -> Result<usize> {
        self.0.undo().map(Move::index).ok_or_else(|| Raised::value("there is no move to undo"))
    }

    /// The same game, to play on without changing this one.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __getnewargs__(&self) -> (String, String, String) {
        (self.rules(), self.0.start().to_string(), self.moves())
    }

    fn __repr__(&self) -> String {
        let (rules, fen, moves) = self.__getnewargs__();
        format!("Game('{rules}', fen='{fen}', moves='{moves}')")
    }

    fn __str__(&self) -> String {
        format!("{}\n{}", self.0.position().diagram(), caption(&self.0))
    }

    fn _repr_svg_(&self) -> String {
        svg::svg(&self.0)
    }

    fn _pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        PyArray1::from_vec(py, pixels::pixels(&self.0)).reshape(pixels::SHAPE)
    }
}

/// The pit that a Python integer names.
pub fn action(given: &Bound<'_, PyAny>) -> Result<Move> {
    let expected = || {
        let given = spec::excerpt(&format!("{given:?}"));
        format!("a move is an integer from 0 to 5 or a pit's letter, not {given}")
    };
    match given.extract::<i128>() {
        Ok(index) if !given.is_instance_of::<PyBool>() => {
            index.try_into().ok().and_then(Move::new).ok_or_else(|| Raised::value(expected()))
        }
        _ => Err(PyTypeError::new_err(expected()).into()),
    }
}

pub fn board_of(position: Position, side: Side) -> [f32; BOARD_LEN] {
    let mut board = position.board();
    if side != position.mover() {
        board[..2 * ROW].rotate_left(ROW);
        board.swap(2 * ROW, 2 * ROW + 1);
    }
    board.map(f32::from)
}

//! Self-play as data, for a caller's own learner.

use awale_env::{BOARD_LEN, Move, Moves, Outcome, Position, ROW};
use awale_search::Forecast;

/// A position that self-play searched, and what came of it. All of it is the mover's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// The position.
    pub position: Position,
    /// Its legal moves.
    pub legal: Moves,
    /// The search's probabilities: the trainer's target for the policy.
    pub policy: [f32; ROW],
    /// The trainer's target for the value, which blends the later search values and the result.
    pub value: f32,
    /// The search's own value.
    pub search_value: f32,
    /// The trainer's targets for the draw and the lead, blended as the value's is.
    pub(super) forecast: Forecast,
    /// How the game ended.
    pub result: Outcome,
    /// The final lead in seeds, or the one that a table expects if it ended the game.
    pub lead: i8,
    /// The move that was played.
    pub action: Move,
    /// The game's number.
    pub game: u64,
    /// The plies before it, with the random ones of the opening.
    pub ply: u32,
}

/// One field of every row, as the front ends give it out.
pub struct Column {
    /// That of the field, but `board` for the position.
    pub name: &'static str,
    /// The rows, and then the numbers in each if it has several.
    pub shape: Vec<usize>,
    /// Row by row.
    pub numbers: Numbers,
}

/// What a [`Column`] holds.
pub enum Numbers {
    /// Measures.
    Floats(Vec<f32>),
    /// Counts.
    Integers(Vec<i64>),
}

impl Row {
    /// What a row takes in [`Row::columns`].
    pub(super) const BYTES_IN_COLUMNS: usize = 4 * (BOARD_LEN + 2 * ROW + 4) + 8 * 3;

    /// Each public field of all `rows`.
    pub fn columns(rows: &[Self]) -> [Column; 10] {
        let integers = |name, read: fn(&Self) -> i64| Column {
            name,
            shape: vec![rows.len()],
            numbers: Numbers::Integers(rows.iter().map(read).collect()),
        };
        [
            floats("board", rows, |row| row.position.board().map(f32::from)),
            floats("legal", rows, |row| row.legal.mask()),
            floats("policy", rows, |row| row.policy),
            floats("value", rows, |row| [row.value]),
            floats("search_value", rows, |row| [row.search_value]),
            floats("result", rows, |row| [row.result.value()]),
            floats("lead", rows, |row| [row.lead.into()]),
            integers("action", |row| row.action.index() as i64),
            integers("game", |row| row.game as i64),
            integers("ply", |row| row.ply.into()),
        ]
    }
}

fn floats<const N: usize>(
    name: &'static str,
    rows: &[Row],
    read: impl Fn(&Row) -> [f32; N],
) -> Column {
    let shape = if N == 1 { vec![rows.len()] } else { vec![rows.len(), N] };
    let numbers = Numbers::Floats(Vec::from_iter(rows.iter().map(read)).into_flattened());
    Column { name, shape, numbers }
}

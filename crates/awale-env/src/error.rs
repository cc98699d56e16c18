use crate::End;

/// Why rules, a position, a move or an instruction set were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A name or an option that is unknown, malformed or out of range: see [`crate::spec`].
    #[error("{0}")]
    BadSetting(String),
    /// A position that is malformed, or that the rules cannot hold or start from.
    #[error("{0}")]
    BadPosition(String),
    /// A move that the mover cannot play.
    #[error("illegal move `{letter}` at ply {ply}: {reason}; the legal moves are {legal}")]
    IllegalMove {
        /// The move as given.
        letter: char,
        /// Its number in the game, from 1.
        ply: usize,
        /// Which rule forbids it.
        reason: &'static str,
        /// The letters of the legal moves.
        legal: String,
    },
    /// A move after the end of the game.
    #[error("illegal move `{letter}` at ply {ply}: the game is already over ({end})")]
    GameOver {
        /// The move as given.
        letter: char,
        /// Its number in the game, from 1.
        ply: usize,
        /// How the game ended.
        end: End,
    },
    /// A batch that was not given one action, or one position, for each game.
    #[error("{0}")]
    BatchLength(String),
    /// An illegal action in a batch.
    #[error("action {action} is illegal in game {game}: the legal actions are {legal:?}")]
    IllegalAction {
        /// The game's index in the batch.
        game: usize,
        /// The action given.
        action: u8,
        /// The legal actions.
        legal: Vec<usize>,
    },
}

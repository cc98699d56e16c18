use crate::End;

/// Why rules, a position, a move or an instruction set were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A name that is not one of those allowed. Build it with [`crate::spec::unknown`].
    #[error("unknown {kind} `{name}`: {hint}")]
    UnknownName {
        /// What was being named, such as `preset`.
        kind: String,
        /// The name as given.
        name: String,
        /// The nearest right name, and the others.
        hint: String,
    },
    /// An option whose value is missing, malformed or out of range.
    #[error("`{key}` must be {expected}, not `{value}`")]
    BadValue {
        /// The option.
        key: String,
        /// The value as given.
        value: String,
        /// What would be accepted.
        expected: String,
    },
    /// An option written without `=`.
    #[error("option `{0}` has no value: write options as key=value, separated by commas")]
    MissingValue(String),
    /// A position that is malformed or that the rules cannot hold.
    #[error("impossible position `{text}`: {reason}")]
    BadPosition {
        /// The position as given.
        text: String,
        /// What is wrong with it.
        reason: String,
    },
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
    /// A batch of actions of the wrong length.
    #[error("expected one action for each of the {games} games, got {actions}")]
    BatchLength {
        /// Games in the batch.
        games: usize,
        /// Actions given.
        actions: usize,
    },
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
    /// A batch of positions of the wrong length.
    #[error("expected one position for each of the {games} games, got {positions}")]
    StartsLength {
        /// Games in the batch.
        games: usize,
        /// Positions given.
        positions: usize,
    },
    /// A position that a game of a batch cannot start from.
    #[error("game {game} cannot start: {cause}")]
    BadStart {
        /// The game's index in the batch.
        game: usize,
        /// What is wrong with the position.
        cause: Box<Error>,
    },
    /// An instruction set that this processor lacks.
    #[error("this processor cannot run {name}; it has {available}")]
    UnavailableSimd {
        /// The one asked for.
        name: &'static str,
        /// The names of those that it can run.
        available: String,
    },
}

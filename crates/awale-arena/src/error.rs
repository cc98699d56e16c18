use std::path::PathBuf;

pub(crate) const MAX_PLAYERS: usize = 500;

/// Why a player could not be made or a match could not be played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A bad name, option, position or move.
    #[error(transparent)]
    Input(#[from] awale_env::Error),
    /// A model that cannot be used.
    #[error(transparent)]
    Model(#[from] awale_net::Error),
    /// Settings or files that cannot serve for what was asked.
    #[error("{0}")]
    Setup(String),
    /// A move was asked for in a finished game.
    #[error("the game is over, so there is no move to find")]
    GameOver,
    /// The player could not give a legal move. In a match it loses that game, and plays the next.
    #[error("{0}")]
    Forfeit(String),
    /// A game of a file that cannot be read.
    #[error("{}: {cause}", path.display())]
    Record {
        /// The file.
        path: PathBuf,
        /// Where, and why.
        cause: Box<awale_env::record::Error>,
    },
    /// A player that was to judge moves, and only named one.
    #[error("the player gave no score, so its moves cannot be compared")]
    NoScore,
    /// A player from outside this crate failed.
    #[error(transparent)]
    Player(Box<dyn std::error::Error + Send + Sync>),
    /// An endgame table that cannot be used.
    #[error(transparent)]
    Table(#[from] awale_table::Error),
    /// A name that is neither a kind of player nor like a path.
    #[error("{0}, or the path of a run or a model")]
    UnknownPlayer(awale_env::Error),
    /// A player written in more than so many bytes.
    #[error("a player's name and options can have {0} bytes at most")]
    NameTooLong(usize),
    /// An outside engine without `cmd`.
    #[error("an outside engine needs its command, as in uci:cmd=./engine,ms=50")]
    NoCommand,
    /// A command that did not start, did not answer `uci`, or does not offer an option's value.
    #[error("the engine `{command}` {fault}; `cmd` must run a UCI engine that takes its options")]
    NotAnEngine {
        /// The start of the command.
        command: String,
        /// What it did instead.
        fault: String,
    },
    /// A file or a folder that cannot be read.
    #[error(transparent)]
    File(#[from] awale_system::Error),
    /// A tournament of so many players, which is too few or too many.
    #[error("a tournament takes 2 to {MAX_PLAYERS} players, not {0}")]
    PlayerCount(usize),
}

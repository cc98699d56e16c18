use std::path::PathBuf;

use awale_env::Rules;

use crate::{PlayerSpec, Sprt, Tournament};

/// Why a player could not be made or a match could not be played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A bad name, option, position or move.
    #[error(transparent)]
    Input(#[from] awale_env::Error),
    /// A model that cannot be used.
    #[error(transparent)]
    Model(#[from] awale_net::Error),
    /// Settings that make no sense together.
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
        cause: awale_env::record::Error,
    },
    /// A file that was to hold games.
    #[error("{} holds no games; it should be OGN, or a list such as FfBe on each line", .0.display())]
    NoGames(PathBuf),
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
    /// A player written in more than [`PlayerSpec::MAX_BYTES`].
    #[error("a player's name and options can have {} bytes at most", PlayerSpec::MAX_BYTES)]
    NameTooLong,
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
    /// A folder that holds no saved model.
    #[error("{} holds no checkpoints; name the folder of a training run", .0.display())]
    NoCheckpoints(PathBuf),
    /// A match with more pairs than there are openings.
    #[error(
        "`{rules}` does not have {wanted} different openings of {plies} plies or more; \
         ask for fewer games or fewer opening plies"
    )]
    TooFewOpenings {
        /// The rules in force.
        rules: Rules,
        /// The openings needed.
        wanted: usize,
        /// The least plies asked for.
        plies: u32,
    },
    /// Hypotheses that are out of order or out of range.
    #[error(
        "an SPRT needs two Elo differences from -{most} to {most}, the lower first, \
         as in 0,10; not {elo0},{elo1}",
        most = Sprt::MAX_ELO
    )]
    SprtBounds {
        /// The first given.
        elo0: f64,
        /// The second given.
        elo1: f64,
    },
    /// A tournament of so many players, which is too few or too many.
    #[error("a tournament takes 2 to {most} players, not {0}", most = Tournament::MAX_PLAYERS)]
    PlayerCount(usize),
    /// A table too small to test anyone on.
    #[error(
        "no game of the baseline reached a position of up to {seeds} seeds where a move matters; \
         solve a table with more seeds"
    )]
    TableTooSmall {
        /// The table's seeds.
        seeds: u8,
    },
}

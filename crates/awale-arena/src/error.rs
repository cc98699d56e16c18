/// Why a player could not be made or a match could not be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A bad name, option, position or move.
    #[error(transparent)]
    Input(#[from] awale_env::Error),
    /// A model that cannot be used.
    #[error(transparent)]
    Model(#[from] awale_net::Error),
    /// A player, or settings of a match, that make no sense.
    #[error("{0}")]
    Setup(String),
    /// A move was asked for in a finished game.
    #[error("the game is over, so there is no move to find")]
    GameOver,
    /// The player could not give a legal move. In a match it loses that game, and plays the next.
    #[error("{0}")]
    Forfeit(String),
    /// Game records that cannot be read.
    #[error("{0}")]
    Record(String),
    /// A player from outside this crate failed.
    #[error(transparent)]
    Player(Box<dyn std::error::Error + Send + Sync>),
}

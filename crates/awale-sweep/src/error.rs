use std::path::PathBuf;

/// Why a sweep could not start or go on. The failure of one run is not among these.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A sweep file that is malformed.
    #[error("{0}")]
    Setup(String),
    /// The stop flag was raised.
    #[error("interrupted")]
    Interrupted,
    /// A sweep file or a config that could not be read.
    #[error(transparent)]
    Config(#[from] awale_train::Error),
    /// A player or a match of the rating failed.
    #[error(transparent)]
    Arena(#[from] awale_arena::Error),
    /// A file that could not be read or written, or a folder that is in use.
    #[error(transparent)]
    File(#[from] awale_system::Error),
    /// This folder was to hold the sweep.
    #[error("{} holds a single run", .0.display())]
    SingleRun(PathBuf),
    /// A run was trained under other settings, and so would not compare with the others.
    #[error(
        "{} was trained with `{key}` = {old}, and the sweep now asks for {new}",
        folder.display()
    )]
    OtherSettings { folder: PathBuf, key: String, old: String, new: String },
}

impl From<awale_env::Error> for Error {
    fn from(error: awale_env::Error) -> Self {
        Self::Setup(error.to_string())
    }
}

use std::io;
use std::path::{Path, PathBuf};

/// Why a sweep could not start or go on. The failure of one run is not among these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A sweep file that is malformed, or a folder that does not fit it.
    #[error("{0}")]
    Setup(String),
    /// A file that could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The stop flag was raised.
    #[error("interrupted")]
    Interrupted,
    /// A sweep file or a config that could not be read.
    #[error(transparent)]
    Config(#[from] awale_train::Error),
    /// A player or a match of the rating failed.
    #[error(transparent)]
    Arena(#[from] awale_arena::Error),
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn write(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

impl From<awale_env::Error> for Error {
    fn from(error: awale_env::Error) -> Self {
        Self::Setup(error.to_string())
    }
}

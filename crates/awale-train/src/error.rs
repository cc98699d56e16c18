use std::io;
use std::path::{Path, PathBuf};

/// Why training could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config that is malformed, or that this machine cannot run.
    #[error("{0}")]
    Config(String),
    /// A run's folder that is in use, damaged, or not what was asked for.
    #[error("{0}")]
    Run(String),
    /// A file that could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, such as `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The loss has exploded, or a weight is no longer a finite number.
    #[error(
        "training diverged: the loss is huge or not finite. The last saved model is untouched; \
         resume with a lower learner.learning_rate"
    )]
    Diverged,
    /// The stop flag was raised.
    #[error("interrupted")]
    Interrupted,
    /// A player or a match of the periodic evaluation failed.
    #[error(transparent)]
    Arena(#[from] awale_arena::Error),
    /// A source of games from outside this crate failed.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

impl From<awale_env::Error> for Error {
    fn from(error: awale_env::Error) -> Self {
        Self::Config(error.to_string())
    }
}

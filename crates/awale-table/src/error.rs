use std::io;
use std::path::{Path, PathBuf};

/// Why a table could not be solved or used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("cannot {action} the table {}: {cause}", path.display())]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file that is not a whole and unaltered table, or one for other rules than those in force.
    #[error("{0}")]
    Unusable(String),
    /// A solve would have replaced something that is not its own.
    #[error("{0}")]
    Occupied(String),
    /// A solve that the rules, the format, the disk or the memory have no room for.
    #[error("cannot solve {seeds} seeds: {problem}")]
    TooLarge {
        /// The seeds asked for.
        seeds: u8,
        /// What is lacking, and the mend.
        problem: String,
    },
    /// The observer stopped a solve. Its finished layers are kept.
    #[error("the solve was stopped; run it again to carry on from the last finished seed count")]
    Stopped,
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

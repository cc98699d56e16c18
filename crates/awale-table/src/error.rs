use std::io;
use std::path::{Path, PathBuf};

use awale_env::Rules;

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
    /// A file that is not a whole and unaltered table.
    #[error("cannot use the table {}: {problem}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong, and the mend.
        problem: String,
    },
    /// A table was asked to serve under rules that are not its own.
    #[error(
        "the table {} is for the rules `{solved}`, not `{wanted}`; \
         use its rules, or solve a table for these",
        path.display()
    )]
    OtherRules {
        /// The file.
        path: PathBuf,
        /// The table's rules.
        solved: Rules,
        /// The rules in force.
        wanted: Rules,
    },
    /// A solve would have replaced something that is not its own.
    #[error("{} is in the way: {what}; choose another name, or remove it", path.display())]
    Occupied {
        /// The file.
        path: PathBuf,
        /// What it holds.
        what: String,
    },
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

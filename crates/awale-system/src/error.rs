use std::io;
use std::path::{Path, PathBuf};

/// Why a file or a folder could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// What was tried, such as `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file that is not in its format.
    #[error("cannot read {}: {problem}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// Another process holds a folder's lock.
    #[error("{} is in use by another {user}", folder.display())]
    InUse {
        /// The folder.
        folder: PathBuf,
        /// What kind of process it is, such as `trainer`.
        user: &'static str,
    },
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    /// For `map_err`: names the file that has a problem.
    pub fn malformed(path: &Path) -> impl FnOnce(String) -> Self {
        move |problem| Self::Malformed { path: path.to_owned(), problem }
    }
}

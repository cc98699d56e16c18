use std::io;
use std::path::{Path, PathBuf};

/// Why a file or a folder could not be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The system refused.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// A file that is not in its format.
    #[error("cannot read {}: {problem}", path.display())]
    Malformed { path: PathBuf, problem: String },
    /// Another process holds a folder's lock.
    #[error("{} is in use by another {user}", folder.display())]
    InUse { folder: PathBuf, user: &'static str },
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

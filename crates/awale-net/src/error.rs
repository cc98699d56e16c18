use std::io;
use std::path::PathBuf;

/// Why a model could not be built or read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Layer sizes, weights or bytes that no model can have.
    #[error("{0}")]
    Invalid(String),
    /// A file that could not be read.
    #[error("cannot read the model {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

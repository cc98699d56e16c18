use std::io;
use std::path::PathBuf;

/// Why a model could not be built, read or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Layer sizes or weights that no model can have.
    #[error("{0}")]
    Architecture(String),
    /// Bytes that are not a whole model file of a known version.
    #[error("{0}")]
    Format(String),
    /// A file that could not be read.
    #[error("cannot read the model {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file that was read, and holds no usable model.
    #[error("cannot use the model {}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// An instruction set that this processor lacks.
    #[error(transparent)]
    Simd(awale_env::Error),
}

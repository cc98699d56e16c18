use std::path::PathBuf;

/// Why a run's folder, or an output, was refused.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A file that could not be read or written, or a folder that is in use.
    #[error(transparent)]
    System(#[from] awale_system::Error),
    /// A new run was to start in this folder.
    #[error("{} already holds a run", .0.display())]
    HoldsRun(PathBuf),
    /// The run in this folder has lost what it would resume from.
    #[error("{} already holds a run, without its resume/state.bin", .0.display())]
    NoState(PathBuf),
    /// A run was to start in this folder.
    #[error("{} holds a sweep", .0.display())]
    HoldsSweep(PathBuf),
    /// An output that is also an input.
    #[error(
        "writing {} would replace {}, which this command needs; name another file",
        output.display(),
        input.display()
    )]
    ReplacesInput { output: PathBuf, input: PathBuf },
    /// An output that is one of a run's own files.
    #[error(
        "writing {} would replace a file of the run in {}; name another file",
        output.display(),
        run.display()
    )]
    ReplacesRunFile { output: PathBuf, run: PathBuf },
}

use std::path::{Path, PathBuf};

use itertools::Itertools;

/// Why training could not start or go on.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// A config that is malformed, or that this machine cannot run.
    #[error("{0}")]
    Config(String),
    /// Bytes that are not games.
    #[error("{0}")]
    Run(String),
    /// A file that could not be read or written, or a folder that is in use.
    #[error(transparent)]
    File(#[from] awale_system::Error),
    /// A file of `learner.data` that cannot be learnt from.
    #[error("cannot learn from {}: {problem}", path.display())]
    Data { path: PathBuf, problem: String },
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
    /// A folder that does not hold what was asked for.
    #[error(transparent)]
    Folder(awale_run::Error),
    /// A file that a run resumes from is not as it was written.
    #[error("cannot resume from {}, which is damaged or too new: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// This file holds games, but not those that the run played.
    #[error(
        "cannot resume from {}, which holds the games of another run; restore this run's own",
        .0.display()
    )]
    ForeignGames(PathBuf),
    /// Keys that cannot change on resuming, each with its old and new value.
    #[error(
        "cannot change {} on resuming: keep the run's own values, or start a new run in another \
         folder",
        listed(.0)
    )]
    FixedKeys(Vec<[String; 3]>),
    /// An unfinished run was to end before the iteration that it has reached.
    #[error("cannot lower `iterations` to {wanted}: the run has done {done} of its {planned}")]
    FewerIterations { wanted: u64, done: u64, planned: u64 },
    /// An unfinished run was to follow a `timed` schedule that is over already.
    #[error(
        "`max_seconds` is the whole length of a timed run, and this one has had {spent} s: give \
         more than that, not {wanted}"
    )]
    FewerSeconds { wanted: f64, spent: f64 },
}

fn listed(changes: &[[String; 3]]) -> String {
    changes.iter().map(|[key, old, new]| format!("`{key}` from {old} to {new}")).join(", ")
}

impl Error {
    /// For `map_err`: names the file that cannot be resumed from.
    pub(crate) fn damaged<P: ToString>(path: &Path) -> impl FnOnce(P) -> Self {
        move |problem| Self::Damaged { path: path.to_owned(), problem: problem.to_string() }
    }
}

impl From<awale_run::Error> for Error {
    fn from(error: awale_run::Error) -> Self {
        match error {
            awale_run::Error::System(error) => Self::File(error),
            other => Self::Folder(other),
        }
    }
}

impl From<awale_system::toml_file::Problem> for Error {
    fn from(problem: awale_system::toml_file::Problem) -> Self {
        Self::Config(problem.to_string())
    }
}

impl From<awale_env::Error> for Error {
    fn from(error: awale_env::Error) -> Self {
        Self::Config(error.to_string())
    }
}

//! The folder of an Awale training run: its layout, its metrics, and when it is finished.
//!
//! The trainer writes a folder through this crate, and everything else reads it through
//! [`RunFolder`]. Nothing here destroys what it cannot make again: it keeps a file aside, or refuses.
//!
//! ```
//! use awale_run::{OutputFile, RunFolder};
//!
//! # let folder = tempfile::tempdir()?;
//! let run = RunFolder::new(folder.path());
//! std::fs::write(run.config(), "iterations = 2")?;
//! std::fs::write(run.metrics(), "iteration,games\n2,\"1,300\"\n1,650\n")?;
//!
//! assert_eq!(run.read_metrics()?.last("games"), Some(1300.0));
//! assert!(OutputFile::check(&run.model(), &[]).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod folder;
mod metrics;
mod metrics_log;
mod output;
mod plan;
mod series;

pub use error::Error;
pub use folder::{RunFolder, SWEEP_LOCK, model_file};
pub use metrics::{MetricsTable, RATING_ANCHOR};
pub use metrics_log::MetricsLog;
pub use output::{GrowingFile, OutputFile};
pub use plan::Plan;
pub use series::{CHECKPOINTS, EVENTS, ROUNDS, SELVES, Series};

//! Grids of Awale training runs, rated on one scale.
//!
//! ```
//! use std::sync::Arc;
//!
//! use awale_sweep::Sweep;
//!
//! let folder = tempfile::tempdir()?;
//! let file = folder.path().join("search.toml");
//! let text = "base = 'smoke'\nset.iterations = 1\ngrid.search.simulations = [2, 4]\nrating.games = 2";
//! std::fs::write(&file, text)?;
//!
//! let (sweep, stop) = (Sweep::open(&file, Some(folder.path()))?, Arc::default());
//! let failures = sweep.train(1, &stop, |_, _| ())?;
//! let results = sweep.conclude(&failures, &stop, |_, _| ())?;
//! assert_eq!(results.points[1].name, "search.simulations=4");
//! assert!(folder.path().join("report.html").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod grid;
mod ledger;
mod outputs;
mod rating;
mod results;
mod run;
mod seeds;
mod sweep;

pub use error::Error;
pub use results::{PointResult, Results, RunResult};
pub use run::{Run, advance};
pub use sweep::{Event, Failures, Sweep};

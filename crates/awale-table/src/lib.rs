//! Endgame tables for Awale: solve, store and probe.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use awale_env::{Game, Outcome, Rules};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("awari.table");
//! // Later, `Table::open(path)` gives the same table.
//! let table = awale_table::solve(Rules::AWARI, 4, path, |_| ControlFlow::Continue(()))?;
//!
//! let game = Game::from_fen(Rules::AWARI, "0-0-0-0-0-1-1-0-0-0-0-1-23-22-S")?;
//! assert!(table.bounds(game.position()).unwrap().exact().is_some());
//! assert_eq!(table.proven(&game), Some(Outcome::Win));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A board's *value* is the mover's future captures minus the opponent's, with best play and no
//! history. Its *layer* is the boards with as many seeds: only a capture leaves a layer, and no
//! position from before a capture can come back.

mod census;
mod claim;
mod entry;
mod error;
mod format;
mod index;
mod solve;
mod table;
mod verdict;

pub use census::Census;
pub use entry::Bounds;
pub use error::Error;
pub use solve::{Progress, solve};
pub use table::Table;
pub use verdict::Verdict;

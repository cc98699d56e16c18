//! Awale players, matches between them, and the statistics of those matches.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use awale_arena::{Contender, Match};
//! use awale_env::Rules;
//!
//! let (minimax, random) = (Contender::load("minimax:depth=4")?, Contender::load("random")?);
//! let result = Match::new(Rules::ABAPA, 20).play(&minimax, &random, |_| ControlFlow::Continue(()))?;
//! assert!(result.pentanomial.score() > 0.9);
//! # Ok::<(), awale_arena::Error>(())
//! ```

pub mod accuracy;
mod analysis;
mod budget;
mod contender;
mod error;
mod matches;
mod player;
mod player_spec;
mod players;
mod record_file;
mod review;
mod scale;
mod search_options;
mod stats;
mod syntax;
mod team;
mod tournament;
mod uci;

pub use analysis::{Analysis, AnalysisView, MoveAnalysis};
pub use budget::{Budget, Clock};
pub use contender::{Contender, rules_for};
pub use error::Error;
pub use matches::{LADDER, Match, MatchResult, MatchSummary, Pair, record_of};
pub use player::{Player, PlayerFactory, Request, think_aloud};
pub use player_spec::{PlayerSpec, load_model};
pub use record_file::RecordFile;
pub use review::{ReviewedMove, review};
pub use search_options::SearchOptions;
pub use stats::{EloModel, Hypothesis, Pentanomial, Rating, Ratings, Sprt, SprtVerdict};
pub use tournament::{Standing, Standings, Tournament, find_anchor};
#[cfg(fuzzing)]
pub use uci::Info;
pub use uci::serve_uci;

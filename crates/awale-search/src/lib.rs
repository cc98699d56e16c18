//! Tree search for Awale: Gumbel AlphaZero and PUCT over any [`Evaluator`], and alpha-beta.
//!
//! ```
//! use awale_env::{Game, Outcome, Rules, random::stream};
//! use awale_search::{Mcts, Puct, Rollout};
//!
//! let game = Game::from_fen(Rules::AWALE, "1-0-0-0-0-5-1-2-1-2-1-4-15-16-S")?;
//! let mut evaluator = Rollout::new(Rules::AWALE, stream(1, &[0]));
//! let mut search = Mcts::new(Puct::default());
//! let decision = search.search(&game, &mut evaluator, 200, &mut stream(1, &[1])).unwrap();
//! assert_eq!(decision.best.letter(game.mover()), 'F');
//! assert_eq!(decision.proof, Some(Outcome::Win));
//! # Ok::<(), awale_env::Error>(())
//! ```
//!
//! Values run from -1 to 1 and are the mover's. Nothing here reads a clock.

mod cache;
mod endgames;
mod evaluator;
mod lanes;
mod level;
mod mcts;
mod minimax;
mod rollout;
mod settings;
pub mod tuning;

pub use cache::Cached;
pub use endgames::Endgames;
pub use evaluator::{BatchEvaluator, Evaluation, Evaluator, Forecast};
pub use level::Level;
pub use mcts::{Decision, Mcts, MoveStats, Seat, search_many};
pub use minimax::{Minimax, Score, Variation};
pub use rollout::Rollout;
pub use settings::{Algorithm, Gumbel, Puct, Setting};

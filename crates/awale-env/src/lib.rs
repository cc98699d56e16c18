//! The rules of Awale (Oware) in every variant, a game with its history, and a batched environment.
//!
//! ```
//! use awale_env::{Game, Rules};
//!
//! let rules: Rules = "awale:max_capture_pits=5".parse()?;
//! let mut game = Game::from_fen(rules, "1-0-0-0-0-5-1-2-1-2-1-4-15-16-S")?;
//! assert_eq!(game.legal_moves().letters(game.mover()), "AF");
//!
//! game.play_moves("F")?;
//! assert_eq!(game.position().to_string(), "1-0-0-0-0-0-0-0-0-0-0-4-27-16-N");
//! assert_eq!(game.winner().unwrap().name(), "south");
//! # Ok::<(), awale_env::Error>(())
//! ```
//!
//! # Point of view
//!
//! Boards, moves, values and outcomes are the *mover's*: pit 0 is the first pit of whoever is to
//! play, and a positive value is good for them. Only notation speaks of South and North.

mod batch;
mod error;
mod game;
mod history;
mod lookahead;
mod moves;
mod notation;
mod outcome;
mod perft;
mod play;
mod position;
pub mod random;
pub mod record;
mod rules;
mod simd;
mod sowing;
pub mod spec;

pub use batch::VecEnv;
pub use error::Error;
pub use game::Game;
pub use lookahead::{Lookahead, Worths};
pub use moves::{Move, Moves, Side};
pub use outcome::{End, Outcome, Status, Winner};
pub use perft::{MAX_PERFT_DEPTH, perft};
pub use position::Position;
pub use rules::{Cycle, GrandSlam, OverLimit, Rules};
pub use simd::{Dispatch, Simd};

/// Pits in a row, which is also the number of actions.
pub const ROW: usize = 6;
/// Numbers in a board: the mover's pits, the opponent's, the mover's store, the opponent's.
pub const BOARD_LEN: usize = 14;
/// Seeds in the largest game.
pub const MAX_SEEDS: u8 = 96;
/// The fewest plies in which a position can come back.
///
/// A pit that receives a seed must be emptied before its count can return, and emptying it sows
/// the next pit. So a cycle plays all twelve pits.
pub const SHORTEST_CYCLE: usize = 12;

//! Pairs of games between two contenders, played in parallel and counted in order.

mod boards;
mod openings;
mod pair;
mod play;
mod result;
mod tally;

pub use self::pair::{Pair, record_of};
pub use self::play::Match;
pub use self::result::{MatchResult, MatchSummary};

/// The baselines that a player meets when no opponent is named, weakest first.
pub const LADDER: [&str; 6] = [
    "random",
    "greedy",
    "minimax:depth=2",
    "minimax:depth=4",
    "minimax:depth=6",
    "minimax:depth=8",
];

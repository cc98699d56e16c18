use std::fmt::Debug;

use awale_env::{Position, Rules};

/// Knows the results of positions with few seeds, as an endgame table does.
pub trait Endgames: Debug + Send + Sync {
    /// The most seeds in play of any position that it knows under `rules`: 0 if it knows none.
    fn reach(&self, rules: &Rules) -> u8;

    /// The lead that the mover can expect to end with, if its sign is proven.
    ///
    /// The game goes on in `position`, which is within reach. `earlier` gives every position
    /// before it, newest first: a result that repeating one of them could change is not proven.
    fn final_lead(
        &self,
        position: Position,
        earlier: &mut dyn Iterator<Item = Position>,
    ) -> Option<i32>;
}

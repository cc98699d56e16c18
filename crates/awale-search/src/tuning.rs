//! The constants of the tree search that the C export shares.

/// A burst has one simulation, and another for every so many visits that its move has had.
pub const VISITS_PER_SIMULATION: u32 = 16;
/// The most simulations in a burst.
pub const LONGEST_BURST: u32 = 1024;
/// A node's forecast speaks for all that is below it if it has fewer visits than this.
pub const FORECAST_VISITS: i32 = 8;
/// The same if it has fewer than one in so many of the root's.
pub const FORECAST_SHARE: i32 = 128;
/// Beyond this value, either way, the result is taken as settled.
pub const SETTLED_VALUE: f32 = 0.9;
/// What a seed of lead is then worth, beside the value.
pub const SEED_VALUE: f32 = 0.01;
/// A move needs one visit for every so many of the favourite's, to be played in its place.
pub const FAVOURITE_VISITS: u32 = 8;
/// The most plies that are searched for seeds alone. No line of them can repeat itself.
pub const MARGIN_PLIES: u32 = 10;

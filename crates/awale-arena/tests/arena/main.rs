//! Players and matches through the crate's public interface.

mod matches;
mod players;
mod stats;

//! The players that run in this process.

mod clocked;
mod company;
mod each_move;
mod minimax;
mod network;
mod settings;
mod simple;
mod source;
mod table;
mod tree;

pub use self::clocked::Clocked;
pub use self::company::{Company, Lockstep};
pub use self::each_move::search_each_move;
pub use self::minimax::MinimaxPlayer;
pub use self::network::{AnyNetwork, CACHED_POSITIONS};
pub use self::settings::Settings;
pub use self::simple::SimplePlayer;
pub use self::source::Source;
pub use self::table::Advised;
pub use self::tree::TreePlayer;

//! The players that run in this process.

mod builtin;
mod clocked;
mod each_move;
mod minimax;
mod network;
mod search_options;
mod settings;
mod simple;
mod table;
mod tree;

pub(crate) use self::builtin::BuiltinFactory;
pub(crate) use self::clocked::Clocked;
pub(crate) use self::each_move::search_each_move;
pub(crate) use self::minimax::MinimaxOptions;
pub(crate) use self::network::{AnyNetwork, NetworkFactory};
pub use self::search_options::SearchOptions;
pub(crate) use self::simple::Simple;
pub(crate) use self::table::TABLE_KEY;
pub(crate) use self::tree::{CACHED_POSITIONS, ModelFactory, RolloutFactory};

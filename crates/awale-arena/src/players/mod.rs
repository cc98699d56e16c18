//! The players that run in this process.

mod builtin;
mod minimax;
mod simple;
mod table;
mod tree;

use std::time::Duration;

use awale_env::spec;

pub(crate) use self::builtin::BuiltinFactory;
pub(crate) use self::minimax::MinimaxFactory;
pub(crate) use self::simple::Simple;
pub(crate) use self::tree::{ModelFactory, RolloutFactory};
use crate::Error;

/// A day.
const MAX_MS: u64 = 86_400_000;

/// Reads the `ms` option.
pub(crate) fn think_time(key: &str, value: &str) -> Result<Duration, Error> {
    Ok(Duration::from_millis(spec::number(key, value, 1..=MAX_MS)?))
}

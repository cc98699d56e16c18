//! The UCI dialect of the Auale GUI and its engine Aalina, from both ends.

mod client;
mod command;
mod engine;
mod family;
mod go;
mod info;
mod offer;
mod options;
mod process;
mod search;
mod server;

use std::io::{self, BufRead, Read};

pub(crate) use self::client::{COMMAND_KEY, EngineOptions};
#[cfg(fuzzing)]
pub use self::info::Info;
pub use self::server::serve_uci;

/// The option by which our engine learns the rules.
const RULES_OPTION: &str = "Rules";
/// The option by which Aalina learns its side.
const TURN_OPTION: &str = "EngineTurn";
/// The longest line, in either direction.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The next line with its ending, or `None` at the end of the input. Of a line that is too long,
/// it reads one byte more than [`MAX_LINE_BYTES`].
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    Ok((!line.is_empty()).then_some(line))
}

//! The UCI dialect of the Auale GUI and its engine Aalina, from both ends.

mod client;
mod engine;
#[cfg_attr(unix, path = "family/unix.rs")]
#[cfg_attr(windows, path = "family/windows.rs")]
mod family;
mod go;
mod info;
mod launch;
mod offer;
mod options;
mod process;
mod search;
mod server;

use std::io::{self, BufRead, Read};

use awale_env::spec;

pub use self::client::Launcher;
#[cfg(fuzzing)]
pub use self::info::Info;
pub use self::launch::{COMMAND_KEY, Launch};
pub use self::server::serve_uci;

/// The option by which our engine learns the rules.
const RULES_OPTION: &str = "Rules";
/// The option by which Aalina learns its side.
const TURN_OPTION: &str = "EngineTurn";
/// The longest line, in either direction.
const MAX_LINE_BYTES: usize = 1 << 20;

/// An option's `value` as it is spelt among the `words` that it can be.
fn one_of<'a>(option: &str, value: &str, words: &[&'a str]) -> Result<&'a str, awale_env::Error> {
    let word = words.iter().copied().find(|word| word.eq_ignore_ascii_case(value));
    word.ok_or_else(|| spec::bad_value(option, value, format!("one of {}", words.join(", "))))
}

/// The next line with its ending, or `None` at the end of the input. Of a line that is too long,
/// it reads one byte more than [`MAX_LINE_BYTES`].
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    Ok((!line.is_empty()).then_some(line))
}

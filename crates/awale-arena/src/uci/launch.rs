//! The options of the `uci:` player.

use std::path::Path;
use std::time::Duration;

use awale_env::{Error, spec};

use crate::budget::{Budget, milliseconds};
use crate::syntax::unquote;

pub const COMMAND_KEY: &str = "cmd";
const OPTION_PREFIX: &str = "option.";
const KEYS: &[&str] = &[COMMAND_KEY, "ms", "tc", "depth", "nodes", "timeout", "option.NAME"];

/// How to run an engine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// The program, and then its arguments.
    pub command: Vec<String>,
    pub options: Vec<(String, String)>,
    /// Replaces all of the default timeouts.
    pub timeout: Option<Duration>,
}

impl Launch {
    /// Sets an option, here or in the engine's `budget`.
    pub fn set(&mut self, key: &str, value: &str, budget: &mut Budget) -> Result<(), Error> {
        match key.to_ascii_lowercase().as_str() {
            COMMAND_KEY => self.command = split_command(unquote(value))?,
            "ms" => budget.time = Some(milliseconds(key, value)?),
            "tc" => budget.clock = Some(value.parse()?),
            "depth" => budget.depth = Some(spec::number(key, value, 1..=1000)?),
            "nodes" => budget.nodes = Some(spec::number(key, value, 1..=u64::MAX)?),
            "timeout" => self.timeout = Some(milliseconds(key, value)?),
            lower if lower.starts_with(OPTION_PREFIX) && lower != OPTION_PREFIX => {
                let name = &key[OPTION_PREFIX.len()..];
                self.options.push((name.to_owned(), unquote(value).to_owned()));
            }
            _ => return Err(spec::unknown("option of uci", key, KEYS)),
        }
        Ok(())
    }

    /// The words of the command, and the values of the engine's own options.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let values = self.options.iter().map(|(_, value)| value);
        self.command.iter().chain(values).map(String::as_str)
    }
}

/// Splits a command into words as a shell would, but runs no shell. The path of a file at its start
/// is one word, because a user's own shell removes the quotes that would say so.
fn split_command(command: &str) -> Result<Vec<String>, Error> {
    let ends = command.match_indices(' ').map(|(space, _)| space).chain([command.len()]);
    let program = ends.rev().map(|end| &command[..end]).find(|path| Path::new(path).is_file());
    let rest = &command[program.map_or(0, str::len)..];
    // A backslash parts folders on Windows, and escapes nothing. No command can hold a NUL.
    let words = if cfg!(windows) {
        let words = shlex::split(&rest.replace('\\', "\0"));
        words.map(|words| words.iter().map(|word| word.replace('\0', "\\")).collect())
    } else {
        shlex::split(rest)
    };
    let expected = "a command with its quotes closed";
    let words = words.ok_or_else(|| spec::bad_value(COMMAND_KEY, command, expected))?;
    // Windows's shell looks for a program in the current folder, and `Command` does not.
    let is_here = |path: &str| cfg!(windows) && Path::new(path).file_name() == Some(path.as_ref());
    let program = program.map(|path| format!("{}{path}", if is_here(path) { r".\" } else { "" }));
    Ok(program.into_iter().chain(words).collect())
}

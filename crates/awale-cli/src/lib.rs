//! The `awale` command line: arguments and printing, over the library crates.
//!
//! ```
//! assert_eq!(awale_cli::run(["awale", "perft", "3"]), 0);
//! ```

#[macro_use]
mod output;

mod args;
mod commands;
mod interrupt;
mod matches;
mod records;
mod results;
mod shell;
mod text_table;

use std::ffi::OsString;
use std::io;

use clap::Parser;

use crate::commands::{Awale, eval};
use crate::interrupt::Interrupted;

/// Measure an Awale player against others
#[derive(Parser)]
#[command(name = "awale-eval", version)]
struct AwaleEval {
    #[command(flatten)]
    args: eval::Args,
}

/// Runs `awale` with these arguments, the first being its name, and returns its exit code.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    finish(Awale::try_parse_from(args), Awale::run)
}

/// The same as [`run`], for `awale-eval`.
pub fn run_eval(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    finish(AwaleEval::try_parse_from(args), |parsed| eval::run(parsed.args))
}

fn finish<T>(parsed: clap::error::Result<T>, run: impl FnOnce(T) -> anyhow::Result<()>) -> u8 {
    let parsed = match parsed {
        Ok(parsed) => parsed,
        Err(usage) => {
            let _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let simd = awale_env::Simd::from_environment();
    let Err(error) = simd.map_err(Into::into).and_then(|_| run(parsed)) else { return 0 };
    // Whoever was reading has seen enough, as `head` does.
    if error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) {
        0
    } else if error.is::<Interrupted>() {
        note!("{error}");
        interrupt::EXIT_CODE
    } else {
        note!("error: {error:#}");
        1
    }
}

//! Results go to standard output and progress to standard error. Unlike `println!`, nothing here
//! panics when its stream is closed or full.

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Prints a line of results, and gives an `io::Result`.
macro_rules! out {
    ($($argument:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($argument)*)
    }};
}

/// Prints a line of progress or a warning.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}

/// Prints one JSON value. Infinite numbers become null.
pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(out!("{}", serde_json::to_string_pretty(value)?)?)
}

/// A bar of `length` steps, which shows only on a terminal and vanishes when dropped.
pub fn progress_bar(length: u64, label: impl Into<String>) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{prefix} [{bar:24}] {pos}/{len}, {eta} left {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("a valid template").progress_chars("=> "))
        .with_prefix(label.into())
}

/// Prints each warning.
pub fn warn(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings.into_iter().for_each(|warning| note!("warning: {warning}"));
}

/// A number of things, as in `1 ply` or `2 plies`.
pub fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// A share from 0 to 1, in percent. Only a whole share prints as 100.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * if share < 1.0 { share.min(0.999) } else { share })
}

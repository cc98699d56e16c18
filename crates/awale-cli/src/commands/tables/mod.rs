//! Commands for endgame tables.

mod accuracy;
mod solve;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve every endgame of up to some number of seeds
    Solve(solve::Args),
    /// Measure how often a player keeps the result that perfect play would
    Accuracy(accuracy::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Accuracy(args) => accuracy::run(args),
        }
    }
}

/// A share from 0 to 1, in percent. Only a whole share prints as 100.
fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * if share < 1.0 { share.min(0.999) } else { share })
}

//! Commands that measure players.

pub mod eval;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measure a player against others
    Eval(eval::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Eval(args) => eval::run(args),
        }
    }
}

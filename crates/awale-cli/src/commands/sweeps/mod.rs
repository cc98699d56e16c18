//! Commands that run many trainings.

mod sweep;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train a grid of configs and seeds, and rate the models on one scale
    Sweep(sweep::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Sweep(args) => sweep::run(args),
        }
    }
}

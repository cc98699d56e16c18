//! One module for each command.

mod accuracy;
mod analyze;
mod bench;
mod config;
pub mod eval;
mod export;
mod perft;
mod play;
mod replay;
mod report;
mod review;
mod self_play;
mod show;
mod solve;
mod sweep;
mod tournament;
mod train;
mod uci;

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

/// Train, evaluate and export Awale (Oware) agents
#[derive(clap::Parser)]
#[command(name = "awale", version, after_help = "Start with: awale train quick")]
pub enum Awale {
    /// Train an agent by self-play, or from games
    Train(train::Args),
    /// Write a player's games against itself to a file, to learn from
    SelfPlay(self_play::Args),
    /// List every config key, or print a config with all its values resolved
    Config(config::Args),
    /// Time the code that training runs
    Bench(bench::Args),
    /// Train a grid of configs and seeds, and rate the models on one scale
    Sweep(sweep::Args),
    /// Measure a player against others
    Eval(eval::Args),
    /// Rate several players, or a run's checkpoints, on one scale
    Tournament(tournament::Args),
    /// Draw one or more training runs on an HTML page
    Report(report::Args),
    /// Show what a player thinks of a position, or of a recorded game
    Analyze(analyze::Args),
    /// Check game records, and show how each game stands
    Replay(replay::Args),
    /// Serve a player as a UCI engine, for Auale and other programs
    Uci(uci::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Write a model as a page to play on, as C or JavaScript, or as ONNX
    Export(export::Args),
    /// Solve every endgame of up to some number of seeds
    Solve(solve::Args),
    /// Measure how often a player keeps the result that perfect play would
    Accuracy(accuracy::Args),
    /// Show a position, its legal moves and its result
    Show(show::Args),
    /// Count the move paths of a given length
    Perft(perft::Args),
    /// Print the script with which a shell completes awale's commands and flags
    Completions {
        /// The shell that will read the script
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

impl Awale {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Train(args) => train::run(args),
            Self::SelfPlay(args) => self_play::run(args),
            Self::Config(args) => config::run(args),
            Self::Bench(args) => bench::run(args),
            Self::Sweep(args) => sweep::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Tournament(args) => tournament::run(args),
            Self::Report(args) => report::run(args),
            Self::Analyze(args) => analyze::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Uci(args) => uci::run(args),
            Self::Play(args) => play::run(args),
            Self::Export(args) => export::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Accuracy(args) => accuracy::run(args),
            Self::Show(args) => show::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Completions { shell } => {
                // The generator would panic on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "awale", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        }
    }
}

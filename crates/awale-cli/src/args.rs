//! Arguments that several commands share.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use awale_arena::{Contender, rules_for};
use awale_env::record::Numbering;
use awale_env::{Game, Rules, spec};

pub const PLAYERS_HELP: &str = "\
Players:
  random, greedy                        any legal move; the largest capture
  minimax:depth=6, minimax:ms=50        alpha-beta, to a depth in plies or for a time
  rollout:sims=1000                     tree search with random playouts
  runs/quick, model.safetensors:ms=50   a run's newest model, or a model file; it searches
                                        sims=800 unless told, and sims=0 is the bare network
  builtin, builtin:ms=50                the shipped model for the rules in force
  builtin:level=3, builtin:level=club   a model at a level, from 1 to 10 or by its name
  ...,temperature=0.5                   a model that draws its moves, the more freely the higher
  ...,ms=50,threads=4                   a model that searches on several cores
  ...,tc=10+0.1                         a clock for the whole game, in seconds, with an increment
  uci:cmd=COMMAND,ms=50                 an outside engine
  ...,table=FILE                        a model or minimax that looks endgames up";

#[derive(clap::Args)]
pub struct RulesArg {
    /// A preset (awale, abapa or oware, awari) with any changes, as in awale:max_capture_pits=5
    /// [default: those of the first table or model, else awale]
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
}

impl RulesArg {
    pub fn named(&self) -> Result<Option<Rules>> {
        Ok(self.rules.as_deref().map(str::parse).transpose()?)
    }

    /// The rules for these contenders. Warns of each that was made for others.
    pub fn resolve(&self, contenders: &[Contender]) -> Result<Rules> {
        let rules = self.named()?.unwrap_or_else(|| rules_for(contenders));
        for contender in contenders {
            let mend = contender.own_rules(&rules).map(|own| format!("; --rules {own} suits it"));
            if let Some(warning) = contender.warning(&rules) {
                note!("warning: {warning}{}", mend.unwrap_or_default());
            }
        }
        Ok(rules)
    }
}

#[derive(clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub rules: RulesArg,
    /// The position to start from, as in 4-4-4-4-4-4-4-4-4-4-4-4-0-0-S
    #[arg(long, allow_hyphen_values = true)]
    pub fen: Option<String>,
    /// Moves to play first, as in FfBe
    #[arg(long)]
    pub moves: Option<String>,
}

impl GameArgs {
    /// The game that the arguments describe, for these contenders.
    pub fn game(&self, contenders: &[Contender]) -> Result<Game> {
        let rules = self.rules.resolve(contenders)?;
        let mut game = match &self.fen {
            Some(fen) => Game::from_fen(rules, fen)?,
            None => Game::new(rules),
        };
        game.play_moves(self.moves.as_deref().unwrap_or_default())?;
        Ok(game)
    }
}

#[derive(clap::Args)]
pub struct ThreadsArg {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsArg {
    /// Runs `work` with rayon on this many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into());
        pool.build().context("cannot start the threads; try a smaller --threads")?.install(work)
    }
}

pub fn parse_numbering(text: &str) -> Result<Numbering, awale_env::Error> {
    spec::choice("first pit", text, &[("0", Numbering::FromZero), ("1", Numbering::FromOne)])
}

/// Refuses an `--out` that ends in one of `others`, which promise a format that is not its `own`.
pub fn check_ending(out: &Path, others: &[&str], what_it_is: &str, own: &str) -> Result<()> {
    let ending = out.extension().unwrap_or_default();
    ensure!(
        !others.iter().any(|other| ending.eq_ignore_ascii_case(other)),
        "{what_it_is}, not {}: name a file such as {}",
        ending.display(),
        out.with_extension(own).display()
    );
    Ok(())
}

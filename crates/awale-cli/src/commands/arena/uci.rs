use std::io;

use anyhow::Result;
use awale_arena::serve_uci;

use crate::args::{PLAYERS_HELP, RulesArg, load_contenders};

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player to serve. The limits of `go` replace its own
    #[arg(default_value = "builtin")]
    player: String,
    #[command(flatten)]
    rules: RulesArg,
    /// Decides the player's chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let contenders = load_contenders([&args.player])?;
    let rules = args.rules.resolve(&contenders)?;
    Ok(serve_uci(&contenders[0], rules, args.seed, io::stdin().lock(), io::stdout())?)
}

use std::io;

use anyhow::Result;
use awale_arena::{PlayerSpec, serve_uci};
use awale_env::Rules;

use crate::args::{PLAYERS_HELP, RulesArg};

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player to serve. The limits of `go` replace its own. Here builtin plays abapa unless told
    #[arg(default_value = "builtin")]
    player: String,
    #[command(flatten)]
    rules: RulesArg,
    /// Decides the player's chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let player: PlayerSpec = args.player.parse()?;
    let contenders = [player.load()?];
    // Every GUI and engine of this dialect plays that.
    let is_free = player.is_builtin() && player.files().is_empty() && args.rules.named()?.is_none();
    let rules = if is_free { Rules::ABAPA } else { args.rules.resolve(&contenders)? };
    Ok(serve_uci(&contenders[0], rules, args.seed, io::stdin().lock(), io::stdout())?)
}

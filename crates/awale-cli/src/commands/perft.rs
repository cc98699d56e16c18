use anyhow::Result;
use awale_env::{MAX_PERFT_DEPTH, perft};

use crate::args::GameArgs;
use crate::output::print_json;

#[derive(clap::Args)]
pub struct Args {
    /// The length of the paths, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    game: GameArgs,
    /// Print the count as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let nodes = perft(&args.game.game(&[])?, args.depth);
    if args.json {
        print_json(&serde_json::json!({ "depth": args.depth, "nodes": nodes }))
    } else {
        Ok(out!("{nodes}")?)
    }
}

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use awale_arena::PlayerSpec;
use awale_run::OutputFile;
use awale_train::{Error, Progress, Row, SelfPlay};
use serde_json::json;

use crate::args::{PLAYERS_HELP, RulesArg, ThreadsArg, check_ending};
use crate::interrupt::{self, Interrupted};
use crate::output::{print_json, progress_bar, warn};

/// Endings that promise another format.
const NOT_SAFETENSORS: [&str; 11] =
    ["npz", "npy", "pt", "pth", "pkl", "h5", "hdf5", "parquet", "csv", "json", "jsonl"];

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// Who plays. A model searches as in training, with sims=10,search=gumbel unless told
    player: String,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1000,
        value_parser = clap::value_parser!(u64).range(1..=SelfPlay::MAX_GAMES))]
    games: u64,
    /// The safetensors file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides the openings and the search's chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rules: RulesArg,
    /// Change a key of a config's search or self_play table, as in opening_plies=0. To distil a
    /// model, give it sims=4, and set noise=4, prior_weight=1 and td_lambda=0.75
    #[arg(long = "set", value_name = "KEY=VALUE")]
    changes: Vec<String>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (player, games): (PlayerSpec, _) = (args.player.parse()?, args.games);
    let contender = player.load()?;
    let rules = args.rules.resolve(slice::from_ref(&contender))?;
    let play = SelfPlay::with_options(rules, args.seed, player.search_options(), &args.changes)?;
    check_ending(&args.out, &NOT_SAFETENSORS, "self-play is a safetensors file", "safetensors")?;
    let (mut output, path) = (OutputFile::check(&args.out, &player.files())?, args.out.display());

    let (flow, bar) = (interrupt::watch(), progress_bar(games, "games"));
    let observe = |progress: Progress| {
        bar.set_position(progress.games);
        flow()
    };
    let rows = args.threads.install(|| match play.rows_of(&contender, 0..games, observe) {
        Err(Error::Interrupted) => Err(Interrupted("stopped: nothing was written".into()).into()),
        rows => Ok(rows?),
    })?;
    drop(bar);
    warn(output.write(Row::to_safetensors(&rows, &rules))?);

    let (positions, rules) = (rows.len(), rules.to_string());
    if args.json {
        return print_json(&json!({"games": games, "positions": positions, "rules": rules}));
    }
    Ok(out!("{path}: {positions} positions of {games} games, under the rules {rules}")?)
}

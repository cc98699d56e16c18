use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use awale_arena::PlayerSpec;
use awale_run::{OutputFile, drive};
use awale_train::{Error, Progress, Row, SelfPlay};
use serde_json::json;

use crate::args::{RulesArg, ThreadsArg, check_ending};
use crate::interrupt::{self, Interrupted};
use crate::output::{print_json, progress_bar};

/// Endings that promise another format.
const NOT_SAFETENSORS: [&str; 11] =
    ["npz", "npy", "pt", "pth", "pkl", "h5", "hdf5", "parquet", "csv", "json", "jsonl"];
/// A safetensors file's metadata comes first, and ours starts well within these.
const HEAD_BYTES: u64 = 64;

#[derive(clap::Args)]
pub struct Args {
    /// A run, a model file or builtin, with any sims and search, as in runs/quick:sims=32
    /// [default options: sims=10,search=gumbel]
    model: String,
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
    /// Change a key of a config's search or self_play table, as in opening_plies=0
    #[arg(long = "set", value_name = "KEY=VALUE")]
    changes: Vec<String>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (player, games): (PlayerSpec, _) = (args.model.parse()?, args.games);
    let no_model = || format!("`{player}` has no network: name a run, a model file or builtin");
    let search = player.search_options().with_context(no_model)?;
    let contender = player.load()?;
    let rules = args.rules.resolve(slice::from_ref(&contender))?;
    let model = contender.model_for(&rules).with_context(no_model)?;
    let play = SelfPlay::with_options(rules, args.seed, search, &args.changes)?;
    check_ending(&args.out, &NOT_SAFETENSORS, "self-play is a safetensors file", "safetensors")?;
    // Any other binary file may be a model, a table or the user's own weights.
    let check =
        if holds_self_play(&args.out) { OutputFile::check_binary } else { OutputFile::check };
    let (output, path) = (check(&args.out, &player.files())?, args.out.display());

    let (stop, bar) = (interrupt::flag(), progress_bar(games, "games"));
    let observe = |progress: Progress| {
        bar.set_position(progress.games);
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let rows = args.threads.install(|| match play.rows(&model, 0..games, observe) {
        Err(Error::Interrupted) => Err(Interrupted("stopped: nothing was written".into()).into()),
        rows => Ok(rows?),
    })?;
    drop(bar);
    output.write(Row::to_safetensors(&rows, &rules))?;

    let positions = rows.len();
    if args.json {
        return print_json(
            &json!({"games": games, "positions": positions, "rules": rules.to_string()}),
        );
    }
    Ok(out!("{path}: {positions} positions of {games} games, under the rules {rules}")?)
}

fn holds_self_play(path: &Path) -> bool {
    let has_key = |head: Vec<u8>| String::from_utf8_lossy(&head).contains(Row::METADATA_KEY);
    path.is_file() && drive::read_head(path, HEAD_BYTES).is_ok_and(has_key)
}

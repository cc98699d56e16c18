use std::path::PathBuf;

use anyhow::Result;
use awale_env::Rules;
use awale_system::files::drive_warnings;
use awale_table::{Census, Error, Progress, Table, solve};
use serde_json::{Value, json};

use crate::args::ThreadsArg;
use crate::interrupt::{self, Interrupted};
use crate::output::{percent, print_json, progress_bar, warn};
use crate::text_table::TextTable;

#[derive(clap::Args)]
#[command(after_help = "A solve that was interrupted carries on when it is run again.")]
pub struct Args {
    /// The most seeds on the board: 15 take 35 MB, 20 take 452 MB and 24 take 2.5 GB
    #[arg(long, value_name = "N")]
    seeds: u8,
    /// A preset (awale, abapa or oware, awari) with any changes, as in awale:cycle=split
    #[arg(long, default_value = "awale")]
    rules: String,
    /// The table to write. A smaller one for the same rules is extended
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the results as JSON, with a histogram of the exact values
    #[arg(long)]
    json: bool,
}

/// The boards of some layers, the share of them that is exact, and that of their positions decided.
fn shares(layers: &[Census]) -> (u64, f64, f64) {
    let sum = |count: fn(&Census) -> u64| layers.iter().map(count).sum::<u64>();
    let boards = sum(|layer| layer.boards);
    let decided = sum(|layer| layer.decided) as f64 / sum(|layer| layer.positions) as f64;
    (boards, sum(Census::exact) as f64 / boards as f64, decided)
}

fn report(table: &Table, census: &[Census]) -> Value {
    let figures = |seeds: u8, layers: &[Census]| {
        let (boards, exact, decided) = shares(layers);
        json!({"seeds": seeds, "boards": boards, "exact_share": exact, "decided_share": decided})
    };
    let bins = census.iter().flat_map(|Census { seeds, histogram, .. }| {
        let bin = move |&(value, count): &(i32, u64)| json!({"seeds": seeds, "value": value, "positions": count});
        histogram.iter().map(bin)
    });
    let mut report = figures(table.seeds(), census);
    report["rules"] = json!(table.rules().to_string());
    report["bytes"] = json!(table.file_len());
    report["by_seeds"] = census.chunks(1).map(|layer| figures(layer[0].seeds, layer)).collect();
    report["histogram"] = bins.collect();
    report
}

pub fn run(args: Args) -> Result<()> {
    let rules: Rules = args.rules.parse()?;
    match awale_run::OutputFile::check(&args.out, &[]) {
        // The solver says why it cannot write a table.
        Err(awale_run::Error::System(_)) => {}
        Ok(_) => warn(drive_warnings(&args.out)),
        Err(refusal) => return Err(refusal.into()),
    }
    let table = args.threads.install(|| solve_with_progress(rules, &args))?;
    let census = table.census();
    if args.json {
        return print_json(&report(&table, &census));
    }
    let mut text = TextTable::new(["seeds", "boards", "exact", "decided"]);
    let rows = census.chunks(1).map(|layer| (layer[0].seeds.to_string(), layer));
    for (seeds, layers) in rows.chain([("all".to_owned(), &census[..])]) {
        let (boards, exact, decided) = shares(layers);
        text.row([seeds, boards.to_string(), percent(exact), percent(decided)]);
    }
    let (path, bytes) = (args.out.display(), table.file_len());
    out!("{path}: {bytes} bytes, under the rules {rules}\n\n{text}\n")?;
    out!("exact: boards whose value is known; the others have bounds")?;
    Ok(out!("decided: positions, with any stores short of a majority, whose result is known")?)
}

fn solve_with_progress(rules: Rules, args: &Args) -> Result<Table> {
    let (flow, bar) = (interrupt::watch(), progress_bar(0, "boards"));
    let mut current = None;
    let observe = |progress: Progress| {
        bar.set_length(progress.boards);
        bar.set_position(progress.done);
        if current.is_none() && progress.seeds > 0 {
            bar.suspend(|| note!("resuming: up to {} seeds are solved", progress.seeds - 1));
            bar.reset_eta();
        }
        if current.replace(progress.seeds) != Some(progress.seeds) {
            bar.set_message(format!("at {} seeds", progress.seeds));
        }
        flow()
    };
    solve(rules, args.seeds, &args.out, observe).map_err(|error| match error {
        Error::Stopped => Interrupted(error.to_string()).into(),
        error => error.into(),
    })
}

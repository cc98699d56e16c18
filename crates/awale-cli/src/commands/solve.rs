use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::Result;
use awale_env::Rules;
use awale_system::files::drive_warnings;
use awale_table::{Census, Error, Progress, Table, solve};
use serde::Serialize;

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

#[derive(Serialize)]
struct Report {
    rules: String,
    seeds: u8,
    bytes: u64,
    #[serde(flatten)]
    overall: Shares,
    by_seeds: Vec<Layer>,
    histogram: Vec<Bin>,
}

#[derive(Serialize)]
struct Layer {
    seeds: u8,
    #[serde(flatten)]
    shares: Shares,
}

#[derive(Serialize)]
struct Shares {
    boards: u64,
    exact_share: f64,
    decided_share: f64,
}

#[derive(Serialize)]
struct Bin {
    seeds: u8,
    value: i32,
    positions: u64,
}

impl Shares {
    fn of(layers: &[Census]) -> Self {
        let sum = |count: fn(&Census) -> u64| layers.iter().map(count).sum::<u64>();
        let boards = sum(|layer| layer.boards);
        Self {
            boards,
            exact_share: sum(Census::exact) as f64 / boards as f64,
            decided_share: sum(|layer| layer.decided) as f64 / sum(|layer| layer.positions) as f64,
        }
    }

    fn row(&self, label: String) -> [String; 4] {
        [label, self.boards.to_string(), percent(self.exact_share), percent(self.decided_share)]
    }
}

impl Report {
    fn of(table: &Table) -> Self {
        let census = table.census();
        let layer = |one: &[Census]| Layer { seeds: one[0].seeds, shares: Shares::of(one) };
        let bins = census.iter().flat_map(|layer| {
            let seeds = layer.seeds;
            layer.histogram.iter().map(move |&(value, positions)| Bin { seeds, value, positions })
        });
        Self {
            rules: table.rules().to_string(),
            seeds: table.seeds(),
            bytes: table.file_len(),
            overall: Shares::of(&census),
            by_seeds: census.chunks(1).map(layer).collect(),
            histogram: bins.collect(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let rules: Rules = args.rules.parse()?;
    match awale_run::OutputFile::check(&args.out, &[]) {
        // The solver says why it cannot write a table.
        Err(awale_run::Error::System(_)) => {}
        Ok(_) => warn(drive_warnings(&args.out)),
        Err(refusal) => return Err(refusal.into()),
    }
    let report = Report::of(&args.threads.install(|| solve_with_progress(rules, &args))?);
    if args.json {
        return print_json(&report);
    }
    let mut table = TextTable::new(["seeds", "boards", "exact", "decided"]);
    for layer in &report.by_seeds {
        table.row(layer.shares.row(layer.seeds.to_string()));
    }
    table.row(report.overall.row("all".to_owned()));
    out!("{}: {} bytes, under the rules {rules}\n\n{table}\n", args.out.display(), report.bytes)?;
    out!("exact: boards whose value is known; the others have bounds")?;
    Ok(out!("decided: positions, with any stores short of a majority, whose result is known")?)
}

fn solve_with_progress(rules: Rules, args: &Args) -> Result<Table> {
    let (stop, bar) = (interrupt::flag(), progress_bar(0, "boards"));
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
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    solve(rules, args.seeds, &args.out, observe).map_err(|error| match error {
        Error::Stopped => Interrupted(error.to_string()).into(),
        error => error.into(),
    })
}

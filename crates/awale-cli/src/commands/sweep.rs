use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use awale_sweep::{Error, Event, Results, Sweep};

use crate::args::ThreadsArg;
use crate::interrupt::{self, Interrupted};
use crate::output::{print_json, progress_bar, warn};
use crate::results::{interval, signed};
use crate::text_table::TextTable;

const FILE_HELP: &str = "\
A sweep file:
  base = \"quick\"                  # a built-in config, or a path from this file
  seeds = [0, 1, 2]
  [set]                           # for every run
  iterations = 50
  [grid]                          # every combination
  search.simulations = [16, 32]

The same command again goes on from where it stopped.";

#[derive(clap::Args)]
#[command(after_help = FILE_HELP)]
pub struct Args {
    /// A TOML file that describes the sweep
    file: PathBuf,
    /// The folder of the runs and the results [default: runs/ and the file's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Runs to train at once, each on an equal share of the threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let sweep = Sweep::open(&args.file, args.out.as_deref()).map_err(with_advice)?;
    warn(sweep.warning());
    let results = args.threads.install(|| match complete(&sweep, args.jobs.into()) {
        Err(Error::Interrupted) => {
            Err(Interrupted("Stopped. The same command goes on from here.".to_owned()).into())
        }
        results => Ok(results?),
    })?;

    warn(&results.warnings);
    if args.json {
        print_json(&results)?;
    } else {
        out!("Elo above {} under the rules {}\n", results.anchor, results.rules)?;
        out!("{}\n", table(&results))?;
        let first = &results.points[0].name;
        out!("A difference is from {first}, and is free of the anchor's error.")?;
        if results.points.iter().any(|point| point.seeds == 1) {
            out!("One seed's interval covers its rating games, but not the chance in training.")?;
        }
        out!("results.csv, summary.csv and report.html are in {}", sweep.folder().display())?;
    }
    let failure = |run: &awale_sweep::RunResult| {
        run.error.as_ref().map(|error| format!("\n  {}, seed {}: {error}", run.point, run.seed))
    };
    let failures: Vec<String> = results.runs.iter().filter_map(failure).collect();
    ensure!(
        failures.is_empty(),
        "{} of the {} runs failed, and the same command tries them again:{}",
        failures.len(),
        results.runs.len(),
        failures.concat()
    );
    Ok(())
}

/// Adds the flag that mends a folder's refusal.
fn with_advice(error: Error) -> anyhow::Error {
    let otherwise = match error {
        Error::SingleRun(_) => "",
        Error::OtherSettings { .. } => "change it back, or ",
        Error::File(awale_system::Error::InUse { .. }) => "stop it, or ",
        _ => return error.into(),
    };
    anyhow!("{error}: {otherwise}choose another folder with --out")
}

fn complete(sweep: &Sweep, jobs: usize) -> Result<Results, Error> {
    let (stop, total) = (interrupt::flag(), sweep.runs().len());
    let done = sweep.runs().iter().filter(|run| run.is_done()).count();
    note!("Sweeping in {}: {total} runs, {done} done", sweep.folder().display());

    let bar = progress_bar(total as u64, "training").with_position(done as u64);
    let failures = sweep.train(jobs, &stop, |run, event| match event {
        Event::Started => bar.suspend(|| note!("Training {}", run.name())),
        Event::Iteration(metrics) => {
            let iterations = run.config().iterations();
            bar.set_message(format!("iteration {} of {iterations}", metrics.iteration()));
        }
        Event::Finished => bar.inc(1),
        Event::Failed(reason) => {
            bar.suspend(|| note!("warning: {} failed: {reason}", run.name()));
            bar.inc(1);
        }
        Event::Warning(warning) => bar.suspend(|| note!("warning: {}: {warning}", run.name())),
    })?;
    drop(bar);

    note!("Rating the models");
    let bar = progress_bar(0, "rating");
    sweep.conclude(&failures, &stop, |played, matches| {
        bar.set_length(matches as u64);
        bar.set_position(played as u64);
    })
}

/// The points, best first.
fn table(results: &Results) -> TextTable {
    let mut points = Vec::from_iter(&results.points);
    let rank = |mean: Option<f64>| mean.unwrap_or(f64::MIN);
    points.sort_by(|a, b| rank(b.elo_mean).total_cmp(&rank(a.elo_mean)));
    let elo = |elo: Option<f64>| elo.map_or("-".to_owned(), signed);
    let range = |low: Option<f64>, high: Option<f64>| match low.zip(high) {
        Some((low, high)) if low < high => interval([low, high]),
        _ => "-".to_owned(),
    };
    let ends = "95% interval";
    let heading = ["point", "seeds", "mean", ends, "lowest", "highest", "difference", ends];
    let mut table = TextTable::new(heading);
    for point in points {
        table.row([
            point.name.clone(),
            point.seeds.to_string(),
            elo(point.elo_mean),
            range(point.elo_low, point.elo_high),
            elo(point.elo_min),
            elo(point.elo_max),
            elo(point.difference),
            range(point.difference_low, point.difference_high),
        ]);
    }
    table
}

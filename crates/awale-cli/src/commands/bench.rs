use std::time::Duration;

use anyhow::Result;

use crate::args::ThreadsArg;
use crate::output::print_json;
use crate::text_table::TextTable;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    threads: ThreadsArg,
    /// Milliseconds to spend on each figure
    #[arg(long, default_value_t = 1500, value_parser = clap::value_parser!(u64).range(1..=600_000))]
    ms: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let time = Duration::from_millis(args.ms);
    let figures = args.threads.install(|| Ok(awale_train::bench::measure(time)?))?;
    if args.json {
        return print_json(&figures);
    }
    let heading = format!("threads: {}, SIMD: {}", figures.threads, figures.simd);
    let mut table = TextTable::new([heading.as_str(), "million a second"]);
    for (name, rate) in [
        ("environment steps", figures.env_steps_per_s),
        ("self-play simulations", figures.selfplay_sims_per_s),
        ("the same, with the shipped model", figures.trained_selfplay_sims_per_s),
        ("network evaluations", figures.network_evals_per_s),
        ("samples learnt", figures.train_samples_per_s),
        ("minimax nodes", figures.minimax_nodes_per_s),
    ] {
        table.row([name.to_owned(), format!("{:.2}", rate / 1e6)]);
    }
    Ok(out!("{table}")?)
}

use std::path::PathBuf;

use anyhow::Result;
use awale_arena::Contender;
use awale_arena::accuracy::TestSet;
use awale_table::Table;

use crate::args::{PLAYERS_HELP, ThreadsArg};
use crate::output::{percent, print_json, progress_bar, warn};
use crate::text_table::TextTable;

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player to measure
    player: String,
    /// The table that knows the answers, from `awale solve`
    #[arg(long, value_name = "FILE")]
    table: PathBuf,
    /// Positions to ask about
    #[arg(long, value_name = "N", default_value_t = 2000)]
    positions: usize,
    /// Decides the positions and the player's chance
    #[arg(long, default_value_t = TestSet::DEFAULT_SEED)]
    seed: u64,
    /// Refuse a table for any other rules [default: the table's]
    #[arg(long)]
    rules: Option<String>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (table, contender) = (Table::open(&args.table)?, Contender::load(&args.player)?);
    if let Some(rules) = &args.rules {
        table.check_rules(&rules.parse()?)?;
    }
    // A player that cannot play under these rules is refused before the positions are drawn.
    contender.check(table.rules())?;
    warn(contender.warning(table.rules()));
    let accuracy = args.threads.install(|| {
        let bar = progress_bar(args.positions as u64, "drawing positions");
        let observe = move |found| bar.set_position(found as u64);
        let test = TestSet::draw(&table, args.positions, args.seed, &Default::default(), observe)?;
        warn(test.shortfall(args.positions));
        let bar = progress_bar(test.positions() as u64, contender.name());
        Ok(test.score(&contender, &Default::default(), || bar.inc(1))?)
    })?;
    if args.json {
        return print_json(&accuracy.summary());
    }

    let heading = ["seeds", "positions", "accuracy", "95% interval", "value error"];
    let columns = heading.len() - usize::from(accuracy.overall.value_error().is_none());
    let mut text = TextTable::new(heading.into_iter().take(columns));
    let rows = accuracy.asked().map(|(seeds, tally)| (seeds.to_string(), tally));
    for (seeds, tally) in rows.chain([("all".to_owned(), &accuracy.overall)]) {
        let interval = tally.interval().map(percent).join(" to ");
        let cells = [seeds, tally.positions.to_string(), percent(tally.accuracy()), interval];
        text.row(cells.into_iter().chain(tally.value_error().map(|error| format!("{error:.3}"))));
    }
    Ok(out!("{} under the rules {}, seed {}\n\n{text}", args.player, table.rules(), args.seed)?)
}

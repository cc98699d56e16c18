use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use awale_arena::record::Record;
use serde::Serialize;

use super::files::{OutputFile, printable, read_records};
use crate::commands::show::{State, summary};
use crate::output::print_json;

#[derive(clap::Args)]
pub struct Args {
    /// OGN records, or a list of moves on each line; - is standard input
    file: PathBuf,
    /// The rules to replay under [default: each game's Variant, else awale]
    #[arg(long)]
    rules: Option<String>,
    /// Only this game, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Write the games to this file, in Auale's format. Auale opens files of one game
    #[arg(long, value_name = "FILE")]
    ogn: Option<PathBuf>,
    /// Print the games as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    moves: String,
    start: String,
    #[serde(flatten)]
    state: State,
    tags: BTreeMap<String, String>,
}

impl Entry {
    fn new(record: &Record) -> Self {
        let game = record.game();
        Self {
            moves: game.move_list(),
            start: game.start().to_string(),
            state: State::new(game),
            tags: record.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.as_deref().map(str::parse).transpose()?;
    let target = args.ogn.as_ref().and_then(|path| path.canonicalize().ok());
    ensure!(
        target.is_none() || target != args.file.canonicalize().ok(),
        "--ogn would replace the file being read, and lose its variations or other games; name another"
    );
    let file = args.ogn.as_deref().map(OutputFile::check).transpose()?;
    let (mut entries, mut accounts, mut ogn, mut last) =
        (Vec::new(), Vec::new(), String::new(), None);
    read_records(&args.file, rules, &[], args.game, |number, record| {
        if args.json {
            entries.push(Entry::new(&record));
        } else {
            accounts.push(account(number, &record));
        }
        if file.is_some() {
            ogn += &format!("{record}\n");
        }
        last = Some(record.game().position());
    })?;
    file.map_or(Ok(()), |file| file.write(ogn))?;

    if args.json {
        return print_json(&entries);
    }
    accounts.extend(last.filter(|_| accounts.len() == 1).map(|position| position.diagram()));
    Ok(out!("{}", accounts.join("\n\n"))?)
}

/// The line that introduces a game.
pub fn heading(number: u64, record: &Record) -> String {
    let players = match ["South", "North"].map(|side| record.tag(side).map(printable)) {
        [None, None] => String::new(),
        names => {
            let [south, north] = names.map(|name| name.unwrap_or_else(|| "?".to_owned()));
            format!("{south} (South) against {north} (North), ")
        }
    };
    let (plies, rules) = (record.game().moves().len(), record.game().rules());
    format!(
        "Game {number}: {players}{plies} {} under {rules}",
        if plies == 1 { "ply" } else { "plies" }
    )
}

fn account(number: u64, record: &Record) -> String {
    let game = record.game();
    let mut lines = vec![heading(number, record), game.move_list()];
    lines.push(format!("{}  {}", game.position(), summary(game)));
    lines.extend(record.tag("Termination").map(printable));
    lines.retain(|line| !line.is_empty());
    lines.join("\n  ")
}

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use awale_env::record::Record;
use awale_env::spec::excerpt;
use awale_env::{Rules, Winner};
use awale_run::OutputFile;
use serde::Serializer;
use serde_json::{Value, json};

use crate::commands::show::{state, summary};
use crate::output::{counted, warn};
use crate::records::ReadArgs;

#[derive(clap::Args)]
pub struct Args {
    /// OGN records, or a list of moves on each line; - is standard input
    #[arg(value_name = "FILE")]
    record: PathBuf,
    /// The rules to replay under [default: each game's Variant, else awale]
    #[arg(long)]
    rules: Option<String>,
    #[command(flatten)]
    reading: ReadArgs,
    /// Write the games to this file, in Auale's format. Auale opens files of one game
    #[arg(long, value_name = "FILE")]
    ogn: Option<PathBuf>,
    /// Print the games as JSON
    #[arg(long)]
    json: bool,
}

fn entry(number: u64, record: &Record) -> Value {
    let mut entry = state(record.game());
    entry["game"] = json!(number);
    entry["moves"] = json!(record.game().move_list());
    entry["start"] = json!(record.game().start().to_string());
    // The winner on the board, or else by the record's word.
    entry["result"] = json!(record.winner().map(Winner::name));
    entry["tags"] = json!(BTreeMap::from_iter(record.tags()));
    entry
}

pub fn run(args: Args) -> Result<()> {
    let rules = args.rules.as_deref().map(str::parse).transpose()?;
    let source = std::slice::from_ref(&args.record);
    let target = args.ogn.as_deref().map(|path| OutputFile::check(path, source)).transpose()?;
    let mut file = args.reading.open(&args.record, rules, Rules::default())?;
    let mut text = String::new();
    let mut games = file.by_ref().inspect(|(_, record)| {
        if target.is_some() {
            text += &format!("{record}\n");
        }
    });
    let shown = show(&mut games, args.json);
    // A reader that has seen enough must not cut the file short.
    games.take_while(|_| target.is_some()).for_each(drop);
    if let Some(mut target) = target.filter(|_| !text.is_empty()) {
        warn(target.write(text)?);
    }
    shown.map_err(Into::into).and_then(|()| file.finish())
}

fn show(games: impl Iterator<Item = (u64, Record)>, json: bool) -> io::Result<()> {
    let mut games = games.enumerate().peekable();
    if json && games.peek().is_some() {
        let mut output = BufWriter::new(io::stdout().lock());
        let entries = games.map(|(_, (number, record))| entry(number, &record));
        serde_json::Serializer::pretty(&mut output).collect_seq(entries)?;
        return writeln!(output).and_then(|()| output.flush());
    }
    while let Some((index, (number, record))) = games.next() {
        out!("{}{}", if index == 0 { "" } else { "\n" }, account(number, &record))?;
        if index == 0 && games.peek().is_none() {
            out!("\n{}", record.game().position().diagram())?;
        }
    }
    Ok(())
}

/// The line that introduces a game.
pub fn heading(number: u64, record: &Record) -> String {
    let players = match ["South", "North"].map(|side| record.tag(side).map(excerpt)) {
        [None, None] => String::new(),
        names => {
            let [south, north] = names.map(|name| name.unwrap_or_else(|| "?".to_owned()));
            format!("{south} (South) against {north} (North), ")
        }
    };
    let plies = counted(record.game().moves().len() as u64, "ply", "plies");
    format!("Game {number}: {players}{plies} under {}", record.game().rules())
}

fn account(number: u64, record: &Record) -> String {
    let game = record.game();
    let mut lines = vec![heading(number, record), game.move_list()];
    lines.push(format!("{}  {}", game.position(), summary(game)));
    if let (None, Some(_), Some(result)) = (game.end(), record.winner(), record.tag("Result")) {
        lines.push(format!("It ended there, with the result {}", excerpt(result)));
    }
    lines.extend(record.tag("Termination").map(excerpt));
    lines.retain(|line| !line.is_empty());
    lines.join("\n  ")
}

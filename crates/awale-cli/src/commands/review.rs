//! `analyze --record`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use awale_arena::{PlayerSpec, Request, ReviewedMove, review, rules_for};
use awale_env::Rules;
use awale_env::random::stream;
use awale_env::record::Record;
use awale_run::{GrowingFile, OutputFile};
use serde::Serialize;

use super::replay::heading;
use crate::commands::show::summary;
use crate::output::{print_json, progress_bar, warn};
use crate::records::ReadArgs;
use crate::text_table::TextTable;

/// A smaller loss is within the noise of any search, and is never marked.
const LEAST_MARKED_LOSS: f32 = 0.02;
/// The end of a long line rests on a visit or two, and nobody would play through it.
const SHOWN_PLIES: usize = 10;
/// The tag that names the player whose findings a record holds.
const ANALYZER: &str = "Analyzer";

#[derive(clap::Args)]
#[group(id = "review")]
pub struct Args {
    #[command(flatten)]
    reading: ReadArgs,
    /// How many moves of each game to mark
    #[arg(long, value_name = "N", requires = "record", default_value_t = 3)]
    worst: usize,
    /// Write the games to this file, in Auale's format, with the analysis beside their comments
    #[arg(long, value_name = "FILE", requires = "record")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Review {
    game: u64,
    /// The plies of the marked moves, the costliest first.
    worst: Vec<usize>,
    plies: Vec<ReviewedMove>,
}

fn standing(ply: &ReviewedMove) -> String {
    let value = ply.value.map(|value| format!("{value:+.2}"));
    ply.verdict.map(str::to_owned).or(value).unwrap_or_default()
}

fn is_mistake(ply: &ReviewedMove) -> bool {
    ply.loss >= LEAST_MARKED_LOSS && !ply.opening
}

fn reproach(ply: &ReviewedMove) -> String {
    format!("lost {:.2}; the best line was {:.SHOWN_PLIES$}", ply.loss, ply.pv)
}

impl Review {
    fn new(game: u64, plies: Vec<ReviewedMove>, marks: usize) -> Self {
        let mut worst = Vec::from_iter(plies.iter().filter(|ply| is_mistake(ply)));
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        Self { game, worst: worst.iter().take(marks).map(|ply| ply.ply).collect(), plies }
    }

    fn print(&self) -> Result<()> {
        let mut table = TextTable::new(["move", "value", "best", "lost", ""]);
        for ply in &self.plies {
            let differs = ply.r#move != ply.best;
            table.row([
                format!("{} {}", ply.number, ply.r#move),
                standing(ply),
                if differs { ply.best.to_string() } else { String::new() },
                if differs { format!("{:.2}", ply.loss) } else { String::new() },
                if self.worst.contains(&ply.ply) { "??" } else { "" }.to_owned(),
            ]);
        }
        out!("{table}\n")?;
        for ply in self.worst.iter().map(|ply| &self.plies[ply - 1]) {
            out!("?? {} {} {}", ply.number, ply.r#move, reproach(ply))?;
        }
        Ok(())
    }

    fn annotate(&self, record: &mut Record, analyzer: &str) {
        for ply in &self.plies {
            let mut comment = format!("value {}", standing(ply));
            if is_mistake(ply) {
                let mark = if self.worst.contains(&ply.ply) { "?? " } else { "" };
                comment = format!("{mark}{comment}, {}", reproach(ply));
            }
            record.set_finding(ply.ply, &comment);
        }
        if record.tag("Annotator").is_none_or(|name| Some(name) == record.tag(ANALYZER)) {
            record.set_tag("Annotator", analyzer);
        }
        record.set_tag(ANALYZER, analyzer);
    }
}

pub fn run(
    args: &Args,
    path: &Path,
    player: &PlayerSpec,
    request: &Request,
    rules: Option<Rules>,
    seed: u64,
    json: bool,
) -> Result<()> {
    let inputs = [player.files(), vec![path.to_owned()]].concat();
    let out = args.out.as_deref().map(|out| OutputFile::check(out, &inputs)).transpose()?;
    let mut out = out.map(GrowingFile::new);
    let contender = player.load()?;
    let mut file = args.reading.open(path, rules, rules_for(std::slice::from_ref(&contender)))?;
    let (mut reviews, mut warned) = (Vec::new(), None);
    for (index, (number, mut record)) in file.by_ref().enumerate() {
        let game = record.game();
        let warning = contender.warning(game.rules());
        warn(warning.as_ref().filter(|_| warning != warned));
        warned = warning;

        let mut player = contender.player(game.rules())?;
        player.start_game(game.start().mover(), stream(seed, &[]));
        let bar = progress_bar(game.moves().len() as u64, format!("game {number}"));
        let moves = review(player.as_mut(), &record, request, || bar.inc(1))?;
        bar.finish_and_clear();
        let review = Review::new(number, moves, args.worst);
        if !json {
            let gap = if index == 0 { "" } else { "\n" };
            out!("{gap}{}\n{}\n", heading(number, &record), summary(game))?;
            review.print()?;
        }
        if let Some(out) = &mut out {
            review.annotate(&mut record, contender.name());
            warn(out.append(&format!("{record}\n"))?);
        }
        reviews.extend(json.then_some(review));
    }
    warn(out.map(GrowingFile::close).transpose()?.flatten());
    if !reviews.is_empty() {
        print_json(&reviews)?;
    }
    file.finish()
}

//! `analyze --record`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use awale_arena::{PlayerSpec, Request, ReviewedMove, review, rules_for};
use awale_env::random::stream;
use awale_env::record::Record;
use awale_env::{Outcome, Rules};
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
    plies: Vec<Ply>,
}

#[derive(Serialize)]
struct Ply {
    ply: usize,
    /// As a record writes it: `5.`, or `5...` for the reply.
    number: String,
    r#move: char,
    best: char,
    value: Option<f32>,
    verdict: Option<&'static str>,
    pv: String,
    loss: f32,
    /// Whether it is of a match's opening, which nobody chose.
    opening: bool,
}

impl Ply {
    fn standing(&self) -> String {
        self.verdict
            .map(str::to_owned)
            .or(self.value.map(|value| format!("{value:+.2}")))
            .unwrap_or_default()
    }

    fn is_mistake(&self) -> bool {
        self.loss >= LEAST_MARKED_LOSS && !self.opening
    }

    fn reproach(&self) -> String {
        format!(
            "lost {:.2}; the best line was {}",
            self.loss,
            &self.pv[..self.pv.len().min(SHOWN_PLIES)]
        )
    }
}

impl Review {
    fn new(game: u64, record: &Record, moves: &[ReviewedMove], marks: usize) -> Self {
        let ply = |(ply, reviewed): (usize, &ReviewedMove)| Ply {
            ply,
            number: record.move_number(ply - 1),
            r#move: reviewed.played.letter(reviewed.mover),
            best: reviewed.before.best.letter(reviewed.mover),
            value: reviewed.before.value.map(|value| value + 0.0),
            verdict: reviewed.before.proof.map(Outcome::name),
            pv: reviewed.mover.letters(&reviewed.before.line),
            loss: reviewed.loss,
            opening: ply <= record.opening_plies(),
        };
        let plies: Vec<Ply> = (1..).zip(moves).map(ply).collect();
        let mut worst: Vec<&Ply> = plies.iter().filter(|ply| ply.is_mistake()).collect();
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        Self { game, worst: worst.iter().take(marks).map(|ply| ply.ply).collect(), plies }
    }

    fn print(&self) -> Result<()> {
        let mut table = TextTable::new(["move", "value", "best", "lost", ""]);
        for ply in &self.plies {
            let differs = ply.r#move != ply.best;
            table.row([
                format!("{} {}", ply.number, ply.r#move),
                ply.standing(),
                if differs { ply.best.to_string() } else { String::new() },
                if differs { format!("{:.2}", ply.loss) } else { String::new() },
                if self.worst.contains(&ply.ply) { "??" } else { "" }.to_owned(),
            ]);
        }
        out!("{table}\n")?;
        for ply in self.worst.iter().map(|ply| &self.plies[ply - 1]) {
            out!("?? {} {} {}", ply.number, ply.r#move, ply.reproach())?;
        }
        Ok(())
    }

    fn annotate(&self, record: &mut Record, analyzer: &str) {
        for ply in &self.plies {
            let mut comment = format!("value {}", ply.standing());
            if ply.is_mistake() {
                let mark = if self.worst.contains(&ply.ply) { "?? " } else { "" };
                comment = format!("{mark}{comment}, {}", ply.reproach());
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
    let (mut out, contender) = (out.map(GrowingFile::new), player.load()?);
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
        let moves = review(player.as_mut(), game, request, || bar.inc(1))?;
        bar.finish_and_clear();
        let review = Review::new(number, &record, &moves, args.worst);
        if !json {
            let gap = if index == 0 { "" } else { "\n" };
            out!("{gap}{}\n{}\n", heading(number, &record), summary(game))?;
            review.print()?;
        }
        if let Some(out) = &mut out {
            review.annotate(&mut record, contender.name());
            out.append(&format!("{record}\n"))?;
        }
        reviews.extend(json.then_some(review));
    }
    if !reviews.is_empty() {
        print_json(&reviews)?;
    }
    warn(out.and_then(GrowingFile::close));
    file.finish()
}

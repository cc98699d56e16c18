//! `analyze --record`.

use std::path::Path;

use anyhow::Result;
use awale_arena::{Contender, ReviewedMove, review};
use awale_env::random::stream;
use awale_env::{Outcome, Rules};
use serde::Serialize;

use super::files::RecordFile;
use super::replay::heading;
use crate::commands::show::summary;
use crate::output::{print_json, progress_bar};
use crate::text_table::TextTable;

/// A smaller loss is within the noise of any search, and is never marked.
const LEAST_MARKED_LOSS: f32 = 0.02;

#[derive(clap::Args)]
#[group(id = "review")]
pub struct Args {
    /// Only this game of the record, counted from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// How many moves of each game to mark
    #[arg(long, value_name = "N", requires = "record", default_value_t = 3)]
    worst: usize,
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
    r#move: char,
    best: char,
    value: f32,
    verdict: Option<&'static str>,
    pv: String,
    loss: f32,
}

impl Review {
    fn new(game: u64, moves: &[ReviewedMove], marks: usize) -> Self {
        let ply = |(ply, reviewed): (usize, &ReviewedMove)| Ply {
            ply,
            r#move: reviewed.played.letter(reviewed.mover),
            best: reviewed.before.best.letter(reviewed.mover),
            value: reviewed.before.value + 0.0,
            verdict: reviewed.before.proof.map(Outcome::name),
            pv: reviewed.mover.letters(&reviewed.before.line),
            loss: reviewed.loss,
        };
        let plies: Vec<Ply> = (1..).zip(moves).map(ply).collect();
        let mut worst: Vec<&Ply> =
            plies.iter().filter(|ply| ply.loss >= LEAST_MARKED_LOSS).collect();
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        Self { game, worst: worst.iter().take(marks).map(|ply| ply.ply).collect(), plies }
    }

    fn print(&self) -> Result<()> {
        let mut table = TextTable::new(["ply", "move", "value", "best", "lost", ""]);
        for ply in &self.plies {
            let differs = ply.r#move != ply.best;
            table.row([
                ply.ply.to_string(),
                ply.r#move.to_string(),
                ply.verdict.map_or_else(|| format!("{:+.2}", ply.value), str::to_owned),
                if differs { ply.best.to_string() } else { String::new() },
                if differs { format!("{:.2}", ply.loss) } else { String::new() },
                if self.worst.contains(&ply.ply) { "??" } else { "" }.to_owned(),
            ]);
        }
        out!("{table}\n")?;
        for Ply { ply, r#move: played, loss, pv, .. } in
            self.worst.iter().map(|ply| &self.plies[ply - 1])
        {
            out!("?? Ply {ply}: {played} lost {loss:.2}; the best line was {pv}")?;
        }
        Ok(())
    }
}

pub fn run(
    args: &Args,
    path: &Path,
    contender: &Contender,
    rules: Option<Rules>,
    seed: u64,
    json: bool,
) -> Result<()> {
    let file = RecordFile::open(path, rules, std::slice::from_ref(contender), args.game)?;
    let (mut reviews, mut warned) = (Vec::new(), None);
    for (index, (number, record)) in file.games().enumerate() {
        let game = record.game();
        let warning = contender.warning(game.rules());
        if let Some(warning) = warning.as_ref().filter(|_| warning != warned) {
            note!("warning: {warning}");
        }
        warned = warning;

        let mut player = contender.player(game.rules())?;
        player.start_game(game.start().mover(), stream(seed, &[]));
        let bar = progress_bar(game.moves().len() as u64, format!("game {number}"));
        let moves = review(player.as_mut(), game, || bar.inc(1))?;
        bar.finish_and_clear();
        let review = Review::new(number, &moves, args.worst);
        if json {
            reviews.push(review);
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            out!("{gap}{}\n{}\n", heading(number, &record), summary(game))?;
            review.print()?;
        }
    }
    if json { print_json(&reviews) } else { Ok(()) }
}

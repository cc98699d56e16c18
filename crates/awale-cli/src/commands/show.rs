use anyhow::Result;
use awale_env::{End, Game, Side, Winner};
use serde_json::{Value, json};

use crate::args::GameArgs;
use crate::output::print_json;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print the position as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let game = args.game.game(&[])?;
    if args.json { print_json(&state(&game)) } else { Ok(out!("{}", picture(&game))?) }
}

pub fn state(game: &Game) -> Value {
    json!({
        "rules": game.rules().to_string(),
        "fen": game.position().to_string(),
        "legal": game.legal_moves().letters(game.mover()),
        "end": game.end().map(End::name),
        "winner": game.winner().map(Winner::name),
    })
}

pub fn picture(game: &Game) -> String {
    let position = game.position();
    format!("{}\n\n{position} under {}\n{}", position.diagram(), game.rules(), summary(game))
}

/// A sentence on who is to play, or on how the game ended.
pub fn summary(game: &Game) -> String {
    let (Some(end), Some(winner)) = (game.end(), game.winner()) else {
        let mover = game.mover().title();
        return format!("{mover} to play: {}", game.legal_moves().letters(game.mover()));
    };
    let [south, north] = [Side::South, Side::North].map(|side| game.position().store(side));
    let result = match winner {
        Winner::South => format!("South wins {south}-{north}"),
        Winner::North => format!("North wins {north}-{south}"),
        Winner::Draw => format!("Drawn {south}-{north}"),
    };
    let reason = match end {
        End::Majority => "a store holds a majority of the seeds",
        End::NoMoves => "the mover has no legal move",
        End::Cycle => "a position came back",
    };
    format!("{result}: {reason}")
}

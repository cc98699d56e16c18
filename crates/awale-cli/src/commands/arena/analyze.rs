use std::path::PathBuf;

use anyhow::{Result, ensure};
use awale_arena::{Analysis, PlayerSpec, Request};
use awale_env::random::stream;
use awale_env::{Game, Outcome};
use awale_search::Forecast;
use serde::Serialize;

use super::review;
use crate::args::{GameArgs, PLAYERS_HELP};
use crate::commands::show::summary;
use crate::output::print_json;
use crate::text_table::TextTable;

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player whose view to show
    #[arg(default_value = "builtin")]
    player: String,
    #[command(flatten)]
    position: GameArgs,
    /// Give each legal move an equal share of the search, so that their values can be compared
    #[arg(long)]
    every_move: bool,
    /// Go over the games of this file instead, and mark the moves that lost the most
    #[arg(long, alias = "ogn", value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    record: Option<PathBuf>,
    #[command(flatten)]
    review: review::Args,
    /// Decides the player's chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the analysis as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct View {
    fen: String,
    best: char,
    value: f32,
    verdict: Option<&'static str>,
    #[serde(flatten)]
    ending: Ending,
    pv: String,
    depth: u32,
    nodes: u64,
    moves: Vec<MoveView>,
}

#[derive(Serialize)]
struct MoveView {
    r#move: char,
    prior: f32,
    visits: u32,
    value: f32,
    verdict: Option<&'static str>,
    #[serde(flatten)]
    ending: Ending,
    few_visits: bool,
}

/// What is expected of the end. Only a model of format 2 has chances.
#[derive(Serialize)]
struct Ending {
    win: Option<f32>,
    draw: Option<f32>,
    loss: Option<f32>,
    lead: Option<f32>,
}

impl Ending {
    fn new(value: f32, forecast: Option<Forecast>, lead: Option<f32>) -> Self {
        let [win, draw, loss] = [0, 1, 2].map(|index| Some(forecast?.wdl(value)[index]));
        let lead = forecast.map(|forecast| forecast.lead).or(lead).map(|lead| lead + 0.0);
        Self { win, draw, loss, lead }
    }

    fn chances(&self) -> Option<[String; 3]> {
        Some([self.win?, self.draw?, self.loss?].map(|chance| format!("{:.0}%", 100.0 * chance)))
    }
}

impl View {
    fn new(game: &Game, analysis: &Analysis) -> Self {
        let moves = analysis.moves.iter().map(|view| MoveView {
            r#move: view.pit.letter(game.mover()),
            prior: view.prior,
            visits: view.visits,
            value: view.value + 0.0,
            verdict: view.proof.map(Outcome::name),
            ending: Ending::new(view.value, view.forecast, None),
            few_visits: view.few_visits,
        });
        Self {
            fen: game.position().to_string(),
            best: analysis.best.letter(game.mover()),
            value: analysis.value + 0.0,
            verdict: analysis.proof.map(Outcome::name),
            ending: Ending::new(analysis.value, analysis.forecast(), analysis.lead),
            pv: game.mover().letters(&analysis.line),
            depth: analysis.depth,
            nodes: analysis.nodes,
            moves: moves.collect(),
        }
    }

    fn table(&self) -> TextTable {
        let proven =
            if self.moves.iter().any(|view| view.verdict.is_some()) { "proven" } else { "" };
        let ending = self.ending.win.map(|_| ["win", "draw", "loss", "lead"]).into_iter().flatten();
        let headings = ["move", "prior", "visits", "value "].into_iter().chain(ending);
        let mut table = TextTable::new(headings.chain([proven]));
        for view in &self.moves {
            let lead = view.ending.lead.map(|lead| format!("{lead:+.1}"));
            let ending = view.ending.chances().into_iter().flatten().chain(lead);
            let cells = [
                format!("{}{}", view.r#move, if view.r#move == self.best { " best" } else { "" }),
                format!("{:.1}%", 100.0 * view.prior),
                view.visits.to_string(),
                format!("{:+.3}{}", view.value, if view.few_visits { "?" } else { " " }),
            ];
            let verdict = view.verdict.unwrap_or_default().to_owned();
            table.row(cells.into_iter().chain(ending).chain([verdict]));
        }
        table
    }
}

pub fn run(args: Args) -> Result<()> {
    let player: PlayerSpec = args.player.parse()?;
    let mut request = Request::default();
    (request.every_move, request.equal_shares) = (true, args.every_move);
    if let Some(path) = &args.record {
        let rules = args.position.rules.rules.as_deref().map(str::parse).transpose()?;
        return review::run(&args.review, path, &player, &request, rules, args.seed, args.json);
    }
    let contenders = [player.load()?];
    let game = args.position.game(&contenders)?;
    ensure!(
        game.end().is_none(),
        "the game is over, so analyze an earlier position. {}",
        summary(&game)
    );
    let mut player = contenders[0].player(game.rules())?;
    player.start_game(game.mover(), stream(args.seed, &[]));
    let view = View::new(&game, &player.analyze(&game, &request)?);
    if args.json {
        return print_json(&view);
    }

    let (position, mover) = (game.position(), game.mover().name());
    out!("{}\n\n{position} under {}\n{}\n", position.diagram(), game.rules(), summary(&game))?;
    if !view.moves.is_empty() {
        out!("{}\n", view.table())?;
    }
    if view.moves.iter().any(|view| view.few_visits) {
        let has_search_to_share = !args.every_move && view.nodes > 0;
        let mend = if has_search_to_share { "--every-move" } else { "more `sims`" };
        out!("? Too few visits to trust this value; ask for {mend}.\n")?;
    }
    let lead = view
        .ending
        .lead
        .map(|lead| format!(", a lead of {:+} seeds", (10.0 * lead).round() / 10.0 + 0.0));
    out!("Value: {:+.3} for {mover}{}", view.value, lead.unwrap_or_default())?;
    if let Some([win, draw, loss]) = view.ending.chances() {
        out!("Chances: {win} to win, {draw} to draw, {loss} to lose")?;
    }
    if let Some(verdict) = view.verdict {
        out!("Verdict: a proven {verdict} for {mover}")?;
    }
    Ok(out!("Best line: {} (depth {}, {} nodes)", view.pv, view.depth, view.nodes)?)
}

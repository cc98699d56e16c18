use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use awale_arena::{Analysis, AnalysisView, PlayerSpec, Request, think_aloud};
use awale_env::random::stream;

use super::review;
use crate::args::{GameArgs, PLAYERS_HELP};
use crate::commands::show::{picture, summary};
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
    /// Show only the best N moves, best first, each with its line
    #[arg(long, value_name = "N", conflicts_with = "record", value_parser = clap::value_parser!(u16).range(1..))]
    lines: Option<u16>,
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

/// The end of a long line rests on a visit or two, and would not fit.
const SHOWN_PLIES: usize = 24;

fn start_of(line: &str) -> &str {
    &line[..line.len().min(SHOWN_PLIES)]
}

fn percents(chances: [f32; 3]) -> [String; 3] {
    chances.map(|chance| format!("{:.0}%", 100.0 * chance))
}

fn table(view: &AnalysisView, with_lines: bool) -> TextTable {
    let is_proven = view.moves.iter().any(|each| each.outlook.verdict.is_some());
    let mut heading = vec!["move", "prior", "visits", "value "];
    if view.outlook.win.is_some() {
        heading.extend(["win", "draw", "loss", "lead"]);
    }
    heading.extend(is_proven.then_some("proven"));
    heading.extend(with_lines.then_some("line"));
    let mut table = TextTable::new(heading);
    let width = view.moves.iter().map(|each| start_of(&each.outlook.pv).len()).max().unwrap_or(0);
    for each in &view.moves {
        let (outlook, doubt) = (&each.outlook, if each.few_visits { "?" } else { " " });
        let mut cells = vec![
            format!("{}{}", each.r#move, if each.r#move == view.best { " best" } else { "" }),
            format!("{:.1}%", 100.0 * each.prior),
            each.visits.to_string(),
            format!("{:+.3}{doubt}", outlook.value.unwrap_or_default()),
        ];
        cells.extend(outlook.chances().into_iter().flat_map(percents));
        cells.extend(outlook.lead.map(|lead| format!("{lead:+.1}")));
        cells.extend(is_proven.then(|| outlook.verdict.unwrap_or_default().to_owned()));
        cells.extend(with_lines.then(|| format!("{:width$}", start_of(&outlook.pv))));
        table.row(cells);
    }
    table
}

pub fn run(args: Args) -> Result<()> {
    let player: PlayerSpec = args.player.parse()?;
    let lines = args.lines.map(usize::from);
    let request = Request {
        every_move: true,
        equal_shares: args.every_move,
        lines: lines > Some(1),
        ..Request::default()
    };
    if let Some(path) = &args.record {
        let rules = args.position.rules.named()?;
        return review::run(&args.review, path, &player, &request, rules, args.seed, args.json);
    }
    let contenders = [player.load()?];
    let game = args.position.game(&contenders)?;
    let is_on = game.end().is_none();
    ensure!(is_on, "the game is over, so analyze an earlier position. {}", summary(&game));
    let (mut player, began) = (contenders[0].player(game.rules())?, Instant::now());
    player.start_game(game.mover(), stream(args.seed, &[]));
    let tell = |found: Analysis| {
        let AnalysisView { outlook, depth, nodes, .. } = found.view(&game, None);
        let value = outlook.value.map(|value| format!("{value:+.3}")).unwrap_or_default();
        let (seconds, line) = (began.elapsed().as_secs_f32(), start_of(&outlook.pv));
        note!("{seconds:6.1} s  depth {depth:3}  {nodes:>10} nodes  {value}  {line}");
    };
    let view = think_aloud(player.as_mut(), &game, &request, tell)?.view(&game, lines);
    if args.json {
        return print_json(&view);
    }

    let (mover, outlook) = (game.mover().name(), &view.outlook);
    out!("{}\n", picture(&game))?;
    if !view.moves.is_empty() {
        out!("{}\n", table(&view, lines.is_some()))?;
    }
    if view.moves.iter().any(|view| view.few_visits) {
        let has_search_to_share = !args.every_move && view.nodes > 0;
        let mend = if has_search_to_share { "--every-move" } else { "more `sims`" };
        out!("? Too few visits to trust this value; ask for {mend}.\n")?;
    }
    let lead = outlook.lead.map(|lead| (10.0 * lead).round() / 10.0 + 0.0);
    let lead = lead.map(|lead| format!(", a lead of {lead:+} seeds"));
    match outlook.value {
        Some(value) => out!("Value: {value:+.3} for {mover}{}", lead.unwrap_or_default())?,
        None => out!("Value: the player gave none")?,
    }
    if let Some([win, draw, loss]) = outlook.chances().map(percents) {
        out!("Chances: {win} to win, {draw} to draw, {loss} to lose")?;
    }
    if let Some(verdict) = outlook.verdict {
        out!("Verdict: a proven {verdict} for {mover}")?;
    }
    Ok(out!("Best line: {} (depth {}, {} nodes)", outlook.pv, view.depth, view.nodes)?)
}

use std::ops::ControlFlow;

use anyhow::Result;
use awale_arena::{Contender, Match, MatchResult};
use serde::Serialize;

use crate::args::{PLAYERS_HELP, RulesArg, ThreadsArg, load_contenders};
use crate::output::{print_json, progress_bar};
use crate::text_table::TextTable;

/// The opponents when none is named, weakest first.
pub const LADDER: [&str; 6] = [
    "random",
    "greedy",
    "minimax:depth=2",
    "minimax:depth=4",
    "minimax:depth=6",
    "minimax:depth=8",
];

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player to measure
    player: String,
    /// Its opponents [default: a ladder of baselines]
    #[arg(value_name = "OPPONENT")]
    opponents: Vec<String>,
    /// Games against each opponent, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u64,
    /// Decides the openings and the players' chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Random plies that open each pair of games; more if these give too few openings
    #[arg(long, value_name = "N", default_value_t = 4)]
    opening_plies: u32,
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

/// The result against one opponent.
#[derive(Serialize)]
pub struct Entry {
    opponent: String,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    distinct_games: u64,
    pentanomial: [u64; 5],
    elo: f64,
    elo_low: f64,
    elo_high: f64,
}

impl Entry {
    fn new(opponent: &Contender, result: &MatchResult) -> Self {
        let [elo_low, elo_high] = result.pentanomial.elo_interval();
        Self {
            opponent: opponent.name().to_owned(),
            wins: result.wins,
            draws: result.draws,
            losses: result.losses,
            score: result.pentanomial.score(),
            distinct_games: result.distinct_games,
            pentanomial: result.pentanomial.0,
            elo: result.pentanomial.elo(),
            elo_low,
            elo_high,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let mut names = vec![args.player.as_str()];
    names.extend(args.opponents.iter().map(String::as_str));
    if args.opponents.is_empty() {
        names.extend(LADDER);
    }
    let contenders = load_contenders(names)?;
    let mut settings = Match::new(args.rules.resolve(&contenders)?, args.games);
    (settings.seed, settings.opening_plies) = (args.seed, args.opening_plies);

    let entries = args.threads.install(|| play_all(&settings, &contenders[0], &contenders[1..]))?;
    if args.json {
        return print_json(&entries);
    }
    out!("{} under the rules {}, seed {}\n", args.player, settings.rules, args.seed)?;
    Ok(out!("{}", table(&entries))?)
}

/// Plays `player` against each opponent in turn.
pub fn play_all(
    settings: &Match,
    player: &Contender,
    opponents: &[Contender],
) -> Result<Vec<Entry>> {
    let play = |opponent: &Contender| {
        let bar = progress_bar(settings.games.saturating_add(settings.games % 2), opponent.name());
        let result = settings.play(player, opponent, |_| {
            bar.inc(2);
            ControlFlow::Continue(())
        })?;
        Ok(Entry::new(opponent, &result))
    };
    opponents.iter().map(play).collect()
}

pub fn table(entries: &[Entry]) -> TextTable {
    let mut table =
        TextTable::new(["opponent", "wins", "draws", "losses", "score", "Elo", "95% interval"]);
    for entry in entries {
        table.row([
            entry.opponent.clone(),
            entry.wins.to_string(),
            entry.draws.to_string(),
            entry.losses.to_string(),
            format!("{:.1}%", 100.0 * entry.score),
            format!("{:+.0}", entry.elo),
            format!("{:+.0} to {:+.0}", entry.elo_low, entry.elo_high),
        ]);
    }
    table
}

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use awale_arena::{Contender, EloModel, Hypothesis, Match, MatchResult, Pentanomial, Sprt};
use serde::Serialize;

use super::matches::{GameLog, MatchArgs, fail_if_interrupted, interval, is_interrupted, signed};
use crate::args::{PLAYERS_HELP, load_contenders};
use crate::interrupt;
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

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The player to measure
    player: String,
    /// Its opponents [default: a ladder of baselines]
    #[arg(value_name = "OPPONENT")]
    opponents: Vec<String>,
    /// Games against each opponent, rounded up to whole pairs [default: 100, or at most 100000
    /// with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Play until the games show the player to be ELO0 or less ahead, or ELO1 or more
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The kind of Elo in which --sprt is given
    #[arg(
        long,
        value_name = "MODEL",
        default_value = "logistic",
        requires = "sprt",
        ignore_case = true
    )]
    sprt_model: Model,
    #[command(flatten)]
    each: MatchArgs,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
enum Model {
    Logistic,
    Normalized,
}

/// An SPRT, as it was asked for.
#[derive(Clone, Copy, Serialize)]
struct Test {
    elo0: f64,
    elo1: f64,
    model: Model,
    #[serde(skip)]
    sprt: Sprt,
}

impl Test {
    fn parse(text: &str, model: Model) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        let (elo0, elo1) = text
            .split_once(',')
            .and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)))
            .with_context(|| format!("--sprt takes two numbers, as in 0,10; not `{text}`"))?;
        let scale = match model {
            Model::Logistic => EloModel::Logistic,
            Model::Normalized => EloModel::Normalized,
        };
        Ok(Self { elo0, elo1, model, sprt: Sprt::new(elo0, elo1, scale).context("bad --sprt")? })
    }

    fn verdict(self, pairs: &Pentanomial) -> Verdict {
        let accepted = self.sprt.decide(pairs).map(|accepted| match accepted {
            Hypothesis::H0 => "H0",
            Hypothesis::H1 => "H1",
        });
        Verdict { test: self, llr: self.sprt.llr(pairs), bound: Sprt::BOUND, accepted }
    }
}

#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    test: Test,
    llr: f64,
    bound: f64,
    accepted: Option<&'static str>,
}

/// The result against one opponent.
#[derive(Serialize)]
pub struct Entry {
    opponent: String,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    distinct_games: u64,
    pentanomial: [u64; 5],
    elo: f64,
    elo_low: f64,
    elo_high: f64,
    normalized_elo: f64,
    normalized_elo_low: f64,
    normalized_elo_high: f64,
    los: f64,
    forfeits: u64,
    opponent_forfeits: u64,
    sprt: Option<Verdict>,
}

impl Entry {
    pub(super) fn new(opponent: &str, result: &MatchResult) -> Self {
        let pairs = result.pentanomial;
        let [elo_low, elo_high] = pairs.elo_interval();
        let [normalized_elo_low, normalized_elo_high] = pairs.normalized_elo_interval();
        Self {
            opponent: opponent.to_owned(),
            games: 2 * pairs.pairs(),
            wins: result.wins,
            draws: result.draws,
            losses: result.losses,
            score: pairs.score(),
            distinct_games: result.distinct_games,
            pentanomial: pairs.0,
            elo: pairs.elo(),
            elo_low,
            elo_high,
            normalized_elo: pairs.normalized_elo(),
            normalized_elo_low,
            normalized_elo_high,
            los: pairs.los(),
            forfeits: result.forfeits,
            opponent_forfeits: result.opponent_forfeits,
            sprt: None,
        }
    }

    /// The lines under the table, for what it has no column for.
    fn remarks(&self, player: &str, in_full: bool) -> Vec<String> {
        let (opponent, games) = (&self.opponent, self.games);
        let mut remarks = Vec::new();
        if in_full {
            let bins = self.pentanomial.map(|count| count.to_string()).join(", ");
            let normalized = interval([self.normalized_elo_low, self.normalized_elo_high]);
            remarks.push(format!("Pairs with 0, 1/2, 1, 3/2 and 2 points: {bins}"));
            remarks.push(format!("95% interval of the normalized Elo (nElo): {normalized}"));
        }
        if self.forfeits > 0 {
            remarks.push(format!(
                "{player} forfeited {} of {games} games to {opponent}",
                self.forfeits
            ));
        }
        if self.opponent_forfeits > 0 {
            remarks
                .push(format!("{opponent} forfeited {} of {games} games", self.opponent_forfeits));
        }
        if let Some(Verdict { test: Test { elo0, elo1, .. }, llr, bound, accepted }) = self.sprt {
            let conclusion = match accepted {
                Some("H1") => format!("H1 accepted, the lead is more than {elo0}"),
                Some(_) => format!("H0 accepted, the lead is less than {elo1}"),
                None => "undecided".to_owned(),
            };
            remarks.push(format!(
                "SPRT [{elo0}, {elo1}] against {opponent}: {conclusion} \
                 (LLR {llr:.2} after {games} games, bounds +-{bound:.2})"
            ));
        }
        remarks
    }
}

pub fn run(args: Args) -> Result<()> {
    let test = args.sprt.as_deref().map(|text| Test::parse(text, args.sprt_model)).transpose()?;
    let mut log = args.each.log("awale eval")?;
    let mut names = vec![args.player.as_str()];
    names.extend(args.opponents.iter().map(String::as_str));
    if args.opponents.is_empty() {
        names.extend(LADDER);
    }
    let contenders = load_contenders(names)?;
    let games =
        args.games.unwrap_or(if test.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });
    let settings = args.each.settings(&contenders, games)?;

    let (player, opponents) = (&contenders[0], &contenders[1..]);
    let played =
        args.each.threads.install(|| play_each(&settings, player, opponents, test, &mut log));
    // The games are saved whatever else fails, and the results are shown even if they can't be.
    let saved = log.save();
    let entries = played?;
    if args.json {
        print_json(&entries)?;
    } else {
        out!("{} under the rules {}, seed {}\n", args.player, settings.rules, settings.seed)?;
        out!("{}", table(&entries))?;
        let remarks =
            entries.iter().flat_map(|entry| entry.remarks(&args.player, entries.len() == 1));
        for (index, remark) in remarks.enumerate() {
            out!("{}{remark}", if index == 0 { "\n" } else { "" })?;
        }
    }
    saved.and_then(|()| fail_if_interrupted())
}

/// Plays `player` against each opponent in turn.
pub fn play_all(
    settings: &Match,
    player: &Contender,
    opponents: &[Contender],
) -> Result<Vec<Entry>> {
    let entries = play_each(settings, player, opponents, None, &mut GameLog::default())?;
    fail_if_interrupted().map(|()| entries)
}

/// After Ctrl-C, it gives the opponents met so far.
fn play_each(
    settings: &Match,
    player: &Contender,
    opponents: &[Contender],
    test: Option<Test>,
    log: &mut GameLog,
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for opponent in opponents.iter().take_while(|_| !is_interrupted()) {
        let bar = progress_bar(settings.games.saturating_add(settings.games % 2), opponent.name());
        let mut pairs = Pentanomial::default();
        let result = settings.play_until(player, opponent, &interrupt::flag(), |pair| {
            log.add(pair, [player, opponent], &bar);
            pairs.0[pair.bin()] += 1;
            let verdict = test.map(|test| test.verdict(&pairs));
            let llr = verdict.as_ref().map(|verdict| format!(", LLR {:.2}", verdict.llr));
            bar.set_message(format!(
                "score {:.1}%{}",
                100.0 * pairs.score(),
                llr.unwrap_or_default()
            ));
            match verdict.and_then(|verdict| verdict.accepted) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        })?;
        if pairs.pairs() > 0 {
            let sprt = test.map(|test| test.verdict(&pairs));
            entries.push(Entry { sprt, ..Entry::new(opponent.name(), &result) });
        }
    }
    Ok(entries)
}

pub fn table(entries: &[Entry]) -> TextTable {
    let heading =
        ["opponent", "wins", "draws", "losses", "score", "Elo", "95% interval", "nElo", "LOS"];
    let mut table = TextTable::new(heading);
    let finite = |elo: f64| if elo.is_finite() { signed(elo) } else { "-".to_owned() };
    for entry in entries {
        table.row([
            entry.opponent.clone(),
            entry.wins.to_string(),
            entry.draws.to_string(),
            entry.losses.to_string(),
            format!("{:.1}%", 100.0 * entry.score),
            finite(entry.elo),
            interval([entry.elo_low, entry.elo_high]),
            finite(entry.normalized_elo),
            format!("{:.1}%", 100.0 * entry.los),
        ]);
    }
    table
}

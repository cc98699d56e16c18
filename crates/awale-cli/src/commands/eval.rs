use anyhow::{Context, Result};
use awale_arena::{Contender, EloModel, LADDER, Match, MatchSummary, PlayerSpec, Sprt};
use awale_env::spec;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::args::PLAYERS_HELP;
use crate::matches::{GameLog, MatchArgs, fail_if_interrupted};
use crate::output::{percent, print_json, progress_bar};
use crate::results::{self, table};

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
    #[arg(long, value_name = "MODEL", requires = "sprt", default_value = "logistic")]
    #[arg(ignore_case = true, value_parser = model_parser())]
    sprt_model: EloModel,
    #[command(flatten)]
    each: MatchArgs,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

fn model_parser() -> impl TypedValueParser<Value = EloModel> {
    PossibleValuesParser::new(EloModel::NAMED.iter().map(|&(name, _)| name))
        .try_map(|name| spec::choice("model", &name, EloModel::NAMED))
}

fn parse_sprt(text: &str, model: EloModel) -> Result<Sprt> {
    let number = |text: &str| text.trim().parse().ok();
    let (elo0, elo1) = text
        .split_once(',')
        .and_then(|(elo0, elo1)| number(elo0).zip(number(elo1)))
        .with_context(|| format!("--sprt takes two numbers, as in 0,10; not `{text}`"))?;
    Sprt::new(elo0, elo1, model).context("bad --sprt")
}

pub fn run(args: Args) -> Result<()> {
    let test = args.sprt.as_deref().map(|text| parse_sprt(text, args.sprt_model)).transpose()?;
    let mut names = vec![args.player.as_str()];
    names.extend(args.opponents.iter().map(String::as_str));
    if args.opponents.is_empty() {
        names.extend(LADDER);
    }
    let players = names.into_iter().map(str::parse).collect::<Result<Vec<PlayerSpec>, _>>()?;
    let mut log = args.each.log("awale eval", &players)?;
    let games = args.games.unwrap_or(Match::default_games(test));
    let (contenders, settings) = args.each.prepare(&players, games)?;

    let (player, opponents) = (&contenders[0], &contenders[1..]);
    let played =
        args.each.threads.install(|| play_each(&settings, player, opponents, test, &mut log));
    // The results are shown even if the games could not be saved.
    let saved = log.close();
    let entries = played?;
    results::warn_of_openings(&settings, entries.iter());
    if args.json {
        print_json(&entries)?;
    } else {
        out!("{} under the rules {}, seed {}\n", args.player, settings.rules, settings.seed)?;
        out!("{}", table(&entries))?;
        let mut lines =
            if let [only] = &entries[..] { results::details(&only.result) } else { Vec::new() };
        lines.extend(entries.iter().flat_map(|entry| results::remarks(entry, &args.player)));
        if !lines.is_empty() {
            out!("\n{}", lines.join("\n"))?;
        }
    }
    saved.and_then(|()| fail_if_interrupted(&settings))
}

/// Plays `player` against each opponent in turn. After Ctrl-C, it gives those met so far.
pub fn play_each(
    settings: &Match,
    player: &Contender,
    opponents: &[Contender],
    test: Option<Sprt>,
    log: &mut GameLog,
) -> Result<Vec<MatchSummary>> {
    let mut entries = Vec::new();
    for opponent in opponents.iter().take_while(|_| !settings.is_stopped()) {
        let bar = progress_bar(settings.games.saturating_add(settings.games % 2), opponent.name());
        let both = [player, opponent];
        let entry = settings.measure(both, test, |pair, verdict| {
            log.add(pair, both, &bar);
            let llr = verdict.map(|verdict| format!(", LLR {:.2}", verdict.llr));
            let score = percent(pair.so_far.score());
            bar.set_message(format!("score {score}{}", llr.unwrap_or_default()));
        })?;
        if entry.result.games() > 0 {
            entries.push(entry);
        }
    }
    Ok(entries)
}

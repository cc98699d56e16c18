use std::path::PathBuf;

use anyhow::{Result, ensure};
use awale_arena::{PlayerSpec, Standing, Standings, Tournament, find_anchor};
use awale_run::OutputFile;

use crate::args::PLAYERS_HELP;
use crate::matches::{MatchArgs, fail_if_interrupted};
use crate::output::{print_json, progress_bar, warn};
use crate::results::{interval, signed, warn_of_openings};
use crate::text_table::TextTable;

#[derive(clap::Args)]
#[command(after_help = PLAYERS_HELP)]
pub struct Args {
    /// The players. A run named alone, or a `checkpoints` folder, stands for all its checkpoints
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Games between every two players, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u64,
    /// The player whose rating is 0 [default: the first]
    #[arg(long, value_name = "PLAYER")]
    anchor: Option<String>,
    /// Let every run stand for all its checkpoints, not only its newest model
    #[arg(long)]
    checkpoints: bool,
    /// Of a run's checkpoints, take every Nth, counting back from the newest
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    #[command(flatten)]
    each: MatchArgs,
    /// Write the ratings and the cross-table to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print the ratings and the cross-table as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let players = field(&args)?;
    let names = Vec::from_iter(players.iter().map(PlayerSpec::to_string));
    let anchor = args.anchor.as_deref().map_or(Ok(0), |anchor| find_anchor(anchor, &names))?;
    let mut log = args.each.log("awale tournament", &players)?;
    let used = [args.each.inputs(&players), Vec::from_iter(args.each.ogn.clone())].concat();
    let csv = args.csv.as_deref().map(|path| OutputFile::check(path, &used)).transpose()?;
    let (contenders, each) = args.each.prepare(&players, args.games)?;
    let tournament = Tournament::new(each);

    let played = args.each.threads.install(|| {
        let bar =
            progress_bar(tournament.games(players.len()), format!("{} players", players.len()));
        Ok(tournament.play(&contenders, |seats, pair| {
            log.add(pair, seats.map(|seat| &contenders[seat]), &bar);
        })?)
    });
    let saved = log.close();
    let standings = played?;
    let rows = standings.ranking(anchor);
    warn_of_openings(&tournament.each, rows.iter().flat_map(|row| &row.results));
    let csv = csv.filter(|_| rows.iter().any(|row| row.games > 0));
    let saved = saved
        .and(csv.map_or(Ok(()), |mut file| Ok(file.write(standings.to_csv(anchor)).map(warn)?)));

    if args.json {
        print_json(&rows)?;
    } else {
        out!("Under the rules {}, seed {}\n", tournament.each.rules, tournament.each.seed)?;
        print_table(&rows, &standings)?;
    }
    saved.and_then(|()| fail_if_interrupted(&tournament.each))
}

/// The players, with runs turned into their checkpoints where that is asked for.
fn field(args: &Args) -> Result<Vec<PlayerSpec>> {
    let every = args.every.unwrap_or(1) as usize;
    let (mut players, mut has_checkpoints) = (Vec::new(), false);
    for name in &args.players {
        let player: PlayerSpec = name.parse()?;
        let is_folder = player.path().is_some_and(|path| path.ends_with("checkpoints"));
        let wanted = args.checkpoints || args.players.len() == 1 || is_folder;
        match if wanted { player.checkpoints()? } else { None } {
            Some(all) => {
                has_checkpoints = true;
                players.extend(all.into_iter().rev().step_by(every).rev());
            }
            None => players.push(player),
        }
    }
    if !has_checkpoints {
        ensure!(!args.checkpoints, "--checkpoints does nothing, since no player is a run");
        let mend = "name a run alone, or add --checkpoints";
        ensure!(args.every.is_none(), "--every does nothing without checkpoints: {mend}");
    }
    let (count, most) = (players.len(), Tournament::MAX_PLAYERS);
    ensure!(count >= 2, "a tournament needs two players or more, or a run with two checkpoints");
    ensure!(
        count <= most,
        "a tournament takes {most} players, not {count}; thin them with --every"
    );
    Ok(players)
}

fn print_table(rows: &[Standing], standings: &Standings) -> Result<()> {
    let percent =
        |score: Option<f64>| score.map_or("-".to_owned(), |s| format!("{:.1}", 100.0 * s));
    let heading = ["player", "Elo", "95% interval", "games", "score"].map(str::to_owned);
    let has_forfeits = rows.iter().any(|row| row.forfeits > 0);
    let heading = heading.into_iter().chain(has_forfeits.then(|| "forfeited".to_owned()));
    let mut table = TextTable::new(heading.chain((1..=rows.len()).map(|n| n.to_string())));
    let width = rows.len().to_string().len();
    for (rank, row) in (1..).zip(rows) {
        let mark = if row.swept { "*" } else { "" };
        let cells = [
            format!("{rank:>width$}. {}", row.player),
            row.elo.map_or("-".to_owned(), |elo| format!("{mark}{}", signed(elo))),
            if row.anchor { "anchor".to_owned() } else { interval([row.elo_low, row.elo_high]) },
            row.games.to_string(),
            percent(row.score),
        ];
        let results = rows.iter().map(|other| standings.result(row.index, other.index));
        let scores = results.map(|result| percent(result.map(|result| result.pentanomial.score())));
        let forfeits = has_forfeits.then(|| row.forfeits.to_string());
        table.row(cells.into_iter().chain(forfeits).chain(scores));
    }
    out!("{table}\n\nScores are percentages: in all, and against each player by rank.")?;
    if rows.iter().any(|row| row.swept) {
        out!("* Only clean sweeps link this player to the anchor, so the gap may be far wider.")?;
    }
    for row in rows.iter().filter(|row| row.forfeits > 0) {
        out!("{} forfeited {} of {} games", row.player, row.forfeits, row.games)?;
    }
    Ok(())
}

//! The result of a match, as text.

use awale_arena::{Hypothesis, Match, MatchResult, MatchSummary, SprtVerdict};

use crate::output::percent;
use crate::text_table::TextTable;

/// Says where the openings were not as asked, or make games count for less.
pub fn warn_of_openings<'a>(
    settings: &Match,
    mut entries: impl Iterator<Item = &'a MatchSummary> + Clone,
) {
    let asked = settings.opening_plies;
    let plies = entries.clone().map(|entry| entry.result.opening_plies).max();
    if let Some(plies) = plies.filter(|&plies| plies > asked) {
        note!(
            "note: openings have up to {plies} random plies, since {asked} give too few that differ"
        );
    }
    let worth =
        |result: &MatchResult| (2.0 * result.pentanomial.independent_pairs()).round() as u64;
    if let Some(entry) = entries.find(|entry| worth(&entry.result) < entry.result.games()) {
        let (games, worth) = (entry.result.games(), worth(&entry.result));
        note!(
            "note: openings repeat, so the {games} games against {} count as {worth} in the intervals",
            entry.opponent
        );
    }
}

/// The lines under the table of a single match, for what it has no column for.
pub fn details(result: &MatchResult) -> Vec<String> {
    let bins = result.pentanomial.counts.map(|count| count.to_string()).join(", ");
    let normalized = interval(result.pentanomial.normalized_elo_interval());
    let [south, north] = result.wins_by_side;
    let score = percent(result.for_south.score());
    let [low, high] = result.for_south.score_interval().map(percent);
    let (plies, lead) = (result.mean_plies(), result.mean_lead());
    let mut lines = vec![
        format!("Pairs with 0, 1/2, 1, 3/2 and 2 points: {bins}"),
        format!("95% interval of the normalized Elo (nElo): {normalized}"),
        format!("South won {south} and North {north}: South scores {score} ({low} to {high})"),
        format!("Mean length: {plies:.1} plies. Mean lead: {lead:+.1} seeds"),
    ];
    if result.opening_plies > 0 {
        lines.insert(0, format!("Random plies in each opening: {}", result.opening_plies));
    }
    lines
}

/// The lines on a match's forfeits, and on its test.
pub fn remarks(entry: &MatchSummary, player: &str) -> Vec<String> {
    let MatchResult { forfeits, opponent_forfeits, .. } = entry.result;
    let (opponent, games) = (&entry.opponent, entry.result.games());
    let mut remarks = Vec::new();
    if forfeits > 0 {
        remarks.push(format!("{player} forfeited {forfeits} of {games} games to {opponent}"));
    }
    if opponent_forfeits > 0 {
        remarks.push(format!("{opponent} forfeited {opponent_forfeits} of {games} games"));
    }
    remarks.extend(entry.sprt.map(|verdict| sprt_sentence(verdict, opponent, games)));
    remarks
}

pub fn table(entries: &[MatchSummary]) -> TextTable {
    let heading =
        ["opponent", "wins", "draws", "losses", "score", "Elo", "95% interval", "nElo", "LOS"];
    let mut table = TextTable::new(heading);
    let finite = |elo: f64| if elo.is_finite() { signed(elo) } else { "-".to_owned() };
    // A forfeit says nothing of strength, and must not pass for a game that was won.
    let with_forfeits = |games: u64, forfeits: u64| match forfeits {
        0 => games.to_string(),
        _ => format!("{games} ({forfeits} by forfeit)"),
    };
    for MatchSummary { opponent, result, .. } in entries {
        let pairs = result.pentanomial;
        table.row([
            opponent.clone(),
            with_forfeits(result.wins, result.opponent_forfeits),
            result.draws.to_string(),
            with_forfeits(result.losses, result.forfeits),
            percent(pairs.score()),
            finite(pairs.elo()),
            interval(pairs.elo_interval()),
            finite(pairs.normalized_elo()),
            format!("{:.1}%", 100.0 * pairs.los()),
        ]);
    }
    table
}

/// An Elo difference with its sign, as in `+56`.
pub fn signed(elo: f64) -> String {
    // Adding zero takes the sign off a negative zero.
    format!("{:+}", elo.round() + 0.0)
}

/// An interval of Elo, which a clean sweep leaves open at one end.
pub fn interval([low, high]: [f64; 2]) -> String {
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{} to {}", signed(low), signed(high)),
        (true, false) => format!("above {}", signed(low)),
        (false, true) => format!("below {}", signed(high)),
        (false, false) => "unknown".to_owned(),
    }
}

fn sprt_sentence(verdict: SprtVerdict, opponent: &str, games: u64) -> String {
    let SprtVerdict { elo0, elo1, llr, bound, accepted, .. } = verdict;
    let conclusion = match accepted {
        Some(Hypothesis::H1) => format!("H1 accepted, the lead is more than {elo0}"),
        Some(Hypothesis::H0) => format!("H0 accepted, the lead is less than {elo1}"),
        None => "undecided".to_owned(),
    };
    format!(
        "SPRT [{elo0}, {elo1}] against {opponent}: {conclusion} \
         (LLR {llr:.2} after {games} games, bounds +-{bound:.2})"
    )
}

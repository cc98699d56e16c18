//! The result of a match, as text.

use awale_arena::{Hypothesis, Match, MatchSummary, SprtVerdict};

use crate::output::percent;
use crate::text_table::TextTable;

/// Says where the openings were not as asked, or make games count for less.
pub fn warn_of_openings<'a>(
    settings: &Match,
    entries: impl IntoIterator<Item = &'a MatchSummary> + Clone,
) {
    let plies = entries.clone().into_iter().map(|entry| entry.opening_plies).max();
    if let Some(plies) = plies.filter(|&plies| plies > settings.opening_plies) {
        note!(
            "note: openings have up to {plies} random plies, since {} give too few that differ",
            settings.opening_plies
        );
    }
    let worth = |entry: &MatchSummary| (2.0 * entry.independent_pairs).round() as u64;
    if let Some(entry) = entries.into_iter().find(|entry| worth(entry) < entry.games) {
        note!(
            "note: openings repeat, so the {} games against {} count as {} in the intervals",
            entry.games,
            entry.opponent,
            worth(entry)
        );
    }
}

/// The lines under the table, for what it has no column for.
pub fn remarks(entry: &MatchSummary, player: &str, in_full: bool) -> Vec<String> {
    let (opponent, games) = (&entry.opponent, entry.games);
    let mut remarks = Vec::new();
    if in_full {
        let bins = entry.pentanomial.map(|count| count.to_string()).join(", ");
        let normalized = interval([entry.normalized_elo_low, entry.normalized_elo_high]);
        remarks.extend(
            (entry.opening_plies > 0)
                .then(|| format!("Random plies in each opening: {}", entry.opening_plies)),
        );
        remarks.push(format!("Pairs with 0, 1/2, 1, 3/2 and 2 points: {bins}"));
        remarks.push(format!("95% interval of the normalized Elo (nElo): {normalized}"));
        let [score, low, high] =
            [entry.south_score, entry.south_score_low, entry.south_score_high].map(percent);
        remarks.push(format!(
            "South won {} and North {}: South scores {score} ({low} to {high})",
            entry.south_wins, entry.north_wins
        ));
        remarks.push(format!(
            "Mean length: {:.1} plies. Mean lead: {:+.1} seeds",
            entry.mean_plies, entry.mean_lead
        ));
    }
    if entry.forfeits > 0 {
        remarks
            .push(format!("{player} forfeited {} of {games} games to {opponent}", entry.forfeits));
    }
    if entry.opponent_forfeits > 0 {
        remarks.push(format!("{opponent} forfeited {} of {games} games", entry.opponent_forfeits));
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
    for entry in entries {
        table.row([
            entry.opponent.clone(),
            with_forfeits(entry.wins, entry.opponent_forfeits),
            entry.draws.to_string(),
            with_forfeits(entry.losses, entry.forfeits),
            format!("{:.1}%", 100.0 * entry.score),
            finite(entry.elo),
            interval([entry.elo_low, entry.elo_high]),
            finite(entry.normalized_elo),
            format!("{:.1}%", 100.0 * entry.los),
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

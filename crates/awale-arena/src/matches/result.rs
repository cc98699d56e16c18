//! How a match went.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Pentanomial, SprtVerdict};

/// A match's totals, for its first contender.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MatchResult {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games that differ from all earlier ones in some move.
    pub distinct_games: u64,
    /// The pairs by their points.
    pub pentanomial: Pentanomial,
    /// Those of the losses that were forfeits.
    pub forfeits: u64,
    /// Those of the wins that were forfeits.
    pub opponent_forfeits: u64,
    /// The pairs by South's points.
    pub for_south: Pentanomial,
    /// The games that South won, and that North won.
    pub wins_by_side: [u64; 2],
    /// The plies of all games, with their openings.
    pub plies: u64,
    /// The sum of its leads in seeds, where the games ended.
    pub lead: i64,
    /// The plies of the random openings, which can be more than were asked for.
    pub opening_plies: u32,
}

impl MatchResult {
    /// Games played.
    pub fn games(&self) -> u64 {
        2 * self.pentanomial.pairs()
    }

    /// The mean length of a game in plies, with its opening.
    pub fn mean_plies(&self) -> f64 {
        self.plies as f64 / self.games() as f64
    }

    /// The mean lead in seeds, where the games ended.
    pub fn mean_lead(&self) -> f64 {
        self.lead as f64 / self.games() as f64
    }

    /// The same totals, for the second contender.
    pub(crate) fn reversed(&self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            pentanomial: self.pentanomial.reversed(),
            forfeits: self.opponent_forfeits,
            opponent_forfeits: self.forfeits,
            lead: -self.lead,
            ..*self
        }
    }
}

/// A result against a named opponent. It serializes as the statistics that every front end reports,
/// in which intervals are of 95%, and a clean sweep makes Elo infinite.
#[derive(Clone, Debug, PartialEq)]
pub struct MatchSummary {
    /// The opponent's name.
    pub opponent: String,
    /// The player's totals.
    pub result: MatchResult,
    /// The test, if the match was one.
    pub sprt: Option<SprtVerdict>,
}

impl Serialize for MatchSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (result, pairs) = (&self.result, &self.result.pentanomial);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("opponent", &self.opponent)?;
        map.serialize_entry("games", &result.games())?;
        map.serialize_entry("wins", &result.wins)?;
        map.serialize_entry("draws", &result.draws)?;
        map.serialize_entry("losses", &result.losses)?;
        map.serialize_entry("score", &pairs.score())?;
        map.serialize_entry("distinct_games", &result.distinct_games)?;
        map.serialize_entry("opening_plies", &result.opening_plies)?;
        map.serialize_entry("pentanomial", &pairs.counts)?;
        for (name, estimate, [low, high]) in [
            ("elo", pairs.elo(), pairs.elo_interval()),
            ("normalized_elo", pairs.normalized_elo(), pairs.normalized_elo_interval()),
            ("south_score", result.for_south.score(), result.for_south.score_interval()),
        ] {
            map.serialize_entry(name, &estimate)?;
            map.serialize_entry(&format!("{name}_low"), &low)?;
            map.serialize_entry(&format!("{name}_high"), &high)?;
        }
        map.serialize_entry("los", &pairs.los())?;
        map.serialize_entry("forfeits", &result.forfeits)?;
        map.serialize_entry("opponent_forfeits", &result.opponent_forfeits)?;
        map.serialize_entry("independent_pairs", &pairs.independent_pairs())?;
        map.serialize_entry("south_wins", &result.wins_by_side[0])?;
        map.serialize_entry("north_wins", &result.wins_by_side[1])?;
        map.serialize_entry("mean_plies", &result.mean_plies())?;
        map.serialize_entry("mean_lead", &result.mean_lead())?;
        map.serialize_entry("sprt", &self.sprt)?;
        map.end()
    }
}

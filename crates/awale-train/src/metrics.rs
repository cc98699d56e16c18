use awale_net::Head;

use crate::Games;
use crate::games::Count;
use crate::learner::Losses;
use crate::store::Progress;

/// One iteration's row of `metrics.csv`: numbers under the names of their columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics {
    values: Vec<(String, f64)>,
}

impl Metrics {
    /// The iteration, from 1.
    pub fn iteration(&self) -> u64 {
        self.get("iteration").unwrap_or(0.0) as u64
    }

    /// The value in a column, unless this iteration has none there.
    pub fn get(&self, column: &str) -> Option<f64> {
        self.iter().find(|&(name, _)| name == column).map(|(_, value)| value)
    }

    /// The columns that have a value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.values.iter().map(|(name, value)| (name.as_str(), *value))
    }

    pub(crate) fn cells(&self) -> &[(String, f64)] {
        &self.values
    }

    pub(crate) fn push(&mut self, column: impl Into<String>, value: f64) {
        self.values.push((column.into(), value));
    }

    pub(crate) fn push_progress(&mut self, progress: &Progress) {
        self.push("iteration", progress.iteration as f64);
        self.push("seconds", progress.seconds());
        self.push("games", progress.games as f64);
        self.push("samples", progress.samples as f64);
    }

    pub(crate) fn push_losses(&mut self, heads: &[Head], losses: &Losses) {
        heads.iter().zip(losses.heads).for_each(|(head, loss)| self.push(loss_column(head), loss));
        self.push("policy_entropy", losses.entropy);
    }

    /// Adds the length of the games, and the shares that ended in each way.
    pub(crate) fn push_games(&mut self, games: &Games) {
        for (column, count) in GAME_COLUMNS {
            self.push(column, games.count(count) as f64 / games.len() as f64);
        }
    }
}

pub(crate) fn loss_column(head: &Head) -> String {
    format!("{}_loss", head.name)
}

const GAME_COLUMNS: [(&str, Count); 7] = [
    ("game_length", Count::Plies),
    ("end_majority", Count::Majorities),
    ("end_no_moves", Count::NoMoves),
    ("end_cycle", Count::Cycles),
    ("end_table", Count::Proven),
    ("south_wins", Count::SouthWins),
    ("draws", Count::Draws),
];

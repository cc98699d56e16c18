//! Keys that do nothing, given the others.

use super::keys::{Schedule, SearchKind, Settings};

const EVALUATING: [&str; 4] =
    ["evaluation.opponents", "evaluation.games", "evaluation.simulations", "table.positions"];

impl Settings {
    /// Why the dotted `key` does nothing here, in words that follow "does nothing".
    pub(super) fn idle_reason(&self, key: &str) -> Option<&'static str> {
        let shapes_games = key.starts_with("search.")
            || key.starts_with("self_play.") && key != "self_play.games"
            || ["replay.fraction", "table.end_games"].contains(&key);
        let is_of_other_search = self.search.contains_key(key) && !self.algorithm.has(key)
            || key == "search.temperature_plies" && self.algorithm == SearchKind::Gumbel;
        let is_borrowed = !self.start_from.is_empty();
        let is_warm = self.search["search.temperature"] > 0.0;
        Some(match key {
            _ if shapes_games && self.games == 0 => "with self_play.games=0",
            _ if is_of_other_search => match self.algorithm {
                SearchKind::Gumbel => "without search.algorithm=puct",
                SearchKind::Puct => "without search.algorithm=gumbel",
            },
            "search.noise_alpha" if self.search["search.noise_fraction"] == 0.0 => {
                "with search.noise_fraction=0"
            }
            "search.temperature" if self.temperature_plies == 0 && is_warm => {
                "with search.temperature_plies=0"
            }
            "search.temperature_plies" if self.temperature_plies > 0 && !is_warm => {
                "with search.temperature=0"
            }
            "learner.schedule" if self.schedule == Schedule::Timed && self.max_seconds == 0.0 => {
                "as `timed` without max_seconds"
            }
            "self_play.opening_plies" if self.endgame_starts == 1.0 => {
                "with self_play.endgame_starts=1"
            }
            "network.hidden" | "network.lookahead" if is_borrowed => {
                "with network.start_from, whose model decides it"
            }
            "learner.muon" if self.hidden.len() == 1 && !is_borrowed => "with one hidden layer",
            _ if EVALUATING.contains(&key) && self.evaluate_every == 0 => "with evaluation.every=0",
            "evaluation.final_simulations" if self.final_games == 0 => {
                "with evaluation.final_games=0"
            }
            "table.positions" if self.table.is_empty() => "without table.path",
            _ => return None,
        })
    }
}

//! Keys that do nothing, given the others.

use awale_arena::Contender;

use super::{Config, SearchKind};
use crate::Error;

/// The keys and the tables that watch a run, and have no part in what it learns.
const WATCHING: [&str; 3] = ["evaluation.", "checkpoints.", "table.positions"];
const SHAPE: &[&str] = &["network.hidden", "network.lookahead"];

impl Config {
    /// Why the dotted `key` does nothing in this config, in words that follow "does nothing".
    pub fn idle_reason(&self, key: &str) -> Option<&'static str> {
        let (settings, is_gumbel) = (&self.settings, self.settings.algorithm == SearchKind::Gumbel);
        let setting = key.strip_prefix("search.").filter(|name| settings.search.contains_key(name));
        let other = if is_gumbel {
            "without search.algorithm=puct"
        } else {
            "without search.algorithm=gumbel"
        };
        let rated = &[
            "evaluation.opponents",
            "evaluation.games",
            "evaluation.simulations",
            "table.positions",
        ];
        let played = &[
            "search.",
            "self_play.opening_plies",
            "self_play.endgame_starts",
            "self_play.td_lambda",
            "replay.fraction",
            "table.end_games",
        ];
        let reasons: [(&[&str], bool, _); _] = [
            (played, settings.games == 0, "with self_play.games=0"),
            (&["search."], setting.is_some_and(|name| !settings.algorithm.has(name)), other),
            (&["search.temperature_plies"], is_gumbel, other),
            (
                &["search.noise_alpha"],
                settings.search["noise_fraction"] == 0.0,
                "with search.noise_fraction=0",
            ),
            (
                &["self_play.opening_plies"],
                settings.endgame_starts == 1.0,
                "with self_play.endgame_starts=1",
            ),
            (
                SHAPE,
                !settings.start_from.is_empty(),
                "with network.start_from, whose model decides it",
            ),
            (
                &["learner.muon"],
                settings.hidden.len() == 1 && settings.start_from.is_empty(),
                "with one hidden layer",
            ),
            (rated, settings.evaluate_every == 0, "with evaluation.every=0"),
            (
                &["evaluation.final_simulations"],
                settings.final_games == 0,
                "with evaluation.final_games=0",
            ),
            (&["table.positions"], settings.table.is_empty(), "without table.path"),
        ];
        let applies = |keys: &[&str]| keys.iter().any(|start| key.starts_with(start));
        reasons
            .into_iter()
            .find(|&(keys, holds, _)| holds && applies(keys))
            .map(|(.., reason)| reason)
    }

    /// Every value that decides what is learnt. Configs that agree in these train the same model.
    pub fn recipe(&self) -> Vec<(String, String)> {
        let counts = |key: &str| {
            key != super::PRESET
                && self.idle_reason(key).is_none()
                && !WATCHING.iter().any(|start| key.starts_with(start))
        };
        self.values()
            .into_iter()
            .filter(|(key, _)| counts(key))
            .map(|(key, value)| (key, value.to_string()))
            .collect()
    }

    /// Fails if a key that it was given since it was `before` has changed in vain. A whole config can
    /// still be given again, since its idle keys keep their values or have those of its first model.
    pub(super) fn refuse_idle(&self, before: &Self) -> Result<(), Error> {
        let mut unchanged = before.clone();
        let first = || Contender::load(&self.settings.start_from).ok()?.model_for(&self.rules);
        let idle = |key: &String| Some((key.clone(), self.idle_reason(key)?));
        for (key, reason) in
            self.layers.told[before.layers.told.len()..].iter().filter_map(|(key, _)| idle(key))
        {
            if let Some(model) = SHAPE.contains(&&*key).then(first).flatten() {
                unchanged.set_shape(model.shape());
            }
            if self.get(&key) != unchanged.get(&key) {
                return Err(Error::Config(format!(
                    "`{key}` does nothing {reason}: change that, or leave it out"
                )));
            }
        }
        Ok(())
    }
}

//! The matches that put every model of a sweep on one scale.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_arena::{Contender, Match, Ratings};
use awale_env::Rules;
use awale_env::random::stream;
use itertools::Itertools;
use rand::Rng;

use crate::Error;
use crate::ledger::{Ledger, fingerprint};

const MAX_BASELINES: usize = 32;

/// The `[rating]` table of a sweep file.
#[derive(Debug)]
pub(crate) struct Settings {
    pub games: u64,
    pub simulations: u64,
    pub baselines: Vec<String>,
    pub rivals: usize,
    pub rules: Option<Rules>,
}

impl Default for Settings {
    fn default() -> Self {
        let baselines = vec![awale_run::RATING_ANCHOR.to_owned()];
        Self { games: 100, simulations: 32, baselines, rivals: 12, rules: None }
    }
}

/// How models are rated. The first baseline has 0 Elo.
pub(crate) struct Scale {
    pub settings: Settings,
    pub rules: Rules,
    pub baselines: Vec<Contender>,
}

impl Scale {
    /// Tries the baselines now, so that a bad one does not show only after the training.
    pub fn new(settings: Settings, default_rules: Rules) -> Result<Self, Error> {
        if settings.baselines.len() > MAX_BASELINES {
            return Err(Error::Setup(format!("`rating.baselines` takes at most {MAX_BASELINES}")));
        }
        let rules = settings.rules.unwrap_or(default_rules);
        let load = |name: &String| {
            let baseline = Contender::load(name)?;
            baseline.player(&rules).map(|_| baseline)
        };
        let baselines = settings.baselines.iter().map(load).collect::<Result<_, _>>();
        let baselines = baselines.map_err(|e| Error::Setup(format!("rating.baselines: {e}")))?;
        Ok(Self { settings, rules, baselines })
    }

    /// The ratings of `players`, which start with the baselines. Matches that the ledger in `folder`
    /// holds are not played again.
    pub fn rate(
        &self,
        players: &[Contender],
        folder: &Path,
        stop: &Arc<AtomicBool>,
        mut observe: impl FnMut(usize, usize),
    ) -> Result<Ratings, Error> {
        let identity = |player: &Contender| {
            fingerprint((
                player.name(),
                player.model_for(&self.rules).map(|model| model.to_bytes()),
            ))
        };
        let identities: Vec<u64> = players.iter().map(identity).collect();
        let Settings { games, simulations, rivals, .. } = self.settings;
        let pairings = pairings(self.baselines.len(), players.len() - self.baselines.len(), rivals);
        let mut ledger = Ledger::open(folder)?;
        let mut results = HashMap::new();
        for (played, &[a, b]) in pairings.iter().enumerate() {
            observe(played, pairings.len());
            let seed = stream(0, &[a as u64, b as u64]).next_u64();
            let each = Match { seed, stop: Arc::clone(stop), ..Match::new(self.rules, games) };
            // Stored ledgers have the simulations in their keys in this form.
            let terms = (self.rules, each.games, seed, format!("sims={simulations}"));
            let key = fingerprint((identities[a], identities[b], terms));
            let pairs = ledger.get_or_play(key, games.div_ceil(2), || {
                let result = each.play(&players[a], &players[b], |_| ControlFlow::Continue(()))?;
                if each.is_stopped() { Err(Error::Interrupted) } else { Ok(result.pentanomial) }
            })?;
            results.extend([([a, b], pairs), ([b, a], pairs.reversed())]);
        }
        Ok(Ratings::fit(players.len(), 0, |a, b| results.get(&[a, b]).copied().unwrap_or_default()))
    }
}

/// Each model meets every baseline and about `rivals` other models, so that the games grow only as
/// fast as the runs. The baselines are the first players.
fn pairings(baselines: usize, models: usize, rivals: usize) -> BTreeSet<[usize; 2]> {
    let pairs = (0..baselines).cartesian_product(baselines..baselines + models);
    let mut pairings: BTreeSet<[usize; 2]> = pairs.map(Into::into).collect();
    // With the models on a ring, each meets those at some distances on either side, near and far.
    let (farthest, distances) = (models / 2, rivals.div_ceil(2).min(models / 2));
    for distance in (0..distances).map(|step| 1 + step * farthest / distances) {
        for (a, b) in (0..models).map(|a| (a, (a + distance) % models)) {
            pairings.insert([baselines + a.min(b), baselines + a.max(b)]);
        }
    }
    pairings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_models_all_meet_and_many_meet_equally_often() {
        for models in 0..=13 {
            assert_eq!(pairings(1, models, 12).len(), (models + 1) * models / 2);
        }
        let many = pairings(2, 1000, 12);
        for model in 2..1002 {
            assert_eq!(many.iter().filter(|pair| pair.contains(&model)).count(), 2 + 12);
        }
    }
}

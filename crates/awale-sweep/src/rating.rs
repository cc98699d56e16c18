//! The matches that put every model of a sweep on one scale.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_arena::{Contender, Match, Ratings, SearchOptions, load_model};
use awale_env::Rules;
use awale_env::random::stream;
use awale_train::Trainer;
use rand::Rng;

use crate::ledger::{Ledger, fingerprint};
use crate::{Error, Run};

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
        let baselines = vec!["minimax:depth=4".to_owned()];
        Self { games: 100, simulations: 32, baselines, rivals: 12, rules: None }
    }
}

/// How models are rated. The first baseline has 0 Elo.
pub(crate) struct Scale {
    each: Match,
    simulations: u64,
    baselines: Vec<Contender>,
    rivals: usize,
    /// As text, which tells one way of rating from another.
    pub settings: String,
}

impl Scale {
    /// Tries the baselines now, so that a bad one does not show only after the training.
    pub fn new(settings: Settings, default_rules: Rules) -> Result<Self, Error> {
        if settings.baselines.len() > MAX_BASELINES {
            return Err(Error::Setup(format!("`rating.baselines` takes at most {MAX_BASELINES}")));
        }
        let each = Match::new(settings.rules.unwrap_or(default_rules), settings.games);
        let load = |name: &String| {
            let baseline = Contender::load(name)?;
            baseline.player(&each.rules).map(|_| baseline)
        };
        let baselines = settings.baselines.iter().map(load).collect::<Result<_, _>>();
        let baselines = baselines.map_err(|e| Error::Setup(format!("rating.baselines: {e}")))?;
        let Settings { simulations, rivals, .. } = settings;
        Ok(Self { each, simulations, baselines, rivals, settings: format!("{settings:?}") })
    }

    pub fn rules(&self) -> Rules {
        self.each.rules
    }

    pub fn baseline_names(&self) -> impl Iterator<Item = &str> {
        self.baselines.iter().map(Contender::name)
    }

    /// The model that a run has trained, and whether another has been put in its file's place.
    pub fn entrant(&self, run: &Run) -> Result<(Contender, bool), awale_arena::Error> {
        let shown = load_model(&run.folder)?;
        let last_checkpoint = || load_model(&run.last_checkpoint()?).ok();
        let own = Trainer::stored_model(&run.folder)
            .ok()
            .flatten()
            .or_else(last_checkpoint)
            .filter(|own| *own != shown);
        let (is_replaced, options) = (own.is_some(), SearchOptions::simulations(self.simulations));
        Ok((Contender::of_model(&run.name, own.unwrap_or(shown), &options)?, is_replaced))
    }

    /// The ratings of the baselines and then of `models`. Matches that the ledger in `folder`
    /// holds are not played again.
    pub fn rate(
        &self,
        models: &[Contender],
        folder: &Path,
        stop: &Arc<AtomicBool>,
        mut observe: impl FnMut(usize, usize),
    ) -> Result<Ratings, Error> {
        let players = [&self.baselines, models].concat();
        let identity = |player: &Contender| {
            fingerprint((player.name(), player.model().map(|model| model.to_bytes())))
        };
        let identities: Vec<u64> = players.iter().map(identity).collect();
        let pairings = pairings(self.baselines.len(), models.len(), self.rivals);
        let mut ledger = Ledger::open(folder)?;
        let mut results = HashMap::new();
        for (played, &[a, b]) in pairings.iter().enumerate() {
            observe(played, pairings.len());
            let seed = stream(0, &[a as u64, b as u64]).next_u64();
            let settings = Match { seed, stop: Arc::clone(stop), ..self.each.clone() };
            // Stored ledgers have the simulations in their keys in this form.
            let search = format!("sims={}", self.simulations);
            let terms = (settings.rules, settings.games, settings.seed, search);
            let key = fingerprint((identities[a], identities[b], terms));
            let mut pairs = ledger.get(key, settings.games.div_ceil(2));
            if pairs.is_none() {
                let result =
                    settings.play(&players[a], &players[b], |_| ControlFlow::Continue(()))?;
                if settings.is_stopped() {
                    return Err(Error::Interrupted);
                }
                ledger.add(key, *pairs.insert(result.pentanomial))?;
            }
            results.extend(
                pairs.into_iter().flat_map(|pairs| [([a, b], pairs), ([b, a], pairs.reversed())]),
            );
        }
        Ok(Ratings::fit(players.len(), 0, |a, b| results.get(&[a, b]).copied().unwrap_or_default()))
    }
}

/// Each model meets every baseline and about `rivals` other models, so that the games grow only as
/// fast as the runs. The baselines are the first players.
fn pairings(baselines: usize, models: usize, rivals: usize) -> BTreeSet<[usize; 2]> {
    let players = baselines + models;
    let mut pairings: BTreeSet<_> =
        (0..baselines).flat_map(|a| (baselines..players).map(move |b| [a, b])).collect();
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

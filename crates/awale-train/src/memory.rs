//! Refuses a config that would not fit in memory, before any work starts.

use awale_system::Memory;

use crate::config::DeviceKind;
use crate::learner::shards_of;
use crate::sample::Sample;
use crate::self_play::{games_at_once, plies_per_game, tree_bytes};
use crate::{Config, Error};

impl Config {
    /// About the most bytes that a run takes, on so many threads, and that its self-play alone does.
    pub fn memory(&self, threads: usize) -> [u64; 2] {
        let [window, games, weights, batch, trees] = needs(self, threads).map(|need| need.0 as u64);
        let of_games = games + weights + trees;
        [window + batch + of_games, of_games]
    }
}

pub(crate) fn check(config: &Config) -> Result<(), Error> {
    check_against(config, Memory::of_this_process().total as f64)
}

fn check_against(config: &Config, memory: f64) -> Result<(), Error> {
    let needs = needs(config, rayon::current_num_threads());
    let total: f64 = needs.iter().map(|(bytes, _)| bytes).sum();
    if total <= memory {
        return Ok(());
    }
    let (most, key) = needs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("some needs");
    let [total, memory, most] = [total, memory, most].map(|bytes| format!("{:.1} GB", bytes / 1e9));
    Err(Error::Config(format!(
        "this config needs about {total} of memory, and this machine has {memory}; \
         lower {key}, which accounts for {most}"
    )))
}

/// Estimates in bytes, each with the key that drives it.
fn needs(config: &Config, threads: usize) -> [(f64, &'static str); 5] {
    let settings = &config.settings;
    let shapes = settings.shape().layers().expect("the widths were checked");
    let sizes = || shapes.iter().map(|[inputs, outputs]| (inputs + 1) * outputs);
    // Weights and two moments, here and on their way to disk, and what a step works in.
    let mut weights = 14 * sizes().sum::<usize>();
    let mut activations: usize = shapes.iter().map(|[_, outputs]| 6 * outputs).sum();
    if settings.device == DeviceKind::Cpu {
        weights += shards_of(settings.batch_size as usize) * sizes().skip(1).sum::<usize>();
    } else {
        activations += 2 * settings.shape().encoding().slots() * shapes[0][1];
    }

    let sample = size_of::<Sample>() as f64;
    let round = settings.games as f64 * plies_per_game(settings);
    let window = (round * (settings.iterations + 1) as f64 * settings.window_fraction).max(round);
    // No file holds more positions than bytes.
    let data: u64 = settings.data.iter().flat_map(std::fs::metadata).map(|file| file.len()).sum();
    let trees = (threads * games_at_once(settings.simulations)) as f64;
    [
        ((window + data as f64).min(settings.max_samples as f64) * sample, "replay.max_samples"),
        // A round is held in parts, whole, and as the bytes of its file.
        (3.0 * round * sample, "self_play.games"),
        (4.0 * weights as f64, "network.hidden"),
        (settings.batch_size as f64 * (4.0 * activations as f64 + sample), "learner.batch_size"),
        (trees.min(settings.games as f64) * tree_bytes(settings), "search.simulations"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_need_is_named() {
        assert!(check_against(&Config::default(), 200e6).is_ok());
        for (changes, key) in [
            (&["learner.batch_size=1e7"][..], "learner.batch_size"),
            (&["self_play.games=1e6"], "self_play.games"),
            (&["replay.max_samples=1e10", "iterations=1e6"], "replay.max_samples"),
            (&["network.hidden=4096,4096,4096,4096"], "network.hidden"),
        ] {
            let error = check_against(&Config::default().with(changes).unwrap(), 2e9).unwrap_err();
            assert!(error.to_string().contains(&format!("has 2.0 GB; lower {key}")), "{error}");
        }
    }
}

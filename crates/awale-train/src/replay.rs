//! What the learner draws from: the window of recent samples, and those of its files.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::{Rng, RngExt};

use crate::config::Settings;
use crate::data::Data;
use crate::sample::Sample;

const SAMPLES_WITHOUT_GAMES: usize = 20_000;

#[derive(Debug, Default)]
pub(crate) struct Replay {
    data: Arc<Data>,
    samples: VecDeque<Sample>,
    /// The size of each round of games with samples in the window, oldest first.
    rounds: VecDeque<usize>,
    /// The samples of those rounds, counting any that have left the window.
    in_rounds: usize,
}

impl Replay {
    pub fn new(data: Arc<Data>) -> Self {
        Self { data, ..Self::default() }
    }

    /// The most samples that the window can hold beside the files'.
    pub fn room(&self, settings: &Settings) -> usize {
        settings.max_samples as usize - self.data.samples.len()
    }

    /// Adds a round of samples, and keeps only the newest `size`.
    pub fn push(&mut self, round: &[Sample], size: usize) {
        let fresh = &round[round.len().saturating_sub(size)..];
        self.samples.drain(..self.samples.len().saturating_sub(size - fresh.len()));
        // Growth stops at the size asked for: doubling could take twice the memory allowed.
        self.samples.reserve_exact(fresh.len());
        self.samples.extend(fresh);
        self.rounds.push_back(round.len());
        self.in_rounds += round.len();
        while let Some(gone) =
            self.rounds.pop_front_if(|&mut oldest| self.in_rounds - oldest >= self.samples.len())
        {
            self.in_rounds -= gone;
        }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// How many of the newest rounds have samples in the window.
    pub fn rounds(&self) -> usize {
        self.rounds.len()
    }

    /// The samples that an iteration's steps answer for: the newest round's, or without self-play
    /// about as many as a round of the usual size has.
    pub fn fresh(&self, settings: &Settings) -> usize {
        match self.rounds.back().filter(|_| settings.games > 0) {
            Some(&newest) => newest,
            None => self.data.samples.len().min(SAMPLES_WITHOUT_GAMES),
        }
    }

    /// Fills `batch` with `size` samples, drawn with replacement.
    pub fn draw(&self, size: usize, rng: &mut impl Rng, batch: &mut Vec<Sample>) {
        batch.clear();
        let all = (self.len() + self.data.samples.len()) as u64;
        let sample = |at: usize| {
            self.samples.get(at).copied().unwrap_or_else(|| self.data.samples[at - self.len()])
        };
        batch.extend((0..size).map(|_| sample(rng.random_range(0..all) as usize)));
    }
}

#[cfg(test)]
mod tests {
    use awale_env::{Moves, Rules};
    use awale_search::Forecast;

    use super::*;

    #[test]
    fn the_window_keeps_the_newest_samples_and_knows_their_rounds() {
        let sample = |n: i32| {
            Sample::new(Rules::AWALE.start(), Moves::ALL, [0.0; 6], 0.0, Forecast::of_end(n))
        };
        let mut replay = Replay::default();
        for (round, size, kept, rounds) in
            [(0..4, 9, 0..4, 1), (4..8, 5, 3..8, 2), (8..10, 6, 4..10, 2), (10..20, 3, 17..20, 1)]
        {
            replay.push(&round.map(sample).collect::<Vec<_>>(), size);
            assert_eq!(replay.samples, kept.map(sample).collect::<Vec<_>>());
            assert_eq!(replay.rounds(), rounds);
        }
    }
}

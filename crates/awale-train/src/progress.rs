use std::ops::Range;

use serde::{Deserialize, Serialize};

/// About the length of a game.
const SAMPLES_PER_GAME: u64 = 125;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub iteration: u64,
    /// Rounds of self-play: one more than the iterations, once there are any.
    pub rounds: u64,
    pub games: u64,
    pub samples: u64,
    pub milliseconds: u64,
    /// The newest rounds that the replay window reaches into, and its size.
    pub window_rounds: u64,
    pub window_samples: u64,
}

impl Progress {
    pub fn seconds(&self) -> f64 {
        self.milliseconds as f64 / 1000.0
    }

    /// Its games, or if it has played none, as many as would have given its samples.
    pub fn effort(&self) -> u64 {
        if self.games > 0 { self.games } else { self.samples / SAMPLES_PER_GAME }
    }

    /// The numbers of the rounds in the replay window.
    pub fn window(&self) -> Range<u64> {
        self.rounds.saturating_sub(self.window_rounds)..self.rounds
    }
}

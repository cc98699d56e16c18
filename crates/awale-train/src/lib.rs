//! Self-play training of Awale agents, exactly repeatable and resumable.
//!
//! ```
//! use awale_train::{Config, Stop, Trainer};
//!
//! let config = Config::parse("iterations = 2\nself_play.games = 8\nevaluation.every = 0")?;
//! let folder = tempfile::tempdir()?;
//! let mut trainer = Trainer::start(config, folder.path())?;
//! let stop = trainer.run(&Default::default(), |event| println!("{event:?}"))?;
//! assert_eq!(stop, Stop::Finished);
//! assert!(folder.path().join("model.safetensors").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bench;
mod config;
mod data;
mod dead_units;
mod error;
mod evaluation;
mod games;
mod iteration;
mod learner;
mod locate;
mod memory;
mod metrics;
mod progress;
mod rating;
mod replay;
mod sample;
mod schedule;
mod self_play;
mod starts;
mod store;
mod trainer;
mod training_loop;

pub use config::Config;
pub use error::Error;
pub use games::Games;
pub use iteration::Stop;
pub use metrics::Metrics;
pub use self_play::{Column, GameSource, Numbers, Progress, Row, SelfPlay};
pub use trainer::Trainer;
pub use training_loop::Event;

/// Reads a run's state file, and checks that it comes back from its own bytes.
#[cfg(fuzzing)]
pub fn check_state(bytes: &[u8]) {
    if let Ok(state) = store::State::from_bytes(bytes) {
        assert_eq!(store::State::from_bytes(&state.to_bytes()).unwrap(), state);
    }
}

/// The first step of the path of each random stream of a run's seed.
mod streams {
    pub const WEIGHTS: u64 = 0;
    pub const GAMES: u64 = 1;
    pub const BATCHES: u64 = 2;
    pub const EVALUATION: u64 = 3;
    pub const RATING: u64 = 4;
    pub const DATA: u64 = 5;
}

//! An Awale agent's network: its weights, its file, and fast inference without burn.
//!
//! ```
//! use awale_env::{Game, Rules, random::stream};
//! use awale_net::{Model, Network};
//! use awale_search::{Mcts, Puct};
//!
//! // A trained agent comes from `Model::load("runs/quick/model.safetensors")`.
//! let model = Model::random(Rules::AWALE, &[128, 64], &mut stream(1, &[]))?;
//! let mut network = Network::new(&model);
//!
//! let mut game = Game::new(*model.rules());
//! let mut search = Mcts::new(Puct::default());
//! let decision = search.search(&game, &mut network, 800, &mut stream(2, &[])).unwrap();
//! game.play(decision.best)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aligned;
mod encoding;
mod envelope;
mod error;
mod exact;
mod file;
mod heads;
mod model;
mod network;
mod plain;
mod rounded;
mod shape;

pub use encoding::{Active, Encoder, Encoding, Feature};
pub use envelope::Envelope;
pub use error::Error;
pub use heads::{Activation, Head};
pub use model::{Layer, Model};
pub use network::Network;
pub use plain::Pass;
pub use shape::Shape;

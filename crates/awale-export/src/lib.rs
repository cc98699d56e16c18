//! Awale agents as ONNX files, C sources, JavaScript modules and pages to play on. Equal models give
//! equal bytes.
//!
//! ```
//! use awale_env::{Rules, random::stream};
//! use awale_export::Format;
//! use awale_net::Model;
//!
//! // A trained agent comes from `Model::load("runs/quick/model.safetensors")`.
//! let model = Model::random(Rules::AWALE, &[128, 64], &mut stream(1, &[]))?;
//! let export = Format::Web.export(&model, "My agent")?;
//! assert_eq!(export.files("agent.html".as_ref()).count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod c;
mod format;
mod javascript;
mod npm;
mod onnx;
mod page;

pub use agent::Agent;
pub use c::TooLarge;
pub use format::{Error, Export, Format, Warning};

//! Awale agents as ONNX files, C sources, JavaScript modules and pages to play on.
//!
//! ```
//! use awale_env::{Rules, random::stream};
//! use awale_net::Model;
//!
//! // A trained agent comes from `Model::load("runs/quick/model.safetensors")`.
//! let model = Model::random(Rules::AWALE, &[128, 64], &mut stream(1, &[]))?;
//! let page = awale_export::page(&model, "My agent");
//! assert!(page.len() < awale_export::PAGE_BUDGET);
//! # Ok::<(), awale_net::Error>(())
//! ```
//!
//! [`Format`] picks one of these by its name. Equal models give equal bytes.

mod agent;
mod bundle;
mod c;
mod error;
mod format;
mod javascript;
mod npm;
mod onnx;
mod page;

pub use agent::Agent;
pub use c::{c_header, codingame};
pub use error::{Error, Warning};
pub use format::{Export, Format};
pub use javascript::javascript;
pub use onnx::onnx;
pub use page::{PAGE_BUDGET, page};

//! The Awale rules, network and search, bound for WebAssembly.
//!
//! Only `awale.js` in `awale-export` calls this, and it declares the shapes of the JSON returned.

#![cfg(target_arch = "wasm32")]

mod agent;
mod game;
mod level;
mod record;
mod rules;
mod turn;

//! `awale._native`: the Rust code under the Python package in `python/awale`.

mod arrays;
mod drawing;
mod duels;
mod error;
mod game;
mod matches;
mod model;
mod network;
mod player;
mod pool;
mod records;
mod runs;
mod self_play;
mod starts;
mod sweep;
mod training;
mod vec_env;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the `awale` command, or `awale-eval`, and returns its exit code.
#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>, eval: bool) -> u8 {
    py.detach(|| {
        let code = if eval { awale_cli::run_eval(arguments) } else { awale_cli::run(arguments) };
        // Python's exit knows nothing of Rust's buffer.
        let _ = std::io::stdout().flush();
        code
    })
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        command_line,
        duels::Duels,
        game::Game,
        matches::{Matches, measure_accuracy},
        model::Model,
        player::Contender,
        records::read_games,
        runs::{list_checkpoints, read_best, read_config, read_metrics, read_run},
        self_play::play_self,
        starts::start_game,
        sweep::{SweepRun, advance, run_sweep},
        training::{SelfPlay, memory_needed, train},
        vec_env::{Step, VecEnv},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        awale_env::Simd::from_environment().map_err(crate::error::Raised::from)?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        // The package says what is public, and the stub would have to list every name twice.
        module.delattr("__all__")
    }
}

//! What `awale.self_play` stands on.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use awale_train::{Column, Numbers, Progress, Row, SelfPlay};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Raised, Result, whole};
use crate::network::Evaluator;
use crate::player::{Contender, resolve_rules};
use crate::pool::{Caller, supervise};

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// Calls Python's function of the games finished and the positions searched.
struct Reporter {
    function: Arc<Py<PyAny>>,
    last: Mutex<Instant>,
    raised: OnceLock<Raised>,
}

impl Reporter {
    fn is_due(&self) -> bool {
        let mut last = self.last.lock().expect("no holder panics");
        let is_due = last.elapsed() >= REPORT_INTERVAL;
        if is_due {
            *last = Instant::now();
        }
        is_due
    }

    fn observe(&self, progress: Progress, stop: &AtomicBool) -> ControlFlow<()> {
        if self.is_due()
            && let Err(raised) =
                Caller::current().tell(&self.function, (progress.games, progress.positions))
        {
            let _ = self.raised.set(raised);
            stop.store(true, Ordering::Relaxed);
        }
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// The arrays of an `awale.SelfPlayData`.
#[pyfunction]
pub fn play_self<'py>(
    player: &Bound<'py, Contender>,
    rules: Option<&str>,
    games: i128,
    seed: i128,
    changes: Vec<String>,
    threads: Option<i128>,
    progress: Py<PyAny>,
) -> Result<Bound<'py, PyDict>> {
    let (py, player) = (player.py(), player.get().clone());
    let rules = resolve_rules(py, rules, std::slice::from_ref(&player.inner))?;
    let games = 0..whole("games", games, 1..=SelfPlay::MAX_GAMES)?;
    let seed = whole("seed", seed, 0..=u64::MAX)?;
    let play = SelfPlay::with_options(rules, seed, player.search.as_ref(), &changes)?;
    let threads = threads.or(player.threads());
    let network = player.network.clone().filter(|_| !play.has_teacher());
    // Handing each batch to another thread and back would cost as much as a small network.
    let plays_here = network.is_some();
    let work = move |stop: &Arc<AtomicBool>| {
        let last = Mutex::new(Instant::now());
        let reporter = Reporter { function: Arc::new(progress), last, raised: OnceLock::new() };
        let observe = |progress| reporter.observe(progress, stop);
        let rows = match network {
            // No cache: what it saved would be padded again.
            Some(network) => {
                let batch = network.largest_batch();
                play.rows_with(&mut Evaluator(network, rules), games, batch, observe)
            }
            None => play.rows_of(&player.inner, games, observe),
        };
        reporter.raised.into_inner().map_or_else(|| Ok(rows?), Err)
    };
    let rows = if plays_here {
        py.detach(|| work(&Arc::default()))
    } else {
        supervise(py, threads, work)
    }?;

    let arrays = PyDict::new(py);
    for Column { name, shape, numbers } in py.detach(move || Row::columns(&rows)) {
        let array = match numbers {
            Numbers::Floats(floats) => PyArray1::from_vec(py, floats).reshape(shape)?.into_any(),
            Numbers::Integers(whole) => PyArray1::from_vec(py, whole).into_any(),
        };
        arrays.set_item(name, array)?;
    }
    Ok(arrays)
}

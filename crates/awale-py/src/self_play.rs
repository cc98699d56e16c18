//! What `awale.self_play` stands on.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use awale_env::Rules;
use awale_train::{Column, Error, Numbers, Progress, Row, SelfPlay};
use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Raised, Result, whole};
use crate::network::{Network, OnThisThread};
use crate::player::{Contender, resolve_rules};
use crate::pool::{Caller, supervise};

const REPORT_INTERVAL: Duration = Duration::from_millis(200);

/// Python's function of the games finished and the positions searched.
struct Reporter {
    function: Py<PyAny>,
    last: Mutex<Instant>,
}

impl Reporter {
    fn is_due(&self) -> bool {
        let (mut last, now) = (self.last.lock().expect("no holder panics"), Instant::now());
        let is_due = now >= *last + REPORT_INTERVAL;
        if is_due {
            *last = now;
        }
        is_due
    }

    fn report(&self, py: Python<'_>, progress: Progress) -> PyResult<()> {
        py.check_signals()?;
        self.function.call1(py, (progress.games, progress.positions)).map(drop)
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
    let (py, bench) = (player.py(), &player.get().0);
    let rules = resolve_rules(py, rules, std::slice::from_ref(&bench.contender))?;
    let games = whole("games", games, 1..=SelfPlay::MAX_GAMES)?;
    let play = SelfPlay::with_options(
        rules,
        whole("seed", seed, 0..=u64::MAX)?,
        bench.search.as_ref(),
        &changes,
    )?;
    let reporter = Reporter { function: progress, last: Mutex::new(Instant::now()) };
    let rows = match bench.network.as_ref().filter(|_| !play.has_teacher()) {
        Some(network) => py.detach(|| play_here(&play, network, rules, games, &reporter))?,
        None => play_on_pool(
            py,
            play,
            bench.contender.clone(),
            games,
            threads.or(bench.threads()),
            Arc::new(reporter),
        )?,
    };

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

/// Handing each batch to another thread and back would cost as much as a small network.
fn play_here(
    play: &SelfPlay,
    network: &Network,
    rules: Rules,
    games: u64,
    reporter: &Reporter,
) -> Result<Vec<Row>> {
    // No cache: what it saved would be padded again.
    let (batch, raised) = (network.largest_batch(), OnceLock::new());
    let rows = play.rows_with(&mut OnThisThread(network, rules), 0..games, batch, |progress| {
        if reporter.is_due()
            && let Err(exception) = Python::attach(|py| reporter.report(py, progress))
        {
            let _ = raised.set(exception);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    match (rows, raised.into_inner()) {
        (_, Some(exception)) => Err(exception.into()),
        (Err(Error::Source(cause)), _) => {
            Err(cause.downcast::<PyErr>().map_or_else(Raised::runtime, |raised| (*raised).into()))
        }
        (rows, _) => Ok(rows?),
    }
}

fn play_on_pool(
    py: Python<'_>,
    play: SelfPlay,
    player: awale_arena::Contender,
    games: u64,
    threads: Option<i128>,
    reporter: Arc<Reporter>,
) -> Result<Vec<Row>> {
    supervise(py, threads, move |stop| {
        Ok(play.rows_of(&player, 0..games, |progress| {
            if reporter.is_due() {
                let reporter = Arc::clone(&reporter);
                Caller::current().call(move |py| reporter.report(py, progress));
            }
            match stop.load(Ordering::Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })?)
    })
}

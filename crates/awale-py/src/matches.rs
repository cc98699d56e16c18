//! What `awale.evaluate`, `awale.tournament` and `awale.accuracy` stand on.

use std::path::PathBuf;
use std::sync::Arc;

use awale_arena::accuracy::TestSet;
use awale_arena::{EloModel, Error, Match, Pair, Sprt, Tournament, find_anchor};
use awale_env::spec;
use awale_table::Table;
use pyo3::prelude::*;
use pythonize::pythonize;

use crate::error::{Raised, Result, warn, whole};
use crate::player::{Contender, resolve_rules};
use crate::pool::{Caller, supervise};
use crate::records::{PlayedGame, numbering};
use crate::starts;

/// Some players, and the terms on which any two of them meet.
#[pyclass(frozen, module = "awale._native")]
#[derive(Clone)]
pub struct Matches {
    players: Vec<awale_arena::Contender>,
    each: Match,
    sprt: Option<Sprt>,
    threads: Option<i128>,
    on_game: Option<Arc<Py<PyAny>>>,
}

#[derive(FromPyObject)]
enum Anchor {
    #[pyo3(annotation = "int")]
    Index(i128),
    #[pyo3(annotation = "str")]
    Name(String),
}

#[pymethods]
impl Matches {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "so that a wrong type is refused by its name")]
    fn new(
        py: Python<'_>,
        players: Vec<PyRef<Contender>>,
        games: Option<i128>,
        seed: i128,
        rules: Option<&str>,
        opening_plies: Option<i128>,
        openings: Option<PathBuf>,
        count_from: Option<i128>,
        threads: Option<i128>,
        on_game: Option<Py<PyAny>>,
        sprt: Option<[f64; 2]>,
        sprt_model: Option<&str>,
    ) -> Result<Self> {
        let model = spec::choice("sprt_model", sprt_model.unwrap_or("logistic"), EloModel::NAMED)?;
        if sprt.is_none() && sprt_model.is_some() {
            return Err(Raised::value("`sprt_model` does nothing without `sprt`"));
        }
        if openings.is_none() && count_from.is_some() {
            return Err(Raised::value("`count_from` does nothing without `openings`"));
        }
        if openings.is_some() && opening_plies.is_some() {
            return Err(Raised::value("give `openings` or `opening_plies`, not both"));
        }
        let sprt = sprt.map(|[elo0, elo1]| Sprt::new(elo0, elo1, model)).transpose()?;
        let threads = threads.or(players.iter().find_map(|player| player.threads()));
        let players = Vec::from_iter(players.iter().map(|player| player.inner.clone()));
        let rules = resolve_rules(py, rules, &players)?;
        players.iter().try_for_each(|player| player.check(&rules))?;

        let games = games.unwrap_or(Match::default_games(sprt).into());
        let mut each = Match::new(rules, whole("games", games, 1..=Match::MAX_GAMES)?);
        each.seed = whole("seed", seed, 0..=u64::MAX)?;
        each.opening_plies = opening_plies.map_or(Ok(each.opening_plies), starts::plies)?;
        if let Some(path) = openings {
            warn(py, each.read_openings(&path, numbering(count_from)?)?)?;
        }
        Ok(Self { players, each, sprt, threads, on_game: on_game.map(Arc::new) })
    }

    #[getter]
    fn rules(&self) -> String {
        self.each.rules.to_string()
    }

    /// The fields of the `awale.MatchResult` of the first two.
    fn measure<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut this = self.clone();
        let summary = supervise(py, self.threads, move |stop| {
            this.each.stop = Arc::clone(stop);
            let show = |pair: &Pair, _| this.show("awale eval", [0, 1], pair);
            Ok(this.each.measure([&this.players[0], &this.players[1]], this.sprt, show)?)
        })?;
        Ok(pythonize(py, &summary)?)
    }

    /// The fields of each `awale.Standing`.
    fn rank<'py>(&self, py: Python<'py>, anchor: Anchor) -> Result<Bound<'py, PyAny>> {
        let names = Vec::from_iter(self.players.iter().map(|player| player.name()));
        let last = names.len().checked_sub(1).ok_or(Error::PlayerCount(0))?;
        let anchor = match anchor {
            Anchor::Index(index) => whole("anchor", index, 0..=last)?,
            Anchor::Name(name) => find_anchor(&name, &names)?,
        };
        let this = self.clone();
        let ranking = supervise(py, self.threads, move |stop| {
            let tournament = Tournament::new(Match { stop: Arc::clone(stop), ..this.each.clone() });
            let show = |seats, pair: &Pair| this.show("awale tournament", seats, pair);
            Ok(tournament.play(&this.players, show)?.ranking(anchor))
        })?;
        Ok(pythonize(py, &ranking)?)
    }
}

impl Matches {
    fn show(&self, event: &str, seats: [usize; 2], pair: &Pair) {
        let Some(on_game) = &self.on_game else { return };
        let records = pair.records(event, seats.map(|seat| self.players[seat].name()));
        for (leg, record) in records.iter().enumerate() {
            let mut game = PlayedGame::from(record);
            game.winner = Some(pair.winners()[leg].name());
            game.forfeit = pair.forfeits[leg].clone();
            let _ = Caller::current().tell(on_game, (game,));
        }
    }
}

/// The fields of an `awale.AccuracyResult`.
#[pyfunction]
pub fn measure_accuracy<'py>(
    py: Python<'py>,
    player: &Contender,
    table: PathBuf,
    positions: i128,
    seed: i128,
    threads: Option<i128>,
) -> Result<Bound<'py, PyAny>> {
    let positions = whole("positions", positions, 1..=TestSet::MAX_POSITIONS)?;
    let seed = whole("seed", seed, 0..=u64::MAX)?;
    let table = py.detach(|| Table::open(table)).map_err(Error::from)?;
    player.rules(py, Some(&table.rules().to_string()))?;
    let test = supervise(py, threads, move |stop| {
        Ok(TestSet::draw(&table, positions, seed, stop, |_| ())?)
    })?;
    warn(py, test.shortfall(positions))?;
    let contender = player.inner.clone();
    let accuracy = supervise(py, threads.or(player.threads()), move |stop| {
        Ok(test.score(&contender, stop, || ())?)
    })?;
    Ok(pythonize(py, &accuracy.summary())?)
}

//! What `awale.evaluate`, `awale.tournament` and `awale.accuracy` stand on.

use std::path::PathBuf;
use std::sync::Arc;

use awale_arena::accuracy::TestSet;
use awale_arena::{EloModel, Error, Match, Pair, Sprt, Tournament, find_anchor};
use awale_env::spec;
use awale_table::Table;
use pyo3::prelude::*;

use crate::arrays::plain;
use crate::error::{Raised, Result, warn, whole};
use crate::player::{Contender, resolve_rules};
use crate::pool::{Caller, supervise};
use crate::records::{PlayedGame, numbering};

/// A player with the name that Python knows it by.
type Entrant<'py> = (String, PyRef<'py, Contender>);

/// The contenders, and the threads that they play on unless told.
fn field(players: &[Entrant]) -> (Vec<awale_arena::Contender>, Option<i128>) {
    let named = |(name, player): &Entrant| player.0.contender.clone().named(name);
    (players.iter().map(named).collect(), players.iter().find_map(|(_, player)| player.0.threads()))
}

/// The arguments that a match and a tournament share.
#[pyclass(frozen, module = "awale._native")]
pub struct Terms {
    games: Option<i128>,
    seed: i128,
    rules: Option<String>,
    opening_plies: Option<i128>,
    openings: Option<PathBuf>,
    count_from: Option<i128>,
    threads: Option<i128>,
}

#[pymethods]
impl Terms {
    #[new]
    fn new(
        games: Option<i128>,
        seed: i128,
        rules: Option<String>,
        opening_plies: Option<i128>,
        openings: Option<PathBuf>,
        count_from: Option<i128>,
        threads: Option<i128>,
    ) -> Self {
        Self { games, seed, rules, opening_plies, openings, count_from, threads }
    }
}

impl Terms {
    fn settings(
        &self,
        py: Python<'_>,
        contenders: &[awale_arena::Contender],
        sprt: Option<Sprt>,
    ) -> Result<Match> {
        let rules = resolve_rules(py, self.rules.as_deref(), contenders)?;
        contenders.iter().try_for_each(|contender| contender.check(&rules))?;
        let games = self.games.unwrap_or(Match::default_games(sprt).into());
        let mut settings = Match::new(rules, whole("games", games, 1..=Match::MAX_GAMES)?);
        settings.seed = whole("seed", self.seed, 0..=u64::MAX)?;
        match (&self.openings, self.opening_plies) {
            (Some(_), Some(_)) => {
                return Err(Raised::value("give `openings` or `opening_plies`, not both"));
            }
            (None, _) if self.count_from.is_some() => {
                return Err(Raised::value("`count_from` does nothing without `openings`"));
            }
            (Some(path), None) => {
                warn(py, settings.read_openings(path, numbering(self.count_from)?)?)?
            }
            (None, Some(plies)) => settings.opening_plies = crate::starts::plies(plies)?,
            (None, None) => {}
        }
        Ok(settings)
    }
}

/// A Python function that is given each game, if there is one.
struct Watcher {
    function: Option<Arc<Py<PyAny>>>,
    event: &'static str,
}

impl Watcher {
    fn show(&self, pair: &Pair, contenders: [&awale_arena::Contender; 2]) {
        let Some(function) = self.function.clone() else { return };
        let records = pair.records(self.event, contenders.map(awale_arena::Contender::name));
        let games = [0, 1].map(|leg| {
            let mut game = PlayedGame::from(&records[leg]);
            (game.winner, game.forfeit) =
                (Some(pair.winners()[leg].name()), pair.forfeits[leg].clone());
            game
        });
        Caller::current().call(move |py| {
            games.into_iter().try_for_each(|game| function.call1(py, (game,)).map(drop))
        });
    }
}

/// The rules, and the other fields of an `awale.MatchResult`.
#[pyfunction]
pub fn play_match<'py>(
    py: Python<'py>,
    players: [Entrant; 2],
    terms: &Terms,
    sprt: Option<[f64; 2]>,
    sprt_model: Option<&str>,
    on_game: Option<Py<PyAny>>,
) -> Result<(String, Bound<'py, PyAny>)> {
    let model = spec::choice("sprt_model", sprt_model.unwrap_or("logistic"), EloModel::NAMED)?;
    if sprt.is_none() && sprt_model.is_some() {
        return Err(Raised::value("`sprt_model` does nothing without `sprt`"));
    }
    let sprt = sprt.map(|[elo0, elo1]| Sprt::new(elo0, elo1, model)).transpose()?;
    let (contenders, threads) = field(&players);
    let settings = terms.settings(py, &contenders, sprt)?;
    let rules = settings.rules.to_string();
    let watcher = Watcher { function: on_game.map(Arc::new), event: "awale eval" };
    let summary = supervise(py, terms.threads.or(threads), move |stop| {
        let both = [&contenders[0], &contenders[1]];
        Ok(Match { stop: Arc::clone(stop), ..settings }
            .measure(both, sprt, |pair, _| watcher.show(pair, both))?)
    })?;
    Ok((rules, plain(py, &summary)?))
}

#[derive(FromPyObject)]
pub enum Anchor {
    #[pyo3(annotation = "int")]
    Index(i128),
    #[pyo3(annotation = "str")]
    Name(String),
}

/// The rules, and the fields of each `awale.Standing`.
#[pyfunction]
pub fn play_tournament<'py>(
    py: Python<'py>,
    players: Vec<Entrant>,
    terms: &Terms,
    anchor: Anchor,
    on_game: Option<Py<PyAny>>,
) -> Result<(String, Bound<'py, PyAny>)> {
    let (contenders, threads) = field(&players);
    let last = contenders.len().checked_sub(1).ok_or(Error::PlayerCount(0))?;
    let anchor = match anchor {
        Anchor::Index(index) => whole("anchor", index, 0..=last)?,
        Anchor::Name(name) => find_anchor(&name, &Vec::from_iter(players.iter().map(|p| &p.0)))?,
    };
    let mut tournament = Tournament::new(terms.settings(py, &contenders, None)?);
    let rules = tournament.each.rules.to_string();
    let watcher = Watcher { function: on_game.map(Arc::new), event: "awale tournament" };
    let ranking = supervise(py, terms.threads.or(threads), move |stop| {
        tournament.each.stop = Arc::clone(stop);
        let show =
            |seats: [usize; 2], pair: &Pair| watcher.show(pair, seats.map(|s| &contenders[s]));
        Ok(tournament.play(&contenders, show)?.ranking(anchor))
    })?;
    Ok((rules, plain(py, &ranking)?))
}

/// The fields of an `awale.AccuracyResult`.
#[pyfunction]
pub fn measure_accuracy<'py>(
    py: Python<'py>,
    player: Entrant,
    table: PathBuf,
    positions: i128,
    seed: i128,
    threads: Option<i128>,
) -> Result<Bound<'py, PyAny>> {
    let positions = whole("positions", positions, 1..=TestSet::MAX_POSITIONS)?;
    let seed = whole("seed", seed, 0..=u64::MAX)?;
    let table = py.detach(|| Table::open(table)).map_err(Error::from)?;
    player.1.0.rules(py, Some(&table.rules().to_string()))?;
    let (contenders, own_threads) = field(&[player]);
    let test = supervise(py, threads, move |stop| {
        Ok(TestSet::draw(&table, positions, seed, stop, |_| ())?)
    })?;
    warn(py, test.shortfall(positions))?;
    let accuracy = supervise(py, threads.or(own_threads), move |stop| {
        Ok(test.score(&contenders[0], stop, || ())?)
    })?;
    Ok(plain(py, &accuracy.summary())?)
}

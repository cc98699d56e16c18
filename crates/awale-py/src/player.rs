//! What `awale.Player` and `awale.evaluate` stand on.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use awale_arena::{
    Analysis, Clock, Error, Player, PlayerFactory, PlayerSpec, Request, SearchOptions, rules_for,
};
use awale_env::random::{Stream, stream};
use awale_env::{Move, Position, Rules, Side};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pythonize::pythonize;
use rayon::prelude::*;

use crate::error::{Raised, Result, warn, whole};
use crate::game::{Game, action};
use crate::model::Model;
use crate::network::{Evaluator, Network};
use crate::pool::{Caller, supervise};

/// A Python function from a game to a move.
#[derive(Clone)]
struct Function {
    name: String,
    function: Arc<Py<PyAny>>,
}

impl Function {
    fn ask(&self, py: Python<'_>, mut game: awale_env::Game) -> Result<Move> {
        let answer = self.function.bind(py).call1((Game(game.clone()),))?;
        let letter = answer.cast::<PyString>().ok().and_then(|text| text.extract::<char>().ok());
        let played = match letter {
            Some(letter) => game.play_letter(letter),
            None => game.play(action(&answer)?),
        };
        played.map_err(|error| Raised::value(format!("{} chose an {error}", self.name)))?;
        Ok(game.undo().expect("the move just played"))
    }
}

impl PlayerFactory for Function {
    fn player(&self, _: &Rules) -> Result<Box<dyn Player>, Error> {
        Ok(Box::new(self.clone()))
    }
}

impl Player for Function {
    fn start_game(&mut self, _: Side, _: Stream) {}

    fn analyze(&mut self, game: &awale_env::Game, _: &Request) -> Result<Analysis, Error> {
        if game.end().is_some() {
            return Err(Error::GameOver);
        }
        let (function, game) = (self.clone(), game.clone());
        let chosen = Caller::current().call(move |py| function.ask(py, game));
        chosen.map(Analysis::of_move).map_err(|raised| Error::Player(raised.into()))
    }
}

type Options = Vec<(String, String)>;
/// A player between moves, with the process and the rules that it was made for.
type Spare = (u32, Rules, Box<dyn Player>);

/// The positions of a game up to a side's last choice, and its clock after that.
type LastTurn = (Vec<Position>, Option<Clock>);

/// A kind of player, checked and with its files loaded.
#[pyclass(frozen, module = "awale._native")]
#[derive(Clone)]
pub struct Contender {
    pub inner: awale_arena::Contender,
    /// How it searches, if it has a network of any kind.
    pub search: Option<SearchOptions>,
    pub network: Option<Arc<Network>>,
    wants_one_thread: bool,
    /// The players that it has made, which may be costly to make again.
    idle: Arc<Mutex<Vec<Spare>>>,
    /// South's and North's, so that a clock runs on while `choose` follows one game.
    last_turns: Arc<Mutex<[LastTurn; 2]>>,
}

impl Contender {
    fn new(inner: awale_arena::Contender, search: Option<SearchOptions>) -> Self {
        let (idle, last_turns) = Default::default();
        Self { inner, search, network: None, wants_one_thread: false, idle, last_turns }
    }

    /// The threads to play on unless told. One keeps the calls of a function in a fixed order, and
    /// gives a timed network all of its time.
    pub fn threads(&self) -> Option<i128> {
        self.wants_one_thread.then_some(1)
    }

    /// The rules that `rules` names, or else this player's own, with a warning if they differ.
    pub fn rules(&self, py: Python<'_>, rules: Option<&str>) -> Result<Rules> {
        let rules = resolve_rules(py, rules, std::slice::from_ref(&self.inner))?;
        // One that cannot play under them should say so now.
        self.with_player(&rules, |_| Ok(()))?;
        Ok(rules)
    }

    /// A move in each game, on its clock if it has one: in batches for a network that is not timed,
    /// and else in parallel.
    pub fn choose_each(
        &self,
        turns: &[(&awale_env::Game, Stream)],
        clocks: Vec<&mut Option<Clock>>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Vec<Move>> {
        if self.network.is_some() && !self.wants_one_thread {
            return Ok(self.inner.choose_each(turns, stop)?);
        }
        let turns = turns.par_iter().zip(clocks);
        turns.map(|((game, rng), clock)| self.choose_one(game, rng.clone(), clock, stop)).collect()
    }

    /// A move that depends only on the game, on `rng` and on the `clock`, which runs meanwhile. A
    /// player with a clock starts one if there is none.
    fn choose_one(
        &self,
        game: &awale_env::Game,
        rng: Stream,
        clock: &mut Option<Clock>,
        stop: &Arc<AtomicBool>,
    ) -> Result<Move> {
        self.with_player(game.rules(), |player| {
            player.start_game(game.mover(), rng);
            let pit =
                player.choose_with(game, &Request { clock: *clock, ..Request::until(stop) })?;
            *clock = player.clock();
            Ok(pit)
        })
    }

    fn with_player<T>(
        &self,
        rules: &Rules,
        work: impl FnOnce(&mut dyn Player) -> Result<T, Error>,
    ) -> Result<T> {
        let idle = || self.idle.lock().expect("no holder panics");
        let process = std::process::id();
        // After a fork, an outside engine still belongs to the parent.
        let fits = |(owner, made_for, _): &mut Spare| {
            (*owner, &*made_for) == (process, rules) && made_for.preset() == rules.preset()
        };
        let spare = idle().extract_if(.., fits).next();
        let mut player = spare.map_or_else(|| self.inner.player(rules), |spare| Ok(spare.2))?;
        let result = work(&mut *player)?;
        idle().push((process, *rules, player));
        Ok(result)
    }

    /// A copy of a game that is still on, for another thread.
    fn unfinished(&self, game: &Bound<'_, Game>) -> Result<awale_env::Game> {
        let copy = game.try_borrow().map_err(PyErr::from)?.0.clone();
        warn(game.py(), self.inner.warning(copy.rules()))?;
        if copy.end().is_some() { Err(Error::GameOver.into()) } else { Ok(copy) }
    }
}

fn search_options(options: &Options) -> Result<SearchOptions, Error> {
    options
        .iter()
        .try_fold(SearchOptions::default(), |all, (key, value)| all.with_option(key, value))
}

pub fn resolve_rules(
    py: Python<'_>,
    rules: Option<&str>,
    contenders: &[awale_arena::Contender],
) -> Result<Rules> {
    let rules = rules.map_or_else(|| Ok(rules_for(contenders)), str::parse)?;
    warn(py, contenders.iter().filter_map(|contender| contender.warning(&rules)))?;
    Ok(rules)
}

#[pymethods]
impl Contender {
    /// A string is a player as the command line writes it, and anything else is a path.
    #[staticmethod]
    fn load(name: Option<&str>, source: &Bound<'_, PyAny>, options: Options) -> Result<Self> {
        let mut player = match source.cast::<PyString>() {
            Ok(text) => text.to_str()?.parse()?,
            Err(_) => PlayerSpec::of_path(Path::new(".").join(source.extract::<PathBuf>()?)),
        };
        for (key, value) in &options {
            player = player.with_option(key, value)?;
        }
        let loaded = source.py().detach(|| player.load())?;
        let name = name.unwrap_or(loaded.name()).to_owned();
        Ok(Self::new(loaded.named(name), player.search_options().cloned()))
    }

    #[staticmethod]
    fn of_model(name: &str, model: &Model, options: Options) -> Result<Self> {
        let search = search_options(&options)?;
        let inner = awale_arena::Contender::of_model(name, model.model.clone(), &search)?;
        Ok(Self::new(inner, Some(search)))
    }

    #[staticmethod]
    fn of_network(
        name: &str,
        predict: Py<PyAny>,
        rules: Option<&str>,
        batch_sizes: Vec<usize>,
        options: Options,
    ) -> Result<Self> {
        let search = search_options(&options)?;
        let rules = rules.map(str::parse).transpose()?;
        let network = Arc::new(Network { predict, sizes: batch_sizes });
        let (batch, shared) = (network.largest_batch(), Arc::clone(&network));
        let make = move |rules: &Rules| Evaluator(Arc::clone(&shared), *rules);
        let inner = awale_arena::Contender::of_network(name, rules, batch, make, &search)?;
        let is_timed = options.iter().any(|(key, _)| ["ms", "tc"].contains(&&*key.to_lowercase()));
        let plain = Self::new(inner, Some(search));
        Ok(Self { network: Some(network), wants_one_thread: is_timed, ..plain })
    }

    #[staticmethod]
    fn of_function(name: &str, function: Py<PyAny>) -> Self {
        let function = Function { name: name.to_owned(), function: Arc::new(function) };
        let inner = awale_arena::Contender::new(name, function);
        Self { wants_one_thread: true, ..Self::new(inner, None) }
    }

    #[getter]
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn choose(&self, game: &Bound<'_, Game>, seed: u64, call: u64) -> Result<usize> {
        let (py, this) = (game.py(), self.clone());
        let game = self.unfinished(game)?;
        supervise(py, None, move |stop| {
            let last_turns = || this.last_turns.lock().expect("no holder panics");
            let (side, positions) = (game.mover() as usize, game.positions());
            let (earlier, clock) = std::mem::take(&mut last_turns()[side]);
            let goes_on = positions[..positions.len() - 1].starts_with(&earlier);
            let mut clock = clock.filter(|_| goes_on);
            let pit = this.choose_one(&game, stream(seed, &[call]), &mut clock, stop)?;
            last_turns()[side] = (positions.to_vec(), clock);
            Ok(pit.index())
        })
    }

    fn analyze<'py>(
        &self,
        game: &Bound<'py, Game>,
        seed: u64,
        equal_shares: bool,
        lines: Option<i128>,
    ) -> Result<Bound<'py, PyAny>> {
        let (py, this) = (game.py(), self.clone());
        let game = self.unfinished(game)?;
        let lines = lines.map(|lines| whole("lines", lines, 1..=u16::MAX.into())).transpose()?;
        let view = supervise(py, None, move |stop| {
            let request = Request {
                every_move: true,
                equal_shares,
                lines: lines > Some(1),
                ..Request::until(stop)
            };
            this.with_player(game.rules(), |player| {
                player.start_game(game.mover(), stream(seed, &[]));
                Ok(player.analyze(&game, &request)?.view(&game, lines))
            })
        })?;
        Ok(pythonize(py, &view)?)
    }
}

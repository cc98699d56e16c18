//! What `awale.Player` and `awale.evaluate` stand on.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use awale_arena::{
    Analysis, Error, Player, PlayerFactory, PlayerSpec, Request, SearchOptions, rules_for,
};
use awale_env::random::{Stream, stream};
use awale_env::{Move, Rules, Side};
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::prelude::*;

use crate::arrays::plain;
use crate::error::{Raised, Result, warn, whole};
use crate::game::{Game, action};
use crate::model::Model;
use crate::network::{Network, OnCallingThread};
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
        let chosen = Caller::current().call(move |py| Ok(function.ask(py, game)?));
        chosen.map(Analysis::of_move).ok_or_else(|| Error::Player("Python raised".into()))
    }
}

/// A player between moves, with the process and the rules that it was made for.
type Spare = (u32, Rules, Box<dyn Player>);

/// A contender with the players that it has made, which may be costly to make again.
pub struct Bench {
    pub contender: awale_arena::Contender,
    /// How it searches, if it has a network of any kind.
    pub search: Option<SearchOptions>,
    pub network: Option<Arc<Network>>,
    wants_one_thread: bool,
    idle: Mutex<Vec<Spare>>,
}

impl Bench {
    fn new(contender: awale_arena::Contender, search: Option<SearchOptions>) -> Self {
        Self { contender, search, network: None, wants_one_thread: false, idle: Mutex::default() }
    }

    /// The threads to play on unless told. One keeps the calls of a function in a fixed order, and
    /// gives a timed network all of its time.
    pub fn threads(&self) -> Option<i128> {
        self.wants_one_thread.then_some(1)
    }

    /// The rules that `rules` names, or else this player's own, with a warning if they differ.
    pub fn rules(&self, py: Python<'_>, rules: Option<&str>) -> Result<Rules> {
        let rules = resolve_rules(py, rules, std::slice::from_ref(&self.contender))?;
        // One that cannot play under them should say so now.
        self.with_player(&rules, |_| Ok(()))?;
        Ok(rules)
    }

    /// What [`Bench::choose`] gives in each game: in batches for a network, and else in parallel.
    pub fn choose_each(
        &self,
        turns: &[(&awale_env::Game, Stream)],
        stop: &Arc<AtomicBool>,
    ) -> Result<Vec<Move>> {
        if self.network.is_some() {
            return Ok(self.contender.choose_each(turns, stop)?);
        }
        turns.par_iter().map(|(game, rng)| self.choose(game, rng.clone(), stop)).collect()
    }

    /// A move that depends only on the game and on `rng`.
    fn choose(&self, game: &awale_env::Game, rng: Stream, stop: &Arc<AtomicBool>) -> Result<Move> {
        self.with_player(game.rules(), |player| {
            player.start_game(game.mover(), rng);
            player.choose_with(game, &request(stop))
        })
    }

    fn with_player<T>(
        &self,
        rules: &Rules,
        work: impl FnOnce(&mut dyn Player) -> Result<T, Error>,
    ) -> Result<T> {
        let (process, idle) = (std::process::id(), || self.idle.lock().expect("no holder panics"));
        // After a fork, an outside engine still belongs to the parent.
        let fits = |(owner, made_for, _): &mut Spare| (*owner, &*made_for) == (process, rules);
        let spare = idle().extract_if(.., fits).next();
        let mut player = spare.map_or_else(|| self.contender.player(rules), |spare| Ok(spare.2))?;
        let result = work(&mut *player)?;
        idle().push((process, *rules, player));
        Ok(result)
    }
}

fn request(stop: &Arc<AtomicBool>) -> Request {
    Request { stop: Some(Arc::clone(stop)), ..Request::default() }
}

fn search_options(options: &[(String, String)]) -> Result<SearchOptions, Error> {
    let set =
        |search: SearchOptions, (key, value): &(String, String)| search.with_option(key, value);
    options.iter().try_fold(SearchOptions::default(), set)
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

/// A kind of player, checked and with its files loaded.
#[pyclass(frozen, module = "awale._native")]
pub struct Contender(pub Arc<Bench>);

impl Contender {
    /// A copy of a game that is still on, for another thread.
    fn unfinished(&self, game: &Bound<'_, Game>) -> Result<awale_env::Game> {
        let copy = game.borrow().0.clone();
        warn(game.py(), self.0.contender.warning(copy.rules()))?;
        if copy.end().is_some() { Err(Error::GameOver.into()) } else { Ok(copy) }
    }
}

#[pymethods]
impl Contender {
    /// A string is a player as the command line writes it, and anything else is a path.
    #[staticmethod]
    fn load(source: &Bound<'_, PyAny>, options: Vec<(String, String)>) -> Result<Self> {
        let mut player = match source.cast::<PyString>() {
            Ok(text) => text.to_str()?.parse()?,
            Err(_) => PlayerSpec::of_path(Path::new(".").join(source.extract::<PathBuf>()?)),
        };
        for (key, value) in &options {
            player = player.with_option(key, value)?;
        }
        let contender = source.py().detach(|| player.load())?;
        Ok(Self(Bench::new(contender, player.search_options().cloned()).into()))
    }

    #[staticmethod]
    fn of_model(name: &str, model: &Model, options: Vec<(String, String)>) -> Result<Self> {
        let search = search_options(&options)?;
        let contender = awale_arena::Contender::of_model(name, model.model.clone(), &search)?;
        Ok(Self(Bench::new(contender, Some(search)).into()))
    }

    #[staticmethod]
    fn of_network(
        name: &str,
        predict: Py<PyAny>,
        rules: Option<&str>,
        batch_sizes: Vec<usize>,
        options: Vec<(String, String)>,
    ) -> Result<Self> {
        let (search, rules) = (search_options(&options)?, rules.map(str::parse).transpose()?);
        let network = Arc::new(Network::new(predict, batch_sizes)?);
        let (batch, shared) = (network.largest_batch(), Arc::clone(&network));
        let make = move |rules: &Rules| OnCallingThread(Arc::clone(&shared), *rules);
        let contender = awale_arena::Contender::of_network(name, rules, batch, make, &search)?;
        let wants_one_thread =
            options.iter().any(|(key, _)| ["ms", "tc"].contains(&&*key.to_lowercase()));
        let bench = Bench::new(contender, Some(search));
        Ok(Self(Bench { network: Some(network), wants_one_thread, ..bench }.into()))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.contender.name()
    }

    #[staticmethod]
    fn of_function(name: &str, function: Py<PyAny>) -> Self {
        let function = Function { name: name.to_owned(), function: Arc::new(function) };
        let bench = Bench::new(awale_arena::Contender::new(name, function), None);
        Self(Bench { wants_one_thread: true, ..bench }.into())
    }

    fn choose(&self, game: &Bound<'_, Game>, seed: u64, call: u64) -> Result<usize> {
        let (py, bench, game) = (game.py(), Arc::clone(&self.0), self.unfinished(game)?);
        supervise(py, None, move |stop| bench.choose(&game, stream(seed, &[call]), stop))
            .map(Move::index)
    }

    fn analyze<'py>(
        &self,
        game: &Bound<'py, Game>,
        seed: u64,
        every_move: bool,
        lines: Option<i128>,
    ) -> Result<Bound<'py, PyAny>> {
        let (py, bench, game) = (game.py(), Arc::clone(&self.0), self.unfinished(game)?);
        let lines =
            lines.map(|lines| whole("lines", lines, 1..=usize::from(u16::MAX))).transpose()?;
        let view = supervise(py, None, move |stop| {
            bench.with_player(game.rules(), |player| {
                let request = Request {
                    every_move: true,
                    equal_shares: every_move,
                    lines: lines > Some(1),
                    ..request(stop)
                };
                player.start_game(game.mover(), stream(seed, &[]));
                Ok(player.analyze(&game, &request)?.view(&game, lines))
            })
        })?;
        Ok(plain(py, &view)?)
    }
}

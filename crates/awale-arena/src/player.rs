//! What a player is asked, and what it answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use awale_env::random::Stream;
use awale_env::{Game, Move, Moves, Outcome, Side};
use awale_search::{Forecast, Level};

use crate::Error;

/// Something that plays one game at a time.
pub trait Player: Send {
    /// Forgets earlier games. From here on, all the player's chance comes from `rng`.
    fn start_game(&mut self, side: Side, rng: Stream);

    /// Thinks about the game's position. A finished game gives [`Error::GameOver`].
    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error>;

    /// The move to play, within the player's own budget.
    fn choose(&mut self, game: &Game) -> Result<Move, Error> {
        self.choose_with(game, &Request::default())
    }

    /// The move to play under `request`. A forced move takes no thought.
    fn choose_with(&mut self, game: &Game, request: &Request) -> Result<Move, Error> {
        match request.forced_move(game) {
            Some(only) => Ok(only),
            None => Ok(self.analyze(game, request)?.best),
        }
    }
}

/// How long to think. The first limit reached ends the search; with none, it is endless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Plies. A tree search takes depth `d` as 2^(`d` + 2) simulations.
    pub depth: Option<u32>,
    /// Positions for minimax, and simulations for a tree search.
    pub nodes: Option<u64>,
    /// Wall-clock time.
    pub time: Option<Duration>,
}

/// What is wanted of one search.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// Replaces the player's own budget.
    pub budget: Option<Budget>,
    /// Setting this, from any thread, ends the search with the best move so far.
    pub stop: Option<Arc<AtomicBool>>,
    /// Whether every legal move needs a value, even if that takes longer. This asks for a judgement
    /// and not a move to play, so a temperature has no part in it.
    pub every_move: bool,
    /// Whether each move gets a search of its own, with an equal share of the budget. Minimax needs
    /// none, as `every_move` has it take them all to the same depth.
    pub equal_shares: bool,
    /// The only moves to consider. If none of them is legal, all legal moves are.
    pub among: Moves,
    /// Replaces the level, the simulations and the temperature of a player that searches a tree.
    /// Under any level, `budget` can only shorten the search.
    pub level: Option<Level>,
}

impl Request {
    /// The moves that a player may choose from in `game`.
    pub fn moves_in(&self, game: &Game) -> Moves {
        let asked = Moves::from_bits(game.legal_moves().bits() & self.among.bits());
        if asked.is_empty() { game.legal_moves() } else { asked }
    }

    pub(crate) fn forced_move(&self, game: &Game) -> Option<Move> {
        let moves = self.moves_in(game);
        moves.iter().next().filter(|_| moves.len() == 1)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Starts the clock. The function returned says whether `time` is up or a stop was asked for.
    pub(crate) fn timer(&self, time: Option<Duration>) -> impl Fn() -> bool {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        move || self.is_stopped() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// A player's view of a position. Values run from -1 to 1 and are the mover's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move that it would play.
    pub best: Move,
    /// The position's value.
    pub value: f32,
    /// The chance of a draw, from a model that forecasts it. See [`Analysis::forecast`].
    pub draw: Option<f32>,
    /// The expected lead in seeds, from such a model or a player that counts seeds.
    pub lead: Option<f32>,
    /// The result with best play, if it is proven.
    pub proof: Option<Outcome>,
    /// The line that it expects, beginning with `best`.
    pub line: Vec<Move>,
    /// The moves that it has a view of, in sowing order.
    pub moves: Vec<MoveAnalysis>,
    /// Plies searched, or the length of `line`.
    pub depth: u32,
    /// Positions visited, or simulations made.
    pub nodes: u64,
}

impl Analysis {
    /// The analysis of a player that only names a move.
    pub fn of_move(best: Move) -> Self {
        let (line, moves) = (vec![best], Vec::new());
        Self {
            best,
            value: 0.0,
            draw: None,
            lead: None,
            proof: None,
            line,
            moves,
            depth: 1,
            nodes: 0,
        }
    }

    /// How the game will end, from a model that forecasts it.
    pub fn forecast(&self) -> Option<Forecast> {
        let forecast = Forecast { draw: self.draw?, lead: self.lead? };
        Some(self.proof.map_or(forecast, |proof| forecast.given(proof)))
    }

    pub(crate) fn with_forecast(self, forecast: Option<Forecast>) -> Self {
        let (draw, lead) = forecast.map(|Forecast { draw, lead }| (draw, lead)).unzip();
        Self { draw, lead, ..self }
    }
}

/// A player's view of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveAnalysis {
    /// The move.
    pub pit: Move,
    /// Its probability before any search: equal shares, from a player without a network.
    pub prior: f32,
    /// The simulations that went through it.
    pub visits: u32,
    /// Its value for the player who makes it.
    pub value: f32,
    /// How the game will end after it, from a model that forecasts it.
    pub forecast: Option<Forecast>,
    /// Its result with best play, if that is proven.
    pub proof: Option<Outcome>,
    /// Whether a tree search gave it too few visits for its value to be trusted: under 32, or under
    /// one in 50 of all. A proven move never has.
    pub few_visits: bool,
}

impl MoveAnalysis {
    /// The view of a move from a player without a network or a tree.
    pub(crate) fn new(game: &Game, pit: Move, value: f32, proof: Option<Outcome>) -> Self {
        let prior = 1.0 / game.legal_moves().len() as f32;
        Self { pit, prior, visits: 0, value, forecast: None, proof, few_visits: false }
    }
}

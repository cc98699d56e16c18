//! What a player thinks of a position.

mod view;

use awale_env::{Game, Move, Outcome};
use awale_search::Forecast;

pub use self::view::{AnalysisView, Outlook};

/// A player's view of a position. Values run from -1 to 1 and are the mover's.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The move that it would play.
    pub best: Move,
    /// The position's value, unless the player only names a move.
    pub value: Option<f32>,
    /// The chance of a draw, from a model that forecasts it. See [`Analysis::forecast`].
    pub draw: Option<f32>,
    /// The expected lead in seeds, from such a model or a player that counts seeds.
    pub lead: Option<f32>,
    /// The result with best play, if it is proven.
    pub proof: Option<Outcome>,
    /// The plies to a proven win or loss, if `line` may be shorter.
    pub plies_to_end: Option<u32>,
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
        Self {
            best,
            value: None,
            plies_to_end: None,
            draw: None,
            lead: None,
            proof: None,
            line: vec![best],
            moves: Vec::new(),
            depth: 1,
            nodes: 0,
        }
    }

    /// How the game will end, from a model that forecasts it.
    pub fn forecast(&self) -> Option<Forecast> {
        let forecast = Forecast { draw: self.draw?, lead: self.lead? };
        Some(self.proof.map_or(forecast, |proof| forecast.given(proof)))
    }

    /// The same, with the forecast of its best move if that has one.
    pub(crate) fn with_best_forecast(self) -> Self {
        let best = self.moves.iter().find(|view| view.pit == self.best);
        let forecast = best.and_then(|view| view.forecast);
        if forecast.is_some() { self.with_forecast(forecast) } else { self }
    }

    pub(crate) fn with_forecast(self, forecast: Option<Forecast>) -> Self {
        let (draw, lead) = forecast.map(|Forecast { draw, lead }| (draw, lead)).unzip();
        Self { draw, lead, ..self }
    }
}

/// A player's view of one move.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveAnalysis {
    /// The move.
    pub pit: Move,
    /// The line that it expects, beginning with the move.
    pub line: Vec<Move>,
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
        let (line, prior) = (vec![pit], 1.0 / game.legal_moves().len() as f32);
        Self { pit, line, prior, visits: 0, value, forecast: None, proof, few_visits: false }
    }
}

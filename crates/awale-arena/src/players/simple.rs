//! The two players that do not search.

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Moves, Side};

use crate::scale::value_of_lead;
use crate::{Analysis, Error, MoveAnalysis, Player, Request};

/// Plays any legal move or, if it is greedy, any of the largest captures.
pub struct SimplePlayer {
    is_greedy: bool,
    rng: Stream,
}

impl SimplePlayer {
    pub fn new(is_greedy: bool) -> Self {
        Self { is_greedy, rng: stream(0, &[]) }
    }
}

impl Player for SimplePlayer {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let legal = request.moves_in(game);
        let lead_after = |pit: Move| match self.is_greedy {
            false => 0,
            true => -game.rules().apply(game.position(), pit).lead(),
        };
        let lead = legal.iter().map(lead_after).max().ok_or(Error::GameOver)?;
        let ties: Moves = legal.iter().filter(|&pit| lead_after(pit) == lead).collect();
        let value_after = |pit| value_of_lead(lead_after(pit) as f32, game.rules());
        let moves = legal.iter().map(|pit| MoveAnalysis::new(game, pit, value_after(pit), None));
        Ok(Analysis {
            value: Some(value_of_lead(lead as f32, game.rules())),
            lead: Some(lead as f32),
            moves: moves.collect(),
            ..Analysis::of_move(ties.choose(&mut self.rng).expect("a best move"))
        })
    }
}

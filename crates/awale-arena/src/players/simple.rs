//! The two players that do not search.

use std::fmt;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Moves, Rules, Side};

use crate::analysis::scale::value_of_lead;
use crate::matches::Company;
use crate::{Analysis, Error, MoveAnalysis, Player, PlayerFactory, Request};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Simple {
    /// Any legal move.
    Random,
    /// The largest capture, and any of them in a tie.
    Greedy,
}

impl fmt::Display for Simple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Random { "random" } else { "greedy" })
    }
}

impl PlayerFactory for Simple {
    fn player(&self, _: &Rules) -> Result<Box<dyn Player>, Error> {
        Ok(Box::new(SimplePlayer { kind: *self, rng: stream(0, &[]) }))
    }

    fn company(&self, _: &Rules) -> Company {
        Company::Any
    }
}

struct SimplePlayer {
    kind: Simple,
    rng: Stream,
}

impl Player for SimplePlayer {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let legal = request.moves_in(game);
        let lead_after = |pit: Move| match self.kind {
            Simple::Random => 0,
            Simple::Greedy => -game.rules().apply(game.position(), pit).lead(),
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

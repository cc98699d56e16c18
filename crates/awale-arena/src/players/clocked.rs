//! The `tc=` option: any player, with a clock that runs while it chooses its moves.

use std::time::Instant;

use awale_env::random::Stream;
use awale_env::{Game, Move, Side};

use crate::{Analysis, Clock, Error, Player, Request};

pub struct Clocked {
    pub player: Box<dyn Player>,
    pub at_start: Clock,
    pub now: Clock,
}

impl Player for Clocked {
    fn start_game(&mut self, side: Side, rng: Stream) {
        self.now = self.at_start;
        self.player.start_game(side, rng);
    }

    fn clock(&self) -> Option<Clock> {
        Some(self.now)
    }

    /// A judgement is no move, and a budget that is asked for has a clock of its own.
    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        if request.every_move || request.budget.is_some() {
            return self.player.analyze(game, request);
        }
        self.player.get_ready(game)?;
        self.now = request.clock.unwrap_or(self.now);
        let began = Instant::now();
        let found =
            self.player.analyze(game, &Request { clock: Some(self.now), ..request.clone() });
        let (spent, had) = (began.elapsed(), self.now.left);
        self.now.left = had.saturating_sub(spent) + self.now.increment;
        if spent > had && !request.is_stopped() {
            let [spent, had] = [spent, had].map(|time| time.as_millis());
            let reason = format!("its flag fell: it took {spent} ms, and its clock had {had}");
            return Err(Error::Forfeit(reason));
        }
        found
    }

    fn choose_with(&mut self, game: &Game, request: &Request) -> Result<Move, Error> {
        let Some(only) = request.forced_move(game) else {
            return Ok(self.analyze(game, request)?.best);
        };
        self.now = request.clock.unwrap_or(self.now);
        self.now.left += self.now.increment;
        Ok(only)
    }
}

//! The `tc=` option: any player, with a clock that runs while it chooses its moves.

use std::time::Instant;

use awale_env::random::Stream;
use awale_env::{Game, Move, Side};

use crate::{Analysis, Clock, Error, Player, Request};

pub(crate) struct Clocked {
    player: Box<dyn Player>,
    at_start: Clock,
    now: Clock,
}

impl Clocked {
    pub fn new(player: Box<dyn Player>, clock: Clock) -> Self {
        Self { player, at_start: clock, now: clock }
    }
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
        let began = Instant::now();
        let found =
            self.player.analyze(game, &Request { clock: Some(self.now), ..request.clone() });
        let (spent, had) = (began.elapsed(), self.now.left);
        self.now.left = had.saturating_sub(spent) + self.now.increment;
        if spent > had && !request.is_stopped() {
            let [spent, had] = [spent, had].map(|time| time.as_millis());
            return Err(Error::Forfeit(format!(
                "its flag fell: it took {spent} ms, and its clock had {had}"
            )));
        }
        found
    }

    fn choose_with(&mut self, game: &Game, request: &Request) -> Result<Move, Error> {
        let Some(only) = request.forced_move(game) else {
            return Ok(self.analyze(game, request)?.best);
        };
        self.now.left += self.now.increment;
        Ok(only)
    }
}

use awale_env::random::Stream;
use awale_env::{Outcome, Position, ROW, Rules, SHORTEST_CYCLE, Status};

use crate::{Evaluation, Evaluator};

/// Judges a position by one game of random moves from it, and prefers no move to another.
#[derive(Clone, Debug)]
pub struct Rollout {
    rules: Rules,
    rng: Stream,
    /// The playout's positions since its last capture.
    quiet: Vec<Position>,
}

impl Rollout {
    /// Playouts under `rules`, drawn from `rng`.
    pub fn new(rules: Rules, rng: Stream) -> Self {
        Self { rules, rng, quiet: Vec::new() }
    }

    /// Draws later playouts from `rng`.
    pub fn reseed(&mut self, rng: Stream) {
        self.rng = rng;
    }
}

impl Evaluator for Rollout {
    fn evaluate(&mut self, start: Position) -> Evaluation {
        self.quiet.clear();
        let mut position = start;
        let end = loop {
            let mut far_enough = self.quiet.iter().rev().skip(SHORTEST_CYCLE - 1);
            let moves = match self.rules.status(position, || far_enough.any(|&p| p == position)) {
                Status::Playing(moves) => moves,
                Status::Over(end) => break end,
            };
            let next = self.rules.apply(position, moves.choose(&mut self.rng).expect("a move"));
            self.quiet.push(position);
            if next.seeds_in_play() < position.seeds_in_play() {
                self.quiet.clear();
            }
            position = next;
        };
        let outcome = Outcome::of_lead(self.rules.settle(position, end).lead());
        let outcome = if position.mover() == start.mover() { outcome } else { -outcome };
        Evaluation::new([0.0; ROW], outcome.value())
    }
}

//! Playing for seeds, among the moves that keep the result.

use awale_env::{Game, Move, Moves, Outcome, Position, ROW, SHORTEST_CYCLE, Status};

use super::choice::Decision;
use super::node::ROOT;
use super::plan::Plan;
use super::tree::Mcts;
use crate::tuning::{FAVOURITE_VISITS, MARGIN_PLIES, SEED_VALUE, SETTLED_VALUE};

const _: () = assert!((MARGIN_PLIES as usize) < SHORTEST_CYCLE);

impl Mcts {
    /// `decision`, with the move that wins by the most or loses by the least.
    pub(super) fn with_margin(&mut self, game: &Game, plan: &Plan, decision: Decision) -> Decision {
        let finishers = decision.proof.map_or(Moves::NONE, |proof| self.finishers(game, proof));
        let is_settled = self.has_forecasts && decision.value.abs() >= SETTLED_VALUE;
        let counts_seeds = self.has_forecasts || !game.rules().stop_at_majority();
        let best = match finishers.iter().next() {
            Some(first) if !counts_seeds => first,
            Some(_) if plan.is_greedy() || !finishers.contains(decision.best) => {
                self.best_finisher(game, finishers, plan.simulations)
            }
            None if plan.is_greedy() && is_settled => self.best_rival(decision.best),
            _ => decision.best,
        };
        match best == decision.best || decision.proof.is_some() {
            true => Decision { best, ..decision },
            false => Decision { best, value: self.root().values[best], ..decision },
        }
    }

    /// The moves after which the board itself shows the result of `proof`.
    fn finishers(&self, game: &Game, proof: Outcome) -> Moves {
        // A draw or a loss is put off while it can be, since the opponent may yet go wrong.
        if proof != Outcome::Win && game.position().decided().is_none() {
            return Moves::NONE;
        }
        let finishes = |&pit: &Move| {
            self.referee.immediate_end(game, pit).map(Outcome::of_lead) == Some(proof)
        };
        self.root().legal.iter().filter(finishes).collect()
    }

    /// Of the moves that were searched nearly as much as `favourite`, the best in value and lead.
    fn best_rival(&self, favourite: Move) -> Move {
        let root = self.root();
        let least = root.visits_of(favourite).div_ceil(FAVOURITE_VISITS);
        let rivals = root.candidates.iter().filter(|&pit| root.visits_of(pit) >= least);
        let merit = |pit| Some((pit, root.values[pit] + SEED_VALUE * self.forecast_of(pit)?.lead));
        let best = rivals.filter_map(merit).max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(favourite, |(best, _)| best)
    }

    /// Of moves after which the result is certain, the one with the largest lead. No simulation goes
    /// past them, so where play goes on, alpha-beta takes about the time of those that were asked for.
    fn best_finisher(&mut self, game: &Game, finishers: Moves, simulations: u32) -> Move {
        let plies = simulations.max(2).ilog2().min(MARGIN_PLIES);
        let root = &mut self.nodes[ROOT];
        for pit in finishers.iter() {
            let next = game.rules().apply(root.position, pit);
            root.final_leads[pit.index()] = -lead_after(game, next, plies - 1, [-i8::MAX, i8::MAX]);
        }
        let rank = |pit: Move| (root.final_leads[pit.index()], root.priors[pit]);
        let better = |best: Move, pit: Move| if rank(pit) > rank(best) { pit } else { best };
        finishers.iter().reduce(better).expect("a finisher")
    }
}

/// The mover's lead after so many more `plies` of play for seeds, if it is within the window.
fn lead_after(game: &Game, position: Position, plies: u32, window: [i8; 2]) -> i8 {
    let rules = game.rules();
    let moves = match rules.status(position, || game.has_seen(position)) {
        Status::Over(end) => return rules.settle(position, end).lead() as i8,
        Status::Playing(_) if plies == 0 => return position.lead() as i8,
        Status::Playing(moves) => moves,
    };
    let [mut best, enough] = window;
    // The last pits come first, since they capture most often.
    for pit in (0..ROW).rev().filter_map(Move::new).filter(|&pit| moves.contains(pit)) {
        let next = rules.apply(position, pit);
        best = best.max(-lead_after(game, next, plies - 1, [-enough, -best]));
        if best >= enough {
            break;
        }
    }
    best
}

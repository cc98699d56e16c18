//! What a table proves of a game, given its stores and its history.

use std::cmp::Reverse;

use awale_env::{Game, Move, Outcome, Position, Rules, Side, Status};
use awale_search::Endgames;

use crate::Table;
use crate::claim::Claim;

/// Proven limits on the result of a move, for the player who makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The player can make sure of this.
    pub at_least: Outcome,
    /// The opponent can hold the player to this.
    pub at_most: Outcome,
}

impl Verdict {
    /// The result with best play, if the limits meet.
    pub fn outcome(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }
}

impl Table {
    /// The mover's result with best play, if the game is over, or if the table decides it and no
    /// repetition of an earlier position can change it. A game under other rules is never decided.
    ///
    /// It costs one probe, and a few for each position since the last capture if that one decides.
    pub fn proven(&self, game: &Game) -> Option<Outcome> {
        let mut earlier = game.positions().iter().rev().skip(1).copied();
        let look_up = || self.covers(game).then(|| self.decide(game.position(), &mut earlier))?;
        game.outcome().or_else(look_up)
    }

    /// What a move leads to, given the game's history, unless the move is illegal or the table does
    /// not hold the game's position.
    ///
    /// It proves more than [`Table::proven`], and can take some milliseconds to do so. A player who
    /// always takes a move with the best `at_least` gets that result or a better one.
    pub fn verdict(&self, game: &Game, pit: Move) -> Option<Verdict> {
        if !self.covers(game) || !game.legal_moves().contains(pit) {
            return None;
        }
        if let Some(outcome) = immediate_outcome(game, pit) {
            return Some(Verdict { at_least: outcome, at_most: outcome });
        }
        let next = self.rules().apply(game.position(), pit);
        let before_capture = |earlier: &Position| earlier.seeds_in_play() > next.seeds_in_play();
        let earlier = &game.positions()[game.positions().partition_point(before_capture)..];
        let secured_by = |side| {
            let holds = |&outcome: &Outcome| self.claim(side, outcome, next).holds(next, earlier);
            [Outcome::Win, Outcome::Draw].into_iter().find(holds).unwrap_or(Outcome::Loss)
        };
        let at_least = secured_by(game.mover());
        let at_most = if at_least == Outcome::Win { at_least } else { -secured_by(next.mover()) };
        Some(Verdict { at_least, at_most })
    }

    /// The legal moves, best first: by the seeds that they secure and how soon, then by how long
    /// they hold the opponent up. None if the table does not hold the game's position.
    ///
    /// The order overlooks the history beyond the next move: see [`Table::verdict`].
    pub fn ranked_moves(&self, game: &Game) -> Vec<Move> {
        let position = game.position();
        let mut moves: Vec<Move> =
            game.legal_moves().iter().filter(|_| self.covers(game)).collect();
        moves.sort_by_cached_key(|&pit| {
            let next = self.rules().apply(position, pit);
            let ending = immediate_outcome(game, pit).unwrap_or(Outcome::Draw);
            (Reverse((ending, self.standing_by(position, pit))), self.standing(next.mover(), next))
        });
        moves
    }

    fn covers(&self, game: &Game) -> bool {
        game.position().seeds_in_play() <= self.seeds() && game.rules() == self.rules()
    }

    /// The claim that `side` gets `outcome`, a win or a draw, or better.
    fn claim(&self, side: Side, outcome: Outcome, position: Position) -> Claim<'_> {
        let lead = if position.mover() == side { position.lead() } else { -position.lead() };
        Claim { table: self, side, gain: outcome as i32 - lead }
    }

    /// The mover's result, if no hazard stands better than the position. `earlier` is newest first.
    fn decide(
        &self,
        position: Position,
        earlier: impl Iterator<Item = Position>,
    ) -> Option<Outcome> {
        let since_capture = |other: &Position| other.seeds_in_play() == position.seeds_in_play();
        let mut earlier = earlier.take_while(since_capture).peekable();
        if earlier.peek().is_none() {
            return self.fresh(position).outcome(position.lead());
        }
        let outcome = self.ranked(position).bounds.outcome(position.lead())?;
        let sides = [(position.mover(), outcome), (position.mover().opponent(), -outcome)];
        let claims = sides.map(|(side, outcome)| {
            let claim = || (self.claim(side, outcome, position), self.standing(side, position));
            (outcome != Outcome::Loss).then(claim)
        });
        let is_harmless =
            |other| claims.iter().flatten().all(|&(claim, now)| claim.hazard(other) <= Some(now));
        earlier.all(is_harmless).then_some(outcome)
    }
}

/// The mover's result if `pit` ends the game.
fn immediate_outcome(game: &Game, pit: Move) -> Option<Outcome> {
    let next = game.rules().apply(game.position(), pit);
    let Status::Over(end) = game.rules().status(next, || game.has_seen(next)) else { return None };
    Some(-Outcome::of_lead(game.rules().settle(next, end).lead()))
}

impl Endgames for Table {
    fn reach(&self, rules: &Rules) -> u8 {
        if rules == self.rules() { self.seeds() } else { 0 }
    }

    fn final_lead(
        &self,
        position: Position,
        earlier: &mut dyn Iterator<Item = Position>,
    ) -> Option<i32> {
        let bounds = self.bounds(position)?;
        Some(match self.decide(position, earlier)? {
            Outcome::Win => position.lead() + bounds.lower,
            Outcome::Draw => 0,
            Outcome::Loss => position.lead() + bounds.upper,
        })
    }
}

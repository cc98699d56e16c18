//! Three ways to prove that a side can gain so many seeds, whatever came before.
//!
//! The table gives each side a strategy: take the move with the best [`Standing`]. Along it the
//! standing never falls, and it rises at every position whose repetition would cost the gain. So
//! the strategy never makes such a repetition of its own, and can fail only by running into an
//! earlier position of the game that stood better: a *hazard*.
//!
//! Each proof, once it has succeeded, succeeds again after the right move and after any reply. A
//! player who keeps to proven moves therefore gets the result.

use std::cmp::Reverse;
use std::collections::HashSet;

use awale_env::{End, Move, Position, Side};

use crate::Table;
use crate::format::SEARCHED_SEEDS;

/// The positions that one search may visit, by the seeds in play. Stored bounds rest on searches of
/// these sizes, which play must be able to repeat: they can never be lowered.
const SEARCH_BUDGETS: [u32; SEARCHED_SEEDS as usize + 1] =
    [0, 2000, 2000, 2000, 200_000, 2000, 2000];
/// The positions that one walk along the strategy may visit.
const WALK_BUDGET: usize = 100_000;

/// How well a side stands: by the gain that it is sure of, and then by how near that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Standing {
    gain: i32,
    nearness: i32,
}

impl Standing {
    /// A gain that needs no further move within the layer.
    fn at_once(gain: i32) -> Self {
        Self { gain, nearness: 1 }
    }
}

impl Table {
    /// How `side` stands in `position`.
    pub(crate) fn standing(&self, side: Side, position: Position) -> Standing {
        if position.mover() != side {
            let entry = self.ranked(position);
            return Standing { gain: -entry.bounds.upper, nearness: -2 * i32::from(entry.rank) };
        }
        let moves = self.rules().legal_moves(position).iter();
        let best = moves.map(|pit| self.standing_by(position, pit)).max();
        best.unwrap_or_else(|| Standing::at_once(self.ranked(position).bounds.lower))
    }

    /// How the mover stands in `position` if they play `pit`.
    pub(crate) fn standing_by(&self, position: Position, pit: Move) -> Standing {
        let next = self.rules().apply(position, pit);
        match captured(position, next) {
            0 => {
                let after = self.standing(position.mover(), next);
                Standing { nearness: after.nearness - 1, ..after }
            }
            seeds => Standing::at_once(seeds - self.fresh(next).upper),
        }
    }
}

/// The seeds that the move from `position` to `next` took.
#[inline]
pub(crate) fn captured(position: Position, next: Position) -> i32 {
    i32::from(position.seeds_in_play() - next.seeds_in_play())
}

/// That `side` can make its future captures exceed the other's by `gain` or more.
///
/// In its methods, `earlier` holds the game's positions since the last capture.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub table: &'a Table,
    pub side: Side,
    pub gain: i32,
}

impl Claim<'_> {
    /// Whether any of the proofs succeeds, in a position that is not among `earlier`.
    pub fn holds(self, position: Position, earlier: &[Position]) -> bool {
        if earlier.is_empty() {
            return self.holds_fresh(position, 0);
        }
        if self.is_promised(position) && self.survives_walk(position, earlier) {
            return true;
        }
        // A search for more can be shorter, and may be the one that a stored bound rests on. Those
        // bounds go in steps of two.
        let mut gains = (self.gain..=i32::from(position.seeds_in_play())).step_by(2);
        gains.find_map(|gain| Self { gain, ..self }.search(position, earlier)) == Some(true)
    }

    /// The standing of an earlier position, if the strategy could lead there and lose the gain.
    pub fn hazard(self, earlier: Position) -> Option<Standing> {
        (!self.survives_repeating(earlier) && self.is_promised(earlier))
            .then(|| self.table.standing(self.side, earlier))
    }

    fn worst_hazard(self, earlier: &[Position]) -> Option<Standing> {
        earlier.iter().filter_map(|&position| self.hazard(position)).max()
    }

    /// The opponent's claim that this one is false.
    fn denial(self) -> Self {
        Self { side: self.side.opponent(), gain: 1 - self.gain, ..self }
    }

    /// Whether the strategy attains the gain, hazards aside.
    fn is_promised(self, position: Position) -> bool {
        let bounds = self.table.ranked(position).bounds;
        self.gain <= if position.mover() == self.side { bounds.lower } else { -bounds.upper }
    }

    /// Whether it holds in a position with no history, reached by a move that took `seeds`.
    fn holds_fresh(self, position: Position, seeds: i32) -> bool {
        let bounds = self.table.fresh(position);
        let to_move = position.mover() == self.side;
        self.gain <= if to_move { bounds.lower - seeds } else { seeds - bounds.upper }
    }

    fn survives_repeating(self, position: Position) -> bool {
        let swept = self.table.rules().settle(position, End::Cycle).lead() - position.lead();
        self.gain <= if position.mover() == self.side { swept } else { -swept }
    }

    /// Follows the strategy against every defence, until it is past all hazards.
    fn survives_walk(self, start: Position, earlier: &[Position]) -> bool {
        let (table, rules) = (self.table, self.table.rules());
        let Some(hazard) = self.worst_hazard(earlier) else { return true };
        let earlier: HashSet<Position> = earlier.iter().copied().collect();
        let (mut waiting, mut seen) = (vec![start], HashSet::new());
        while let Some(position) = waiting.pop() {
            if earlier.contains(&position) {
                if self.survives_repeating(position) {
                    continue;
                }
                return false;
            }
            if !seen.insert(position) || table.standing(self.side, position) >= hazard {
                continue;
            }
            if seen.len() > WALK_BUDGET {
                return false;
            }
            let moves = rules.legal_moves(position).iter();
            let children = moves.clone().map(|pit| rules.apply(position, pit));
            let cashes_in = |next| match captured(position, next) {
                0 => false,
                seeds => self.holds_fresh(next, seeds),
            };
            if position.mover() != self.side {
                waiting.extend(children.filter(|&next| captured(position, next) == 0));
            } else if !children.clone().any(cashes_in) {
                let best = moves.max_by_key(|&pit| table.standing_by(position, pit));
                waiting.extend(best.map(|pit| rules.apply(position, pit)));
            }
        }
        true
    }

    /// Tries every line with its own history. Gives `None` if there are too many.
    pub fn search(self, position: Position, earlier: &[Position]) -> Option<bool> {
        let budget = *SEARCH_BUDGETS.get(usize::from(position.seeds_in_play()))?;
        let hazards = [self, self.denial()].map(|claim| claim.worst_hazard(earlier));
        Search { claim: self, path: earlier.to_vec(), budget }.visit(position, hazards)
    }
}

struct Search<'a> {
    claim: Claim<'a>,
    path: Vec<Position>,
    budget: u32,
}

impl Search<'_> {
    /// `hazards` holds the worst on the path for the claim, and for its denial.
    fn visit(&mut self, position: Position, mut hazards: [Option<Standing>; 2]) -> Option<bool> {
        let (claim, table) = (self.claim, self.claim.table);
        if self.path.contains(&position) {
            return Some(claim.survives_repeating(position));
        }
        let legal = table.rules().legal_moves(position);
        if legal.is_empty() {
            return Some(claim.is_promised(position));
        }
        self.budget = self.budget.checked_sub(1)?;
        for (party, hazard) in [claim, claim.denial()].into_iter().zip(&mut hazards) {
            if party.is_promised(position) && Some(table.standing(party.side, position)) >= *hazard
            {
                return Some(party.side == claim.side);
            }
            *hazard = party.hazard(position).max(*hazard);
        }

        let mut moves: Vec<Move> = legal.iter().collect();
        moves.sort_by_key(|&pit| Reverse(table.standing_by(position, pit)));
        let wanted = position.mover() == claim.side;
        let mut found = !wanted;
        self.path.push(position);
        for pit in moves {
            let next = table.rules().apply(position, pit);
            found = match captured(position, next) {
                0 => self.visit(next, hazards)?,
                seeds => claim.holds_fresh(next, seeds),
            };
            if found == wanted {
                break;
            }
        }
        self.path.pop();
        Some(found)
    }
}

//! Sowing by table, the same under all rules.

use crate::position::PITS;
use crate::{Move, Position, ROW};

/// A pit and the seeds in it, which is all that decides where they fall.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sowing(u16);

/// A board whose seeds have been sown, before the capture and with the same mover.
#[derive(Clone, Copy)]
pub(crate) struct Sown {
    pub position: Position,
    /// The opponent's pits up to the one where the last seed fell; none if it fell at home.
    pub reach: u64,
}

impl Sowing {
    #[inline]
    pub fn of(position: Position, pit: Move) -> Self {
        let seeds = (position.own >> (8 * pit.index())) as usize & 0x7F;
        Self((seeds * ROW + pit.index()) as u16)
    }

    #[inline]
    pub fn apply(self, position: Position) -> Sown {
        let effect = &EFFECTS[usize::from(self.0)];
        let own = position.own.wrapping_add(effect.own);
        Sown {
            position: Position { own, other: position.other + effect.other },
            reach: effect.reach,
        }
    }

    /// The position from which this sowing, having captured nothing, led to `next`.
    #[inline]
    pub fn undo(self, next: Position) -> Position {
        let effect = &EFFECTS[usize::from(self.0)];
        Position { own: next.other.wrapping_sub(effect.own), other: next.own - effect.other }
    }
}

/// What sowing one pit does to the board.
#[derive(Clone, Copy)]
struct Effect {
    /// Added to the mover's row, wrapping: it also empties the pit that was lifted.
    own: u64,
    /// Added to the opponent's row.
    other: u64,
    /// See [`Sown::reach`].
    reach: u64,
}

/// Ordered by seeds and then by pit, so that the common small counts share cache lines.
static EFFECTS: [Effect; 128 * ROW] = {
    let mut table = [Effect { own: 0, other: 0, reach: 0 }; 128 * ROW];
    let mut entry = 0;
    while entry < table.len() {
        table[entry] = effect(entry / ROW, entry % ROW);
        entry += 1;
    }
    table
};

const fn effect(seeds: usize, from: usize) -> Effect {
    let mut rows = [((seeds as u64) << (8 * from)).wrapping_neg(), 0];
    let (mut pit, mut left) = (from, seeds);
    while left > 0 {
        pit = (pit + 1) % (2 * ROW);
        if pit != from {
            rows[pit / ROW] = rows[pit / ROW].wrapping_add(1 << (8 * (pit % ROW)));
            left -= 1;
        }
    }
    let reach = if pit < ROW { 0 } else { PITS >> (8 * (2 * ROW - 1 - pit)) };
    Effect { own: rows[0], other: rows[1], reach }
}

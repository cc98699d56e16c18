//! One game of a batch, which finds repetitions with two bytes a ply.

use std::hint::select_unpredictable as select;

use crate::{Move, Position, ROW, Rules, Status};

/// The bits of an entry that hold a move. The rest hold part of the key of its position.
const MOVE_BITS: u16 = 0b111;

/// Thousands of these must stay in the cache, which whole positions for each ply would not.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    position: Position,
    /// The position after the last capture. None before it can come back.
    anchor: Position,
    /// An entry for each ply since then.
    trail: Vec<u16>,
    /// A bit for each pit played since then. A cycle needs all twelve: see `SHORTEST_CYCLE`.
    played: u16,
}

#[inline]
fn mark(position: Position) -> u16 {
    (position.key() >> 48) as u16 & !MOVE_BITS
}

impl Slot {
    pub fn new(start: Position) -> Self {
        Self { position: start, anchor: start, trail: Vec::new(), played: 0 }
    }

    pub fn restart(&mut self, start: Position) {
        (self.position, self.anchor, self.played) = (start, start, 0);
        self.trail.clear();
    }

    #[inline]
    pub fn position(&self) -> Position {
        self.position
    }

    #[inline]
    pub fn play(&mut self, rules: &Rules, pit: Move) -> Status {
        let before = self.position;
        let next = rules.apply(before, pit);
        self.position = next;
        self.trail.push(mark(before) | pit.index() as u16);
        self.played |= 1 << (pit.index() + ROW * before.mover() as usize);

        // Captures come at random, so a branch on them would be mispredicted.
        let captured = next.stores()[1] != before.stores()[0];
        self.anchor.own = select(captured, next.own, self.anchor.own);
        self.anchor.other = select(captured, next.other, self.anchor.other);
        self.trail.truncate(select(captured, 0, self.trail.len()));
        self.played = select(captured, 0, self.played);

        rules.status(next, || self.played == 0xFFF && self.repeats(rules))
    }

    #[inline(never)]
    fn repeats(&self, rules: &Rules) -> bool {
        let wanted = mark(self.position);
        let marked =
            self.trail.iter().fold(false, |any, entry| any | (entry & !MOVE_BITS == wanted));
        // Marks can agree by chance, so the trail is then played again to be sure.
        let mut moves = self.trail.iter().filter_map(|entry| Move::new((entry & MOVE_BITS).into()));
        let mut earlier = self.anchor;
        marked
            && moves.any(|pit| {
                let next = rules.apply(earlier, pit);
                std::mem::replace(&mut earlier, next) == self.position
            })
    }
}

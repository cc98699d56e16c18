//! The rules at work: sowing, capturing, legal moves and the end, on all six pits of a row at once.

use std::hint::select_unpredictable as select;

use crate::position::{ONES, PITS, STORE_SHIFT, seeds_in};
use crate::{Cycle, End, GrandSlam, Move, Moves, OverLimit, Position, ROW, Rules, Side, Status};

/// The top bit of every pit.
const FLAGS: u64 = ONES << 7;

/// What sowing one pit does to the board.
#[derive(Clone, Copy)]
struct Sowing {
    /// Added to the mover's row, wrapping: it also empties the pit that was lifted.
    own: u64,
    /// Added to the opponent's row.
    other: u64,
    /// The opponent's pits up to the one where the last seed falls; none if it falls at home.
    reach: u64,
}

/// Indexed by seeds and then by pit, so that the common small counts share cache lines.
static SOWINGS: [[Sowing; ROW]; 128] = {
    let mut table = [[Sowing { own: 0, other: 0, reach: 0 }; ROW]; 128];
    let mut entry = 0;
    while entry < 128 * ROW {
        table[entry / ROW][entry % ROW] = sowing(entry / ROW, entry % ROW);
        entry += 1;
    }
    table
};

const fn sowing(seeds: usize, from: usize) -> Sowing {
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
    Sowing { own: rows[0], other: rows[1], reach }
}

/// Flags the pits that hold at least as many seeds as the same pit of `least`.
#[inline]
fn at_least(row: u64, least: u64) -> u64 {
    ((row & PITS | FLAGS) - least) & FLAGS
}

/// The moves whose pits are flagged: the product gathers the six flags into one byte.
#[inline]
fn flagged(flags: u64) -> Moves {
    Moves::from_bits((flags.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8)
}

impl Rules {
    /// The position in which a game starts.
    #[inline]
    pub fn start(&self) -> Position {
        let board = std::array::from_fn(|slot| if slot < 12 { self.seeds_per_pit() } else { 0 });
        Position::from_board(board, Side::South).expect("seeds_per_pit is within its range")
    }

    /// The moves that the pits allow. The stores and the past can still have ended the game: see
    /// [`Rules::status`].
    #[inline]
    pub fn legal_moves(&self, position: Position) -> Moves {
        /// The seeds that each pit needs to reach the other row.
        const FEEDING: u64 = 0x0102_0304_0506;
        let least = select(position.other & PITS == 0, FEEDING, ONES);
        let moves = flagged(at_least(position.own, least));
        // A grand slam sows every pit that has seeds and leaves none above 3, so a 3 rules it out.
        if self.avoid_grand_slam() && at_least(position.other, 3 * ONES) == 0 {
            self.without_grand_slams(position, moves)
        } else {
            moves
        }
    }

    fn without_grand_slams(&self, position: Position, moves: Moves) -> Moves {
        let others: Moves =
            moves.iter().filter(|&pit| !self.is_grand_slam(position, pit)).collect();
        if others.is_empty() { moves } else { others }
    }

    /// Whether the move's chain, cut to the limit, holds every seed of the opponent's row.
    #[inline]
    pub fn is_grand_slam(&self, position: Position, pit: Move) -> bool {
        let (sown, taken) = self.sow(position, pit);
        taken != 0 && taken == sown.other & PITS
    }

    /// The position after a move, before any sweep at the end of the game.
    ///
    /// This is the hot path, and does not check that the move is legal: [`Game::play`] does.
    ///
    /// [`Game::play`]: crate::Game::play
    #[inline]
    pub fn apply(&self, position: Position, pit: Move) -> Position {
        let (sown, taken) = self.sow(position, pit);
        let spared = (self.grand_slam() == GrandSlam::NoCapture) & (taken == sown.other & PITS);
        let taken = select(spared, 0, taken);
        Position { own: sown.other - taken, other: sown.own + (seeds_in(taken) << STORE_SHIFT) }
    }

    /// Sows a pit, and finds the seeds of the chain after the limit, in their places in the row.
    #[inline]
    fn sow(&self, position: Position, pit: Move) -> (Position, u64) {
        let seeds = (position.own >> (8 * pit.index())) as usize & 0x7F;
        let sowing = &SOWINGS[seeds][pit.index()];
        let own = position.own.wrapping_add(sowing.own);
        let other = position.other + sowing.other;

        // A pit holds 2 or 3 exactly when clearing its low bit leaves 2. Any other pit stops the
        // chain, for itself and for every pit before it.
        let mut stops = at_least(other & !ONES ^ (2 * ONES), ONES) & sowing.reach;
        stops |= stops >> 8;
        stops |= stops >> 16;
        stops |= stops >> 32;
        let chain = sowing.reach & !((stops >> 7) * 0xFF);

        let excess = chain & (sowing.reach >> (8 * self.max_capture_pits()));
        let forfeited = (self.over_limit() == OverLimit::None) & (excess != 0);
        (Position { own, other }, other & select(forfeited, 0, chain ^ excess))
    }

    /// Whether the game goes on in `position`. `repeated` says whether the position has occurred
    /// before, and is only called when that decides.
    #[inline]
    pub fn status(&self, position: Position, repeated: impl FnOnce() -> bool) -> Status {
        let [own, other] = position.stores();
        if self.stop_at_majority() && own.max(other) > self.total_seeds() / 2 {
            return Status::Over(End::Majority);
        }
        let moves = self.legal_moves(position);
        if moves.is_empty() {
            Status::Over(End::NoMoves)
        } else if repeated() {
            Status::Over(End::Cycle)
        } else {
            Status::Playing(moves)
        }
    }

    /// The final position of a game that ended in `position`, with the seeds on the board given to
    /// whoever takes them.
    #[inline]
    pub fn settle(&self, position: Position, end: End) -> Position {
        let (own, other) = (seeds_in(position.own), seeds_in(position.other));
        let (own, other) = match (end, self.cycle()) {
            (End::Majority, _) => return position,
            (End::Cycle, Cycle::Split) => ((own + other) / 2, (own + other) / 2),
            (End::Cycle, Cycle::OwnSide) | (End::NoMoves, _) => (own, other),
        };
        Position {
            own: (position.own & !PITS) + (own << STORE_SHIFT),
            other: (position.other & !PITS) + (other << STORE_SHIFT),
        }
    }
}

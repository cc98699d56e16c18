//! The rules at work: capturing, legal moves and the end, on all six pits of a row at once.

use std::hint::select_unpredictable as select;

use crate::position::{ONES, PITS, STORE_SHIFT, seeds_in};
use crate::sowing::{Sowing, Sown};
use crate::{Cycle, End, GrandSlam, Move, Moves, OverLimit, Position, Rules, Side, Status};

/// The top bit of every pit.
const FLAGS: u64 = ONES << 7;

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

/// The moves that have seeds to sow, and that feed an opponent who has none.
#[inline]
pub(crate) fn sowable(position: Position) -> Moves {
    /// The seeds that each pit needs to reach the other row.
    const FEEDING: u64 = 0x0102_0304_0506;
    flagged(at_least(position.own, select(position.other & PITS == 0, FEEDING, ONES)))
}

#[inline]
fn all_below_three(row: u64) -> bool {
    at_least(row, 3 * ONES) == 0
}

/// False only if no move is a grand slam, which must sow every pit that has seeds to 2 or 3.
#[inline]
pub(crate) fn may_have_grand_slam(position: Position) -> bool {
    /// The fewest seeds that go round to the opponent's last pit twice.
    const TWO_LAPS: u64 = 17;
    // Within one lap, an empty pit gets a single seed and breaks the chain.
    let seeded = at_least(position.other, ONES);
    let gapless = seeded >> 8 & !seeded == 0;
    let laps = at_least(position.own, TWO_LAPS * ONES) != 0;
    all_below_three(position.other) & (gapless | laps)
}

/// Moves the seeds `taken` from the opponent's row to the mover's store, and passes the turn.
#[inline(always)]
pub(crate) fn end_turn(sown: Position, taken: u64) -> Position {
    Position { own: sown.other - taken, other: sown.own + (seeds_in(taken) << STORE_SHIFT) }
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
        let moves = sowable(position);
        // Only the cheapest test is made here, so that this stays small enough to inline.
        if self.avoid_grand_slam() && all_below_three(position.other) {
            self.without_grand_slams(position, moves)
        } else {
            moves
        }
    }

    fn without_grand_slams(&self, position: Position, moves: Moves) -> Moves {
        if !may_have_grand_slam(position) {
            return moves;
        }
        let others: Moves =
            moves.iter().filter(|&pit| !self.is_grand_slam(position, pit)).collect();
        if others.is_empty() { moves } else { others }
    }

    /// Whether the move's chain, cut to the limit, holds every seed of the opponent's row.
    #[inline]
    pub fn is_grand_slam(&self, position: Position, pit: Move) -> bool {
        let sown = Sowing::of(position, pit).apply(position);
        let taken = self.chain(sown);
        taken != 0 && taken == sown.position.other & PITS
    }

    /// The position after a move, before any sweep at the end of the game.
    ///
    /// This is the hot path, and does not check that the move is legal: [`Game::play`] does.
    ///
    /// [`Game::play`]: crate::Game::play
    #[inline]
    pub fn apply(&self, position: Position, pit: Move) -> Position {
        let sown = Sowing::of(position, pit).apply(position);
        end_turn(sown.position, self.captures(sown))
    }

    /// The seeds that a sowing wins, in their places in the row.
    #[inline(always)]
    pub(crate) fn captures(&self, sown: Sown) -> u64 {
        let chain = self.chain(sown);
        let spared =
            (self.grand_slam() == GrandSlam::NoCapture) & (chain == sown.position.other & PITS);
        select(spared, 0, chain)
    }

    /// The seeds of the chain after the limit, in their places in the row.
    #[inline(always)]
    fn chain(&self, sown: Sown) -> u64 {
        let (other, reach) = (sown.position.other, sown.reach);

        // A pit holds 2 or 3 exactly when clearing its low bit leaves 2. Any other pit stops the
        // chain, for itself and for every pit before it.
        let mut stops = at_least(other & !ONES ^ (2 * ONES), ONES) & reach;
        stops |= stops >> 8;
        stops |= stops >> 16;
        stops |= stops >> 32;
        let chain = reach & !((stops >> 7) * 0xFF);

        let excess = chain & (reach >> (8 * self.max_capture_pits()));
        let forfeited = (self.over_limit() == OverLimit::None) & (excess != 0);
        other & select(forfeited, 0, chain ^ excess)
    }

    /// Whether the game goes on in `position`. `repeated` says whether the position has occurred
    /// before, and is only called when that decides.
    #[inline]
    pub fn status(&self, position: Position, repeated: impl FnOnce() -> bool) -> Status {
        if self.has_majority(position) {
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

    /// Whether a store has ended the game.
    #[inline]
    pub(crate) fn has_majority(&self, position: Position) -> bool {
        // Adding this carries a store of more than half into its top bit.
        let headroom = u64::from(0x7F - self.total_seeds() / 2) << STORE_SHIFT;
        let stores = (position.own + headroom) | (position.other + headroom);
        stores & u64::from(self.stop_at_majority()) << (STORE_SHIFT + 7) != 0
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

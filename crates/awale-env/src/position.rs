//! A position in two machine words.

use crate::{BOARD_LEN, MAX_SEEDS, Outcome, ROW, Side};

/// The bytes of a row that are pits.
pub(crate) const PITS: u64 = 0x0000_FFFF_FFFF_FFFF;
/// A one in every pit.
pub(crate) const ONES: u64 = 0x0000_0101_0101_0101;
/// The bit at which a row's store starts.
pub(crate) const STORE_SHIFT: u32 = 48;
/// The bit that marks North's row.
const NORTH: u64 = 1 << 56;

/// The pits, the stores and the mover, in 16 bytes. It prints as a FEN.
///
/// A position knows neither its rules nor its past: see [`Rules`](crate::Rules) and
/// [`Game`](crate::Game).
#[derive(Clone, Copy, derive_more::Debug, PartialEq, Eq, Hash)]
#[debug("Position({self})")]
pub struct Position {
    // A row is six pits, a store and its owner, a byte each, so that passing the turn is a swap.
    // The counts total at most `MAX_SEEDS`: no byte overflows or has its top bit set.
    pub(crate) own: u64,
    pub(crate) other: u64,
}

impl Position {
    /// The position with `board` laid out as in [`Position::board`], unless it has more than
    /// [`MAX_SEEDS`] seeds.
    #[inline]
    pub fn from_board(board: [u8; BOARD_LEN], mover: Side) -> Option<Self> {
        let row = |side: Side, start: usize, store: u8| {
            let mut bytes = [0, 0, 0, 0, 0, 0, store, u8::from(side == Side::North)];
            bytes[..ROW].copy_from_slice(&board[start..start + ROW]);
            u64::from_le_bytes(bytes)
        };
        let seeds: u32 = board.iter().map(|&count| u32::from(count)).sum();
        (seeds <= u32::from(MAX_SEEDS)).then(|| Self {
            own: row(mover, 0, board[12]),
            other: row(mover.opponent(), ROW, board[13]),
        })
    }

    /// The mover's six pits in sowing order, the opponent's six, the mover's store and the
    /// opponent's.
    #[inline]
    pub fn board(self) -> [u8; BOARD_LEN] {
        let stores = self.stores();
        let low = self.own & PITS | self.other << 48;
        let high = (self.other & PITS) >> 16 | u64::from(u16::from_le_bytes(stores)) << 32;
        let mut board = [0; BOARD_LEN];
        board[..8].copy_from_slice(&low.to_le_bytes());
        board[8..].copy_from_slice(&high.to_le_bytes()[..6]);
        board
    }

    /// Who is to play.
    #[inline]
    pub fn mover(self) -> Side {
        if self.own & NORTH == 0 { Side::South } else { Side::North }
    }

    /// The pits of `side`, in sowing order.
    #[inline]
    pub fn row(self, side: Side) -> [u8; ROW] {
        let [a, b, c, d, e, f, ..] = self.word(side).to_le_bytes();
        [a, b, c, d, e, f]
    }

    /// The seeds that `side` has captured.
    #[inline]
    pub fn store(self, side: Side) -> u8 {
        (self.word(side) >> STORE_SHIFT) as u8
    }

    /// The mover's store and the opponent's.
    #[inline]
    pub fn stores(self) -> [u8; 2] {
        [(self.own >> STORE_SHIFT) as u8, (self.other >> STORE_SHIFT) as u8]
    }

    /// The mover's store minus the opponent's.
    #[inline]
    pub fn lead(self) -> i32 {
        let [own, other] = self.stores();
        i32::from(own) - i32::from(other)
    }

    /// The same for either side.
    pub fn lead_of(self, side: Side) -> i32 {
        if side == self.mover() { self.lead() } else { -self.lead() }
    }

    /// The seeds in the twelve pits.
    #[inline]
    pub fn seeds_in_play(self) -> u8 {
        seeds_in(self.own + self.other) as u8
    }

    /// The mover's result if a store has over half of the seeds, whether or not play goes on.
    #[inline]
    pub fn decided(self) -> Option<Outcome> {
        (self.lead().abs() > self.seeds_in_play().into()).then(|| Outcome::of_lead(self.lead()))
    }

    /// A hash for tables of positions; its high bits are the best mixed.
    #[inline]
    pub fn key(self) -> u64 {
        let mixed = self.own.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ self.other;
        mixed.wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }

    #[inline]
    fn word(self, side: Side) -> u64 {
        if side == self.mover() { self.own } else { self.other }
    }
}

/// The seeds in the pits of a row: the product sums them into its sixth byte.
#[inline]
pub(crate) fn seeds_in(row: u64) -> u64 {
    row.wrapping_mul(ONES) >> 40 & 0xFF
}

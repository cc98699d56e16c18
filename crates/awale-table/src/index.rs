//! A perfect index of the boards in a layer: the combinatorial number system, over the running
//! totals of the pits.

use awale_env::{BOARD_LEN, Position, ROW, Side};

pub(crate) const PITS: usize = 2 * ROW;
/// More than any count of seeds, and a power of two so that a mask spares the bounds check.
const TOTALS: usize = 128;

/// `FEWER[pit][total]` counts the ways to put fewer than `total` seeds in pits 0 to `pit`.
static FEWER: [[u64; TOTALS]; PITS - 1] = {
    let mut ways = [[0; TOTALS]; PITS - 1];
    let mut entry = 0;
    while entry < (PITS - 1) * TOTALS {
        let (pit, total) = (entry / TOTALS, entry % TOTALS);
        if total > 0 {
            ways[pit][total] =
                ways[pit][total - 1] + if pit > 0 { ways[pit - 1][total] } else { 1 };
        }
        entry += 1;
    }
    ways
};

/// The number of boards with exactly `seeds` seeds.
pub(crate) fn boards(seeds: u8) -> u64 {
    FEWER[PITS - 2][usize::from(seeds) + 1]
}

/// The number of a position's board within its layer. The stores and the mover don't count.
#[inline(always)]
pub(crate) fn index_of(position: Position) -> usize {
    let (mut total, mut index) = (0, 0);
    for (fewer, seeds) in FEWER.iter().zip(position.board()) {
        total += usize::from(seeds);
        index += fewer[total % TOTALS];
    }
    index as usize
}

/// The board that has this number among those of `seeds` seeds, with empty stores.
#[inline]
pub(crate) fn board_at(seeds: u8, index: usize) -> Position {
    let (mut pits, mut total, mut rest) = (0, usize::from(seeds), index as u64);
    for fewer in FEWER.iter().rev() {
        let above = total;
        while fewer[total % TOTALS] > rest {
            total -= 1;
        }
        rest -= fewer[total % TOTALS];
        pits = pits << 8 | (above - total) as u128;
    }
    unpack(pits << 8 | total as u128)
}

/// The position whose pits are the bytes of `pits`, from the lowest.
#[inline]
pub(crate) fn unpack(pits: u128) -> Position {
    let board = *pits.to_le_bytes().first_chunk::<BOARD_LEN>().expect("16 bytes hold a board");
    Position::from_board(board, Side::South).expect("no layer has more seeds than a game")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_board_has_its_own_number() {
        assert_eq!((0..=15).map(boards).sum::<u64>(), 17_383_860);
        for (seeds, step) in [(0, 1), (1, 1), (6, 1), (24, 100_003), (48, 100_000_007)] {
            for index in (0..boards(seeds) as usize).rev().step_by(step) {
                let board = board_at(seeds, index);
                assert_eq!((board.seeds_in_play(), index_of(board)), (seeds, index));
            }
        }
    }
}

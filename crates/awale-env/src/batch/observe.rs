//! Positions and legal moves as the floats that a network reads.
//!
//! Rows of 14 or 6 floats fit no vector. So the rows are first laid end to end as bytes, with wide
//! stores whose excess the next row overwrites, and then widened as one run.

use super::lanes::{LANES, Lanes};
use crate::position::STORE_SHIFT;
use crate::{BOARD_LEN, Moves, ROW};

/// Each set of moves as a byte for each pit.
static MASKS: [[u8; 8]; 64] = {
    let mut masks = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * ROW {
        masks[entry / ROW][entry % ROW] = ((entry / ROW) >> (entry % ROW) & 1) as u8;
        entry += 1;
    }
    masks
};

#[inline(always)]
pub(super) fn write_masks(legal_moves: &[Moves], masks: &mut [[f32; ROW]]) {
    let mut bytes = [0; LANES * ROW + 2];
    for lane in 0..legal_moves.len().min(LANES) {
        bytes[lane * ROW..][..8].copy_from_slice(&MASKS[usize::from(legal_moves[lane].bits())]);
    }
    widen(&bytes, masks.as_flattened_mut());
}

#[inline(always)]
pub(super) fn write_boards(own: &Lanes<u64>, other: &Lanes<u64>, boards: &mut [[f32; BOARD_LEN]]) {
    let mut bytes = [[0; BOARD_LEN]; LANES];
    for lane in 0..boards.len().min(LANES) {
        let (own, other, board) = (own[lane], other[lane], &mut bytes[lane]);
        board[..8].copy_from_slice(&own.to_le_bytes());
        board[ROW..].copy_from_slice(&other.to_le_bytes());
        board[2 * ROW..]
            .copy_from_slice(&[(own >> STORE_SHIFT) as u8, (other >> STORE_SHIFT) as u8]);
    }
    widen(bytes.as_flattened(), boards.as_flattened_mut());
}

#[inline(always)]
fn widen(bytes: &[u8], floats: &mut [f32]) {
    for (float, &byte) in floats.iter_mut().zip(bytes) {
        *float = f32::from(byte);
    }
}

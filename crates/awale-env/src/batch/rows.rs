//! A share of a batch's buffers, for one thread or one block.

use crate::{BOARD_LEN, Moves, ROW};

/// The same run of rows in every buffer.
pub(super) struct Rows<'a> {
    pub actions: &'a [u8],
    pub legal_moves: &'a mut [Moves],
    pub boards: &'a mut [[f32; BOARD_LEN]],
    pub masks: &'a mut [[f32; ROW]],
    pub rewards: &'a mut [f32],
    pub done: &'a mut [bool],
    pub final_boards: &'a mut [[f32; BOARD_LEN]],
}

impl Rows<'_> {
    /// Splits off the first `count` rows, or all of them if there are fewer.
    #[inline(always)]
    pub fn take(&mut self, count: usize) -> Self {
        const EQUAL: &str = "every buffer has a row for each action";
        let first = ..count.min(self.actions.len());
        Self {
            actions: self.actions.split_off(first).expect(EQUAL),
            legal_moves: self.legal_moves.split_off_mut(first).expect(EQUAL),
            boards: self.boards.split_off_mut(first).expect(EQUAL),
            masks: self.masks.split_off_mut(first).expect(EQUAL),
            rewards: self.rewards.split_off_mut(first).expect(EQUAL),
            done: self.done.split_off_mut(first).expect(EQUAL),
            final_boards: self.final_boards.split_off_mut(first).expect(EQUAL),
        }
    }
}

//! A value, or a bit, for each game of a block.

use derive_more::{BitOr, Deref, DerefMut};

/// Games in a block: one for each bit of a [`LaneSet`].
pub(super) const LANES: usize = 64;

/// A value for each game of a block, aligned so that no vector straddles two cache lines.
#[derive(Clone, Debug, Deref, DerefMut)]
#[repr(align(64))]
pub(super) struct Lanes<T>([T; LANES]);

impl<T: Copy> Lanes<T> {
    #[inline(always)]
    pub fn all(value: T) -> Self {
        Self([value; LANES])
    }
}

/// Some of the games of a block.
#[derive(Clone, Copy, Debug, Default, BitOr)]
pub(super) struct LaneSet(u64);

impl LaneSet {
    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    /// Those of the first `games` lanes that pass `test`, gathered without a branch.
    #[inline(always)]
    pub fn matching(games: usize, mut test: impl FnMut(usize) -> bool) -> Self {
        let mut bits = 0;
        for lane in 0..games.min(LANES) {
            bits |= u64::from(test(lane)) << lane;
        }
        Self(bits)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

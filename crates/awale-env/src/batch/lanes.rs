//! A value, or a bit, for each game of a block.

use std::ops::{BitOr, Deref, DerefMut};

/// Games in a block: one for each bit of a [`LaneSet`].
pub(super) const LANES: usize = 64;

/// A value for each game of a block, aligned so that no vector straddles two cache lines.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Lanes<T>([T; LANES]);

impl<T: Copy> Lanes<T> {
    #[inline(always)]
    pub fn all(value: T) -> Self {
        Self([value; LANES])
    }
}

impl<T> Deref for Lanes<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// Some of the games of a block.
#[derive(Clone, Copy, Debug, Default)]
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

impl BitOr for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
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

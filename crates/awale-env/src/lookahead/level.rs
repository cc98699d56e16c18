//! All the boards that are so many plies on, side by side: a row for each pit, a lane for each board.
//!
//! Of `count` boards, pit `p` takes the one in lane `i` to lane `p * count + i` of the next level.
//! So one position fills the vectors nearly as well as many do.

use super::Lookahead;
use super::boards::{Boards, Captures, PITS};
use super::bytes::Bytes;
use crate::{Position, ROW, Rules};

/// The most boards of a level.
pub(super) const BOARDS: usize = Lookahead::BATCH * ROW * ROW;

/// Whole vectors are read and written, so there is room for one more.
type Lanes = [i8; BOARDS + 64];

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Level {
    pits: [Lanes; PITS],
    /// The pit whose move leads here.
    played: Lanes,
    /// What that move took, or [`Lookahead::NO_MOVE`]. Until it is made, the seeds that it lifts.
    taken: Lanes,
    /// What the mover here gains with best play, in the plies that are left.
    best: Lanes,
    bars_slam: Lanes,
}

#[inline(always)]
fn read<B: Bytes>(lanes: &Lanes, at: usize) -> B {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[at..at + B::LANES]))
}

#[inline(always)]
pub(super) fn write<B: Bytes>(lanes: &mut [i8], at: usize, vector: B) {
    lanes[at..at + B::LANES].copy_from_slice(bytemuck::cast_slice(&[vector]));
}

impl Level {
    pub const EMPTY: Self = {
        let zeros = [0; _];
        Self { pits: [zeros; PITS], played: zeros, taken: zeros, best: zeros, bars_slam: zeros }
    };

    #[inline(always)]
    pub fn set_up(&mut self, positions: &[Position]) {
        for (lane, position) in positions.iter().enumerate() {
            for (lanes, seeds) in self.pits.iter_mut().zip(position.board()) {
                lanes[lane] = seeds as i8;
            }
        }
    }

    #[inline(always)]
    fn boards<B: Bytes>(&self, at: usize) -> Boards<B> {
        let mut pits = [B::all(0); PITS];
        for (pit, lanes) in pits.iter_mut().zip(&self.pits) {
            *pit = read(lanes, at);
        }
        Boards(pits)
    }

    /// Sets `best` for one more ply, and `bars_slam`.
    #[inline(always)]
    pub fn find_captures<B: Bytes>(&mut self, rules: &Rules, count: usize) {
        for at in (0..count).step_by(B::LANES) {
            let Captures { best, bars_slam } = self.boards::<B>(at).captures(rules);
            write(&mut self.best, at, best);
            write(&mut self.bars_slam, at, bars_slam);
        }
    }

    /// Copies each board to the next level once for each pit, for [`Level::play`].
    #[inline(always)]
    pub fn spread<B: Bytes>(&self, count: usize, next: &mut Self) {
        // In this order, what a pit spills beyond its own lanes is written over later.
        for vector in (0..count.div_ceil(B::LANES)).rev() {
            let at = vector * B::LANES;
            let (Boards(pits), bars_slam) = (self.boards::<B>(at), read::<B>(&self.bars_slam, at));
            for (pit, &seeds) in pits[..ROW].iter().enumerate() {
                let to = pit * count + at;
                for (lanes, &seeds) in next.pits.iter_mut().zip(&pits) {
                    write(lanes, to, seeds);
                }
                write(&mut next.played, to, B::all(pit as i8));
                write(&mut next.taken, to, seeds);
                write(&mut next.bars_slam, to, bars_slam);
            }
        }
    }

    /// Makes the move that leads to each lane.
    #[inline(always)]
    pub fn play<B: Bytes>(&mut self, rules: &Rules, count: usize) {
        for at in (0..count).step_by(B::LANES) {
            let mut boards = self.boards::<B>(at);
            let (pit, seeds) = (read(&self.played, at), read(&self.taken, at));
            let taken = boards.play(rules, pit, seeds, read(&self.bars_slam, at));
            write(&mut self.taken, at, taken);
            for (lanes, pit) in self.pits.iter_mut().zip(boards.0) {
                write(lanes, at, pit);
            }
        }
    }

    /// What the moves that led to some lanes are worth. Without `replies`, it is what they took.
    #[inline(always)]
    pub fn worths<B: Bytes>(&self, at: usize, replies: bool) -> B {
        let (taken, best) = (read::<B>(&self.taken, at), read::<B>(&self.best, at));
        if replies { taken.minus(best.unless(taken.is(Lookahead::NO_MOVE))) } else { taken }
    }

    /// Sets `best` from the [`Level::worths`] of the next level.
    #[inline(always)]
    pub fn back_up<B: Bytes>(&mut self, count: usize, next: &Self, replies: bool) {
        for at in (0..count).step_by(B::LANES) {
            let mut best = B::all(Lookahead::NO_MOVE);
            for pit in 0..ROW {
                best = best.larger(next.worths(pit * count + at, replies));
            }
            let best = best.or_where(best.is(Lookahead::NO_MOVE), self.boards::<B>(at).sweep());
            write(&mut self.best, at, best);
        }
    }
}

//! The rules for many boards at once, with no table: a vector holds one pit of them all.

use super::Lookahead;
use super::bytes::Bytes;
use crate::{GrandSlam, OverLimit, ROW, Rules};

pub(super) const PITS: usize = 2 * ROW;
/// The seeds of one lap, which skips the pit that they came from.
const LAP: i8 = PITS as i8 - 1;

/// The mover's pits, and then the opponent's.
#[derive(Clone, Copy)]
pub(super) struct Boards<B>(pub [B; PITS]);

/// The moves of the last ply.
pub(super) struct Captures<B> {
    /// The most that one gains.
    pub best: B,
    /// Where a grand slam is illegal.
    pub bars_slam: B,
}

// The loops are unrolled, and go by index because closures may be compiled without the wide vectors.
#[allow(clippy::needless_range_loop)]
impl<B: Bytes> Boards<B> {
    /// Plays `pit`, which holds `seeds`, and turns the boards to the next mover. Gives the seeds
    /// taken, or [`Lookahead::NO_MOVE`].
    #[inline(always)]
    pub fn play(&mut self, rules: &Rules, pit: B, seeds: B, bars_slam: B) -> B {
        let (zero, from) = (B::all(0), self.0);
        let is_sowable = self.is_sowable(pit, seeds);
        // The last lap has from 1 to 11 seeds.
        let (mut last_lap, mut laps) = (seeds, zero);
        loop {
            let has_more = last_lap.exceeds(LAP);
            (last_lap, laps) = (last_lap.minus(B::all(LAP).and(has_more)), laps.minus(has_more));
            if !last_lap.exceeds(LAP).any() {
                break;
            }
        }
        // Where the last seed falls, counting on past 11.
        let (last, to) = (pit.plus(last_lap), &mut self.0);
        for index in 0..ROW {
            let (own, other) = (index as i8, (ROW + index) as i8);
            let is_reached = last.exceeds(own - 1).unless(pit.exceeds(own));
            let is_reached = is_reached.or(last.exceeds(own + LAP));
            to[ROW + index] = from[index].plus(laps).minus(is_reached).unless(pit.is(own));
            to[index] = from[ROW + index].plus(laps).minus(last.exceeds(other - 1));
        }

        let (mut losses, mut in_chain) = ([zero; ROW], zero);
        for index in (0..ROW).rev() {
            in_chain = in_chain.or(last.is((ROW + index) as i8)).and(is_ripe(to[index]));
            losses[index] = to[index].and(in_chain);
        }
        let mut taken = sum(&losses);
        if usize::from(rules.max_capture_pits()) < ROW {
            let (whole, last_spared) = (taken, last.minus(B::all(rules.max_capture_pits() as i8)));
            for index in 0..ROW {
                losses[index] = losses[index].unless(last_spared.exceeds((ROW + index) as i8 - 1));
            }
            taken = sum(&losses);
            if rules.over_limit() == OverLimit::None {
                taken = taken.and(taken.equals(whole));
            }
        }
        let is_slam = taken.equals(sum(&to[..ROW])).and(taken.exceeds(0));
        if rules.grand_slam() == GrandSlam::NoCapture {
            taken = taken.unless(is_slam);
        }
        for index in 0..ROW {
            to[index] = to[index].minus(losses[index].and(taken.exceeds(0)));
        }
        B::all(Lookahead::NO_MOVE).or_where(is_sowable.unless(is_slam.and(bars_slam)), taken)
    }

    /// Most boards are at the last ply, so this plays no move. What a last seed takes depends only on
    /// the lap and the pit in which it falls, and from the fourth lap on it is nothing.
    #[inline(always)]
    pub fn captures(&self, rules: &Rules) -> Captures<B> {
        let is_plain = usize::from(rules.max_capture_pits()) == ROW && !rules.avoid_grand_slam();
        if is_plain {
            self.captures_with::<false>(rules)
        } else {
            self.captures_with::<true>(rules)
        }
    }

    /// Without `EXTRAS` there is no limit, and no slam is avoided.
    #[inline(always)]
    fn captures_with<const EXTRAS: bool>(&self, rules: &Rules) -> Captures<B> {
        let (zero, other) = (B::all(0), &self.0[ROW..]);
        let mut ply = LastPly::<B, EXTRAS> {
            lasts: [zero; ROW],
            cut: [zero; ROW],
            is_no_slam: [zero; ROW],
            best: zero,
            slam: zero,
        };
        let (mut can_move, mut furthest) = (zero, zero);
        for pit in 0..ROW {
            ply.lasts[pit] = self.0[pit].plus(B::all(pit as i8));
            furthest = furthest.larger(ply.lasts[pit]);
            ply.is_no_slam[pit] = self.is_sowable(B::all(pit as i8), self.0[pit]);
            can_move = can_move.or(ply.is_no_slam[pit]);
        }
        let limit = usize::from(rules.max_capture_pits());
        if EXTRAS {
            for index in 0..ROW {
                for back in 1..index + 1 {
                    ply.cut[index] =
                        if back == limit { other[index - back] } else { ply.cut[index] };
                }
            }
        }
        ply.try_lap(rules, other, 0);
        if furthest.exceeds(ROW as i8 - 1 + LAP).any() {
            ply.try_lap(rules, other, 1);
        }
        if furthest.exceeds(ROW as i8 - 1 + 2 * LAP).any() {
            ply.try_lap(rules, other, 2);
        }

        let mut has_choice = zero;
        if EXTRAS && rules.avoid_grand_slam() {
            for pit in 0..ROW {
                has_choice = has_choice.or(ply.is_no_slam[pit]);
            }
        }
        let best = ply.best.larger(ply.slam.unless(has_choice));
        Captures { best: self.sweep().or_where(can_move, best), bars_slam: has_choice }
    }

    /// What a mover without a move gains, as each side takes its own row.
    #[inline(always)]
    pub fn sweep(&self) -> B {
        sum(&self.0[..ROW]).minus(sum(&self.0[ROW..]))
    }

    /// Where `pit` has seeds, and with them feeds an opponent who has none.
    #[inline(always)]
    fn is_sowable(&self, pit: B, seeds: B) -> B {
        seeds.above(B::all(ROW as i8 - 1).minus(pit).and(sum(&self.0[ROW..]).is(0)))
    }
}

struct LastPly<B, const EXTRAS: bool> {
    /// Where each pit's last seed falls, counting 11 to a lap.
    lasts: [B; ROW],
    /// The seeds of the pit that the limit cuts from a chain which ends in each.
    cut: [B; ROW],
    /// Whether a pit is a move, and not yet found to be a grand slam.
    is_no_slam: [B; ROW],
    /// The most that a move takes, and apart from that the most that a slam to be avoided does.
    best: B,
    slam: B,
}

#[allow(clippy::needless_range_loop)]
impl<B: Bytes, const EXTRAS: bool> LastPly<B, EXTRAS> {
    /// Tries the moves that end in the row `other` after so many whole `laps`.
    #[inline(always)]
    fn try_lap(&mut self, rules: &Rules, other: &[B], laps: i8) {
        let (zero, added) = (B::all(0), B::all(laps + 1));
        let slam_captures = rules.grand_slam() == GrandSlam::Capture;
        let sets_slams_apart = B::all(-i8::from(!slam_captures || rules.avoid_grand_slam()));
        let (mut length, mut chain, mut row, mut slam, mut slam_at) =
            (zero, zero, sum(other), zero, B::all(-1));
        for index in 0..ROW {
            let (sown, last) = (other[index].plus(added), (ROW + index) as i8 + laps * LAP);
            let mut falls_here = zero;
            for pit in 0..ROW {
                falls_here = falls_here.or(self.lasts[pit].is(last));
            }
            chain = chain.plus(sown).and(is_ripe(sown));
            if EXTRAS {
                length = length.plus(B::all(1)).and(is_ripe(sown));
                let has_excess = length.exceeds(rules.max_capture_pits() as i8);
                chain = chain.minus(self.cut[index].plus(added).and(has_excess));
                if rules.over_limit() == OverLimit::None {
                    falls_here = falls_here.unless(has_excess);
                }
            }
            // After a whole lap, a slam must end in the last pit.
            row = row.plus(added);
            let may_slam = laps == 0 || index == ROW - 1;
            let is_slam = if may_slam { chain.equals(row).and(sets_slams_apart) } else { zero };
            self.best = self.best.larger(chain.and(falls_here).unless(is_slam));
            if EXTRAS {
                slam = slam.or(chain.and(falls_here).and(is_slam));
                slam_at = slam_at.or_where(is_slam, B::all(last));
            }
        }
        if EXTRAS && rules.avoid_grand_slam() {
            self.slam = if slam_captures { self.slam.larger(slam) } else { zero };
            for pit in 0..ROW {
                self.is_no_slam[pit] = self.is_no_slam[pit].unless(self.lasts[pit].equals(slam_at));
            }
        }
    }
}

#[inline(always)]
fn is_ripe<B: Bytes>(seeds: B) -> B {
    seeds.or(B::all(1)).is(3)
}

#[inline(always)]
fn sum<B: Bytes>(row: &[B]) -> B {
    row[0].plus(row[1]).plus(row[2].plus(row[3])).plus(row[4].plus(row[5]))
}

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
        for count in [8, 4, 2, 1] {
            let has_more = last_lap.exceeds(count * LAP);
            last_lap = last_lap.minus(B::all(count * LAP).and(has_more));
            laps = laps.or(B::all(count).and(has_more));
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

        let (mut losses, mut in_chain, mut has_excess) = ([zero; ROW], zero, zero);
        let last_spared = last.minus(B::all(rules.max_capture_pits() as i8));
        for index in (0..ROW).rev() {
            let other = (ROW + index) as i8;
            in_chain = in_chain.or(last.is(other)).and(is_ripe(to[index]));
            let is_spared = last_spared.exceeds(other - 1);
            has_excess = has_excess.or(in_chain.and(is_spared));
            losses[index] = to[index].and(in_chain.unless(is_spared));
        }
        let mut taken = sum(&losses);
        if rules.over_limit() == OverLimit::None {
            taken = taken.unless(has_excess);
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
        let zero = B::all(0);
        let mut ply =
            LastPly { lasts: [zero; ROW], is_no_slam: [zero; ROW], best: zero, slam: zero };
        let (mut can_move, mut has_choice) = (zero, zero);
        for pit in 0..ROW {
            ply.lasts[pit] = self.0[pit].plus(B::all(pit as i8));
            ply.is_no_slam[pit] = self.is_sowable(B::all(pit as i8), self.0[pit]);
            can_move = can_move.or(ply.is_no_slam[pit]);
        }
        // What the limit cuts from a chain that ends in each pit.
        let (other, mut cut) = (&self.0[ROW..], [zero; ROW]);
        let limit = usize::from(rules.max_capture_pits());
        for index in 0..ROW {
            for back in 1..index + 1 {
                cut[index] = if back == limit { other[index - back] } else { cut[index] };
            }
        }
        match limit {
            ROW => ply.try_laps(rules, other, None),
            _ => ply.try_laps(rules, other, Some(&cut)),
        }

        if rules.avoid_grand_slam() {
            for pit in 0..ROW {
                has_choice = has_choice.or(ply.is_no_slam[pit]);
            }
        }
        if rules.grand_slam() == GrandSlam::Capture {
            ply.best = ply.best.larger(ply.slam.unless(has_choice));
        }
        Captures { best: self.sweep().or_where(can_move, ply.best), bars_slam: has_choice }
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

struct LastPly<B> {
    /// Where each pit's last seed falls, counting 11 to a lap.
    lasts: [B; ROW],
    /// Whether it is a move, and not yet found to be a grand slam.
    is_no_slam: [B; ROW],
    /// The most that such a move takes, and the most that a grand slam does.
    best: B,
    slam: B,
}

#[allow(clippy::needless_range_loop)]
impl<B: Bytes> LastPly<B> {
    #[inline(always)]
    fn try_laps(&mut self, rules: &Rules, other: &[B], cut: Option<&[B; ROW]>) {
        self.try_lap(rules, other, cut, 0);
        let [a, b, c, d, e, f] = self.lasts;
        let furthest = a.larger(b).larger(c.larger(d)).larger(e.larger(f));
        if furthest.exceeds(ROW as i8 - 1 + LAP).any() {
            self.try_lap(rules, other, cut, 1);
        }
        if furthest.exceeds(ROW as i8 - 1 + 2 * LAP).any() {
            self.try_lap(rules, other, cut, 2);
        }
    }

    /// Tries the moves that end in the row `other` after so many whole `laps`.
    #[inline(always)]
    fn try_lap(&mut self, rules: &Rules, other: &[B], cut: Option<&[B; ROW]>, laps: i8) {
        let (zero, added) = (B::all(0), B::all(laps + 1));
        let (mut length, mut chain, mut slam_at) = (zero, zero, B::all(-1));
        let mut seeds_after = sum(other);
        for index in 0..ROW {
            let (sown, last) = (other[index].plus(added), (ROW + index) as i8 + laps * LAP);
            let mut falls_here = zero;
            for pit in 0..ROW {
                falls_here = falls_here.or(self.lasts[pit].is(last));
            }
            length = length.plus(B::all(1)).and(is_ripe(sown));
            chain = chain.plus(sown).and(is_ripe(sown));
            seeds_after = seeds_after.minus(other[index]);
            let mut is_slam = match (laps, index) {
                (0, _) => length.is(index as i8 + 1).and(seeds_after.is(0)),
                (_, 5) => length.is(ROW as i8),
                _ => zero,
            };
            if let Some(cut) = cut {
                let has_excess = length.exceeds(rules.max_capture_pits() as i8);
                chain = chain.minus(cut[index].plus(added).and(has_excess));
                is_slam = is_slam.unless(has_excess);
                if rules.over_limit() == OverLimit::None {
                    falls_here = falls_here.unless(has_excess);
                }
            }
            self.best = self.best.larger(chain.and(falls_here).unless(is_slam));
            self.slam = self.slam.larger(chain.and(falls_here).and(is_slam));
            slam_at = slam_at.or_where(is_slam, B::all(last));
        }
        if rules.avoid_grand_slam() {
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

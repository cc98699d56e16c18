//! Retrograde analysis of one layer.
//!
//! One player, the *attacker*, tries to make sure of a gain. Each board is judged twice: with the
//! attacker to move, which gives its lower bound, and with the defender to move, which gives its
//! upper bound. For each gain from the largest down, the boards that attain it spread backwards in
//! waves from the captures. A wave depends only on those before it, so the threads don't matter.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI8, AtomicU16};

use awale_env::{Cycle, End, Position, Rules};
use rayon::prelude::*;

use super::bitset::Bitset;
use super::quiet::{children, for_each_parent};
use crate::claim::captured;
use crate::entry::{Entry, RANK_BITS};
use crate::index::{board_at, boards, index_of};
use crate::{Bounds, Error, Table};

/// Beyond any gain: it stands for the capture of a player who has none.
const UNBOUNDED: i32 = 63;
/// The boards that are set up between two reports of progress.
const BOARDS_PER_REPORT: usize = 1 << 20;
/// About the share of a layer's time that setting it up takes.
const SETUP_SHARE: f64 = 0.25;

/// The attacker's gain on a board with the defender to move, above [`RANK_BITS`] bits of detail.
///
/// Once the board is settled, these are its gain and its rank. Before that, they are the gain
/// after the defender's best capture, and then the defender's seeds and unrefuted quiet moves.
#[derive(Clone, Copy)]
struct Defence(u16);

impl Defence {
    fn new(gain: i32, detail: u16) -> Self {
        Self(((gain + UNBOUNDED) as u16) << RANK_BITS | detail)
    }

    fn unsettled(gain: i32, own_seeds: u8, quiet_moves: u16) -> Self {
        Self::new(gain, u16::from(own_seeds) << 3 | quiet_moves)
    }

    fn gain(self) -> i32 {
        i32::from(self.0 >> RANK_BITS) - UNBOUNDED
    }

    fn detail(self) -> u16 {
        self.0 % (1 << RANK_BITS)
    }

    fn own_seeds(self) -> i32 {
        i32::from(self.detail() >> 3)
    }

    /// Whether the defender has nothing left that would deny `gain`.
    fn concedes(self, gain: i32) -> bool {
        self.0 & 7 == 0 && self.gain() >= gain
    }
}

pub(super) struct Retrograde {
    rules: Rules,
    seeds: u8,
    /// The attacker's gain when to move: by the best capture, until the board is settled.
    attacks: Vec<AtomicI8>,
    defences: Vec<AtomicU16>,
    settled_attacks: Bitset,
    settled_defences: Bitset,
    /// The boards of the wave under way.
    attack_wave: Bitset,
    defence_wave: Bitset,
}

impl Retrograde {
    /// The bytes that a layer takes while it is solved.
    pub fn memory(seeds: u8) -> u64 {
        boards(seeds) * 7 / 2
    }

    /// Takes the memory for layers of up to `seeds` at once: the allocator would keep the smaller
    /// pieces of a buffer that grew.
    pub fn new(rules: Rules, seeds: u8) -> Self {
        let most = boards(seeds) as usize;
        Self {
            rules,
            seeds,
            attacks: Vec::with_capacity(most),
            defences: Vec::with_capacity(most),
            settled_attacks: Bitset::with_capacity(most),
            settled_defences: Bitset::with_capacity(most),
            attack_wave: Bitset::with_capacity(most),
            defence_wave: Bitset::with_capacity(most),
        }
    }

    /// Solves a layer, given those `below`. `report` is told the share done, and can end it.
    pub fn solve(
        &mut self,
        below: &Table,
        seeds: u8,
        max_rank: u16,
        mut report: impl FnMut(f64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let len = boards(seeds) as usize;
        self.seeds = seeds;
        self.attacks.resize_with(len, Default::default);
        self.defences.resize_with(len, Default::default);
        self.settled_attacks.reset(len);
        self.settled_defences.reset(len);
        self.attack_wave.reset(len);
        self.defence_wave.reset(len);
        for start in (0..len).step_by(BOARDS_PER_REPORT) {
            report(SETUP_SHARE * start as f64 / len as f64)?;
            let indices = start..len.min(start + BOARDS_PER_REPORT);
            indices.into_par_iter().for_each(|index| self.set_up(below, index));
        }

        let step = if self.splits() { 1 } else { 2 };
        let gains = (self.floor() + 1..i32::from(seeds) + 1).rev().step_by(step);
        for (stage, gain) in gains.clone().enumerate() {
            let done = SETUP_SHARE + (1.0 - SETUP_SHARE) * stage as f64 / gains.len() as f64;
            self.spread(gain, max_rank, || report(done))?;
        }
        Ok(())
    }

    pub fn entry(&self, index: usize) -> Entry {
        let lower = self.settled_attack(index);
        let defence = self.settled_defences.contains(index).then(|| self.defence(index));
        let upper = defence.map(|defence| -defence.gain());
        let bounds = if self.splits() {
            // Where neither side can force a gain, either can keep the game going for ever.
            let value = lower.or(upper).unwrap_or(0);
            Bounds { lower: value, upper: value }
        } else {
            Bounds { lower: lower.unwrap_or(self.floor()), upper: upper.unwrap_or(-self.floor()) }
        };
        Entry { bounds, rank: defence.map_or(0, Defence::detail) }
    }

    fn splits(&self) -> bool {
        self.rules.cycle() == Cycle::Split
    }

    /// The least that a cycle can bring.
    fn floor(&self) -> i32 {
        if self.splits() { 0 } else { -i32::from(self.seeds) }
    }

    fn settled_attack(&self, index: usize) -> Option<i32> {
        self.settled_attacks.contains(index).then(|| self.attacks[index].load(Relaxed).into())
    }

    fn defence(&self, index: usize) -> Defence {
        Defence(self.defences[index].load(Relaxed))
    }

    /// Notes what leaving the layer at once is worth, and counts the other moves.
    fn set_up(&self, below: &Table, index: usize) {
        let board = board_at(self.seeds, index);
        let legal = self.rules.legal_moves(board);
        let (mut lower, mut upper, mut quiet_moves) = (-UNBOUNDED, -UNBOUNDED, 0);
        if legal.is_empty() {
            lower = self.rules.settle(board, End::NoMoves).lead();
            upper = lower;
        }
        for next in legal.iter().map(|pit| self.rules.apply(board, pit)) {
            match captured(board, next) {
                0 => quiet_moves += 1,
                seeds => {
                    let reply = below.fresh(next);
                    lower = lower.max(seeds - reply.upper);
                    upper = upper.max(seeds - reply.lower);
                }
            }
        }
        let own_seeds = board.row(board.mover()).iter().sum();
        self.attacks[index].store(lower as i8, Relaxed);
        self.defences[index].store(Defence::unsettled(-upper, own_seeds, quiet_moves).0, Relaxed);
    }

    /// Settles every board on which the attacker is sure of `gain` and no more.
    fn spread(
        &self,
        gain: i32,
        max_rank: u16,
        mut report: impl FnMut() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let captures = |index: usize| i32::from(self.attacks[index].load(Relaxed)) >= gain;
        self.attack_wave.add_outside(&self.settled_attacks, captures);
        self.defence_wave.add_outside(&self.settled_defences, |i| self.defence(i).concedes(gain));

        for rank in 0.. {
            report()?;
            self.attack_wave.drain(|index| self.settle_attack(index, gain));
            if self.defence_wave.is_empty() && !self.splits() {
                self.find_safe_cycles(gain);
            }
            if self.defence_wave.is_empty() {
                break;
            }
            if rank > max_rank && self.splits() {
                let problem = format!("a capture lies more than {max_rank} moves away; try fewer");
                return Err(Error::TooLarge { seeds: self.seeds, problem });
            } else if rank > max_rank {
                // The wave carries on under the next smaller gain, which is still a true bound.
                self.defence_wave.retain(|index| self.defence(index).concedes(gain));
                break;
            }
            self.defence_wave.drain(|index| self.settle_defence(index, gain, rank));
        }
        Ok(())
    }

    fn settle_attack(&self, index: usize, gain: i32) {
        self.settled_attacks.insert(index);
        self.attacks[index].store(gain as i8, Relaxed);
        for_each_parent(&self.rules, board_at(self.seeds, index), |parent| {
            let parent = index_of(parent);
            if !self.settled_defences.contains(parent)
                && Defence(self.defences[parent].fetch_sub(1, Relaxed) - 1).concedes(gain)
            {
                self.defence_wave.insert(parent);
            }
        });
    }

    fn settle_defence(&self, index: usize, gain: i32, rank: u16) {
        self.settled_defences.insert(index);
        self.defences[index].store(Defence::new(gain, rank).0, Relaxed);
        for_each_parent(&self.rules, board_at(self.seeds, index), |parent| {
            let parent = index_of(parent);
            if !self.settled_attacks.contains(parent) {
                self.attack_wave.insert(parent);
            }
        });
    }

    /// Makes a wave of the boards from which the attacker can keep to settled boards, and to those
    /// whose repetition would bring `gain`. Wherever a cycle then closes, it brings enough.
    fn find_safe_cycles(&self, gain: i32) {
        let safe = &self.defence_wave;
        safe.add_outside(&self.settled_defences, |index| {
            let defence = self.defence(index);
            defence.gain().min(i32::from(self.seeds) - 2 * defence.own_seeds()) >= gain
                && self.settled_attack(index).is_none_or(|defenders| -defenders >= gain)
        });
        let can_stay = |attack: Position| {
            self.settled_attacks.contains(index_of(attack))
                || self.rules.settle(attack, End::Cycle).lead() >= gain
                    && children(&self.rules, attack).any(|next| safe.contains(index_of(next)))
        };
        while safe.retain(|i| children(&self.rules, board_at(self.seeds, i)).all(can_stay)) {}
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;

    /// Only tables far too large for a test could run out of ranks by themselves.
    #[test]
    fn too_few_ranks_loosen_bounds_and_are_refused_for_exact_values() {
        let folder = tempfile::tempdir().unwrap();
        let with_two_ranks = |rules: Rules| {
            let path = folder.path().join(rules.to_string());
            let table = crate::solve(rules, 3, path, |_| ControlFlow::Continue(())).unwrap();
            let mut layer = Retrograde::new(rules, 3);
            layer.solve(&table, 3, 1, |_| Ok(())).map(|()| (table, layer))
        };
        assert!(matches!(with_two_ranks(Rules::AWARI), Err(Error::TooLarge { .. })));

        let (table, layer) = with_two_ranks(Rules::AWALE).unwrap();
        let mut looser = 0;
        for (index, tight) in table.layer(3).enumerate() {
            let Entry { bounds, rank } = layer.entry(index);
            assert!(bounds.lower <= tight.lower && tight.upper <= bounds.upper && rank <= 1);
            looser += u32::from(bounds != table.ranked(board_at(3, index)).bounds);
        }
        assert!(looser > 0);
    }
}

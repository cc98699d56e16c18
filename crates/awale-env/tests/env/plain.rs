//! The rules as the manual states them, one seed at a time. Nothing here is shared with the crate.

use awale_env::Rules;
use rand::{Rng, RngExt};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    limit: usize,
    nothing_over_limit: bool,
    slam_captures: bool,
    avoid_slam: bool,
    split: bool,
    stop_at_majority: bool,
    pub seeds_per_pit: u32,
}

impl Options {
    pub fn random(rng: &mut impl Rng) -> Self {
        Self {
            limit: rng.random_range(1..=9),
            nothing_over_limit: rng.random(),
            slam_captures: rng.random(),
            avoid_slam: rng.random(),
            split: rng.random(),
            stop_at_majority: rng.random(),
            seeds_per_pit: rng.random_range(1..=8),
        }
    }

    pub fn rules(&self) -> Rules {
        let text = format!(
            "awale:max_capture_pits={},over_limit={},grand_slam={},avoid_grand_slam={},cycle={},\
             stop_at_majority={},seeds_per_pit={}",
            self.limit,
            if self.nothing_over_limit { "none" } else { "last" },
            if self.slam_captures { "capture" } else { "no_capture" },
            self.avoid_slam,
            if self.split { "split" } else { "own_side" },
            self.stop_at_majority,
            self.seeds_per_pit,
        );
        text.parse().unwrap()
    }
}

pub struct PlainGame {
    options: Options,
    pits: [u32; 12],
    stores: [u32; 2],
    mover: usize,
    seen: Vec<([u32; 12], usize)>,
    pub end: Option<&'static str>,
}

impl PlainGame {
    pub fn new(options: Options, pits: [u32; 12], stores: [u32; 2], mover: usize) -> Self {
        Self { options, pits, stores, mover, seen: Vec::new(), end: None }
    }

    pub fn fen(&self) -> String {
        let counts: String =
            self.pits.iter().chain(&self.stores).map(|n| format!("{n}-")).collect();
        counts + ["S", "N"][self.mover]
    }

    fn row(pits: &[u32; 12], side: usize) -> u32 {
        pits[6 * side..6 * side + 6].iter().sum()
    }

    /// The pits after sowing, the chain after the limit, and whether it is a grand slam.
    fn sow(&self, pit: usize) -> ([u32; 12], Vec<usize>, bool) {
        let from = 6 * self.mover + pit;
        let mut pits = self.pits;
        let mut at = from;
        for _ in 0..std::mem::take(&mut pits[from]) {
            at = (at + 1) % 12;
            if at == from {
                at = (at + 1) % 12;
            }
            pits[at] += 1;
        }
        let mut chain = Vec::new();
        while at / 6 != self.mover && (pits[at] == 2 || pits[at] == 3) {
            chain.push(at);
            at = (at + 11) % 12;
        }
        if chain.len() > self.options.limit {
            chain.truncate(if self.options.nothing_over_limit { 0 } else { self.options.limit });
        }
        let taken: u32 = chain.iter().map(|&pit| pits[pit]).sum();
        let slam = taken > 0 && taken == Self::row(&pits, 1 - self.mover);
        (pits, chain, slam)
    }

    pub fn legal(&self) -> Vec<usize> {
        let mut moves: Vec<usize> = (0..6)
            .filter(|pit| self.end.is_none() && self.pits[6 * self.mover + pit] > 0)
            .collect();
        if Self::row(&self.pits, 1 - self.mover) == 0 {
            moves.retain(|&pit| Self::row(&self.sow(pit).0, 1 - self.mover) > 0);
        }
        if self.options.avoid_slam && moves.iter().any(|&pit| !self.sow(pit).2) {
            moves.retain(|&pit| !self.sow(pit).2);
        }
        moves
    }

    pub fn play(&mut self, pit: usize) {
        let (pits, chain, slam) = self.sow(pit);
        self.pits = pits;
        if !slam || self.options.slam_captures {
            for pit in chain {
                self.stores[self.mover] += std::mem::take(&mut self.pits[pit]);
            }
        }
        self.mover = 1 - self.mover;
        self.test_the_end();
    }

    pub fn test_the_end(&mut self) {
        let rows = [Self::row(&self.pits, 0), Self::row(&self.pits, 1)];
        let majority = self.stores.iter().any(|&store| 2 * store > 12 * self.options.seeds_per_pit);
        if majority && self.options.stop_at_majority {
            self.end = Some("majority");
        } else if self.legal().is_empty() {
            self.sweep("no_moves", rows);
        } else if self.seen.contains(&(self.pits, self.mover)) {
            let half = (rows[0] + rows[1]) / 2;
            self.sweep("cycle", if self.options.split { [half, half] } else { rows });
        }
        self.seen.push((self.pits, self.mover));
    }

    fn sweep(&mut self, end: &'static str, shares: [u32; 2]) {
        self.end = Some(end);
        self.pits = [0; 12];
        self.stores = [self.stores[0] + shares[0], self.stores[1] + shares[1]];
    }
}

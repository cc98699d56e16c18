//! What a table holds for one board, and how that fits in two bytes.

use awale_env::{Cycle, Outcome};

/// Proven limits on a board's value: the mover's future captures minus the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The mover can make sure of this much.
    pub lower: i32,
    /// The opponent can hold the mover to this much.
    pub upper: i32,
}

impl Bounds {
    /// The value, if the bounds meet.
    pub fn exact(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The result for a mover whose store is `lead` ahead, if the bounds decide it.
    #[inline]
    pub fn outcome(self, lead: i32) -> Option<Outcome> {
        let worst = Outcome::of_lead(lead + self.lower);
        (worst == Outcome::of_lead(lead + self.upper)).then_some(worst)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub bounds: Bounds,
    /// The wave of the solve that proved `upper`. The opponent makes progress by lowering it.
    pub rank: u16,
}

/// The most bits of a rank. The solver keeps it beside a value, in as many bytes as an entry.
pub(crate) const RANK_BITS: u32 = 9;

/// A layer's entries as numbers: which pair of bounds in the high bits, and the rank in the rest.
#[derive(Clone, Debug)]
pub(crate) struct Coding {
    seeds: i32,
    exact: bool,
    rank_bits: u32,
    /// By number. It is padded so that any two bytes can be decoded.
    pairs: Vec<Bounds>,
}

impl Coding {
    pub fn new(cycle: Cycle, seeds: u8) -> Self {
        let (seeds, exact) = (i32::from(seeds), cycle == Cycle::Split);
        // Where every seed goes to somebody, a value has the parity of the layer.
        let up_to = |most: i32| (-seeds..=most).step_by(2);
        let mut pairs: Vec<Bounds> = if exact {
            (-seeds..=seeds).map(|value| Bounds { lower: value, upper: value }).collect()
        } else {
            let below = |upper| up_to(upper).map(move |lower| Bounds { lower, upper });
            up_to(seeds).flat_map(below).collect()
        };
        let rank_bits = RANK_BITS.min(u16::BITS - pairs.len().next_power_of_two().ilog2());
        pairs.resize(1 << (u16::BITS - rank_bits), Bounds { lower: -seeds, upper: seeds });
        Self { seeds, exact, rank_bits, pairs }
    }

    pub fn max_rank(&self) -> u16 {
        (1 << self.rank_bits) - 1
    }

    #[inline]
    pub fn encode(&self, entry: Entry) -> [u8; 2] {
        let [lower, upper] = [entry.bounds.lower, entry.bounds.upper].map(|v| v + self.seeds);
        let pair = if self.exact { lower } else { upper / 2 * (upper / 2 + 1) / 2 + lower / 2 };
        ((pair as u16) << self.rank_bits | entry.rank).to_le_bytes()
    }

    #[inline]
    pub fn decode(&self, bytes: [u8; 2]) -> Entry {
        let number = u16::from_le_bytes(bytes);
        let bounds = self.pairs[usize::from(number >> self.rank_bits)];
        Entry { bounds, rank: number & self.max_rank() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_of_every_layer_comes_back() {
        for seeds in 0..=crate::format::MAX_SEEDS {
            let most = i32::from(seeds);
            let check = |cycle, lower, upper| {
                let coding = Coding::new(cycle, seeds);
                let entry = Entry { bounds: Bounds { lower, upper }, rank: coding.max_rank() };
                assert_eq!(coding.decode(coding.encode(entry)), entry);
            };
            (-most..=most).for_each(|value| check(Cycle::Split, value, value));
            for upper in (-most..=most).step_by(2) {
                (-most..=upper).step_by(2).for_each(|lower| check(Cycle::OwnSide, lower, upper));
            }
        }
    }
}

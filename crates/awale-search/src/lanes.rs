//! A number for each pit, padded to eight so that the arithmetic compiles to vector instructions.

use std::array::from_fn;
use std::ops::{Add, Div, Index, IndexMut, Mul, Sub};

use awale_env::{Move, Moves, ROW};

const WIDTH: usize = 8;
/// Exponents are raised to this, so that no legal move has probability 0 and a product of two
/// probabilities is never subnormal, which is slow.
const LEAST_EXPONENT: f32 = -40.0;
/// Stands in for infinity, so that differences stay numbers.
const HUGE: f32 = 1e30;

/// For each set of moves, all ones in the lanes of its pits.
static MASKS: [[u32; WIDTH]; 64] = {
    let mut masks = [[0; WIDTH]; 64];
    let mut entry = 0;
    while entry < 64 * WIDTH {
        let (set, lane) = (entry / WIDTH, entry % WIDTH);
        masks[set][lane] = if set >> lane & 1 == 1 { u32::MAX } else { 0 };
        entry += 1;
    }
    masks
};

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Lanes([f32; WIDTH]);

/// Unlike `f32::max`, this is one instruction. A NaN in `a` gives `b`.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Lanes {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub fn from_row(row: [f32; ROW]) -> Self {
        Self(from_fn(|lane| if lane < ROW { row[lane] } else { 0.0 }))
    }

    #[inline(always)]
    pub fn from_counts(counts: [i32; WIDTH]) -> Self {
        Self(from_fn(|lane| counts[lane] as f32))
    }

    #[inline(always)]
    pub fn row(self) -> [f32; ROW] {
        from_fn(|lane| self.0[lane])
    }

    #[inline(always)]
    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        Self(from_fn(|lane| f(self.0[lane])))
    }

    /// These numbers for the pits in `moves`, and `fill` for the rest.
    #[inline(always)]
    pub fn only(self, moves: Moves, fill: f32) -> Self {
        let mask = &MASKS[usize::from(moves.bits())];
        Self(from_fn(|lane| {
            f32::from_bits(self.0[lane].to_bits() & mask[lane] | fill.to_bits() & !mask[lane])
        }))
    }

    #[inline(always)]
    fn reduce(self, f: impl Fn(f32, f32) -> f32) -> f32 {
        let half: [f32; 4] = from_fn(|lane| f(self.0[lane], self.0[lane + 4]));
        f(f(half[0], half[2]), f(half[1], half[3]))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.reduce(|a, b| a + b)
    }

    #[inline(always)]
    pub fn max_of(self, moves: Moves) -> f32 {
        self.only(moves, -HUGE).reduce(larger)
    }

    #[inline(always)]
    pub fn min_of(self, moves: Moves) -> f32 {
        self.only(moves, HUGE).reduce(smaller)
    }

    /// The first of `moves`, which must not be empty, that has the highest number.
    #[inline(always)]
    pub fn best_of(self, moves: Moves) -> Move {
        let scores = self.map(|score| larger(score, -HUGE));
        let best = scores.max_of(moves);
        let ties = (0..ROW).fold(0, |bits, lane| bits | u8::from(scores.0[lane] == best) << lane);
        Moves::from_bits(ties & moves.bits()).iter().next().expect("a move to choose from")
    }

    /// Scaled to sum to 1 over `moves`, and 0 elsewhere.
    #[inline(always)]
    pub fn normalized(self, moves: Moves) -> Self {
        let weights = self.only(moves, 0.0);
        weights * (1.0 / larger(weights.sum(), f32::MIN_POSITIVE))
    }

    #[inline(always)]
    pub fn softmax(self, moves: Moves) -> Self {
        let logits = self.map(|logit| smaller(larger(logit, -HUGE), HUGE));
        (logits - logits.max_of(moves)).exp().normalized(moves)
    }

    /// e to the power of each number, clamped to -40..0, within a few parts in a million.
    #[inline(always)]
    pub fn exp(self) -> Self {
        /// Adding this rounds to a whole number, and leaves that number in the low bits.
        const ROUNDER: f32 = 12_582_912.0;
        self.map(|x| {
            let x = smaller(larger(x, LEAST_EXPONENT), 0.0);
            let twos = x * std::f32::consts::LOG2_E + ROUNDER;
            let r = x - (twos - ROUNDER) * std::f32::consts::LN_2;
            let r2 = r * r;
            let series = (1.0 + r)
                + r2 * ((1.0 / 2.0 + r * (1.0 / 6.0)) + r2 * (1.0 / 24.0 + r * (1.0 / 120.0)));
            f32::from_bits(series.to_bits().wrapping_add(twos.to_bits() << 23))
        })
    }
}

macro_rules! lanewise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }

        impl $trait<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul, Div div);

impl Index<Move> for Lanes {
    type Output = f32;

    #[inline(always)]
    fn index(&self, pit: Move) -> &f32 {
        &self.0[pit.index()]
    }
}

impl IndexMut<Move> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, pit: Move) -> &mut f32 {
        &mut self.0[pit.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_standard_one() {
        for step in 0..=4000 {
            let x = step as f32 / -100.0;
            let ratio = Lanes::splat(x).exp().0[0] / x.exp();
            assert!((ratio - 1.0).abs() < 1e-5, "{x}: {ratio}");
        }
    }

    #[test]
    fn softmax_masks_first_and_survives_wild_logits() {
        let logits = Lanes::from_row([f32::INFINITY, f32::NAN, f32::NEG_INFINITY, 0.0, 0.0, 1e38]);
        let rounded =
            |bits| logits.softmax(Moves::from_bits(bits)).row().map(|p| (p * 10.0).round());
        assert_eq!(rounded(0b01_1110), [0.0, 0.0, 0.0, 5.0, 5.0, 0.0]);
        assert_eq!(rounded(0b00_0110), [0.0, 5.0, 5.0, 0.0, 0.0, 0.0]);
        assert_eq!(rounded(0b00_1001), [10.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(rounded(0), [0.0; 6]);
    }
}

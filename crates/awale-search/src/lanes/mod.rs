//! A number for each pit, padded to eight for vector instructions.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod softmax;
mod vectors;

use std::ops::{Add, Div, Index, IndexMut, Mul, Sub};

use awale_env::{Move, Moves, ROW};
use wide::{f32x4, f32x8, i32x8};

pub(crate) use self::softmax::{softmax, tamed};
pub(crate) use self::vectors::{Baseline, Vectors, with_vectors};

const WIDTH: usize = 8;
/// A spare lane, in which a node keeps about itself what the others hold about its moves.
pub(crate) const OWN: usize = 7;
/// Stands in for infinity, so that differences stay numbers.
const HUGE: f32 = 1e30;

/// For each set of moves, all ones in the lanes of its pits.
static MASKS: [[i32; WIDTH]; 64] = {
    let mut masks = [[0; WIDTH]; 64];
    let mut entry = 0;
    while entry < 64 * WIDTH {
        let (set, lane) = (entry / WIDTH, entry % WIDTH);
        masks[set][lane] = if set >> lane & 1 == 1 { -1 } else { 0 };
        entry += 1;
    }
    masks
};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lanes(f32x8);

impl Lanes {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self(f32x8::splat(value))
    }

    #[inline(always)]
    pub fn from_row([a, b, c, d, e, f]: [f32; ROW]) -> Self {
        Self(f32x8::from_array([a, b, c, d, e, f, 0.0, 0.0]))
    }

    /// `value` in the own lane, and 0 for the pits.
    #[inline(always)]
    pub fn own(value: f32) -> Self {
        Self(f32x8::from_array(std::array::from_fn(|lane| if lane == OWN { value } else { 0.0 })))
    }

    #[inline(always)]
    pub fn row(self) -> [f32; ROW] {
        let [a, b, c, d, e, f, ..] = self.0.to_array();
        [a, b, c, d, e, f]
    }

    /// The number in the own lane.
    #[inline(always)]
    pub fn of_own(self) -> f32 {
        self.0.to_array()[OWN]
    }

    /// These numbers for the pits in `moves`, and `fill` for the rest.
    #[inline(always)]
    pub fn only(self, moves: Moves, fill: f32) -> Self {
        Baseline.select(mask(moves), self, Self::splat(fill))
    }

    /// wide's own reductions promise no order, and put SSE instructions among the AVX ones.
    #[inline(always)]
    fn reduce(self, join: impl Fn(f32x4, f32x4) -> f32x4) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0.to_array();
        let four = join(f32x4::from_array([a, b, c, d]), f32x4::from_array([e, f, g, h]));
        let [a, b, c, d] = four.to_array();
        let two = join(four, f32x4::from_array([c, d, a, b]));
        let [a, b, c, d] = two.to_array();
        join(two, f32x4::from_array([b, a, d, c])).to_array()[0]
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.reduce(f32x4::add)
    }

    #[inline(always)]
    pub fn max_of(self, moves: Moves) -> f32 {
        self.only(moves, -HUGE).reduce(f32x4::fast_max)
    }

    #[inline(always)]
    pub fn min_of(self, moves: Moves) -> f32 {
        self.only(moves, HUGE).reduce(f32x4::fast_min)
    }

    /// The first of `moves`, which must not be empty, that has the highest number.
    #[inline(always)]
    pub fn best_of(self, moves: Moves) -> Move {
        first_of(self.0.simd_eq(f32x8::splat(self.max_of(moves))).to_bitmask() as u8, moves)
    }

    /// Scaled to sum to 1 over `moves`, and 0 elsewhere.
    #[inline(always)]
    pub fn normalized(self, moves: Moves) -> Self {
        let weights = Baseline.keep(mask(moves), self);
        weights / (weights.sum() + f32::MIN_POSITIVE)
    }

    #[inline(always)]
    pub fn tamed(self) -> Self {
        tamed(Baseline, self)
    }

    #[inline(always)]
    pub fn softmax(self, moves: Moves) -> Self {
        softmax(Baseline, self.tamed(), moves)
    }

    #[inline(always)]
    pub fn exp(self) -> Self {
        softmax::exp(Baseline, self)
    }

    /// The logarithm of each positive number, and some finite number for 0. Unlike the system's, it
    /// has the same bits on every machine.
    #[inline(always)]
    pub fn ln(self) -> Self {
        // A number is a power of two times a factor within a square root of two of 1.
        let bits = self.0.to_bits().cast_signed();
        let twos: i32x8 =
            (bits - i32x8::splat(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32)) >> 23;
        let factor: i32x8 = bits - (twos << 23);
        let factor = f32x8::from_bits(factor.cast_unsigned());
        let s = (factor - 1.0) / (factor + 1.0);
        let s2 = s * s;
        let series = ((s2 * (2.0 / 7.0) + 2.0 / 5.0) * s2 + 2.0 / 3.0) * s2 + 2.0;
        Self(twos.round_float() * std::f32::consts::LN_2 + series * s)
    }
}

/// All ones, which is -1, in the lanes of `moves`.
#[inline(always)]
pub(crate) fn mask(moves: Moves) -> i32x8 {
    i32x8::from_array(MASKS[usize::from(moves.bits())])
}

/// All ones in the lane of `pit`, and in the own lane.
#[inline(always)]
pub(crate) fn mask_with_own(pit: Move) -> i32x8 {
    static WITH_OWN: [[i32; WIDTH]; ROW] = {
        let (mut masks, mut pit) = ([[0; WIDTH]; ROW], 0);
        while pit < ROW {
            (masks[pit][pit], masks[pit][OWN]) = (-1, -1);
            pit += 1;
        }
        masks
    };
    i32x8::from_array(WITH_OWN[pit.index()])
}

/// The first of `moves` among the lanes that tie for the best. None ties if they are NaN, or all
/// below `-HUGE`.
#[inline(always)]
fn first_of(ties: u8, moves: Moves) -> Move {
    let ties = ties & moves.bits();
    let best = if ties == 0 { moves } else { Moves::from_bits(ties) };
    best.iter().next().expect("a move to choose from")
}

macro_rules! lanewise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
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
        &self.0.as_array()[pit.index()]
    }
}

impl IndexMut<Move> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, pit: Move) -> &mut f32 {
        &mut self.0.as_mut_array()[pit.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_close_to_the_standard_one() {
        for step in 0..=4000 {
            let x = step as f32 / -100.0;
            let ratio = Lanes::splat(x).exp().row()[0] / x.exp();
            assert!((ratio - 1.0).abs() < 1e-5, "{x}: {ratio}");
        }
    }

    #[test]
    fn ln_is_close_to_the_standard_one() {
        for step in -4000..=400 {
            let x = (step as f32 / 100.0).exp();
            let ours = Lanes::splat(x).ln().row()[0];
            assert!((ours - x.ln()).abs() <= 4e-7 * x.ln().abs(), "{x}: {ours}");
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

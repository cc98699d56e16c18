//! The arithmetic of a simulation, in the widest registers that the processor turns out to have.
//!
//! `wide` picks its instructions when it is compiled, so on x86-64 a [`Lanes`] is two halves. Every
//! implementation gives the same bits.

use std::ops::{Add, Div, Mul, Sub};

use awale_env::{Move, Moves, ROW};
use wide::{f32x8, i32x8};

use super::Lanes;

/// A value of the type proves that the processor can run it.
pub(crate) trait Vectors: Copy {
    type Floats: Copy
        + Add<Output = Self::Floats>
        + Sub<Output = Self::Floats>
        + Mul<Output = Self::Floats>
        + Div<Output = Self::Floats>;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, lanes: Lanes) -> Self::Floats;
    fn load_row(self, row: &[f32; ROW]) -> Self::Floats;
    fn store(self, floats: Self::Floats) -> Lanes;
    fn subtract(self, counts: i32x8, less: i32x8) -> i32x8;
    fn floats_of(self, counts: i32x8) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a` where it is the greater, and else `b`, also where either is NaN.
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sqrt(self, floats: Self::Floats) -> Self::Floats;
    /// Times two to the power of the whole numbers that are in the low bits of `twos`.
    fn scale(self, floats: Self::Floats, twos: Self::Floats) -> Self::Floats;
    /// These numbers inside the mask, and 0 outside.
    fn keep(self, mask: i32x8, floats: Self::Floats) -> Self::Floats;
    fn select(self, mask: i32x8, inside: Self::Floats, outside: Self::Floats) -> Self::Floats;
    /// The own lane's number in every lane.
    fn spread_own(self, floats: Self::Floats) -> Self::Floats;
    /// [`Lanes::sum`] in every lane.
    fn spread_sum(self, floats: Self::Floats) -> Self::Floats;
    /// [`Lanes::max_of`] in every lane.
    fn spread_max(self, floats: Self::Floats, moves: Moves) -> Self::Floats;
    /// As [`Lanes::best_of`].
    fn best_of(self, floats: Self::Floats, moves: Moves) -> Move;
}

/// Runs a block with the best [`Vectors`] of a `Dispatch`. Its hot callees must be inlined.
macro_rules! with_vectors {
    ($dispatch:expr, |$vectors:ident| $work:block) => {
        match $dispatch {
            #[cfg(target_arch = "x86_64")]
            dispatch if let Some($vectors) = $crate::lanes::avx2::Avx2::new(dispatch) => $vectors
                .run(
                    #[inline(always)]
                    || $work,
                ),
            _ => {
                let $vectors = $crate::lanes::Baseline;
                $work
            }
        }
    };
}
pub(crate) use with_vectors;

/// Whatever the compiler's target always has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Vectors for Baseline {
    type Floats = Lanes;

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes {
        Lanes::splat(value)
    }

    #[inline(always)]
    fn load(self, lanes: Lanes) -> Lanes {
        lanes
    }

    #[inline(always)]
    fn load_row(self, row: &[f32; ROW]) -> Lanes {
        Lanes::from_row(*row)
    }

    #[inline(always)]
    fn store(self, floats: Lanes) -> Lanes {
        floats
    }

    #[inline(always)]
    fn subtract(self, counts: i32x8, less: i32x8) -> i32x8 {
        counts - less
    }

    #[inline(always)]
    fn floats_of(self, counts: i32x8) -> Lanes {
        Lanes(counts.round_float())
    }

    #[inline(always)]
    fn min(self, a: Lanes, b: Lanes) -> Lanes {
        Lanes(a.0.fast_min(b.0))
    }

    #[inline(always)]
    fn sqrt(self, floats: Lanes) -> Lanes {
        Lanes(floats.0.sqrt())
    }

    #[inline(always)]
    fn max(self, a: Lanes, b: Lanes) -> Lanes {
        Lanes(a.0.simd_gt(b.0).bitselect(a.0, b.0))
    }

    #[inline(always)]
    fn scale(self, floats: Lanes, twos: Lanes) -> Lanes {
        Lanes(f32x8::from_bits(floats.0.to_bits() + (twos.0.to_bits() << 23)))
    }

    #[inline(always)]
    fn keep(self, mask: i32x8, floats: Lanes) -> Lanes {
        Lanes(f32x8::from_bits(mask.cast_unsigned()) & floats.0)
    }

    #[inline(always)]
    fn select(self, mask: i32x8, inside: Lanes, outside: Lanes) -> Lanes {
        Lanes(f32x8::from_bits(mask.cast_unsigned()).bitselect(inside.0, outside.0))
    }

    #[inline(always)]
    fn spread_own(self, floats: Lanes) -> Lanes {
        Lanes::splat(floats.of_own())
    }

    #[inline(always)]
    fn spread_sum(self, floats: Lanes) -> Lanes {
        Lanes::splat(floats.sum())
    }

    #[inline(always)]
    fn spread_max(self, floats: Lanes, moves: Moves) -> Lanes {
        Lanes::splat(floats.max_of(moves))
    }

    #[inline(always)]
    fn best_of(self, floats: Lanes, moves: Moves) -> Move {
        floats.best_of(moves)
    }
}

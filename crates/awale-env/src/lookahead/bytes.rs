//! A vector of small counts, for each instruction set.

use bytemuck::Pod;
use wide::i8x16;

/// Sums wrap. A comparison gives a *mask*: -1 where it holds, and 0 elsewhere.
pub(super) trait Bytes: Pod {
    const LANES: usize = size_of::<Self>();

    fn all(count: i8) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn larger(self, other: Self) -> Self;
    fn above(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// 0 in the lanes of `mask`.
    fn unless(self, mask: Self) -> Self;
    /// Whether a mask holds in any lane.
    fn any(self) -> bool;

    /// `other` in the lanes of `mask`.
    #[inline(always)]
    fn or_where(self, mask: Self, other: Self) -> Self {
        self.unless(mask).or(other.and(mask))
    }

    #[inline(always)]
    fn is(self, count: i8) -> Self {
        self.equals(Self::all(count))
    }

    #[inline(always)]
    fn exceeds(self, count: i8) -> Self {
        self.above(Self::all(count))
    }
}

macro_rules! bytes {
    ($type:ty, $all:path, $bits:path, |$a:ident, $b:ident| $($name:ident: $body:expr,)*) => {
        #[allow(unused_unsafe)]
        impl Bytes for $type {
            #[inline(always)]
            fn all(count: i8) -> Self {
                // SAFETY: `Lookahead::run` uses a type only where the processor has its features.
                unsafe { $all(count) }
            }

            #[inline(always)]
            fn any(self) -> bool {
                // SAFETY: as above.
                unsafe { $bits(self) != 0 }
            }

            $(#[inline(always)]
            fn $name(self, $b: Self) -> Self {
                let $a = self;
                // SAFETY: as above.
                unsafe { $body }
            })*
        }
    };
}

bytes!(i8x16, i8x16::splat, i8x16::to_bitmask, |a, b|
    plus: a + b,
    minus: a - b,
    larger: a.max(b),
    above: a.simd_gt(b),
    equals: a.simd_eq(b),
    and: a & b,
    or: a | b,
    unless: a & !b,
);

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Bytes;

    bytes!(__m256i, _mm256_set1_epi8, _mm256_movemask_epi8, |a, b|
        plus: _mm256_add_epi8(a, b),
        minus: _mm256_sub_epi8(a, b),
        larger: _mm256_max_epi8(a, b),
        above: _mm256_cmpgt_epi8(a, b),
        equals: _mm256_cmpeq_epi8(a, b),
        and: _mm256_and_si256(a, b),
        or: _mm256_or_si256(a, b),
        unless: _mm256_andnot_si256(b, a),
    );

    bytes!(__m512i, _mm512_set1_epi8, _mm512_movepi8_mask, |a, b|
        plus: _mm512_add_epi8(a, b),
        minus: _mm512_sub_epi8(a, b),
        larger: _mm512_max_epi8(a, b),
        above: _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)),
        equals: _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)),
        and: _mm512_and_si512(a, b),
        or: _mm512_or_si512(a, b),
        unless: _mm512_andnot_si512(b, a),
    );
}

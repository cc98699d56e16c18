//! The two kinds of number that the hidden layers can work in.

use bytemuck::Pod;
use wide::{f32x8, i16x8};

/// A weight or an activation. The operations are plain, so that loops over them become vector
/// instructions on every target.
pub(crate) trait Number: Pod {
    fn from_f32(value: f32) -> Self;

    fn to_f32(self) -> f32;

    fn plus(self, other: Self) -> Self;

    fn plus_product<const FUSED: bool>(self, weight: Self, factor: Self) -> Self;

    /// What rounding takes from a sum of so many products, on average.
    fn lost_to_rounding(products: usize) -> Self;

    fn relu(self) -> Self;

    /// A bit for each number above zero.
    fn positive_bits(group: [Self; 8]) -> u8;
}

#[inline(always)]
pub(super) fn multiply_add<const FUSED: bool>(a: f32, b: f32, sum: f32) -> f32 {
    if FUSED { a.mul_add(b, sum) } else { a * b + sum }
}

impl Number for f32 {
    fn from_f32(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn plus_product<const FUSED: bool>(self, weight: Self, factor: Self) -> Self {
        multiply_add::<FUSED>(weight, factor, self)
    }

    #[inline(always)]
    fn lost_to_rounding(_: usize) -> Self {
        0.0
    }

    #[inline(always)]
    fn relu(self) -> Self {
        if self > 0.0 { self } else { 0.0 }
    }

    #[inline(always)]
    fn positive_bits(group: [Self; 8]) -> u8 {
        f32x8::from_array(group).simd_gt(f32x8::ZERO).to_bitmask() as u8
    }
}

/// A product of two `i16` keeps only the bits above these.
pub(crate) const PRODUCT_SHIFT: u32 = 16;

/// Sums saturate, so that a position unlike any that set the scales is clipped and not garbled.
impl Number for i16 {
    fn from_f32(value: f32) -> Self {
        (value + 0.5f32.copysign(value)) as i16
    }

    #[inline(always)]
    fn to_f32(self) -> f32 {
        self.into()
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn plus_product<const FUSED: bool>(self, weight: Self, factor: Self) -> Self {
        self.plus(((i32::from(weight) * i32::from(factor)) >> PRODUCT_SHIFT) as i16)
    }

    /// The shift rounds down.
    #[inline(always)]
    fn lost_to_rounding(products: usize) -> Self {
        (products / 2) as i16
    }

    #[inline(always)]
    fn relu(self) -> Self {
        self.max(0)
    }

    #[inline(always)]
    fn positive_bits(group: [Self; 8]) -> u8 {
        i16x8::from_array(group).simd_gt(i16x8::ZERO).to_bitmask() as u8
    }
}

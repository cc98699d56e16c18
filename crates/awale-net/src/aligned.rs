use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

/// A cache line, which is also the widest vector. Read as plain arrays from a library's aligned
/// buffer, the weights made the VNNI pass over twice as slow.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [u8; 64]);

/// Numbers that start on a cache line, and fill whole ones.
#[derive(Clone, Debug)]
pub(crate) struct Aligned<N>(Vec<Line>, PhantomData<N>);

impl<N: Pod> Aligned<N> {
    pub fn zeros(count: usize) -> Self {
        let lines = (count * size_of::<N>()).div_ceil(size_of::<Line>());
        Self(vec![Line::zeroed(); lines], PhantomData)
    }

    #[inline(always)]
    pub fn as_ref(&self) -> &[N] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn as_mut(&mut self) -> &mut [N] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn lines(&self) -> &[Line] {
        &self.0
    }
}

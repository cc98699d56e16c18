//! A layer's weights, cut into blocks whose sums stay in registers.

use std::array::from_fn;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::number::Number;
use crate::Layer;

/// Layers are padded to a multiple of this many units.
pub(super) const PADDING: usize = 16;
/// The sums of a block fill at most eight AVX2 registers.
pub(super) const BLOCK_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Numbers that start on a cache line.
#[derive(Clone, Debug)]
pub(super) struct Aligned<N>(Vec<CacheLine>, PhantomData<N>);

impl<N: Number> Aligned<N> {
    pub fn zeros(count: usize) -> Self {
        let lines = (count * size_of::<N>()).div_ceil(size_of::<CacheLine>());
        Self(vec![CacheLine::zeroed(); lines], PhantomData)
    }

    #[inline(always)]
    pub fn as_ref(&self) -> &[N] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn as_mut(&mut self) -> &mut [N] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A run of a layer's outputs.
#[derive(Debug)]
pub(super) struct Block<N> {
    start: usize,
    width: usize,
    /// The biases, and then a row for each input.
    rows: Aligned<N>,
}

impl<N: Number> Block<N> {
    pub fn new(layer: &Layer, start: usize, width: usize) -> Self {
        let mut rows = Aligned::zeros((1 + layer.inputs().next_multiple_of(PADDING)) * width);
        // Units of padding never become active.
        rows.as_mut()[..width].fill(N::from_f32(f32::MIN));
        let sources = [layer.biases()].into_iter().chain(layer.weights().chunks(layer.outputs()));
        for (row, source) in rows.as_mut().chunks_mut(width).zip(sources) {
            row.iter_mut().zip(&source[start..]).for_each(|(to, &from)| *to = N::from_f32(from));
        }
        Self { start, width, rows }
    }

    /// Cuts a layer into blocks of `widest` units, and narrower ones for what is left.
    pub fn split(layer: &Layer, widest: usize) -> Vec<Self> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        let end = layer.outputs().next_multiple_of(PADDING);
        while start < end {
            let width = (1 << (end - start).ilog2()).min(widest);
            blocks.push(Self::new(layer, start, width));
            start += width;
        }
        blocks
    }

    /// The biases and the rows of weights.
    #[inline(always)]
    pub fn parts<const WIDTH: usize>(&self) -> (&[N; WIDTH], &[[N; WIDTH]]) {
        self.rows.as_ref().as_chunks().0.split_first().expect("a row of biases")
    }

    /// Writes the ReLU of the biases, `offset` and the rows of `terms`. `add` takes a sum, a weight
    /// and the second part of the term.
    #[inline(always)]
    pub fn apply<T: Copy>(
        &self,
        offset: N,
        terms: impl Iterator<Item = (usize, T)>,
        add: impl Fn(N, N, T) -> N,
        out: &mut [N],
    ) {
        match self.width {
            128 if size_of::<[N; 128]>() <= BLOCK_BYTES => {
                self.sum::<T, 128>(offset, terms, add, out)
            }
            64 => self.sum::<T, 64>(offset, terms, add, out),
            32 => self.sum::<T, 32>(offset, terms, add, out),
            _ => self.sum::<T, PADDING>(offset, terms, add, out),
        }
    }

    #[inline(always)]
    fn sum<T: Copy, const WIDTH: usize>(
        &self,
        offset: N,
        terms: impl Iterator<Item = (usize, T)>,
        add: impl Fn(N, N, T) -> N,
        out: &mut [N],
    ) {
        let (biases, rows) = self.parts::<WIDTH>();
        let mut sums: [N; WIDTH] = from_fn(|unit| biases[unit].plus(offset));
        for (input, factor) in terms {
            // Updated in place, the sums of some widths are kept on the stack.
            let row = &rows[input];
            sums = from_fn(|unit| add(sums[unit], row[unit], factor));
        }
        sums.iter_mut().for_each(|sum| *sum = sum.relu());
        out[self.start..][..WIDTH].copy_from_slice(&sums);
    }
}

//! The forward pass, written once over fixed-size arrays and compiled for each instruction set.
//!
//! Every output adds its terms in the same order whatever the vector width, so all the paths that
//! fuse multiply and add give the same bits.

use std::array::from_fn;

use awale_env::{BOARD_LEN, Position};
use bytemuck::{Pod, Zeroable};

use crate::{Encoding, Layer, Model};

/// Layers are padded with zeros to a multiple of this: one cache line, or one AVX-512 vector.
const LINE: usize = 16;
/// The heads, padded to one AVX2 vector.
pub(crate) const HEADS: usize = 8;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

/// Numbers that start on a cache line.
#[derive(Clone, Debug)]
struct Aligned(Vec<Line>);

impl Aligned {
    fn new(numbers: impl IntoIterator<Item = f32>) -> Self {
        let numbers: Vec<f32> = numbers.into_iter().collect();
        let mut aligned = Self(vec![Line::zeroed(); numbers.len().div_ceil(LINE)]);
        aligned.as_mut()[..numbers.len()].copy_from_slice(&numbers);
        aligned
    }

    #[inline(always)]
    fn as_ref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    fn as_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// A run of a layer's outputs, few enough to be summed in registers.
#[derive(Debug)]
struct Block {
    start: usize,
    width: usize,
    /// The biases, and then a row for each input.
    rows: Aligned,
}

impl Block {
    fn new(layer: &Layer, start: usize, width: usize) -> Self {
        let zeros =
            std::iter::repeat_n(&[][..], layer.inputs().next_multiple_of(LINE) - layer.inputs());
        let rows = [layer.biases()].into_iter().chain(layer.weights().chunks(layer.outputs()));
        let padded = rows.chain(zeros).flat_map(|row| {
            (start..start + width).map(|output| row.get(output).copied().unwrap_or(0.0))
        });
        Self { start, width, rows: Aligned::new(padded) }
    }

    /// Cuts a layer into blocks of 64 outputs, and of 32 and 16 for what is left.
    fn split(layer: &Layer) -> Vec<Self> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        let end = layer.outputs().next_multiple_of(LINE);
        while start < end {
            let width = 1 << (end - start).ilog2().min(6);
            blocks.push(Self::new(layer, start, width));
            start += width;
        }
        blocks
    }

    /// The biases and the rows of weights.
    #[inline(always)]
    fn parts<const WIDTH: usize>(&self) -> (&[f32; WIDTH], &[[f32; WIDTH]]) {
        self.rows.as_ref().as_chunks().0.split_first().expect("a row of biases")
    }

    /// Writes the ReLU of the biases plus each term's row times its factor.
    #[inline(always)]
    fn apply<const FUSED: bool>(&self, terms: impl Iterator<Item = (usize, f32)>, out: &mut [f32]) {
        let out = &mut out[self.start..];
        match self.width {
            64 => self.apply_sized::<FUSED, 64>(terms, out),
            32 => self.apply_sized::<FUSED, 32>(terms, out),
            _ => self.apply_sized::<FUSED, 16>(terms, out),
        }
    }

    #[inline(always)]
    fn apply_sized<const FUSED: bool, const WIDTH: usize>(
        &self,
        terms: impl Iterator<Item = (usize, f32)>,
        out: &mut [f32],
    ) {
        let (biases, rows) = self.parts::<WIDTH>();
        let mut sums = *biases;
        for (input, factor) in terms {
            add_scaled::<FUSED, WIDTH>(&mut sums, &rows[input], factor);
        }
        for (out, sum) in out[..WIDTH].iter_mut().zip(sums) {
            *out = if sum > 0.0 { sum } else { 0.0 };
        }
    }
}

#[inline(always)]
fn add_scaled<const FUSED: bool, const N: usize>(sums: &mut [f32; N], row: &[f32; N], factor: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum = if FUSED { weight.mul_add(factor, *sum) } else { weight * factor + *sum };
    }
}

/// A model's weights, laid out for [`forward`].
#[derive(Debug)]
pub(crate) struct Weights {
    encoding: Encoding,
    hidden: Vec<Vec<Block>>,
    /// The padded width of each hidden layer.
    widths: Vec<usize>,
    heads: Block,
}

impl Weights {
    pub fn new(model: &Model) -> Self {
        let (heads, hidden) = model.layers().split_last().expect("a model has layers");
        Self {
            encoding: model.encoding(),
            hidden: hidden.iter().map(Block::split).collect(),
            widths: hidden.iter().map(|layer| layer.outputs().next_multiple_of(LINE)).collect(),
            heads: Block::new(heads, 0, HEADS),
        }
    }
}

/// The memory that one evaluation works in.
#[derive(Clone, Debug)]
pub(crate) struct Scratch {
    activations: [Aligned; 2],
    /// The indices of the activations that are not zero.
    active: Vec<u16>,
}

impl Scratch {
    pub fn new(weights: &Weights) -> Self {
        let widest = weights.widths.iter().copied().max().unwrap_or(0);
        let activations = from_fn(|_| Aligned::new(vec![0.0; widest]));
        Self { activations, active: vec![0; widest] }
    }
}

/// For each byte, the places of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        entry += 1;
    }
    table
};

/// Lists the positive activations, eight at a time and without a branch. Most are zero after a
/// ReLU, and their rows need not be read.
#[inline(always)]
fn list_active<'a>(
    activations: &[f32],
    list: &'a mut [u16],
    positive: &impl Fn([f32; 8]) -> u8,
) -> &'a [u16] {
    let (mut count, mut offset) = (0, [0u16; 8]);
    for &group in activations.as_chunks().0 {
        let bits = positive(group);
        let places = &SET_BITS[usize::from(bits)];
        let indices: [u16; 8] = from_fn(|lane| places[lane] + offset[lane]);
        list[count..count + 8].copy_from_slice(&indices);
        count += bits.count_ones() as usize;
        offset = from_fn(|lane| offset[lane] + 8);
    }
    &list[..count]
}

/// The six logits and the value before its tanh. `positive` sets a bit for each number above zero.
#[inline(always)]
fn forward<const FUSED: bool>(
    weights: &Weights,
    scratch: &mut Scratch,
    position: Position,
    positive: impl Fn([f32; 8]) -> u8,
) -> [f32; HEADS] {
    let [mut current, mut next] = scratch.activations.each_mut().map(Aligned::as_mut);

    let inputs: [usize; BOARD_LEN] = weights.encoding.active_inputs(position);
    // Seeing its length, the compiler unrolls the loop over this and keeps the sums on the stack.
    let inputs: &[usize] = std::hint::black_box(&inputs[..]);
    for block in &weights.hidden[0] {
        block.apply::<false>(inputs.iter().map(|&input| (input, 1.0)), current);
    }

    for (blocks, &width) in weights.hidden[1..].iter().zip(&weights.widths) {
        let active = list_active(&current[..width], &mut scratch.active, &positive);
        let terms = active.iter().map(|&input| (usize::from(input), current[usize::from(input)]));
        for block in blocks {
            block.apply::<FUSED>(terms.clone(), next);
        }
        std::mem::swap(&mut current, &mut next);
    }

    // The heads are one vector wide, so four sums run side by side to hide the latency of each.
    let (biases, rows) = weights.heads.parts::<HEADS>();
    let mut sums = [*biases, [0.0; HEADS], [0.0; HEADS], [0.0; HEADS]];
    let width = weights.widths[weights.widths.len() - 1];
    for (rows, factors) in rows.as_chunks::<4>().0.iter().zip(current[..width].as_chunks::<4>().0) {
        for part in 0..4 {
            add_scaled::<FUSED, HEADS>(&mut sums[part], &rows[part], factors[part]);
        }
    }
    from_fn(|head| (sums[0][head] + sums[1][head]) + (sums[2][head] + sums[3][head]))
}

fn positive_bits(group: [f32; 8]) -> u8 {
    (0..8).fold(0, |bits, lane| bits | u8::from(group[lane] > 0.0) << lane)
}

pub(crate) fn portable(weights: &Weights, scratch: &mut Scratch, at: Position) -> [f32; HEADS] {
    forward::<false>(weights, scratch, at, positive_bits)
}

/// NEON and fused multiply-add are part of 64-bit Arm itself, and need no attribute.
#[cfg(target_arch = "aarch64")]
pub(crate) fn neon(weights: &Weights, scratch: &mut Scratch, at: Position) -> [f32; HEADS] {
    forward::<true>(weights, scratch, at, positive_bits)
}

#[cfg(target_arch = "x86_64")]
pub(crate) mod x86 {
    use std::arch::x86_64::{_CMP_GT_OQ, _mm256_cmp_ps, _mm256_movemask_ps, _mm256_setzero_ps};

    use super::{HEADS, Position, Scratch, Weights, forward};

    #[inline]
    #[target_feature(enable = "avx")]
    fn positive_bits(group: [f32; 8]) -> u8 {
        let above = _mm256_cmp_ps::<_CMP_GT_OQ>(bytemuck::cast(group), _mm256_setzero_ps());
        _mm256_movemask_ps(above) as u8
    }

    #[target_feature(enable = "avx2,fma,popcnt")]
    pub fn avx2(weights: &Weights, scratch: &mut Scratch, at: Position) -> [f32; HEADS] {
        forward::<true>(weights, scratch, at, |group| positive_bits(group))
    }

    #[target_feature(enable = "avx512f,avx2,fma,popcnt")]
    pub fn avx512(weights: &Weights, scratch: &mut Scratch, at: Position) -> [f32; HEADS] {
        forward::<true>(weights, scratch, at, |group| positive_bits(group))
    }
}

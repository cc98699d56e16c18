//! The forward pass, written once over fixed-size arrays and compiled for each instruction set.
//!
//! Every output adds its terms in the same order whatever the vector width, so all the paths that
//! fuse multiply and add give the same bits.

mod block;
mod number;

use std::array::from_fn;
use std::sync::Arc;

use awale_env::{BOARD_LEN, Dispatch, Position};

use self::block::{Aligned, BLOCK_BYTES, Block, PADDING};
use self::number::multiply_add;
pub(crate) use self::number::{Number, PRODUCT_SHIFT};
use crate::{Encoding, Layer, Simd};

/// The heads, padded to one AVX2 vector.
const HEADS: usize = 8;
/// In a wider block the portable path's integer products are compiled three times slower.
const WIDEST_PRODUCTS: usize = 64;

#[derive(Debug)]
struct Weights<N> {
    encoding: Encoding,
    hidden: Vec<Vec<Block<N>>>,
    /// The padded width of each hidden layer.
    widths: Vec<usize>,
    heads: Block<f32>,
}

/// Weights, which clones share, and the memory that one evaluation works in.
#[derive(Clone, Debug)]
pub(crate) struct Kernel<N> {
    weights: Arc<Weights<N>>,
    activations: [Aligned<N>; 2],
    /// The indices of the activations that are not zero.
    active: Vec<u16>,
    /// The last hidden layer, as the heads take it.
    features: Aligned<f32>,
}

impl<N: Number> Kernel<N> {
    pub fn new(encoding: Encoding, layers: &[Layer]) -> Self {
        let (heads, hidden) = layers.split_last().expect("a model has layers");
        let widest =
            |depth| if depth == 0 { BLOCK_BYTES / size_of::<N>() } else { WIDEST_PRODUCTS };
        let blocks = hidden.iter().enumerate().map(|(at, layer)| Block::split(layer, widest(at)));
        let weights = Weights {
            encoding,
            hidden: blocks.collect(),
            widths: hidden.iter().map(|layer| layer.outputs().next_multiple_of(PADDING)).collect(),
            heads: Block::new(heads, 0, HEADS),
        };
        let widest = weights.widths.iter().copied().max().unwrap_or(0);
        Self {
            weights: Arc::new(weights),
            activations: from_fn(|_| Aligned::zeros(widest)),
            active: vec![0; widest],
            features: Aligned::zeros(widest),
        }
    }

    /// The six logits and the value before its tanh.
    pub fn run(&mut self, dispatch: Dispatch, position: Position) -> [f32; HEADS] {
        // Without an instruction for it, a fused multiply-add is a slow function call.
        if dispatch.simd() == Simd::Portable {
            return self.forward::<false>(position);
        }
        dispatch.run(
            #[inline(always)]
            || self.forward::<true>(position),
        )
    }

    #[inline(always)]
    fn forward<const FUSED: bool>(&mut self, position: Position) -> [f32; HEADS] {
        let weights = &*self.weights;
        let [mut current, mut next] = self.activations.each_mut().map(Aligned::as_mut);

        let inputs: [usize; BOARD_LEN] = weights.encoding.active_inputs(position);
        // Seeing its length, the compiler unrolls the loop over this and keeps the sums on the stack.
        let inputs: &[usize] = std::hint::black_box(&inputs[..]);
        for block in &weights.hidden[0] {
            let terms = inputs.iter().map(|&input| (input, ()));
            block.apply(N::zeroed(), terms, |sum, weight, ()| sum.plus(weight), current);
        }

        for (blocks, &width) in weights.hidden[1..].iter().zip(&weights.widths) {
            let active = list_active(&current[..width], &mut self.active);
            let terms = active.iter().map(|&input| (input.into(), current[usize::from(input)]));
            let lost = N::lost_to_rounding(active.len());
            for block in blocks {
                block.apply(lost, terms.clone(), N::plus_product::<FUSED>, next);
            }
            std::mem::swap(&mut current, &mut next);
        }

        let features = &mut self.features.as_mut()[..weights.widths[weights.widths.len() - 1]];
        for (to, from) in features.as_chunks_mut().0.iter_mut().zip(current.as_chunks().0) {
            *to = from_fn::<_, PADDING, _>(|unit| (from as &[N; PADDING])[unit].to_f32());
        }
        heads::<FUSED>(&weights.heads, features)
    }
}

/// The heads are one vector wide, so eight sums run side by side to hide the latency of each.
#[inline(always)]
fn heads<const FUSED: bool>(block: &Block<f32>, features: &[f32]) -> [f32; HEADS] {
    let (biases, rows) = block.parts::<HEADS>();
    let mut sums = [[0.0; HEADS]; 8];
    sums[0] = *biases;
    for (rows, factors) in rows.as_chunks::<8>().0.iter().zip(features.as_chunks::<8>().0) {
        for part in 0..8 {
            for (sum, &weight) in sums[part].iter_mut().zip(&rows[part]) {
                *sum = multiply_add::<FUSED>(weight, factors[part], *sum);
            }
        }
    }
    let [a, b, c, d, e, f, g, h] = sums;
    from_fn(|i| ((a[i] + b[i]) + (c[i] + d[i])) + ((e[i] + f[i]) + (g[i] + h[i])))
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
fn list_active<'a, N: Number>(activations: &[N], list: &'a mut [u16]) -> &'a [u16] {
    let (mut count, mut offset) = (0, [0u16; 8]);
    for &group in activations.as_chunks().0 {
        let bits = N::positive_bits(group);
        let places = &SET_BITS[usize::from(bits)];
        let indices: [u16; 8] = from_fn(|lane| places[lane] + offset[lane]);
        list[count..count + 8].copy_from_slice(&indices);
        count += bits.count_ones() as usize;
        offset = from_fn(|lane| offset[lane] + 8);
    }
    &list[..count]
}

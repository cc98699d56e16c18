//! The forward pass in floats, a position at a time, written once over fixed-size arrays and
//! compiled for each instruction set.
//!
//! Every output adds its terms in the same order whatever the vector width, so all the paths that
//! fuse multiply and add give the same bits.

mod block;

use std::array::from_fn;
use std::sync::Arc;

use awale_env::{Dispatch, Position, Simd};
use awale_search::Evaluation;
use wide::f32x8;

use self::block::{Block, HEADS, PADDING, multiply_add};
use crate::aligned::Aligned;
use crate::{Active, Head, Model};

#[derive(Debug)]
struct Weights {
    slots: usize,
    hidden: Vec<Vec<Block>>,
    /// The padded width of each hidden layer.
    widths: Vec<usize>,
    heads: &'static [Head],
    last: Block,
}

/// Weights, which clones share, and the memory that one evaluation works in.
#[derive(Clone, Debug)]
pub(crate) struct Exact {
    weights: Arc<Weights>,
    activations: [Aligned<f32>; 2],
    /// The indices of the activations that are not zero.
    active: Vec<u16>,
}

impl Exact {
    pub fn new(model: &Model) -> Self {
        let (hidden, heads) = model.hidden_and_heads();
        let weights = Weights {
            slots: model.shape().encoding().slots(),
            hidden: hidden.iter().map(Block::split).collect(),
            widths: hidden.iter().map(|layer| layer.outputs().next_multiple_of(PADDING)).collect(),
            heads: model.shape().heads,
            last: Block::new(heads, 0, HEADS),
        };
        let widest = weights.widths.iter().copied().max().unwrap_or(0);
        Self {
            weights: Arc::new(weights),
            activations: from_fn(|_| Aligned::zeros(widest)),
            active: vec![0; widest],
        }
    }

    pub fn evaluate(
        &mut self,
        dispatch: Dispatch,
        position: Position,
        inputs: &Active,
    ) -> Evaluation {
        let outputs = if dispatch.simd() == Simd::Portable {
            self.forward::<false>(inputs)
        } else {
            dispatch.run(
                #[inline(always)]
                || self.forward::<true>(inputs),
            )
        };
        // The standard tanh takes several times as long as an exponential.
        let tanh = |x: f32| 1.0 - 2.0 / ((2.0 * x).exp() + 1.0);
        crate::heads::read(self.weights.heads, &outputs, position, tanh)
    }

    #[inline(always)]
    fn forward<const FUSED: bool>(&mut self, inputs: &Active) -> [f32; HEADS] {
        let weights = &*self.weights;
        let [mut current, mut next] = self.activations.each_mut().map(Aligned::as_mut);

        let inputs = &inputs[..weights.slots];
        for block in &weights.hidden[0] {
            let terms = inputs.iter().map(|&input| (input.into(), ()));
            block.apply(terms, |sum, weight, ()| sum + weight, current);
        }

        for (blocks, &width) in weights.hidden[1..].iter().zip(&weights.widths) {
            let active = list_active(&current[..width], &mut self.active);
            let terms = active.iter().map(|&input| (input.into(), current[usize::from(input)]));
            for block in blocks {
                let add = |sum, weight, factor| multiply_add::<FUSED>(weight, factor, sum);
                block.apply(terms.clone(), add, next);
            }
            std::mem::swap(&mut current, &mut next);
        }
        weights.last.heads::<FUSED>(&current[..weights.widths[weights.widths.len() - 1]])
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
fn list_active<'a>(activations: &[f32], list: &'a mut [u16]) -> &'a [u16] {
    let (mut count, mut offset) = (0, [0u16; 8]);
    for &group in activations.as_chunks().0 {
        let bits = f32x8::from_array(group).simd_gt(f32x8::ZERO).to_bitmask() as u8;
        let places = &SET_BITS[usize::from(bits)];
        let indices: [u16; 8] = from_fn(|lane| places[lane] + offset[lane]);
        list[count..count + 8].copy_from_slice(&indices);
        count += bits.count_ones() as usize;
        offset = from_fn(|lane| offset[lane] + 8);
    }
    &list[..count]
}

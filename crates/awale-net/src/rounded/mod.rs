//! The forward pass in integers, a batch at a time.
//!
//! The first layer sums rows of 16-bit weights. Later layers multiply 7-bit activations by
//! 8-bit weights. No sum can overflow, so every instruction set gives the same integers, and the
//! few steps in floats are made in one order, never fused.

mod dense;
mod first;
mod sizes;
mod vectors;

use std::array::from_fn;
use std::sync::Arc;

use awale_env::{Dispatch, Lookahead, Position};
use awale_search::Evaluation;
use bytemuck::cast;

use self::dense::{Dense, LINE_UNITS};
use self::first::First;
use self::vectors::{Job, Vectors};
use crate::aligned::Aligned;
use crate::{Active, Head, Model, heads};

/// The largest activation. With an eighth bit, AVX2's products could saturate.
const TOP: u8 = 127;
/// The last layer's units. Those that the heads leave over refine the first outputs.
const LAST_UNITS: usize = Head::OUTPUTS.next_multiple_of(LINE_UNITS);

#[derive(Debug)]
struct Weights {
    first: First,
    later: Vec<Dense>,
    last: Dense,
    heads: &'static [Head],
}

/// Weights, which clones share, and the memory that a batch works in: a row for each position.
#[derive(Clone, Debug)]
pub(crate) struct Rounded {
    weights: Arc<Weights>,
    activations: [Aligned<u8>; 2],
    outputs: Aligned<f32>,
}

impl Rounded {
    pub fn new(model: &Model) -> Self {
        let (hidden, heads) = model.hidden_and_heads();
        let mut units = sizes::measure(model);
        let first = First::new(model.shape().encoding(), &hidden[0], &mut units[0]);
        let later = hidden[1..].iter().zip(units.array_windows());
        let later = later.map(|(layer, [inputs, outputs])| Dense::hidden(layer, inputs, outputs));
        let (last, heads) = (Dense::heads(heads, &units[units.len() - 1]), model.shape().heads);
        let stride = first::padded(units.iter().map(Vec::len).max().unwrap_or(0));
        Self {
            weights: Arc::new(Weights { first, later: later.collect(), last, heads }),
            activations: from_fn(|_| Aligned::zeros(Lookahead::BATCH * stride)),
            outputs: Aligned::zeros(Lookahead::BATCH * LAST_UNITS),
        }
    }

    /// At most [`Lookahead::BATCH`] positions, whose activations stay in the first-level cache.
    pub fn evaluate(
        &mut self,
        dispatch: Dispatch,
        positions: &[Position],
        active: &[Active],
        out: &mut [Evaluation],
    ) {
        vectors::run(dispatch, Forward { network: self, positions, active, out });
    }
}

struct Forward<'a> {
    network: &'a mut Rounded,
    positions: &'a [Position],
    active: &'a [Active],
    out: &'a mut [Evaluation],
}

impl Job for Forward<'_> {
    #[inline(always)]
    // Passed by its name, `tanh` would be called through a function that is not inlined.
    #[allow(clippy::redundant_closure)]
    fn run<V: Vectors, const ROWS: usize, const LINES: usize>(self, vectors: V) {
        let Rounded { weights, activations: [current, next], outputs } = self.network;
        let (count, stride) = (self.positions.len(), current.as_ref().len() / Lookahead::BATCH);
        let mut current = &mut current.as_mut()[..count * stride];
        let mut next = &mut next.as_mut()[..count * stride];

        weights.first.apply(vectors, self.active, current, stride);
        for layer in &weights.later {
            let out = next.as_chunks_mut().0;
            layer.apply::<V, ROWS, LINES>(
                vectors,
                current,
                stride,
                #[inline(always)]
                |row, line, sizes| out[row * (stride / LINE_UNITS) + line] = vectors.round(sizes),
            );
            std::mem::swap(&mut current, &mut next);
        }

        let lines = outputs.as_mut().as_chunks_mut::<LINE_UNITS>().0;
        weights.last.apply::<V, ROWS, 1>(
            vectors,
            current,
            stride,
            #[inline(always)]
            |row, line, sizes| lines[row * (LAST_UNITS / LINE_UNITS) + line] = cast(sizes),
        );
        let rows = outputs.as_ref().as_chunks::<LAST_UNITS>().0;
        for ((units, &position), out) in rows.iter().zip(self.positions).zip(self.out) {
            let mut outputs = [0.0; Head::OUTPUTS];
            for (index, output) in outputs.iter_mut().enumerate() {
                let fine = units.get(Head::OUTPUTS + index);
                *output = fine.map_or(units[index], |fine| units[index] + fine);
            }
            *out = heads::read(
                weights.heads,
                &outputs,
                position,
                #[inline(always)]
                |x| tanh(x),
            );
        }
    }
}

/// A Padé approximant, within a ten-thousandth. The system's tanh is slow, and differs by machine.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-5.0, 5.0);
    let square = x * x;
    let above = ((square + 378.0) * square + 17_325.0) * square + 135_135.0;
    let below = ((28.0 * square + 3150.0) * square + 62_370.0) * square + 135_135.0;
    (x * above / below).clamp(-1.0, 1.0)
}

/// The nearest whole number, without the call that `round` is on some targets.
#[inline(always)]
fn nearest(number: f32) -> i32 {
    (number + 0.5f32.copysign(number)) as i32
}

use std::convert::Infallible;

use awale_env::{Dispatch, Lookahead, Position, Rules, Simd};
use awale_search::{BatchEvaluator, Evaluation, Evaluator};

use crate::exact::Exact;
use crate::rounded::Rounded;
use crate::{Active, Encoder, Encoding, Model};

/// A model made ready to evaluate positions, alone or in batches: a position gets the same answer
/// in any company. Clones share the weights, so give each thread its own.
#[derive(Clone, Debug)]
pub struct Network {
    encoder: Encoder,
    active: [Active; Lookahead::BATCH],
    precision: Precision,
    dispatch: Dispatch,
}

#[derive(Clone, Debug)]
enum Precision {
    Exact(Exact),
    Rounded(Rounded),
}

impl Network {
    /// Prepares `model` for the instruction set of [`Simd::in_use`].
    pub fn new(model: &Model) -> Self {
        Self::of(model, Precision::Exact(Exact::new(model)))
    }

    /// The same with hidden layers of 8-bit integers: several times as fast on batches. It is
    /// wrong by about a hundredth in a trained model's value, but by several tenths in a rare
    /// position. It gives the same bits on every machine. Self-play uses it.
    pub fn rounded(model: &Model) -> Self {
        Self::of(model, Precision::Rounded(Rounded::new(model)))
    }

    fn of(model: &Model, precision: Precision) -> Self {
        let encoder = Encoder::new(model.shape().encoding());
        Self { encoder, active: Default::default(), precision, dispatch: Dispatch::in_use() }
    }

    /// The same network for games under other rules than its model's: it looks ahead by these.
    pub fn under(&self, rules: &Rules) -> Self {
        let encoder = Encoder::new(Encoding { rules: *rules, ..self.encoder.encoding });
        Self { encoder, precision: self.precision.clone(), ..*self }
    }

    /// The same network on another instruction set, if this processor can run it.
    pub fn with_simd(self, simd: Simd) -> Result<Self, awale_env::Error> {
        Ok(Self { dispatch: Dispatch::new(simd)?, ..self })
    }
}

impl Evaluator for Network {
    #[inline]
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let mut evaluation = [Evaluation::default()];
        let Ok(()) = self.evaluate_batch(&[position], &mut evaluation);
        evaluation[0]
    }
}

impl BatchEvaluator for Network {
    type Error = Infallible;

    #[inline]
    fn evaluate_batch(
        &mut self,
        positions: &[Position],
        evaluations: &mut [Evaluation],
    ) -> Result<(), Infallible> {
        let Self { encoder, active, precision, dispatch } = self;
        let outs = evaluations.chunks_mut(Lookahead::BATCH);
        for (positions, out) in positions.chunks(Lookahead::BATCH).zip(outs) {
            let active = &mut active[..positions.len()];
            dispatch.run(
                #[inline(always)]
                || encoder.encode(*dispatch, positions, active),
            );
            match precision {
                Precision::Exact(exact) => {
                    for ((&position, active), out) in positions.iter().zip(&*active).zip(out) {
                        *out = exact.evaluate(*dispatch, position, active);
                    }
                }
                Precision::Rounded(rounded) => rounded.evaluate(*dispatch, positions, active, out),
            }
        }
        Ok(())
    }
}

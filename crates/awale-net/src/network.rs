use std::sync::Arc;

use awale_env::{Position, ROW};
use awale_search::{Evaluation, Evaluator};

use crate::kernel::{self, Scratch, Weights};
use crate::{Error, Model, Simd};

/// A model made ready to evaluate one position at a time. Clones share the weights, so give each
/// thread its own.
#[derive(Clone, Debug)]
pub struct Network {
    weights: Arc<Weights>,
    scratch: Scratch,
    /// Always one that this processor can run.
    simd: Simd,
}

impl Network {
    /// Prepares `model` for the instruction set of [`Simd::in_use`].
    pub fn new(model: &Model) -> Self {
        let weights = Weights::new(model);
        Self { scratch: Scratch::new(&weights), weights: Arc::new(weights), simd: Simd::in_use() }
    }

    /// The same network on another instruction set, if this processor can run it.
    pub fn with_simd(self, simd: Simd) -> Result<Self, Error> {
        Ok(Self { simd: simd.require().map_err(Error::Simd)?, ..self })
    }
}

impl Evaluator for Network {
    #[inline]
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let (weights, scratch) = (&*self.weights, &mut self.scratch);
        let heads = match self.simd {
            // SAFETY: `simd` is only ever set to an instruction set that the processor reported.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { kernel::x86::avx512(weights, scratch, position) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { kernel::x86::avx2(weights, scratch, position) },
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => kernel::neon(weights, scratch, position),
            _ => kernel::portable(weights, scratch, position),
        };
        // The standard tanh takes several times as long as an exponential.
        let value = 1.0 - 2.0 / ((2.0 * heads[ROW]).exp() + 1.0);
        Evaluation::new(std::array::from_fn(|pit| heads[pit]), value)
    }
}

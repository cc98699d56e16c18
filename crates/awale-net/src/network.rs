use awale_env::{Dispatch, Position, ROW};
use awale_search::{Evaluation, Evaluator};

use crate::kernel::Kernel;
use crate::{Error, Model, Simd, fixed_point};

/// A model made ready to evaluate one position at a time. Clones share the weights, so give each
/// thread its own.
#[derive(Clone, Debug)]
pub struct Network {
    precision: Precision,
    dispatch: Dispatch,
}

#[derive(Clone, Debug)]
enum Precision {
    Exact(Kernel<f32>),
    Rounded(Kernel<i16>),
}

impl Network {
    /// Prepares `model` for the instruction set of [`Simd::in_use`].
    pub fn new(model: &Model) -> Self {
        let kernel = Kernel::new(model.encoding(), model.layers());
        Self { precision: Precision::Exact(kernel), dispatch: Dispatch::in_use() }
    }

    /// The same with hidden layers of 16-bit integers: up to twice as fast, and typically wrong by a
    /// thousandth. Self-play uses it.
    pub fn rounded(model: &Model) -> Self {
        let kernel = Kernel::new(model.encoding(), &fixed_point::scaled_layers(model));
        Self { precision: Precision::Rounded(kernel), dispatch: Dispatch::in_use() }
    }

    /// The same network on another instruction set, if this processor can run it.
    pub fn with_simd(self, simd: Simd) -> Result<Self, Error> {
        Ok(Self { dispatch: Dispatch::new(simd).map_err(Error::Simd)?, ..self })
    }
}

impl Evaluator for Network {
    #[inline]
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let heads = match &mut self.precision {
            Precision::Exact(kernel) => kernel.run(self.dispatch, position),
            Precision::Rounded(kernel) => kernel.run(self.dispatch, position),
        };
        // The standard tanh takes several times as long as an exponential.
        let value = 1.0 - 2.0 / ((2.0 * heads[ROW]).exp() + 1.0);
        Evaluation::new(std::array::from_fn(|pit| heads[pit]), value)
    }
}

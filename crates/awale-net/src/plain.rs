//! The plain forward pass, which the fast ones are held to.

use awale_env::Position;

use crate::Model;

/// One layer's part in a forward pass.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The inputs that are not zero, with their sizes.
    pub inputs: Vec<(usize, f32)>,
    /// Each unit's sum, before any ReLU.
    pub sums: Vec<f32>,
}

impl Model {
    /// What each layer makes of `position`. It is the slow way, for looking inside a model, and gives
    /// the same bits on every machine.
    pub fn passes(&self, position: Position) -> impl Iterator<Item = Pass> {
        let active = self.shape().encoding().active_inputs(position);
        let mut inputs = Vec::from_iter(active.into_iter().map(|input| (input, 1.0)));
        self.layers().iter().map(move |layer| {
            let mut sums = layer.biases().to_vec();
            for &(input, size) in &inputs {
                let row = &layer.weights()[input * layer.outputs()..];
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * size);
            }
            let mut active = Vec::with_capacity(sums.len());
            active.extend(sums.iter().copied().enumerate().filter(|&(_, sum)| sum > 0.0));
            Pass { inputs: std::mem::replace(&mut inputs, active), sums }
        })
    }
}

use awale_env::Rules;
use rand::{Rng, RngExt};

use crate::{Error, Shape};

/// One affine layer: `output = input x weights + biases`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Layer {
    /// A layer with one bias for each output, and one row of weights for each input.
    pub fn new(weights: Vec<f32>, biases: Vec<f32>) -> Self {
        Self { weights, biases }
    }

    /// The weights, of shape `[inputs, outputs]`, row by row.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The biases.
    pub fn biases(&self) -> &[f32] {
        &self.biases
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs().max(1)
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.biases.len()
    }
}

/// A [`Shape`] with its weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    shape: Shape,
    layers: Vec<Layer>,
}

impl Model {
    /// A model from its layers, which must have that shape and hold only finite numbers.
    pub fn new(shape: Shape, layers: Vec<Layer>) -> Result<Self, Error> {
        let (shapes, model) = (shape.layers()?, Self { shape, layers });
        if model.layers.len() != shapes.len() {
            return Err(Error::Invalid(format!("it must have {} layers", shapes.len())));
        }
        for (index, (layer, [inputs, outputs])) in model.layers.iter().zip(shapes).enumerate() {
            let problem = if layer.outputs() != outputs || layer.weights.len() != inputs * outputs {
                format!("must have {inputs} inputs and {outputs} outputs")
            } else if !layer.weights.iter().chain(&layer.biases).all(|weight| weight.is_finite()) {
                "has a weight that is not finite".to_owned()
            } else {
                continue;
            };
            return Err(Error::Invalid(format!("layer {index} {problem}")));
        }
        Ok(model)
    }

    /// An untrained model of [`Shape::new`].
    pub fn random(rules: Rules, hidden: &[usize], rng: &mut impl Rng) -> Result<Self, Error> {
        Shape::new(rules, hidden).random(rng)
    }

    /// The same weights, as a model of other rules. With other seeds, a count that it never told
    /// apart looks like the largest that it did.
    pub fn under(&self, rules: &Rules) -> Self {
        let shape = Shape { rules: *rules, ..self.shape.clone() };
        let mut layers = self.layers.clone();
        let mut start = 0;
        let rows: Vec<&[f32]> = self.layers[0].weights.chunks(self.layers[0].outputs()).collect();
        layers[0].weights.clear();
        for (old, new) in self.shape.encoding().sizes().zip(shape.encoding().sizes()) {
            layers[0].weights.extend((0..new).flat_map(|input| rows[start + input.min(old - 1)]));
            start += old;
        }
        Self { shape, layers }
    }

    /// Its inputs, layers and heads.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The rules that it was trained under.
    pub fn rules(&self) -> &Rules {
        &self.shape.rules
    }

    /// The layers, from the input to the heads.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The hidden layers, and the last one.
    pub(crate) fn hidden_and_heads(&self) -> (&[Layer], &Layer) {
        let (heads, hidden) = self.layers.split_last().expect("a model has layers");
        (hidden, heads)
    }

    /// The widths of the hidden layers.
    pub fn hidden(&self) -> Vec<usize> {
        self.shape.hidden.clone()
    }

    /// The number of weights and biases.
    pub fn parameters(&self) -> usize {
        self.layers.iter().map(|layer| layer.weights.len() + layer.biases.len()).sum()
    }
}

impl Shape {
    /// An untrained model.
    pub fn random(self, rng: &mut impl Rng) -> Result<Model, Error> {
        let layers = self.layers()?.into_iter().enumerate().map(|(index, [inputs, outputs])| {
            let active_inputs = if index == 0 { self.encoding().slots() } else { inputs };
            let bound = (active_inputs as f32).sqrt().recip();
            let weights = (0..inputs * outputs).map(|_| rng.random_range(-bound..bound));
            Layer::new(weights.collect(), vec![0.0; outputs])
        });
        let layers = layers.collect();
        Model::new(self, layers)
    }
}

//! A network's description: its inputs, its layers and its heads.
//!
//! The passes, the learners, the file and the exports take every size and place from here.

use awale_env::{Lookahead, Rules};

use crate::{Encoding, Error, Head};

/// A perceptron without its weights. The first layer takes the [`Encoding`], a ReLU follows each
/// hidden layer, and the last layer holds the heads.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The rules that it learns.
    pub rules: Rules,
    /// The plies over which its inputs tell what each move wins.
    pub lookahead: usize,
    /// The widths of the hidden layers.
    pub hidden: Vec<usize>,
    /// [`Head::ALL`] or [`Head::MAIN`].
    pub heads: &'static [Head],
}

impl Shape {
    /// The lookahead that learns most in a given time.
    pub const LOOKAHEAD: usize = 3;
    /// The most hidden layers.
    pub const MAX_HIDDEN_LAYERS: usize = 8;
    /// The widest hidden layer.
    pub const MAX_WIDTH: usize = 4096;

    /// With the usual lookahead, and every head.
    pub fn new(rules: Rules, hidden: &[usize]) -> Self {
        Self { rules, lookahead: Self::LOOKAHEAD, hidden: hidden.to_vec(), heads: Head::ALL }
    }

    /// How it sees a position.
    pub fn encoding(&self) -> Encoding {
        Encoding::new(&self.rules).with_lookahead(self.lookahead)
    }

    /// The outputs of the last layer.
    pub fn outputs(&self) -> usize {
        self.heads.iter().map(|head| head.size).sum()
    }

    /// Whether its evaluations have a [`Forecast`](awale_search::Forecast).
    pub fn has_forecast(&self) -> bool {
        self.heads == Head::ALL
    }

    /// The inputs and outputs of each layer, if such a network can exist.
    pub fn layers(&self) -> Result<Vec<[usize; 2]>, Error> {
        let (most, widest, count) = (Self::MAX_HIDDEN_LAYERS, Self::MAX_WIDTH, self.hidden.len());
        let problem = if !(1..=most).contains(&count) {
            format!("a network has 1 to {most} hidden layers, not {count}")
        } else if let Some(width) = self.hidden.iter().find(|width| !(1..=widest).contains(width)) {
            format!("a hidden layer has 1 to {widest} units, not {width}")
        } else if self.lookahead > Lookahead::MAX_PLIES {
            format!("a lookahead has 0 to {} plies, not {}", Lookahead::MAX_PLIES, self.lookahead)
        } else if ![Head::ALL, Head::MAIN].contains(&self.heads) {
            "a network has every head, or the policy and the value alone".to_owned()
        } else {
            let widths =
                [&[self.encoding().inputs()], &self.hidden[..], &[self.outputs()]].concat();
            return Ok(widths.array_windows().copied().collect());
        };
        Err(Error::Invalid(problem))
    }
}

use awale_env::{Move, Moves, Position, ROW};

use crate::lanes::Lanes;

/// A guess about a position, for its mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// A preference for each pit, before masking and the softmax.
    pub logits: [f32; ROW],
    /// The expected result, from -1 to 1.
    pub value: f32,
}

impl Evaluation {
    /// An evaluation from its parts.
    #[inline]
    pub fn new(logits: [f32; ROW], value: f32) -> Self {
        Self { logits, value }
    }

    /// The probability of each pit: the softmax over `legal`, and 0 for the others. No logit,
    /// however wild, makes it NaN.
    #[inline]
    pub fn priors(&self, legal: Moves) -> [f32; ROW] {
        Lanes::from_row(self.logits).softmax(legal).row()
    }

    /// The legal move with the highest logit.
    pub fn best(&self, legal: Moves) -> Option<Move> {
        (!legal.is_empty()).then(|| Lanes::from_row(self.logits).tamed().best_of(legal))
    }
}

/// Whatever judges the positions at the leaves of a tree search. A closure will do.
pub trait Evaluator {
    /// Judges a position in which the game goes on.
    fn evaluate(&mut self, position: Position) -> Evaluation;
}

impl<F: FnMut(Position) -> Evaluation> Evaluator for F {
    fn evaluate(&mut self, position: Position) -> Evaluation {
        self(position)
    }
}

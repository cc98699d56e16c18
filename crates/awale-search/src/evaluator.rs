use std::convert::Infallible;
use std::ops::Neg;

use awale_env::{Move, Moves, Outcome, Position, ROW};

use crate::lanes::Lanes;

/// A guess about a position, for its mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// A preference for each pit, before masking and the softmax.
    pub logits: [f32; ROW],
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// How the game will end, from an evaluator that knows.
    pub forecast: Option<Forecast>,
}

/// What a value leaves unsaid about the end of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    /// The chance of a draw.
    pub draw: f32,
    /// The expected final lead, in seeds.
    pub lead: f32,
}

impl Forecast {
    /// Of a game that has ended with this `lead`.
    pub fn of_end(lead: i32) -> Self {
        Self { draw: f32::from(lead == 0), lead: lead as f32 }
    }

    /// The chances of a win, a draw and a loss. They sum to 1, and the first less the last is
    /// `value`: a draw gets no more than that leaves room for.
    pub fn wdl(self, value: f32) -> [f32; 3] {
        let draw = self.draw.min(1.0 - value.abs());
        [((1.0 - draw + value) / 2.0).max(0.0), draw, ((1.0 - draw - value) / 2.0).max(0.0)]
    }

    /// The same once the result is known.
    pub fn given(self, outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win => Self { draw: 0.0, lead: self.lead.max(1.0) },
            Outcome::Draw => Self { draw: 1.0, lead: 0.0 },
            Outcome::Loss => Self { draw: 0.0, lead: self.lead.min(-1.0) },
        }
    }
}

/// The opponent's.
impl Neg for Forecast {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lead: -self.lead, ..self }
    }
}

impl Evaluation {
    /// An evaluation without a forecast.
    #[inline]
    pub fn new(logits: [f32; ROW], value: f32) -> Self {
        Self { logits, value, forecast: None }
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

/// Whatever judges the leaves of many searches at once, for [`search_many`](crate::search_many).
pub trait BatchEvaluator {
    /// Why it can fail, which ends the searches: [`Infallible`] if it cannot.
    type Error;

    /// Writes the evaluation of each of `positions`, in all of which the game goes on, to the same
    /// place of `evaluations`, which is as long.
    fn evaluate_batch(
        &mut self,
        positions: &[Position],
        evaluations: &mut [Evaluation],
    ) -> Result<(), Self::Error>;
}

pub(crate) struct OneAtATime<'a, E>(pub &'a mut E);

impl<E: Evaluator> BatchEvaluator for OneAtATime<'_, E> {
    type Error = Infallible;

    #[inline]
    fn evaluate_batch(
        &mut self,
        positions: &[Position],
        evaluations: &mut [Evaluation],
    ) -> Result<(), Infallible> {
        for (&position, evaluation) in positions.iter().zip(evaluations) {
            *evaluation = self.0.evaluate(position);
        }
        Ok(())
    }
}

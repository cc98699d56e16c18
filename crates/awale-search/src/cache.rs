use awale_env::Position;

use crate::{Evaluation, Evaluator};

/// An evaluator that remembers its latest answers, for positions that several lines of play reach.
///
/// It changes no result, provided that the inner evaluator always judges a position alike.
#[derive(Clone, Debug)]
pub struct Cached<E> {
    evaluator: E,
    /// A power of two of them. A position has one place, and takes it from whatever was there.
    entries: Box<[Option<(Position, Evaluation)>]>,
}

impl<E> Cached<E> {
    /// Remembers about `positions` answers of `evaluator`, in 56 bytes each.
    pub fn new(evaluator: E, positions: usize) -> Self {
        Self { evaluator, entries: vec![None; positions.next_power_of_two()].into() }
    }
}

impl<E: Evaluator> Evaluator for Cached<E> {
    #[inline]
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let place = (position.key() >> 32) as usize & (self.entries.len() - 1);
        match &mut self.entries[place] {
            Some((known, evaluation)) if *known == position => *evaluation,
            entry => entry.insert((position, self.evaluator.evaluate(position))).1,
        }
    }
}

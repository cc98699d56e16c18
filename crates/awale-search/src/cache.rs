use awale_env::{Position, Rules};

use crate::{BatchEvaluator, Evaluation, Evaluator};

/// An evaluator that remembers its latest answers, for positions that several lines of play reach.
///
/// It changes no result, provided that the inner evaluator always judges a position alike.
#[derive(Clone, Debug)]
pub struct Cached<E> {
    evaluator: E,
    /// A power of two of them. A position has one place, and takes it from whatever was there.
    entries: Box<[Entry]>,
    misses: Misses,
}

/// Not an `Option`, so that it can be read before it is known to be the one wanted.
#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Position,
    evaluation: Evaluation,
    is_filled: bool,
}

impl Entry {
    #[inline(always)]
    fn holds(&self, position: Position) -> bool {
        self.is_filled & (self.position == position)
    }
}

/// The part of a batch that goes on to the inner evaluator.
#[derive(Clone, Debug, Default)]
struct Misses {
    /// Where each is in the batch.
    indices: Vec<usize>,
    positions: Vec<Position>,
    evaluations: Vec<Evaluation>,
}

impl<E> Cached<E> {
    /// Remembers about `positions` answers of `evaluator`, in 64 bytes each.
    pub fn new(evaluator: E, positions: usize) -> Self {
        let (position, evaluation) = (Rules::AWALE.start(), Evaluation::default());
        let empty = Entry { position, evaluation, is_filled: false };
        let entries = vec![empty; positions.next_power_of_two()].into();
        Self { evaluator, entries, misses: Misses::default() }
    }
}

#[inline(always)]
fn place(position: Position, entries: usize) -> usize {
    (position.key() >> 32) as usize & (entries - 1)
}

impl<E: Evaluator> Evaluator for Cached<E> {
    #[inline]
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let entry = &mut self.entries[place(position, self.entries.len())];
        if !entry.holds(position) {
            let evaluation = self.evaluator.evaluate(position);
            *entry = Entry { position, evaluation, is_filled: true };
        }
        entry.evaluation
    }
}

impl<E: BatchEvaluator> BatchEvaluator for Cached<E> {
    type Error = E::Error;

    fn evaluate_batch(
        &mut self,
        positions: &[Position],
        evaluations: &mut [Evaluation],
    ) -> Result<(), E::Error> {
        let Self { evaluator, entries, misses } = self;
        // Hits cannot be predicted, so every position is noted as a miss, and only misses are counted.
        misses.indices.resize(positions.len(), 0);
        let mut count = 0;
        for (index, (&position, out)) in positions.iter().zip(&mut *evaluations).enumerate() {
            let entry = &entries[place(position, entries.len())];
            (*out, misses.indices[count]) = (entry.evaluation, index);
            count += usize::from(!entry.holds(position));
        }
        if count == 0 {
            return Ok(());
        }
        let indices = &misses.indices[..count];
        misses.positions.clear();
        misses.positions.extend(indices.iter().map(|&index| positions[index]));
        misses.evaluations.resize(count, Evaluation::default());
        evaluator.evaluate_batch(&misses.positions, &mut misses.evaluations)?;
        for (&index, &evaluation) in indices.iter().zip(&misses.evaluations) {
            let position = positions[index];
            evaluations[index] = evaluation;
            entries[place(position, entries.len())] =
                Entry { position, evaluation, is_filled: true };
        }
        Ok(())
    }
}

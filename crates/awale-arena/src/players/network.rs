//! A caller's own network.

use std::sync::Arc;

use awale_env::random::Stream;
use awale_env::{Position, Rules};
use awale_search::{BatchEvaluator, Cached, Evaluation, Evaluator};

use super::tree::Judge;
use crate::Error;

/// For each game.
pub const CACHED_POSITIONS: usize = 4096;

pub type MakeNetwork = Arc<dyn Fn(&Rules) -> AnyNetwork + Send + Sync>;
type BoxedError = Box<dyn std::error::Error + Send + Sync>;
type Evaluate = dyn FnMut(&[Position], &mut [Evaluation]) -> Result<(), BoxedError> + Send;

/// A network of any type. Its failures are [`Error::Player`].
pub struct AnyNetwork(Box<Evaluate>);

impl AnyNetwork {
    pub fn new<E>(mut network: E) -> Self
    where
        E: BatchEvaluator<Error: Into<BoxedError>> + Send + 'static,
    {
        Self(Box::new(move |at, out| network.evaluate_batch(at, out).map_err(Into::into)))
    }

    pub fn evaluate_all(&mut self, positions: &[Position]) -> Result<Vec<Evaluation>, Error> {
        let mut evaluations = vec![Evaluation::default(); positions.len()];
        if !positions.is_empty() {
            self.evaluate_batch(positions, &mut evaluations)?;
        }
        Ok(evaluations)
    }
}

impl BatchEvaluator for AnyNetwork {
    type Error = Error;

    fn evaluate_batch(&mut self, at: &[Position], out: &mut [Evaluation]) -> Result<(), Error> {
        (self.0)(at, out).map_err(Error::Player)
    }
}

/// It, for a search that asks about one position at a time.
pub struct OwnNetwork {
    pub make: MakeNetwork,
    pub rules: Rules,
    /// Nothing is kept from one game to the next, since the network may have learnt in between.
    pub this_game: Option<Cached<AnyNetwork>>,
    /// After a failure the network is asked no more, and the search that goes on is thrown away.
    pub failure: Option<Error>,
}

impl Evaluator for OwnNetwork {
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let mut evaluation = [Evaluation::default()];
        if self.failure.is_none() {
            let make = || Cached::new((self.make)(&self.rules), CACHED_POSITIONS);
            let network = self.this_game.get_or_insert_with(make);
            self.failure = network.evaluate_batch(&[position], &mut evaluation).err();
        }
        evaluation[0]
    }
}

impl Judge for OwnNetwork {
    fn start_game(&mut self, _: &mut Stream) {
        self.this_game = None;
    }

    fn take_failure(&mut self) -> Option<Error> {
        self.failure.take().inspect(|_| self.this_game = None)
    }
}

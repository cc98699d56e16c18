//! The player that searches with a caller's own network.

use std::sync::{Arc, Mutex};

use awale_env::random::{Stream, stream};
use awale_env::{Game, Position, Rules, Side};
use awale_search::{BatchEvaluator, Cached, Evaluation, Evaluator};

use super::CACHED_POSITIONS;
use super::settings::Settings;
use super::tree::TreePlayer;
use crate::matches::Company;
use crate::{Analysis, Error, Player, PlayerFactory, Request, SearchOptions};

type BoxedError = Box<dyn std::error::Error + Send + Sync>;
type Evaluate = dyn FnMut(&[Position], &mut [Evaluation]) -> Result<(), BoxedError> + Send;

/// A network of any type. Its failures are [`Error::Player`].
pub struct AnyNetwork(Box<Evaluate>);

impl AnyNetwork {
    pub(crate) fn new<E>(mut network: E) -> Self
    where
        E: BatchEvaluator<Error: Into<BoxedError>> + Send + 'static,
    {
        Self(Box::new(move |at, out| network.evaluate_batch(at, out).map_err(Into::into)))
    }

    pub(crate) fn evaluate_all(
        &mut self,
        positions: &[Position],
    ) -> Result<Vec<Evaluation>, Error> {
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

#[derive(Clone)]
pub(crate) struct NetworkFactory {
    make: Arc<dyn Fn(&Rules) -> AnyNetwork + Send + Sync>,
    rules: Option<Rules>,
    batch: usize,
    settings: Settings,
}

impl NetworkFactory {
    pub fn open(
        rules: Option<Rules>,
        batch: usize,
        make: impl Fn(&Rules) -> AnyNetwork + Send + Sync + 'static,
        options: &SearchOptions,
    ) -> Result<Self, Error> {
        if options.threads() > 1 {
            return Err(Error::Setup("only a model searches on several `threads`".to_owned()));
        }
        Ok(Self { make: Arc::new(make), rules, batch, settings: Settings::of_model(options)? })
    }
}

impl PlayerFactory for NetworkFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let player = NetworkPlayer { factory: self.clone(), rules: *rules, game: None };
        self.settings.table.advise(player, rules)
    }

    fn required_rules(&self) -> Option<Rules> {
        self.settings.table.rules()
    }

    fn own_rules(&self, rules: &Rules) -> Option<Rules> {
        self.rules.filter(|own| own != rules)
    }

    fn trained_rules(&self) -> Option<Rules> {
        self.rules
    }

    fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        Some((self.make)(rules))
    }

    fn company(&self, _: &Rules) -> Company {
        self.settings.company(Some(self.batch))
    }
}

/// Keeps nothing from one game to the next, since the network may have learnt in between.
struct NetworkPlayer {
    factory: NetworkFactory,
    rules: Rules,
    game: Option<(Box<dyn Player>, Failure)>,
}

/// Why the network failed, if it has.
type Failure = Arc<Mutex<Option<Error>>>;

impl NetworkPlayer {
    fn new_game(&self, side: Side, rng: Stream) -> (Box<dyn Player>, Failure) {
        let (network, failure) = ((self.factory.make)(&self.rules), Failure::default());
        let network = UntilFailure { network, failure: Arc::clone(&failure) };
        let (network, settings) = (Cached::new(network, CACHED_POSITIONS), &self.factory.settings);
        let mut player = TreePlayer::new(network, settings.clone(), |_, _| ());
        player.start_game(side, rng);
        (Box::new(player), failure)
    }
}

impl Player for NetworkPlayer {
    fn start_game(&mut self, side: Side, rng: Stream) {
        self.game = Some(self.new_game(side, rng));
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let (mut player, failure) =
            self.game.take().unwrap_or_else(|| self.new_game(game.mover(), stream(0, &[])));
        let analysis = player.analyze(game, request);
        if let Some(error) = failure.lock().expect("no network panicked").take() {
            return Err(error);
        }
        self.game = Some((player, failure));
        analysis
    }
}

/// After a failure it asks the network no more, and the search that goes on is thrown away.
struct UntilFailure {
    network: AnyNetwork,
    failure: Failure,
}

impl Evaluator for UntilFailure {
    fn evaluate(&mut self, position: Position) -> Evaluation {
        let mut evaluation = [Evaluation::default()];
        let mut failure = self.failure.lock().expect("no network panicked");
        if failure.is_none() {
            *failure = self.network.evaluate_batch(&[position], &mut evaluation).err();
        }
        evaluation[0]
    }
}

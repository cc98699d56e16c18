//! How often a player keeps the result that perfect play would.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use awale_arena::Contender;
//! use awale_arena::accuracy::TestSet;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("awari.table");
//! let table = awale_table::solve("awari".parse()?, 8, path, |_| ControlFlow::Continue(()))?;
//! let stop = &Default::default();
//! let test = TestSet::draw(&table, 100, 0, &Default::default(), |_| ())?;
//! let random = test.score(&Contender::load("random")?, stop, || ())?;
//! let minimax = test.score(&Contender::load("minimax:depth=8")?, stop, || ())?;
//! assert!(minimax.overall.accuracy() > random.overall.accuracy());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod questions;
mod summary;
mod tally;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Rules, spec};
use awale_table::Table;
use rayon::prelude::*;

use self::questions::Question;
pub use self::summary::{Figures, Summary};
pub use self::tally::Tally;
use crate::matches::Company;
use crate::{Contender, Error, Request};

/// The first steps of the paths of a test's random streams.
const GAMES: u64 = 0;
const PLAYERS: u64 = 1;

/// Decided positions in which some move throws the result away. Draw it once and score any number
/// of players: it no longer needs its table.
#[derive(Clone, Debug, PartialEq)]
pub struct TestSet {
    rules: Rules,
    seed: u64,
    questions: Vec<Question>,
}

/// How a player did on a [`TestSet`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accuracy {
    /// On all positions.
    pub overall: Tally,
    /// By the seeds in play.
    pub by_seeds: BTreeMap<u8, Tally>,
}

impl TestSet {
    /// The most positions that can be asked for.
    pub const MAX_POSITIONS: usize = 1_000_000;
    /// The seed of training runs and of `awale accuracy`, so that they share their positions.
    pub const DEFAULT_SEED: u64 = 0;

    /// Draws `positions` different positions on rayon's threads, or fewer if the baseline's games
    /// hardly reach the table. They depend on nothing but the table and `seed`.
    ///
    /// `observe` is told now and then how many have been found. Setting `stop` ends it with those.
    pub fn draw(
        table: &Table,
        positions: usize,
        seed: u64,
        stop: &AtomicBool,
        observe: impl FnMut(usize),
    ) -> Result<Self, Error> {
        spec::number("positions", &positions.to_string(), 1..=Self::MAX_POSITIONS)?;
        let questions = questions::draw(table, positions, seed, stop, observe);
        if questions.is_empty() {
            return Err(Error::TableTooSmall { seeds: table.seeds() });
        }
        Ok(Self { rules: *table.rules(), seed, questions })
    }

    /// How many positions it has.
    pub fn positions(&self) -> usize {
        self.questions.len()
    }

    /// What to tell a user who `wanted` more positions than it has.
    pub fn shortfall(&self, wanted: usize) -> Option<String> {
        let found = self.positions();
        (found < wanted).then(|| format!("found only {found} positions; a larger table has more"))
    }

    /// Asks `contender` for a move in each position, on rayon's threads, and calls `observe` after
    /// each. The result is the same on any number of threads, unless the player is timed.
    /// Setting `stop` ends it with the answers so far.
    pub fn score(
        &self,
        contender: &Contender,
        stop: &Arc<AtomicBool>,
        observe: impl Fn() + Sync,
    ) -> Result<Accuracy, Error> {
        let request = Request { stop: Some(Arc::clone(stop)), ..Request::default() };
        let batch = Company::batch(&[contender.company(&self.rules)]);
        let answers = match batch {
            Some(batch) => self.ask_in_batches(contender, batch, stop, observe)?,
            None => self.ask_in_parallel(contender, &request, observe)?,
        };
        let mut accuracy = Accuracy::default();
        for (question, pit) in answers {
            let kept = question.keeping.contains(pit);
            accuracy.count(question.position.seeds_in_play(), |tally| tally.add_move(kept));
        }
        let Some(mut network) = contender.network(&self.rules) else { return Ok(accuracy) };
        let batches = self.questions.chunks(batch.unwrap_or(1));
        for questions in batches.take_while(|_| !request.is_stopped()) {
            let positions = Vec::from_iter(questions.iter().map(|question| question.judged.0));
            for (question, evaluation) in questions.iter().zip(network.evaluate_all(&positions)?) {
                let (position, outcome) = question.judged;
                let error = evaluation.value - outcome.value();
                accuracy.count(position.seeds_in_play(), |tally| tally.add_value(error));
            }
        }
        Ok(accuracy)
    }

    /// The game of the question with this number, and the player's chance in it.
    fn turn(&self, index: usize) -> Result<(Game, Stream), Error> {
        let game = Game::from_position(self.rules, self.questions[index].position)?;
        Ok((game, stream(self.seed, &[PLAYERS, index as u64])))
    }

    fn ask_in_parallel(
        &self,
        contender: &Contender,
        request: &Request,
        observe: impl Fn() + Sync,
    ) -> Result<Vec<(&Question, Move)>, Error> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut player, mut answers) = (contender.player(&self.rules)?, Vec::new());
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(question) = self.questions.get(index) else { return Ok(answers) };
                let (game, rng) = self.turn(index)?;
                player.start_game(game.mover(), rng);
                let pit = player.choose_with(&game, request)?;
                if request.is_stopped() {
                    return Ok(answers);
                }
                answers.push((question, pit));
                observe();
            }
        };
        let give_up = |_: &Error| next.store(self.positions(), Ordering::Relaxed);
        let threads = (0..rayon::current_num_threads().min(self.positions())).into_par_iter();
        let answers: Vec<_> =
            threads.map(|_| work().inspect_err(give_up)).collect::<Result<_, _>>()?;
        Ok(answers.concat())
    }

    fn ask_in_batches(
        &self,
        contender: &Contender,
        batch: usize,
        stop: &Arc<AtomicBool>,
        observe: impl Fn(),
    ) -> Result<Vec<(&Question, Move)>, Error> {
        let mut answers = Vec::new();
        for questions in self.questions.chunks(batch) {
            let numbers = answers.len()..answers.len() + questions.len();
            let games = numbers.map(|index| self.turn(index)).collect::<Result<Vec<_>, _>>()?;
            let turns = Vec::from_iter(games.iter().map(|(game, rng)| (game, rng.clone())));
            let moves = contender.choose_each(&turns, stop)?;
            if stop.load(Ordering::Relaxed) {
                break;
            }
            answers.extend(questions.iter().zip(moves).inspect(|_| observe()));
        }
        Ok(answers)
    }
}

impl Accuracy {
    fn count(&mut self, seeds: u8, add: impl Fn(&mut Tally)) {
        add(&mut self.overall);
        add(self.by_seeds.entry(seeds).or_default());
    }
}

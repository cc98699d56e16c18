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
mod tally;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use awale_env::random::stream;
use awale_env::{Game, Move, Rules, spec};
use awale_table::Table;
use rayon::prelude::*;

use self::questions::Question;
pub use self::tally::{Accuracy, Tally};
use crate::players::Company;
use crate::team::Team;
use crate::{Contender, Error, Request};

/// The first step of the path of a player's random stream, after that of the questions' games.
const PLAYERS: u64 = questions::GAMES + 1;

/// Decided positions in which some move throws the result away. Draw it once and score any number
/// of players: it no longer needs its table.
#[derive(Clone, Debug, PartialEq)]
pub struct TestSet {
    rules: Rules,
    seed: u64,
    questions: Vec<Question>,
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
            return Err(Error::Setup(format!(
                "no game of the baseline reached a position of up to {} seeds where a move matters; \
                 solve a table with more seeds",
                table.seeds()
            )));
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
        let request = Request::until(stop);
        let batch = Company::batch(&[contender.company()]);
        let mut accuracy = Accuracy::default();
        for (question, pit) in self.ask(contender, batch, &request, observe)? {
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

    /// A caller's network gets a `batch` of questions at once, from one thread.
    fn ask(
        &self,
        contender: &Contender,
        batch: Option<usize>,
        request: &Request,
        observe: impl Fn() + Sync,
    ) -> Result<Vec<(&Question, Move)>, Error> {
        let (next, boards) = (AtomicUsize::new(0), batch.unwrap_or(1).min(self.positions()));
        let work = || {
            let mut team = Team::new(contender, &self.rules, boards, false)?;
            let mut answers = Vec::new();
            while let first = next.fetch_add(boards, Ordering::Relaxed)
                && first < self.positions()
            {
                let questions = self.questions[first..].iter().take(boards);
                let game = |question: &Question| Game::from_position(self.rules, question.position);
                let games = questions.clone().map(game).collect::<Result<Vec<_>, _>>()?;
                let chances = (first as u64..).map(|index| stream(self.seed, &[PLAYERS, index]));
                let moves =
                    team.start_and_choose(&Vec::from_iter(games.iter().zip(chances)), request)?;
                if request.is_stopped() {
                    break;
                }
                answers.extend(questions.zip(moves).inspect(|_| observe()));
            }
            Ok(answers)
        };
        let give_up = |_: &Error| next.store(self.positions(), Ordering::Relaxed);
        let free = rayon::current_num_threads() / contender.threads();
        let threads = if batch.is_some() { 1 } else { free.clamp(1, self.positions()) };
        let answers = (0..threads).into_par_iter().map(|_| work().inspect_err(give_up));
        Ok(answers.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

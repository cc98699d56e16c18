//! Shares a range of games among the threads.
//!
//! Each thread has a batch of games, and plays a few moves of it as one task. Between tasks the
//! batch is refilled, or evened out with the others, and the thread is free to take other work.

use std::convert::Infallible;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, MutexGuard};

use awale_search::{BatchEvaluator, search_many};
use rayon::Scope;

use super::episode::{Episode, Played};
use super::setup::SelfPlay;
use crate::Error;

/// Few enough that a learner, whose thread may take such a task while it waits, is not held up.
const MOVES_PER_TASK: usize = 2;

/// How far some self-play has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The games that are finished.
    pub games: u64,
    /// The positions searched, in those and in the games under way.
    pub positions: u64,
}

/// Asked before each move and during long searches. A break ends the round.
pub(super) type Watch<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Games to be played, of each of which a `T` is kept.
pub(super) struct Round<'a, T> {
    play: &'a SelfPlay,
    most_at_once: usize,
    watch: Watch<'a>,
    keep: fn(Played) -> T,
    pool: Mutex<Pool<T>>,
}

/// The games that no batch holds.
struct Pool<T> {
    unstarted: Range<u64>,
    /// Games that a batch gave up, for one that has fewer.
    waiting: Vec<Episode>,
    finished: Vec<(u64, T)>,
    /// The games that are not finished, wherever they are.
    open: u64,
    /// The batches that still have a task.
    batches: u64,
    positions: u64,
    is_stopped: bool,
}

impl<'a, T: Send> Round<'a, T> {
    pub fn new(
        play: &'a SelfPlay,
        numbers: Range<u64>,
        most_at_once: usize,
        watch: Watch<'a>,
        keep: fn(Played) -> T,
    ) -> Self {
        let pool = Mutex::new(Pool {
            open: numbers.end.saturating_sub(numbers.start),
            unstarted: numbers,
            waiting: Vec::new(),
            finished: Vec::new(),
            batches: 1,
            positions: 0,
            is_stopped: false,
        });
        Self { play, most_at_once, watch, keep, pool }
    }

    /// All the games, in order, played on rayon's threads.
    pub fn play<E>(self, evaluator: &E) -> Result<Vec<T>, Error>
    where
        E: BatchEvaluator<Error = Infallible> + Clone + Send + Sync,
    {
        let batches = self.pool().open.min(rayon::current_num_threads() as u64);
        self.pool().batches = batches;
        rayon::scope(|scope| {
            for _ in 0..batches {
                scope.spawn(|scope| self.task(scope, Vec::new(), evaluator.clone()));
            }
        });
        self.finish()
    }

    /// The same in one batch, on this thread.
    pub fn play_here<E>(self, evaluator: &mut E) -> Result<Vec<T>, Error>
    where
        E: BatchEvaluator<Error: Into<Box<dyn std::error::Error + Send + Sync>>>,
    {
        let failed = |error: E::Error| Error::Source(error.into());
        let mut episodes = Vec::new();
        self.refill(&mut episodes);
        while !episodes.is_empty() && self.advance(&mut episodes, evaluator).map_err(failed)? {
            self.refill(&mut episodes);
        }
        self.finish()
    }

    fn finish(self) -> Result<Vec<T>, Error> {
        let Pool { open, mut finished, .. } = self.pool.into_inner().expect("no thread panicked");
        if open > 0 {
            return Err(Error::Interrupted);
        }
        finished.sort_unstable_by_key(|&(number, _)| number);
        Ok(finished.into_iter().map(|(_, game)| game).collect())
    }

    fn task<'s, E>(&'s self, scope: &Scope<'s>, mut episodes: Vec<Episode>, mut evaluator: E)
    where
        E: BatchEvaluator<Error = Infallible> + Send + 's,
    {
        self.refill(&mut episodes);
        if !episodes.is_empty()
            && (0..MOVES_PER_TASK).all(|_| self.advance(&mut episodes, &mut evaluator) == Ok(true))
        {
            scope.spawn(|scope| self.task(scope, episodes, evaluator));
        }
    }

    /// Gives a batch its share of the open games. One that is left empty is closed.
    fn refill(&self, episodes: &mut Vec<Episode>) {
        let mut pool = self.pool();
        let share = pool.open.div_ceil(pool.batches).min(self.most_at_once as u64) as usize;
        pool.waiting.extend(episodes.drain(share.min(episodes.len())..));
        let Pool { waiting, unstarted, .. } = &mut *pool;
        let start = |number| Episode::new(self.play, number);
        let free = std::iter::from_fn(|| waiting.pop()).chain(unstarted.map(start));
        episodes.extend(free.take(share - episodes.len()));
        pool.batches -= u64::from(episodes.is_empty());
    }

    /// Plays a move in each game, and says whether it could before being stopped.
    fn advance<E: BatchEvaluator>(
        &self,
        episodes: &mut Vec<Episode>,
        evaluator: &mut E,
    ) -> Result<bool, E::Error> {
        let (progress, mut stopped) = {
            let mut pool = self.pool();
            let (games, positions) = (pool.finished.len() as u64, pool.positions);
            pool.positions += episodes.len() as u64;
            (Progress { games, positions }, pool.is_stopped)
        };
        let mut should_stop = || {
            stopped = stopped || (self.watch)(progress).is_break();
            stopped
        };
        let mut decisions = Vec::new();
        if !should_stop() {
            let seats = episodes.iter_mut().map(|episode| episode.seat(self.play));
            decisions = search_many(seats, evaluator, should_stop)?;
        }
        if stopped {
            self.pool().is_stopped = true;
            return Ok(false);
        }
        let mut decisions = decisions.into_iter().map(|found| found.expect("the game goes on"));
        episodes.retain_mut(|episode| {
            let decision = decisions.next().expect("a decision for each game");
            let Some(played) = episode.advance(self.play, decision) else { return true };
            let kept = (self.keep)(played);
            let mut pool = self.pool();
            pool.open -= 1;
            pool.finished.push((episode.number, kept));
            false
        });
        Ok(true)
    }

    fn pool(&self) -> MutexGuard<'_, Pool<T>> {
        self.pool.lock().expect("no thread panicked")
    }
}

//! Pairs of games between two contenders, played in parallel and counted in order.

mod boards;
mod company;
mod openings;
mod pair;
mod summary;
mod tally;
mod team;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use awale_env::random::stream;
use awale_env::{Game, Rules, spec};
use rayon::prelude::*;

use self::boards::Boards;
pub(crate) use self::company::{Company, Lockstep};
use self::openings::Openings;
pub use self::pair::{Pair, record_of};
pub use self::summary::MatchSummary;
pub use self::tally::MatchResult;
use self::tally::Tally;
pub(crate) use self::team::Team;
use crate::{Contender, Error, Request};

/// The baselines that a player meets when no opponent is named, weakest first.
pub const LADDER: [&str; 6] = [
    "random",
    "greedy",
    "minimax:depth=2",
    "minimax:depth=4",
    "minimax:depth=6",
    "minimax:depth=8",
];

/// The first steps of the paths of a match's random streams.
const OPENINGS: u64 = 0;
const PLAYERS: u64 = 1;

/// The settings of a match. It repeats exactly, on any number of threads, unless a player is timed.
#[derive(Clone, Debug)]
pub struct Match {
    /// The rules in force.
    pub rules: Rules,
    /// The games to play, rounded up to whole pairs.
    pub games: u64,
    /// Decides the openings and the players' chance.
    pub seed: u64,
    /// Random plies before the players take over. More are used if these give too few openings,
    /// but with none every game is from the start.
    pub opening_plies: u32,
    /// Openings in place of random ones, used in order and then from the first again.
    pub openings: Arc<[Game]>,
    /// Setting this, from any thread, ends the match with the pairs finished so far.
    pub stop: Arc<AtomicBool>,
}

impl Match {
    /// The most games in a match.
    pub const MAX_GAMES: u64 = 2_000_000;
    /// The most opening plies that can be asked for.
    pub const MAX_OPENING_PLIES: u32 = 100;

    /// A match with seed 0 and openings of four plies.
    pub fn new(rules: Rules, games: u64) -> Self {
        Self {
            rules,
            games,
            seed: 0,
            opening_plies: 4,
            openings: Arc::default(),
            stop: Arc::default(),
        }
    }

    /// Whether `stop` is set.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Plays the match on rayon's threads.
    ///
    /// `observe` sees each pair in order, once it has been counted, and can end the match there.
    pub fn play(
        &self,
        first: &Contender,
        second: &Contender,
        observe: impl FnMut(&Pair) -> ControlFlow<()> + Send,
    ) -> Result<MatchResult, Error> {
        spec::number("games", &self.games.to_string(), 1..=Self::MAX_GAMES)?;
        spec::number(
            "opening plies",
            &self.opening_plies.to_string(),
            0..=Self::MAX_OPENING_PLIES,
        )?;
        let (pairs, rng) = (self.games.div_ceil(2) as usize, &mut stream(self.seed, &[OPENINGS]));
        let openings = Openings::new(self, pairs, rng)?;

        let tally = Mutex::new(Tally::new(observe));
        let (next, over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let request = Request { stop: Some(Arc::clone(&self.stop)), ..Request::default() };
        let is_over = || over.load(Ordering::Relaxed) || request.is_stopped();
        let companies = [first, second].map(|contender| contender.company(&self.rules));
        let batch = Company::batch(&companies);
        // A player with several threads must not have to share its cores.
        let free = rayon::current_num_threads() / first.threads().max(second.threads());
        let threads = if batch.is_some() { 1 } else { free.clamp(1, pairs) };
        // With several turns of the boards for each thread, they finish together.
        let on_each_thread = || Company::boards(&companies).min(pairs / (4 * threads)).max(1);
        let count = batch.map_or_else(on_each_thread, |batch| batch.min(pairs));
        let work = || {
            let mut boards = Boards::new(self, [first, second], count, batch.is_some())?;
            loop {
                while boards.has_room()
                    && let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < pairs
                {
                    boards.start(index, openings.get(index));
                }
                if boards.is_empty() || is_over() {
                    return Ok(());
                }
                for pair in boards.advance(&request, is_over)? {
                    if tally.lock().expect("no observer panicked").add(pair).is_break() {
                        over.store(true, Ordering::Relaxed);
                    }
                }
            }
        };
        (0..threads).into_par_iter().try_for_each(|_| {
            work().inspect_err(|_: &Error| over.store(true, Ordering::Relaxed))
        })?;
        let result = tally.into_inner().expect("no observer panicked").finish();
        Ok(MatchResult { opening_plies: openings.random_plies(), ..result })
    }
}

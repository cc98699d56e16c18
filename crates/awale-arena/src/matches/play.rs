//! A match's settings, and the threads that play it.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use awale_env::record::Numbering;
use awale_env::{Game, Move, Rules, spec};
use rayon::prelude::*;

use super::boards::Boards;
use super::openings;
use super::tally::Tally;
use crate::players::Company;
use crate::{Contender, Error, MatchResult, MatchSummary, Pair, Request, Sprt, SprtVerdict};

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
        let (openings, stop) = (Arc::default(), Arc::default());
        Self { rules, games, seed: 0, opening_plies: 4, openings, stop }
    }

    /// The games of a match whose user names no number. A test mostly ends long before its own.
    pub fn default_games(sprt: Option<Sprt>) -> u64 {
        if sprt.is_some() { 100_000 } else { 100 }
    }

    /// Takes each game of a file as an opening, as far as the match needs them, and gives what the
    /// user should be told.
    pub fn read_openings(
        &mut self,
        path: &Path,
        numbering: Option<Numbering>,
    ) -> Result<Vec<String>, Error> {
        let most = self.games.div_ceil(2).max(1);
        let (openings, warnings) = openings::read(path, self.rules, numbering, most)?;
        self.openings = openings.into();
        Ok(warnings)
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
        let plies = self.opening_plies;
        spec::number("opening plies", &plies.to_string(), 0..=Self::MAX_OPENING_PLIES)?;
        let (rules, pairs) = (self.rules, self.games.div_ceil(2) as usize);
        if self.openings.iter().any(|game| *game.rules() != rules || game.end().is_some()) {
            let wrong = format!("an opening must be a game of `{rules}` that is not over");
            return Err(Error::Setup(wrong));
        }
        let is_random = self.openings.is_empty() && plies > 0;
        let random =
            if is_random { openings::draw(rules, pairs, plies, self.seed)? } else { Vec::new() };

        let tally = Mutex::new(Tally::new(observe));
        let (next, over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let request = Request::until(&self.stop);
        let is_over = || over.load(Ordering::Relaxed) || request.is_stopped();
        let companies = [first, second].map(Contender::company);
        let batch = Company::batch(&companies);
        // A player with several threads must not have to share its cores.
        let free = rayon::current_num_threads() / first.threads().max(second.threads());
        let threads = if batch.is_some() { 1 } else { free.clamp(1, pairs) };
        // With several turns of the boards for each thread, they finish together.
        let on_each_thread = || Company::boards(&companies).min(pairs / (4 * threads)).max(1);
        let count = batch.map_or_else(on_each_thread, |batch| batch.min(pairs));
        let work = || {
            let mut boards =
                Boards::new([first, second], &rules, self.seed, count, batch.is_some())?;
            loop {
                while boards.has_room()
                    && let index = next.fetch_add(1, Ordering::Relaxed)
                    && index < pairs
                {
                    boards.start(index, self.opening(index, &random));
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
        let opening_plies = random.first().map_or(0, |opening| opening.len() as u32);
        Ok(MatchResult { opening_plies, ..result })
    }

    /// Plays as [`Match::play`] does, and ends as soon as `sprt` decides.
    ///
    /// `observe` sees each pair in order, with what the test makes of those so far.
    pub fn measure(
        &self,
        [player, opponent]: [&Contender; 2],
        sprt: Option<Sprt>,
        mut observe: impl FnMut(&Pair, Option<SprtVerdict>) + Send,
    ) -> Result<MatchSummary, Error> {
        let mut verdict = None;
        let result = self.play(player, opponent, |pair| {
            verdict = sprt.map(|sprt| sprt.verdict(&pair.so_far));
            observe(pair, verdict);
            match verdict.and_then(|verdict| verdict.accepted) {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        })?;
        Ok(MatchSummary { opponent: opponent.name().to_owned(), result, sprt: verdict })
    }

    /// Where a pair starts. A match that has its own openings has no `random` ones.
    fn opening(&self, pair: usize, random: &[Vec<Move>]) -> Game {
        if let Some(index) = pair.checked_rem(self.openings.len()) {
            return self.openings[index].clone();
        }
        let mut game = Game::new(self.rules);
        for &pit in random.get(pair).into_iter().flatten() {
            game.play(pit).expect("a legal move");
        }
        game
    }
}

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;

use awale_env::{Outcome, Side, Winner};

use super::pair::{Pair, SIDES};
use super::result::MatchResult;
use crate::stats::Counter;

/// Counts pairs in the order of their numbers, whatever order they finish in.
pub(super) struct Tally<F> {
    result: MatchResult,
    waiting: BTreeMap<usize, Pair>,
    seen: HashSet<u64>,
    /// Of the first contender's points, and of South's.
    counters: [Counter; 2],
    observe: F,
    flow: ControlFlow<()>,
}

impl<F: FnMut(&Pair) -> ControlFlow<()>> Tally<F> {
    pub fn new(observe: F) -> Self {
        let (result, waiting, seen, counters) = Default::default();
        Self { result, waiting, seen, counters, observe, flow: ControlFlow::Continue(()) }
    }

    pub fn add(&mut self, pair: Pair) -> ControlFlow<()> {
        self.waiting.insert(pair.index, pair);
        while self.flow.is_continue()
            && let Some(pair) = self.waiting.remove(&(self.result.pentanomial.pairs() as usize))
        {
            self.count(pair);
        }
        self.flow
    }

    /// Counts also the pairs that were waiting for one that a stop cut short.
    pub fn finish(mut self) -> MatchResult {
        while self.flow.is_continue()
            && let Some((_, pair)) = self.waiting.pop_first()
        {
            self.count(pair);
        }
        self.result
    }

    fn count(&mut self, mut pair: Pair) {
        let (result, hasher) = (&mut self.result, BuildHasherDefault::<DefaultHasher>::new());
        let hashes =
            pair.games.each_ref().map(|game| hasher.hash_one((game.start(), game.moves())));
        for (leg, winner) in pair.winners().into_iter().enumerate() {
            let (game, outcome) = (&pair.games[leg], pair.outcomes[leg]);
            let is_forfeit = pair.forfeits[leg].is_some();
            result.forfeits += u64::from(is_forfeit && outcome == Outcome::Loss);
            result.opponent_forfeits += u64::from(is_forfeit && outcome == Outcome::Win);
            match outcome {
                Outcome::Win => result.wins += 1,
                Outcome::Draw => result.draws += 1,
                Outcome::Loss => result.losses += 1,
            }
            result.wins_by_side[0] += u64::from(winner == Winner::South);
            result.wins_by_side[1] += u64::from(winner == Winner::North);
            result.plies += game.moves().len() as u64;
            result.lead += i64::from(game.position().lead_of(SIDES[leg]));
            result.distinct_games += u64::from(self.seen.insert(hashes[leg]));
        }
        let opening = pair.games[0].positions()[pair.opening_plies];
        let games = hasher.hash_one(hashes);
        let bin = |[first, second]: [Outcome; 2]| (first as i32 + second as i32 + 2) as usize;
        let for_south = pair.winners().map(|winner| winner.outcome_for(Side::South));
        result.pentanomial = self.counters[0].add(bin(pair.outcomes), opening, games);
        result.for_south = self.counters[1].add(bin(for_south), opening, games);
        pair.so_far = result.pentanomial;
        self.flow = (self.observe)(&pair);
    }
}

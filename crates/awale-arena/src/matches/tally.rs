use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;

use awale_env::{Outcome, Side, Winner};

use super::pair::{Pair, SIDES};
use crate::Pentanomial;
use crate::stats::Counter;

/// A match's totals, for its first contender.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchResult {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games that differ from all earlier ones in some move.
    pub distinct_games: u64,
    /// The pairs by their points.
    pub pentanomial: Pentanomial,
    /// Those of the losses that were forfeits.
    pub forfeits: u64,
    /// Those of the wins that were forfeits.
    pub opponent_forfeits: u64,
    /// The pairs by South's points.
    pub for_south: Pentanomial,
    /// The games that South won, and that North won.
    pub wins_by_side: [u64; 2],
    /// The plies of all games, with their openings.
    pub plies: u64,
    /// The sum of its leads in seeds, where the games ended.
    pub lead: i64,
    /// The plies of the random openings, which can be more than were asked for.
    pub opening_plies: u32,
}

impl MatchResult {
    /// The same totals, for the second contender.
    pub fn reversed(&self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            pentanomial: self.pentanomial.reversed(),
            forfeits: self.opponent_forfeits,
            opponent_forfeits: self.forfeits,
            lead: -self.lead,
            ..*self
        }
    }
}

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
            let (game, is_forfeit, outcome) =
                (&pair.games[leg], pair.forfeits[leg].is_some(), pair.outcomes[leg]);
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
            let store = |side| i64::from(game.position().store(side));
            result.lead += store(SIDES[leg]) - store(SIDES[leg].opponent());
            result.distinct_games += u64::from(self.seen.insert(hashes[leg]));
        }
        let (opening, games) =
            (pair.games[0].positions()[pair.opening_plies], hasher.hash_one(hashes));
        let bin = |outcomes: [Outcome; 2]| {
            outcomes.iter().map(|&outcome| (outcome as i32 + 1) as usize).sum()
        };
        let for_south = pair.winners().map(|winner| winner.outcome_for(Side::South));
        result.pentanomial = self.counters[0].add(bin(pair.outcomes), opening, games);
        result.for_south = self.counters[1].add(bin(for_south), opening, games);
        pair.so_far = result.pentanomial;
        self.flow = (self.observe)(&pair);
    }
}

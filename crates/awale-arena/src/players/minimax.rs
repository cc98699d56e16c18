//! The alpha-beta player.

use std::cell::RefCell;
use std::sync::Arc;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Side};
use awale_search::{Endgames, Minimax, Score, Variation};

use crate::scale::value_of_lead;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, Request};

thread_local! {
    /// A search keeps nothing for the next, so the players of many boards share its 2 MB.
    static SEARCH: RefCell<Minimax> = RefCell::new(Minimax::new());
}

pub struct MinimaxPlayer {
    budget: Budget,
    endgames: Option<Arc<dyn Endgames>>,
    rng: Stream,
}

impl MinimaxPlayer {
    pub fn new(budget: Budget, endgames: Option<Arc<dyn Endgames>>) -> Self {
        Self { budget, endgames, rng: stream(0, &[]) }
    }
}

impl Player for MinimaxPlayer {
    fn start_game(&mut self, _: Side, rng: Stream) {
        self.rng = rng;
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        let budget = request.budget_or(self.budget);
        let (time_is_up, mut reporter) = (request.timer(budget), request.reporter());
        let stop = |found: &Variation| {
            reporter.offer(|| Some(describe(game, found.clone())));
            budget.nodes.is_some_and(|most| found.nodes >= most) || time_is_up()
        };
        let depth = budget.depth.unwrap_or(Minimax::MAX_DEPTH);
        let found = SEARCH.with_borrow_mut(|search| {
            search.score_every_move(request.wants_every_move());
            search.restrict_root(request.moves_in(game));
            search.set_endgames(self.endgames.clone());
            let found = search.search(game, depth, &mut self.rng, stop);
            // The thread must not keep the table's file open.
            search.set_endgames(None);
            found.ok_or(Error::GameOver)
        })?;
        Ok(describe(game, found))
    }
}

fn describe(game: &Game, found: Variation) -> Analysis {
    let value = |score: Score| match score.forced() {
        Some(outcome) => outcome.value(),
        None => value_of_lead(score.lead() as f32, game.rules()),
    };
    let view = |(&(pit, score), line)| MoveAnalysis {
        line,
        ..MoveAnalysis::new(game, pit, value(score), score.forced())
    };
    let mut moves: Vec<MoveAnalysis> = found.moves.iter().zip(found.lines).map(view).collect();
    moves.sort_by_key(|analysis| analysis.pit);
    Analysis {
        best: found.best,
        value: Some(value(found.score)),
        draw: None,
        lead: Some(found.score.lead() as f32),
        proof: found.score.forced(),
        // It stops at the first depth that forces the result.
        plies_to_end: found.score.forced().map(|_| found.depth),
        line: found.line,
        moves,
        depth: found.depth,
        nodes: found.nodes,
    }
}

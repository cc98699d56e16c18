//! The alpha-beta player.

use std::cell::RefCell;
use std::path::PathBuf;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Outcome, Rules, Side, spec};
use awale_search::{Minimax, Score, Variation};

use super::table::{Advice, TABLE_KEY, table_path};
use crate::analysis::scale::value_of_lead;
use crate::matches::Company;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request};

const DEFAULT_DEPTH: u32 = 6;
const OPTIONS: &[&str] = &["depth", "ms", "tc", TABLE_KEY];

thread_local! {
    /// A search keeps nothing for the next, so the players of many boards share its 2 MB.
    static SEARCH: RefCell<Minimax> = RefCell::new(Minimax::new());
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MinimaxOptions {
    pub budget: Budget,
    pub table: Option<PathBuf>,
}

impl MinimaxOptions {
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), awale_env::Error> {
        match key.to_ascii_lowercase().as_str() {
            "depth" => self.budget.depth = Some(spec::number(key, value, 1..=Minimax::MAX_DEPTH)?),
            key if self.budget.set_time(key, value)? => {}
            TABLE_KEY => self.table = Some(table_path(value)?),
            _ => return Err(spec::unknown("option of minimax", key, OPTIONS)),
        }
        Ok(())
    }

    pub fn open(&self) -> Result<MinimaxFactory, Error> {
        let mut budget = self.budget;
        if budget == Budget::default() {
            budget.depth = Some(DEFAULT_DEPTH);
        }
        Ok(MinimaxFactory { budget, table: Advice::open(self.table.as_deref())? })
    }
}

pub(crate) struct MinimaxFactory {
    budget: Budget,
    table: Advice,
}

impl PlayerFactory for MinimaxFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let (table, rng) = (self.table.clone(), stream(0, &[]));
        self.table.advise(MinimaxPlayer { budget: self.budget, table, rng }, rules)
    }

    fn company(&self, _: &Rules) -> Company {
        match self.budget {
            _ if self.budget.time_for_move().is_some() => Company::Alone,
            Budget { depth: Some(..=6), .. } => Company::Any,
            _ => Company::Slow { simulations: 0 },
        }
    }

    fn required_rules(&self) -> Option<Rules> {
        self.table.rules()
    }
}

struct MinimaxPlayer {
    budget: Budget,
    table: Advice,
    rng: Stream,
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
            search.score_every_move(request.every_move || request.equal_shares || request.lines);
            search.restrict_root(request.moves_in(game));
            search.set_endgames(self.table.endgames());
            let found = search.search(game, depth, &mut self.rng, stop);
            // The thread must not keep the table's file open.
            search.set_endgames(None);
            found.ok_or(Error::GameOver)
        })?;
        Ok(describe(game, found))
    }
}

fn describe(game: &Game, found: Variation) -> Analysis {
    let value = |score: Score| {
        score
            .forced()
            .map_or_else(|| value_of_lead(score.lead() as f32, game.rules()), Outcome::value)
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

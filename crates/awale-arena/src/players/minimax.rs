//! The alpha-beta player.

use std::cell::RefCell;
use std::path::PathBuf;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Outcome, Rules, Side, spec};
use awale_search::{Minimax, Score};

use super::table::{Advice, TABLE_KEY, table_path};
use super::think_time;
use crate::matches::Company;
use crate::scale::value_of_lead;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request};

const DEFAULT_DEPTH: u32 = 6;
const OPTIONS: &[&str] = &["depth", "ms", TABLE_KEY];

thread_local! {
    /// A search keeps nothing for the next, so the players of many boards share its 2 MB.
    static SEARCH: RefCell<Minimax> = RefCell::new(Minimax::new());
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MinimaxOptions {
    budget: Budget,
    pub table: Option<PathBuf>,
}

impl MinimaxOptions {
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), awale_env::Error> {
        match key.to_ascii_lowercase().as_str() {
            "depth" => self.budget.depth = Some(spec::number(key, value, 1..=Minimax::MAX_DEPTH)?),
            "ms" => self.budget.time = Some(think_time(key, value)?),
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
            Budget { time: Some(_), .. } => Company::Alone,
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
        let budget = request.budget.unwrap_or(self.budget);
        let time_is_up = request.timer(budget.time);
        let stop = |nodes| budget.nodes.is_some_and(|most| nodes >= most) || time_is_up();
        let depth = budget.depth.unwrap_or(Minimax::MAX_DEPTH);
        let found = SEARCH.with_borrow_mut(|search| {
            search.score_every_move(request.every_move || request.equal_shares);
            search.restrict_root(request.moves_in(game));
            search.set_endgames(self.table.endgames());
            let found = search.search(game, depth, &mut self.rng, stop);
            // The thread must not keep the table's file open.
            search.set_endgames(None);
            found.ok_or(Error::GameOver)
        })?;

        let value = |score: Score| {
            score
                .forced()
                .map_or_else(|| value_of_lead(score.lead() as f32, game.rules()), Outcome::value)
        };
        let describe = |&(pit, score)| MoveAnalysis::new(game, pit, value(score), score.forced());
        let mut moves: Vec<MoveAnalysis> = found.moves.iter().map(describe).collect();
        moves.sort_by_key(|analysis| analysis.pit);
        Ok(Analysis {
            best: found.best,
            value: value(found.score),
            draw: None,
            lead: Some(found.score.lead() as f32),
            proof: found.score.forced(),
            line: found.line,
            moves,
            depth: found.depth,
            nodes: found.nodes,
        })
    }
}

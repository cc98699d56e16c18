//! The alpha-beta player.

use awale_env::random::{Stream, stream};
use awale_env::{Game, Outcome, Rules, Side, spec};
use awale_search::{Minimax, Score};

use super::table::TableOption;
use super::think_time;
use crate::scale::value_of_lead;
use crate::{Analysis, Budget, Error, MoveAnalysis, Player, PlayerFactory, Request};

const DEFAULT_DEPTH: u32 = 6;
const OPTIONS: &[&str] = &["depth", "ms", TableOption::KEY];

pub(crate) struct MinimaxFactory {
    budget: Budget,
    table: TableOption,
}

impl MinimaxFactory {
    pub fn new(options: &[(&str, &str)]) -> Result<Self, Error> {
        let mut budget = Budget::default();
        for &(key, value) in options {
            match key.to_ascii_lowercase().as_str() {
                "depth" => budget.depth = Some(spec::number(key, value, 1..=Minimax::MAX_DEPTH)?),
                "ms" => budget.time = Some(think_time(key, value)?),
                TableOption::KEY => {}
                _ => return Err(spec::unknown("option of minimax", key, OPTIONS).into()),
            }
        }
        if budget == Budget::default() {
            budget.depth = Some(DEFAULT_DEPTH);
        }
        Ok(Self { budget, table: TableOption::open(options)? })
    }
}

impl PlayerFactory for MinimaxFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        let (mut search, rng) = (Minimax::new(), stream(0, &[]));
        search.set_endgames(self.table.endgames());
        self.table.advise(MinimaxPlayer { budget: self.budget, search, rng }, rules)
    }

    fn required_rules(&self) -> Option<Rules> {
        self.table.rules()
    }
}

struct MinimaxPlayer {
    budget: Budget,
    search: Minimax,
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
        self.search.score_every_move(request.every_move);
        let found = self.search.search(game, depth, &mut self.rng, stop).ok_or(Error::GameOver)?;

        let value = |score: Score| {
            score
                .forced()
                .map_or_else(|| value_of_lead(score.lead() as f32, game.rules()), Outcome::value)
        };
        let prior = 1.0 / game.legal_moves().len() as f32;
        let describe = |&(pit, score)| MoveAnalysis {
            pit,
            prior,
            visits: 0,
            value: value(score),
            proof: score.forced(),
        };
        let mut moves: Vec<MoveAnalysis> = found.moves.iter().map(describe).collect();
        moves.sort_by_key(|analysis| analysis.pit);
        Ok(Analysis {
            best: found.best,
            value: value(found.score),
            lead: Some(found.score.lead() as f32),
            proof: found.score.forced(),
            line: found.line,
            moves,
            depth: found.depth,
            nodes: found.nodes,
        })
    }
}

//! Alpha-beta on the difference of the stores.

mod score;
mod transpositions;

use std::cmp::Reverse;
use std::sync::Arc;

use awale_env::{Game, Move, Moves, Position, ROW, SHORTEST_CYCLE, Status};
use rand::Rng;
use rand::seq::SliceRandom;

use self::score::INFINITY;
pub use self::score::Score;
use self::transpositions::{Entry, Transpositions};
use crate::Endgames;

/// Nodes between two calls of the `stop` function: some tens of microseconds.
const POLL_INTERVAL: u64 = 2048;
/// The same with endgames, where one node can cost a probe for each position since the last capture.
const ENDGAMES_POLL_INTERVAL: u64 = 64;

/// The result of the deepest search that finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// The best move.
    pub best: Move,
    /// Its score.
    pub score: Score,
    /// The line expected, beginning with `best`. It can be shorter than `depth`.
    pub line: Vec<Move>,
    /// The moves whose exact score is known, best first. See [`Minimax::score_every_move`].
    pub moves: Vec<(Move, Score)>,
    /// The line of each of those.
    pub lines: Vec<Vec<Move>>,
    /// Plies searched.
    pub depth: u32,
    /// Positions visited, at all depths.
    pub nodes: u64,
}

/// Alpha-beta with iterative deepening, move ordering and a transposition table.
///
/// Its score is exactly that of plain minimax to the same depth, repetitions included.
#[derive(Clone, Debug, Default)]
pub struct Minimax {
    table: Transpositions,
    every_move: bool,
    /// The moves that the root leaves out.
    barred: Moves,
    endgames: Option<Arc<dyn Endgames>>,
}

impl Minimax {
    /// The deepest search, in plies.
    pub const MAX_DEPTH: u32 = 128;

    /// A search that scores only the best move.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to find the exact score of every move at the root, which is slower.
    pub fn score_every_move(&mut self, every_move: bool) {
        self.every_move = every_move;
    }

    /// Makes later searches choose among `moves`, of which one at least must be legal.
    /// [`Moves::ALL`] lifts the restriction.
    pub fn restrict_root(&mut self, moves: Moves) {
        self.barred = Moves::from_bits(!moves.bits());
    }

    /// Scores a position whose result `endgames` proves as a finished game.
    pub fn set_endgames(&mut self, endgames: Option<Arc<dyn Endgames>>) {
        self.endgames = endgames;
    }

    /// Searches ever deeper, up to `depth` plies, unless the game is over.
    ///
    /// `stop` is called often with what it has found so far, and ends the search by returning true.
    /// The first ply is always finished. `rng` chooses among moves of equal score.
    pub fn search(
        &mut self,
        game: &Game,
        depth: u32,
        rng: &mut impl Rng,
        mut stop: impl FnMut(&Variation) -> bool,
    ) -> Option<Variation> {
        let open = game.legal_moves().iter().filter(|&pit| !self.barred.contains(pit));
        let mut order: Vec<Move> = open.collect();
        order.shuffle(rng);
        self.table.clear();
        let interval = if self.endgames.is_some() { ENDGAMES_POLL_INTERVAL } else { POLL_INTERVAL };
        let mut walk = Walk {
            game,
            table: &mut self.table,
            endgames: self.endgames.as_deref().map(|known| (known, known.reach(game.rules()))),
            stop: &mut stop,
            finished: None,
            poll_mask: interval - 1,
            path: Vec::new(),
            nodes: 0,
            horizons: 0,
        };

        for depth in 1..=depth.clamp(1, Self::MAX_DEPTH) {
            let horizons = walk.horizons;
            let Some(moves) = walk.root(&order, depth, self.every_move) else { break };
            let &(best, score) = moves.first()?;
            order.sort_by_key(|&pit| pit != best);
            let lines = Vec::from_iter(moves.iter().map(|&(pit, _)| walk.line(pit, depth)));
            let line = lines[0].clone();
            walk.finished = Some(Variation { best, score, line, moves, lines, depth, nodes: 0 });
            if score.forced().is_some() || walk.horizons == horizons {
                break;
            }
        }
        walk.finished.map(|variation| Variation { nodes: walk.nodes, ..variation })
    }
}

/// One search under way. Its methods give `None` once it has been stopped.
struct Walk<'a> {
    game: &'a Game,
    table: &'a mut Transpositions,
    /// With their reach under the game's rules.
    endgames: Option<(&'a dyn Endgames, u8)>,
    stop: &'a mut dyn FnMut(&Variation) -> bool,
    finished: Option<Variation>,
    /// One less than the nodes between two calls of `stop`, which are a power of two.
    poll_mask: u64,
    /// The positions after the root and before the current one.
    path: Vec<Position>,
    nodes: u64,
    /// How often a line was cut short by the depth. If never, searching deeper is pointless.
    horizons: u64,
}

impl Walk<'_> {
    /// The moves whose exact score was found, best first.
    fn root(&mut self, order: &[Move], depth: u32, every_move: bool) -> Option<Vec<(Move, Score)>> {
        let mut scored = Vec::new();
        let mut alpha = -INFINITY;
        for &pit in order {
            let next = self.game.rules().apply(self.game.position(), pit);
            let score = -self.visit(next, depth - 1, -INFINITY, -alpha)?;
            if score > alpha {
                scored.push((pit, Score(score)));
                alpha = if every_move { alpha } else { score };
            }
        }
        scored.sort_by_key(|&(_, score)| Reverse(score));
        Some(scored)
    }

    #[cold]
    fn is_stopped(&mut self) -> bool {
        let Some(finished) = &mut self.finished else { return false };
        finished.nodes = self.nodes;
        (self.stop)(finished)
    }

    #[inline(always)]
    fn visit(&mut self, position: Position, depth: u32, alpha: i16, beta: i16) -> Option<i16> {
        self.nodes += 1;
        if self.nodes & self.poll_mask == 0 && self.is_stopped() {
            return None;
        }
        let rules = self.game.rules();
        let repeated = || self.game.has_seen(position) || self.reachable(0).contains(&position);
        match rules.status(position, repeated) {
            Status::Over(end) => Some(Score::finished(rules.settle(position, end).lead(), depth)),
            Status::Playing(_) if let Some(lead) = self.look_up(position) => {
                Some(Score::finished(lead, depth))
            }
            Status::Playing(_) if depth == 0 => {
                self.horizons += 1;
                Some(position.lead() as i16)
            }
            Status::Playing(moves) => self.branch(position, moves, depth, alpha, beta),
        }
    }

    #[inline(always)]
    fn endgames_for(&self, position: Position) -> Option<&dyn Endgames> {
        self.endgames.filter(|&(_, reach)| position.seeds_in_play() <= reach).map(|(all, _)| all)
    }

    #[inline(always)]
    fn look_up(&self, position: Position) -> Option<i32> {
        let endgames = self.endgames_for(position)?;
        let mut earlier = self.game.positions().iter().chain(&self.path).rev().copied();
        endgames.final_lead(position, &mut earlier)
    }

    /// The part of the path that is far enough back to be repeated within `depth` more plies.
    #[inline(always)]
    fn reachable(&self, depth: u32) -> &[Position] {
        let too_near = (SHORTEST_CYCLE - 1).saturating_sub(depth as usize);
        &self.path[..self.path.len().saturating_sub(too_near)]
    }

    /// A stored score holds only for the same depth and the same positions open to repetition.
    fn context(&self, position: Position, depth: u32) -> u64 {
        let since_capture =
            |earlier: &&Position| earlier.seeds_in_play() == position.seeds_in_play();
        // A proof from the endgames looks past the horizon, where all of the path can come back.
        let looks_up = self.endgames_for(position).is_some();
        let path = if looks_up { &self.path } else { self.reachable(depth) };
        let open = path.iter().rev().take_while(since_capture);
        open.fold(depth.into(), |hash, earlier| hash ^ earlier.key())
    }

    fn branch(
        &mut self,
        position: Position,
        moves: Moves,
        depth: u32,
        alpha: i16,
        beta: i16,
    ) -> Option<i16> {
        // One ply from the horizon, searching costs less than looking up.
        let context = (depth > 1).then(|| self.context(position, depth));
        let known = context.and_then(|_| self.table.get(position));
        if let Some(entry) = known.filter(|entry| Some(entry.context) == context) {
            let settled = entry.lower >= beta || entry.lower == entry.upper;
            if settled || entry.upper <= alpha {
                self.horizons += u64::from(entry.met_horizon);
                return Some(if settled { entry.lower } else { entry.upper });
            }
        }

        // The move that was best last time goes first, then the largest captures.
        let mut children = [position; ROW];
        let mut ranks = [0u16; ROW];
        for pit in moves.iter() {
            let next = self.game.rules().apply(position, pit);
            let hinted = known.is_some_and(|entry| entry.best == pit);
            let merit = if hinted { 0xFF } else { u16::from(next.stores()[1]) + 1 };
            children[pit.index()] = next;
            ranks[pit.index()] = merit << 3 | pit.index() as u16;
        }

        let horizons = self.horizons;
        let (mut score, mut best) = (-INFINITY, 0);
        self.path.push(position);
        for _ in 0..moves.len() {
            let pit = usize::from(ranks.into_iter().fold(0, u16::max) & 7);
            ranks[pit] = 0;
            let reply = -self.visit(children[pit], depth - 1, -beta, -alpha.max(score))?;
            if reply > score {
                (score, best) = (reply, pit);
            }
            if score >= beta {
                break;
            }
        }
        self.path.pop();

        if let (Some(context), Some(best)) = (context, Move::new(best)) {
            let lower = if score > alpha { score } else { -INFINITY };
            let upper = if score < beta { score } else { INFINITY };
            let met_horizon = self.horizons > horizons;
            self.table.put(Entry { position, context, lower, upper, best, met_horizon });
        }
        Some(score)
    }

    /// Follows the table's best moves after `first`.
    fn line(&self, first: Move, depth: u32) -> Vec<Move> {
        let mut game = self.game.clone();
        let mut next = Some(first);
        let mut line = Vec::new();
        while let Some(pit) =
            next.filter(|&pit| line.len() < depth as usize && game.play(pit).is_ok())
        {
            line.push(pit);
            next = self.table.get(game.position()).map(|entry| entry.best);
        }
        line
    }
}

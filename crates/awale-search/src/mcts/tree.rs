//! A tree: how it follows a game, and what it finds at the end of a simulation's path.
//!
//! It is a tree and not a graph: each node has one path from the start of the game, so a
//! repetition, and every proof built on one, is exact.

use awale_env::{Game, Move, Moves, Outcome, Position, SHORTEST_CYCLE};

use super::arena::Arena;
use super::node::{Node, ROOT};
use super::paths::{Path, Step};
use super::referee::Referee;
use crate::Evaluation;
use crate::lanes::{Baseline, Lanes, Vectors};

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub nodes: Arena,
    pub referee: Referee,
    /// Whether the evaluator makes them.
    pub has_forecasts: bool,
    /// The only moves that the root may try.
    allowed: Moves,
    /// One over the temperature of the nodes' priors.
    pub logit_scale: f32,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            nodes: Arena::new(),
            referee: Referee::default(),
            has_forecasts: false,
            allowed: Moves::ALL,
            logit_scale: 1.0,
        }
    }

    /// Forgets the nodes if their priors have another temperature.
    pub fn set_prior_temperature(&mut self, temperature: f32) {
        let logit_scale =
            if temperature.is_nan() { 1.0 } else { temperature.clamp(0.1, 10.0).recip() };
        if std::mem::replace(&mut self.logit_scale, logit_scale) != logit_scale {
            self.nodes.clear();
        }
    }

    /// Forgets the nodes if the root was allowed other moves.
    pub fn restrict_root(&mut self, allowed: Moves) {
        if std::mem::replace(&mut self.allowed, allowed) != allowed {
            self.nodes.clear();
        }
    }

    /// A node's priors as the evaluator gave them, before the temperature.
    pub fn own_priors(&self, node: &Node) -> Lanes {
        node.priors.map(|prior| prior.powf(self.logit_scale.recip())).normalized(node.legal)
    }

    #[inline(always)]
    pub fn root(&self) -> &Node {
        &self.nodes[ROOT]
    }

    /// Makes the position of `game`, which goes on, the root, and keeps what is known below it. If
    /// nothing is, this gives the position, and [`Tree::plant`] must follow with its evaluation.
    pub fn advance_to(&mut self, game: &Game) -> Option<Position> {
        let plies = game.moves().get(self.referee.line.positions().len().saturating_sub(1)..);
        let plies = plies.filter(|plies| {
            self.nodes.root().is_some()
                && self.referee.rules == *game.rules()
                && (self.allowed == Moves::ALL || plies.is_empty())
                && self.referee.line.leads_to(game)
        });
        if plies.is_none() {
            self.referee.line.clear();
        }
        self.referee.line.follow(game);
        let mut promote = |pit: &Move| {
            let known = self.root().children[pit.index()] != ROOT;
            known.then(|| self.nodes.promote(pit.index())).is_some()
        };
        if plies.is_some_and(|plies| plies.iter().all(&mut promote)) {
            if plies.is_some_and(|plies| !plies.is_empty()) {
                self.prove_first_moves(game);
            }
            return None;
        }
        self.referee.rules = *game.rules();
        self.nodes.clear();
        Some(game.position())
    }

    /// Starts the tree from the evaluation of the game's position.
    pub fn plant(&mut self, game: &Game, evaluation: &Evaluation) {
        let allowed = Moves::from_bits(game.legal_moves().bits() & self.allowed.bits());
        let legal = if allowed.is_empty() { game.legal_moves() } else { allowed };
        let root = Node::new(Baseline, game.position(), legal, evaluation, self.logit_scale);
        self.has_forecasts = evaluation.forecast.is_some();
        self.nodes.insert(root);
        self.prove_first_moves(game);
    }

    /// However few the simulations, a move with a known result is never overlooked.
    fn prove_first_moves(&mut self, game: &Game) {
        for pit in self.root().legal.iter() {
            let next = game.rules().apply(game.position(), pit);
            if let Err(lead) = self.referee.judge(game, next, std::iter::empty(), || false) {
                self.nodes[ROOT].end_with(pit, lead);
            }
        }
    }

    /// Plays the last move of `path`. It gives the new position and its moves if that must be
    /// evaluated, and otherwise proves the move, and all that follows from it.
    #[inline(always)]
    pub fn explore(&mut self, game: &Game, path: Path) -> Option<(Position, Moves)> {
        let Step { node, pit, .. } = path.last();
        if self.nodes[node].is_proven(pit) {
            return None;
        }
        let position = self.referee.rules.apply(self.nodes[node].position, pit);
        let above =
            || path.upwards().take(path.len() - 1).map(|step| self.nodes[step.node].position);
        let is_on_path = || path.len() >= SHORTEST_CYCLE && above().any(|other| other == position);
        match self.referee.judge(game, position, above(), is_on_path) {
            Ok(legal) => return Some((position, legal)),
            Err(lead) => self.prove(path, lead),
        }
        None
    }

    /// Proves the last move of `path`, and each move above it that then leads to a proven node.
    fn prove(&mut self, path: Path, lead: i32) {
        let Step { node: mut below, pit, .. } = path.last();
        self.nodes[below].end_with(pit, lead);
        for Step { node, pit, .. } in path.upwards().skip(1) {
            let Some(outcome) = self.nodes[below].proof() else { return };
            self.nodes[node].prove(pit, -outcome);
            below = node;
        }
    }

    /// Adds the position that `step` leads to, and gives its value for the player who moved there.
    #[inline(always)]
    pub fn expand(
        &mut self,
        v: impl Vectors,
        step: Step,
        (position, legal): (Position, Moves),
        evaluation: &Evaluation,
    ) -> f32 {
        let node = Node::new(v, position, legal, evaluation, self.logit_scale);
        let value = -node.estimate;
        let id = self.nodes.insert(node);
        self.nodes[step.node].children[step.pit.index()] = id;
        value
    }

    /// The moves that the search expects below `node`. Where it is proven, the winner hurries and
    /// the loser holds out, so that the line is as long as the proof.
    pub fn line_below<'a>(&'a self, mut node: &'a Node) -> Vec<Move> {
        let mut line = Vec::new();
        while node.total_visits() > 0 && node.proof().is_none_or(|proof| proof == Outcome::Draw) {
            let pit = *line.push_mut(node.most_visited());
            match node.children[pit.index()] {
                ROOT => return line,
                child => node = &self.nodes[child],
            }
        }
        let lines = node.proof().into_iter().flat_map(|_| node.candidates().iter()).map(|pit| {
            let child = Some(node.children[pit.index()]).filter(|&child| child != ROOT);
            [vec![pit], child.map(|child| self.line_below(&self.nodes[child])).unwrap_or_default()]
                .concat()
        });
        let is_won = node.proof() == Some(Outcome::Win);
        let rest = if is_won { lines.min_by_key(Vec::len) } else { lines.max_by_key(Vec::len) };
        [line, rest.unwrap_or_default()].concat()
    }
}

//! A tree: how it follows a game, and what it finds at the end of a simulation's path.
//!
//! It is a tree and not a graph: each node has one path from the start of the game, so a
//! repetition, and every proof built on one, is exact.

use std::sync::Arc;

use awale_env::{Game, Move, Moves, Position, Rules, SHORTEST_CYCLE, Status};

use super::arena::{Arena, NodeId, ROOT};
use super::line::Line;
use super::node::Node;
use super::paths::{Path, Step};
use crate::lanes::{Baseline, Lanes, Vectors};
use crate::{Endgames, Evaluation};

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub nodes: Arena,
    pub endgames: Option<Arc<dyn Endgames>>,
    /// Whether the evaluator makes them.
    pub has_forecasts: bool,
    /// The only moves that the root may try.
    allowed: Moves,
    /// One over the temperature of the nodes' priors.
    logit_scale: f32,
    rules: Rules,
    line: Line,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            nodes: Arena::new(),
            endgames: None,
            has_forecasts: false,
            allowed: Moves::ALL,
            logit_scale: 1.0,
            rules: Rules::default(),
            line: Line::default(),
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
        let plies = game.moves().get(self.line.positions().len().saturating_sub(1)..);
        let plies = plies.filter(|plies| {
            self.nodes.root().is_some()
                && self.rules == *game.rules()
                && (self.allowed == Moves::ALL || plies.is_empty())
                && self.line.leads_to(game)
        });
        if plies.is_none() {
            self.line.clear();
        }
        self.line.follow(game);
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
        self.rules = *game.rules();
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
            let looked_up = || self.look_up(self.rules.apply(game.position(), pit), None);
            if let Some(lead) = self.immediate_end(game, pit).or_else(looked_up) {
                self.nodes[ROOT].end_with(pit, lead);
            }
        }
    }

    /// The mover's lead if `pit` ends the game at the root, or leaves it decided.
    #[inline(always)]
    pub fn immediate_end(&self, game: &Game, pit: Move) -> Option<i32> {
        let next = self.rules.apply(self.root().position, pit);
        self.moves_or_lead(next, || self.line.may_hold(next) && game.has_seen(next)).err()
    }

    /// The legal moves, or once the result is certain the lead of the player who moved to `position`.
    #[inline(always)]
    fn moves_or_lead(
        &self,
        position: Position,
        repeated: impl FnOnce() -> bool,
    ) -> Result<Moves, i32> {
        match self.rules.status(position, repeated) {
            Status::Over(end) => Err(-self.rules.settle(position, end).lead()),
            Status::Playing(_)
                if !self.rules.stop_at_majority() && position.decided().is_some() =>
            {
                Err(-position.lead())
            }
            Status::Playing(legal) => Ok(legal),
        }
    }

    /// The lead of the player who moved to `position`, if the endgames prove its sign. Without a
    /// `path`, that move was from the root.
    #[inline(always)]
    fn look_up(&self, position: Position, path: Option<Path>) -> Option<i32> {
        let endgames = self.endgames.as_ref()?;
        if position.seeds_in_play() > endgames.reach(&self.rules) {
            return None;
        }
        let below_root = path.into_iter().flat_map(Path::upwards).filter(|step| step.node != ROOT);
        let below_root = below_root.map(|step| self.nodes[step.node].position);
        let mut earlier = below_root.chain(self.line.positions().iter().rev().copied());
        endgames.final_lead(position, &mut earlier).map(|lead| -lead)
    }

    /// Plays the last move of `path`. It gives the new position and its moves if that must be
    /// evaluated, and otherwise proves the move, and all that follows from it. `may_pass` is false
    /// only for positions that are not on the path.
    #[inline(always)]
    pub fn explore(
        &mut self,
        game: &Game,
        path: Path,
        may_pass: impl FnOnce(Position) -> bool,
    ) -> Option<(Position, Moves)> {
        let Step { node, pit, .. } = path.last();
        if self.nodes[node].is_proven(pit) {
            return None;
        }
        let position = self.rules.apply(self.nodes[node].position, pit);
        let repeated = || {
            self.line.may_hold(position) && game.has_seen(position)
                || path.len() >= SHORTEST_CYCLE && may_pass(position) && self.passes(path, position)
        };
        let lead = match self.moves_or_lead(position, repeated) {
            Err(lead) => lead,
            Ok(legal) => match self.look_up(position, Some(path)) {
                Some(lead) => lead,
                None => return Some((position, legal)),
            },
        };
        self.prove(path, lead);
        None
    }

    fn passes(&self, path: Path, position: Position) -> bool {
        path.upwards().any(|step| self.nodes[step.node].position == position)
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
        self.attach(step, node);
        value
    }

    /// Makes `node` the one that `step` leads to.
    #[inline(always)]
    pub fn attach(&mut self, step: Step, node: Node) -> NodeId {
        let id = self.nodes.insert(node);
        self.nodes[step.node].children[step.pit.index()] = id;
        id
    }
}

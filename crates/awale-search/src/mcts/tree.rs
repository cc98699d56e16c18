//! A tree: how it follows a game, and what it finds at the end of a simulation's path.
//!
//! It is a tree and not a graph: each node has one path from the start of the game, so a
//! repetition, and every proof built on one, is exact.

use std::sync::Arc;

use awale_env::{Game, Moves, Position, SHORTEST_CYCLE};

use super::arena::Arena;
use super::node::{Node, ROOT};
use super::paths::{Path, Step};
use super::referee::Referee;
use crate::lanes::{Baseline, Vectors};
use crate::{Algorithm, Endgames, Evaluation};

/// A tree search that keeps its memory, and what it found, from one call to the next.
#[derive(Clone, Debug)]
pub struct Mcts {
    pub(super) algorithm: Algorithm,
    pub(super) nodes: Arena,
    pub(super) referee: Referee,
    /// Whether the evaluator makes them.
    pub(super) has_forecasts: bool,
    /// The only moves that the root may try.
    allowed: Moves,
    /// One over the temperature of the nodes' priors.
    pub(super) logit_scale: f32,
}

impl Mcts {
    /// A search with an empty tree.
    pub fn new(algorithm: impl Into<Algorithm>) -> Self {
        Self {
            algorithm: algorithm.into(),
            nodes: Arena::new(),
            referee: Referee::default(),
            has_forecasts: false,
            allowed: Moves::ALL,
            logit_scale: 1.0,
        }
    }

    /// Changes the algorithm or its settings, and keeps the tree unless the priors' temperature
    /// changes.
    pub fn set_algorithm(&mut self, algorithm: impl Into<Algorithm>) {
        self.algorithm = algorithm.into();
    }

    /// Limits the tree to about `bytes`, in place of 200 MB. A full tree drops its least visited
    /// branches and goes on, and one that is larger already is forgotten.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.nodes.set_memory_limit(bytes);
    }

    /// Takes the results that `endgames` proves as proven, and forgets the tree.
    pub fn set_endgames(&mut self, endgames: Option<Arc<dyn Endgames>>) {
        self.referee.endgames = endgames;
        self.clear();
    }

    /// Forgets the tree. Call it when the evaluator changes, or to make a search independent of
    /// earlier ones.
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Lets later searches try only `allowed` at their root, or any move if none of those is legal.
    /// Decisions and proofs are then about those moves alone. A change forgets the tree, and
    /// [`Moves::ALL`] lifts the restriction.
    pub fn restrict_root(&mut self, allowed: Moves) {
        if std::mem::replace(&mut self.allowed, allowed) != allowed {
            self.clear();
        }
    }

    #[inline(always)]
    pub(super) fn root(&self) -> &Node {
        &self.nodes[ROOT]
    }

    /// Makes the position of `game`, which goes on, the root, and keeps what is known below it. If
    /// nothing is, this gives false, and [`Mcts::plant`] must follow.
    pub(super) fn advance_to(&mut self, game: &Game) -> bool {
        let logit_scale = self.algorithm.logit_scale();
        let has_same_priors = std::mem::replace(&mut self.logit_scale, logit_scale) == logit_scale;
        if let Some(plies) = self.referee.follow(game)
            && has_same_priors
            && self.nodes.root().is_some()
            && (self.allowed == Moves::ALL || plies.is_empty())
            && plies.iter().all(|&pit| self.nodes.promote(pit))
        {
            if !plies.is_empty() {
                self.prove_first_moves(game);
            }
            return true;
        }
        self.clear();
        false
    }

    /// Starts the tree from the evaluation of the game's position.
    pub(super) fn plant(&mut self, game: &Game, evaluation: &Evaluation) {
        let legal = game.legal_moves().narrowed_to(self.allowed);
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
    pub(super) fn explore(&mut self, game: &Game, path: Path) -> Option<(Position, Moves)> {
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
    pub(super) fn expand(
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
}

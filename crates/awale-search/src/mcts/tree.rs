//! The arena of nodes, and one simulation through it.
//!
//! It is a tree and not a graph: each node has one path from the start of the game, so a
//! repetition, and every proof built on one, is exact.

use std::sync::Arc;

use awale_env::{Dispatch, Game, Move, Outcome, Position, Rules, SHORTEST_CYCLE, Status};

use super::Puct;
use super::node::Node;
use crate::lanes::Lanes;
use crate::{Endgames, Evaluator};

/// About 200 MB of nodes.
const DEFAULT_MAX_NODES: usize = 1 << 20;
/// The nodes that the arena may hold after a move, beyond twice the visits of the new root.
const SPARE_NODES: usize = 256;

/// What a move leads to, for the player who made it.
#[derive(Clone, Copy)]
enum Found {
    Estimate(f32),
    Proof(Outcome),
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The root comes first, and a child after its parent. Branches that the game did not take
    /// linger until the arena is compacted.
    nodes: Vec<Node>,
    pub max_nodes: usize,
    pub endgames: Option<Arc<dyn Endgames>>,
    /// One over the temperature of the nodes' priors.
    logit_scale: f32,
    rules: Rules,
    dispatch: Dispatch,
    /// The game's positions up to the root.
    line: Vec<Position>,
    /// The nodes and moves of the simulation under way.
    path: Vec<(usize, Move)>,
    /// Where each node goes when the arena is compacted.
    new_indices: Vec<u32>,
}

impl Tree {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            max_nodes: DEFAULT_MAX_NODES,
            endgames: None,
            logit_scale: 1.0,
            rules: Rules::default(),
            dispatch: Dispatch::in_use(),
            line: Vec::new(),
            path: Vec::new(),
            new_indices: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Forgets the nodes if their priors have another temperature.
    pub fn set_prior_temperature(&mut self, temperature: f32) {
        let logit_scale =
            if temperature.is_nan() { 1.0 } else { temperature.clamp(0.1, 10.0).recip() };
        if logit_scale != self.logit_scale {
            self.logit_scale = logit_scale;
            self.clear();
        }
    }

    /// A node's priors as the evaluator gave them, before the temperature.
    pub fn own_priors(&self, node: &Node) -> Lanes {
        node.priors.map(|prior| prior.powf(self.logit_scale.recip())).normalized(node.legal)
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline(always)]
    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    /// Makes the position of `game`, which goes on, the root. What is known below it is kept.
    pub fn advance_to(&mut self, game: &Game, evaluator: &mut impl Evaluator) {
        if let Some(index) = self.find(game) {
            self.line.extend(&game.positions()[self.line.len()..]);
            if index == 0 {
                return;
            }
            self.nodes[0] = self.nodes[index].clone();
            // Dropping the other branches copies this one, so it waits until they are large.
            if self.nodes.len() > 2 * self.root().total_visits as usize + SPARE_NODES {
                self.compact(0);
            }
        } else {
            self.rules = *game.rules();
            game.positions().clone_into(&mut self.line);
            self.nodes.clear();
            let position = game.position();
            let evaluation = evaluator.evaluate(position);
            self.nodes.push(Node::new(position, game.legal_moves(), &evaluation, self.logit_scale));
        }
        // However few the simulations, a move with a known result is never overlooked.
        for pit in game.legal_moves().iter() {
            let looked_up = || self.look_up(self.rules.apply(game.position(), pit), &[]);
            if let Some(outcome) = self.immediate_outcome(game, pit).or_else(looked_up) {
                self.nodes[0].prove(pit, outcome);
            }
        }
    }

    /// The mover's result if `pit` ends the game at the root.
    pub fn immediate_outcome(&self, game: &Game, pit: Move) -> Option<Outcome> {
        let next = self.rules.apply(self.root().position, pit);
        match self.rules.status(next, || game.has_seen(next)) {
            Status::Playing(_) => None,
            Status::Over(end) => Some(-Outcome::of_lead(self.rules.settle(next, end).lead())),
        }
    }

    /// The result for the player who moved to `position`, if the endgames prove it. `path` leads
    /// there from below the root.
    #[inline(always)]
    fn look_up(&self, position: Position, path: &[(usize, Move)]) -> Option<Outcome> {
        let endgames = self.endgames.as_ref()?;
        if position.seeds_in_play() > endgames.reach(&self.rules) {
            return None;
        }
        let path = path.iter().map(|&(index, _)| self.nodes[index].position);
        let mut earlier = self.line.iter().copied().chain(path).rev();
        endgames.final_lead(position, &mut earlier).map(|lead| -Outcome::of_lead(lead))
    }

    fn find(&self, game: &Game) -> Option<usize> {
        let continues = self.rules == *game.rules() && game.positions().starts_with(&self.line);
        if self.nodes.is_empty() || !continues {
            return None;
        }
        game.moves()[self.line.len() - 1..].iter().try_fold(0, |index, pit| {
            Some(self.nodes[index].children[pit.index()] as usize).filter(|&child| child != 0)
        })
    }

    /// Keeps only the subtree of the root, less the branches with under `least_visits`. A move whose
    /// branch is cut keeps its visits, value and proof.
    fn compact(&mut self, least_visits: u32) {
        const DROPPED: u32 = u32::MAX;
        self.new_indices.clear();
        self.new_indices.resize(self.nodes.len(), DROPPED);
        self.new_indices[0] = 0;
        let mut kept = 0;
        for index in 0..self.nodes.len() {
            if self.new_indices[index] == DROPPED {
                continue;
            }
            self.new_indices[index] = kept as u32;
            let mut node = self.nodes[index].clone();
            for pit in node.valued().iter() {
                if node.visits_of(pit) < least_visits {
                    node.children[pit.index()] = 0;
                }
                self.new_indices[node.children[pit.index()] as usize] = 0;
            }
            self.nodes[kept] = node;
            kept += 1;
        }
        self.nodes.truncate(kept);
        for node in &mut self.nodes {
            node.children = node.children.map(|child| self.new_indices[child as usize]);
        }
    }

    /// Frees half of the arena by cutting the least visited branches.
    #[cold]
    fn prune(&mut self) {
        let mut least_visits = 1;
        while self.nodes.len() > self.max_nodes / 2 {
            self.compact(least_visits);
            least_visits = least_visits.saturating_mul(2);
        }
    }

    /// One simulation: plays `first` at the root, goes down to a new position or a proven move, and
    /// backs the result up. `rule` chooses the moves below the root.
    #[inline]
    pub fn simulate(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        first: Move,
        rule: &Puct,
    ) {
        if self.nodes.len() >= self.max_nodes {
            self.prune();
        }
        self.path.clear();
        let (mut index, mut pit) = (0, first);
        let found = loop {
            self.path.push((index, pit));
            let node = &self.nodes[index];
            if let Some(outcome) = node.proof_of(pit) {
                break Found::Proof(outcome);
            }
            match node.children[pit.index()] as usize {
                0 => break self.expand(game, evaluator, index, pit),
                child => (index, pit) = (child, self.nodes[child].next),
            }
        };
        self.dispatch.run(
            #[inline(always)]
            || self.back_up(found, rule),
        );
    }

    #[inline]
    fn expand(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        parent: usize,
        pit: Move,
    ) -> Found {
        let position = self.rules.apply(self.nodes[parent].position, pit);
        let repeated = || {
            let far_enough = &self.path[..self.path.len().saturating_sub(SHORTEST_CYCLE - 1)];
            game.has_seen(position)
                || far_enough.iter().any(|&(index, _)| self.nodes[index].position == position)
        };
        match self.rules.status(position, repeated) {
            Status::Over(end) => {
                Found::Proof(-Outcome::of_lead(self.rules.settle(position, end).lead()))
            }
            Status::Playing(legal) => {
                if let Some(outcome) = self.look_up(position, &self.path[1..]) {
                    return Found::Proof(outcome);
                }
                let node =
                    Node::new(position, legal, &evaluator.evaluate(position), self.logit_scale);
                let value = -node.estimate;
                self.nodes[parent].children[pit.index()] = self.nodes.len() as u32;
                self.nodes.push(node);
                Found::Estimate(value)
            }
        }
    }

    /// Each node chooses its next move here, and not on the way down, where every choice would wait
    /// for the one above. These choices are independent, so the processor overlaps them.
    #[inline(always)]
    fn back_up(&mut self, mut found: Found, rule: &Puct) {
        for &(index, pit) in self.path.iter().rev() {
            let node = &mut self.nodes[index];
            found = match found {
                Found::Estimate(value) => {
                    node.record(pit, value);
                    Found::Estimate(-value)
                }
                Found::Proof(outcome) => {
                    node.record(pit, outcome.value());
                    node.prove(pit, outcome);
                    node.proof().map_or(Found::Estimate(-outcome.value()), |own| Found::Proof(-own))
                }
            };
            if index != 0 {
                node.next = rule.select(node, node.priors);
            }
        }
    }
}

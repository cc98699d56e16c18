//! One game's long search, which stays in a branch for several simulations at a time.
//!
//! Good play runs to lines of a hundred plies, and walking them down and up again costs a simulation
//! more than its evaluation does. But one more visit hardly changes the choice at a move that has had
//! hundreds. So a move keeps the search for a share of the visits that it has had, and is told what
//! they found all at once. A simulation then walks only the last few plies of its line.
//!
//! That is also what lets threads share a tree: each spends its time far below the nodes that all pass.

use awale_env::{Dispatch, Game, Move, Moves, Outcome, Position, ROW, SHORTEST_CYCLE};

use super::arena::{Arena, Crowds};
use super::node::{Node, NodeId, ROOT};
use super::referee::Referee;
use super::twins::Twins;
use crate::lanes::{Lanes, Vectors, with_vectors};
use crate::tuning::{LONGEST_BURST, VISITS_PER_SIMULATION};
use crate::{Evaluator, Puct};

/// No node starts from more visits than this, so that its own can still be counted.
pub(super) const MOST_INHERITED_VISITS: i32 = 1 << 24;
/// Simulations between two questions of whether to stop.
const SIMULATIONS_PER_POLL: u32 = 16;
/// Another thread's burst counts as done, and as having found this much less than its move's value.
const VIRTUAL_LOSS: f32 = 0.2;
const MARKS: usize = 1 << 12;

/// A tree's nodes, as one thread of a search reaches them.
pub(super) trait Nodes {
    /// Gives `work` a node that nobody else can touch meanwhile.
    fn with<R>(&mut self, id: NodeId, work: impl FnOnce(&mut Node, &mut Crowds) -> R) -> R;
    /// Whether a node can be attached.
    fn has_room(&mut self) -> bool;
    /// Makes `node` the one that `pit` leads to from `parent`, unless another thread was quicker.
    fn attach(&mut self, parent: NodeId, pit: Move, node: Node) -> Option<NodeId>;
    fn twins(&self) -> &Twins;
}

impl Nodes for Arena {
    #[inline(always)]
    fn with<R>(&mut self, id: NodeId, work: impl FnOnce(&mut Node, &mut Crowds) -> R) -> R {
        let slot = &mut self.slots[id as usize];
        work(&mut slot.node, &mut slot.crowds)
    }

    #[inline(always)]
    fn has_room(&mut self) -> bool {
        if self.slots.len() == self.slots.capacity() && self.discarded.is_empty() {
            self.reserve();
        }
        !self.is_full()
    }

    #[inline(always)]
    fn attach(&mut self, parent: NodeId, pit: Move, node: Node) -> Option<NodeId> {
        let id = self.insert(node);
        self[parent].children[pit.index()] = id;
        Some(id)
    }

    #[inline(always)]
    fn twins(&self) -> &Twins {
        &self.twins
    }
}

/// What all the threads of one search go by.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub game: &'a Game,
    pub referee: &'a Referee,
    pub rule: Puct,
    pub root_priors: Lanes,
    pub logit_scale: f32,
    /// The simulations of earlier rounds, which can be too short to ask whether to stop.
    pub earlier: u32,
}

/// The simulations that one move of the line is having.
#[derive(Clone, Copy)]
struct Burst {
    node: NodeId,
    position: Position,
    pit: Move,
    wanted: u32,
    made: u32,
    /// Of their values, for the player who makes the move.
    total: f32,
}

struct Walker<'a, N> {
    course: Course<'a>,
    nodes: &'a mut N,
    line: Vec<Burst>,
    /// How many of its positions have each mark. Most new positions have one that none has, and so
    /// need not be compared with a hundred others.
    marked: [u32; MARKS],
}

impl Course<'_> {
    /// Makes up to `simulations`, and gives their number. It also ends at a proof of the root, and
    /// when the nodes have no room.
    pub fn run(
        self,
        nodes: &mut impl Nodes,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        mut should_stop: impl FnMut() -> bool,
    ) -> u32 {
        let mut walker = Walker { course: self, nodes, line: Vec::new(), marked: [0; MARKS] };
        with_vectors!(Dispatch::in_use(), |v| {
            let mut made = 0;
            while made < simulations
                && walker.nodes.has_room()
                && let Some(is_proven) = walker.descend(v)
            {
                // A proven move is recorded with its proof, whatever the value.
                let value = if is_proven { 0.0 } else { walker.explore(v, evaluator) };
                let last = walker.line.last_mut().expect("a simulation has a move");
                (last.made, last.total) = (last.made + 1, last.total + value);
                let mut proof = walker.end_burst(v, None);
                while walker.line.last().is_some_and(|up| up.made >= up.wanted || proof.is_some()) {
                    proof = walker.end_burst(v, proof);
                }
                made += 1;
                if (self.earlier + made).is_multiple_of(SIMULATIONS_PER_POLL) && should_stop() {
                    break;
                }
            }
            let mut proof = None;
            while !walker.line.is_empty() {
                proof = walker.end_burst(v, proof);
            }
            made
        })
    }

    /// The move to take at `node` while other threads are below it.
    #[inline(always)]
    fn select_among(&self, v: impl Vectors, node: &Node, crowds: &Crowds, priors: Lanes) -> Move {
        let mut ahead = node.clone();
        for pit in node.legal.iter().filter(|pit| crowds[pit.index()] > 0) {
            let visits = u32::from(crowds[pit.index()]) * burst_length(node, pit);
            let value = if node.valued().contains(pit) { node.values[pit] } else { node.value() };
            ahead.record(v, pit, visits, visits as f32 * (value - VIRTUAL_LOSS));
        }
        self.rule.select(v, &ahead, priors)
    }
}

impl<N: Nodes> Walker<'_, N> {
    /// Goes on from the deepest burst that is not over, to a move that is new or proven, and says
    /// whether it is proven. It gives nothing if the root is.
    #[inline(always)]
    fn descend(&mut self, v: impl Vectors) -> Option<bool> {
        let Self { course, nodes, line, marked } = self;
        let after = |node: &Node, pit| (node.open_child(pit), node.is_proven(pit));
        let (mut id, mut is_proven) = match line.last() {
            Some(last) => nodes.with(last.node, |node, _| after(node, last.pit)),
            None => nodes.with(ROOT, |root, _| root.proof().is_none().then_some((ROOT, false)))?,
        };
        while id != ROOT || line.is_empty() {
            (id, is_proven) = nodes.with(
                id,
                #[inline(always)]
                |node, crowds| {
                    let pit = match id {
                        ROOT => course.select_among(v, node, crowds, course.root_priors),
                        _ if *crowds == [0; ROW] => node.next,
                        _ => course.select_among(v, node, crowds, node.priors),
                    };
                    crowds[pit.index()] += 1;
                    let (position, wanted) = (node.position, burst_length(node, pit));
                    marked[mark(position)] += 1;
                    line.push(Burst { node: id, position, pit, wanted, made: 0, total: 0.0 });
                    after(node, pit)
                },
            );
        }
        Some(is_proven)
    }

    /// Plays the last move of the line, and gives its value for the player who makes it.
    #[inline(always)]
    fn explore(&mut self, v: impl Vectors, evaluator: &mut impl Evaluator) -> f32 {
        let Course { game, referee, .. } = self.course;
        let Burst { node, position, pit, .. } = self.line[self.line.len() - 1];
        let next = referee.rules.apply(position, pit);
        let above = || self.line[1..].iter().rev().map(|burst| burst.position);
        let may_be_on_line = || self.line.len() >= SHORTEST_CYCLE && self.marked[mark(next)] > 0;
        let is_on_line = || may_be_on_line() && above().any(|at| at == next);
        match referee.judge(game, next, above(), is_on_line) {
            Ok(legal) => -self.expand(v, (node, pit), (next, legal), evaluator),
            Err(lead) => {
                self.nodes.with(node, |node, _| node.end_with(pit, lead));
                0.0
            }
        }
    }

    /// Adds `position` to the tree, and gives its value.
    #[inline(always)]
    fn expand(
        &mut self,
        v: impl Vectors,
        (parent, pit): (NodeId, Move),
        (position, legal): (Position, Moves),
        evaluator: &mut impl Evaluator,
    ) -> f32 {
        let twin_of = |known: &mut Node, _: &mut Crowds| {
            let fits = known.position == position && known.total_visits() <= MOST_INHERITED_VISITS;
            fits.then(|| (known.value(), known.twin()))
        };
        let twin = self.nodes.twins().get(position).and_then(|id| self.nodes.with(id, twin_of));
        let (value, node) = if let Some((value, mut twin)) = twin {
            twin.next = self.course.rule.select(v, &twin, twin.priors);
            (value, twin)
        } else {
            let evaluation = evaluator.evaluate(position);
            let node = Node::new(v, position, legal, &evaluation, self.course.logit_scale);
            (node.estimate, node)
        };
        let is_unsearched = node.total_visits() == 0;
        if let Some(id) = self.nodes.attach(parent, pit, node).filter(|_| is_unsearched) {
            self.nodes.twins().set(position, id);
        }
        value
    }

    /// Records the deepest burst, with any proof of the node `below` it, and counts it in the one
    /// above. It gives any proof of its own node.
    #[inline(always)]
    fn end_burst(&mut self, v: impl Vectors, below: Option<Outcome>) -> Option<Outcome> {
        let Burst { node, position, pit, made, total, .. } = self.line.pop().expect("a burst");
        self.marked[mark(position)] -= 1;
        let (total, proof) = self.nodes.with(
            node,
            #[inline(always)]
            |node, crowds| {
                crowds[pit.index()] -= 1;
                if let Some(outcome) = below {
                    node.prove(pit, -outcome);
                }
                let total = node.record(v, pit, made, total);
                node.next = self.course.rule.select(v, node, node.priors);
                (total, node.proof())
            },
        );
        if let Some(above) = self.line.last_mut() {
            (above.made, above.total) = (above.made + made, above.total + total);
        }
        proof
    }
}

#[inline(always)]
fn burst_length(node: &Node, pit: Move) -> u32 {
    LONGEST_BURST.min(1 + node.visits_of(pit) / VISITS_PER_SIMULATION)
}

#[inline(always)]
fn mark(position: Position) -> usize {
    (position.key() >> (u64::BITS - MARKS.ilog2())) as usize
}

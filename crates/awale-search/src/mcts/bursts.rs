//! One game's long search, which stays in a branch for several simulations at a time.
//!
//! Good play runs to lines of a hundred plies, and walking them down and up again costs a simulation
//! more than its evaluation does. But one more visit hardly changes the choice at a move that has had
//! hundreds. So a move keeps the search for a share of the visits that it has had, and is told what
//! they found all at once. A simulation then walks only the last few plies of its line.

use awale_env::{Dispatch, Game, Move, Moves, Position};

use super::arena::{NodeId, ROOT};
use super::paths::Trail;
use super::tree::Tree;
use super::{Mcts, Puct, STEPS_PER_POLL};
use crate::Evaluator;
use crate::lanes::{Lanes, Vectors, with_vectors};

/// No node starts from more visits than this, so that its own can still be counted.
const MOST_INHERITED_VISITS: i32 = 1 << 24;
/// A full tree is pruned between bursts, and so by many branches at once.
const PRUNED_BRANCHES: usize = 1024;

// The C export makes the same search.
#[doc(hidden)]
impl Mcts {
    /// A burst has one simulation, and another for every so many visits that its move has had.
    pub const VISITS_PER_SIMULATION: u32 = 16;
    pub const LONGEST_BURST: u32 = 1024;
}

const MARKS: usize = 1 << 12;

#[inline(always)]
fn mark(position: Position) -> u16 {
    (position.key() >> (u64::BITS - MARKS.ilog2())) as u16
}

/// The simulations that one move of the line is having.
#[derive(Clone, Copy)]
struct Burst {
    wanted: u32,
    made: u32,
    /// Of their values, for the player who makes the move.
    total: f32,
    /// That of the position from which it is made.
    mark: u16,
}

pub(super) struct Bursts<'a> {
    tree: &'a mut Tree,
    rule: Puct,
    root_priors: Lanes,
    trail: Trail,
    /// One for each step of the trail.
    bursts: Vec<Burst>,
    /// How many of them have each mark. Most new positions have one that none has, and so need not
    /// be compared with a hundred others.
    marked: [u32; MARKS],
}

impl<'a> Bursts<'a> {
    pub fn new(tree: &'a mut Tree, rule: Puct, root_priors: Lanes) -> Self {
        Self {
            tree,
            rule,
            root_priors,
            trail: Trail::default(),
            bursts: Vec::new(),
            marked: [0; MARKS],
        }
    }

    /// Makes up to `simulations`, and gives their number.
    pub fn run(
        mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        mut should_stop: impl FnMut() -> bool,
    ) -> u32 {
        let countable = i32::MAX - 2 * MOST_INHERITED_VISITS - self.tree.root().total_visits();
        let simulations = simulations.min(countable.max(0) as u32);
        with_vectors!(Dispatch::in_use(), |v| {
            let mut made = 0;
            while made < simulations && self.tree.root().proof().is_none() {
                if self.tree.nodes.is_full() {
                    self.end_all(v);
                    self.tree.nodes.prune(PRUNED_BRANCHES);
                }
                self.descend(v);
                let may_pass = |position| self.marked[usize::from(mark(position))] > 0;
                // A proven move is recorded with its proof, whatever the value.
                let value = match self.tree.explore(game, self.trail.path(), may_pass) {
                    Some(leaf) => self.expand(v, leaf, evaluator),
                    None => 0.0,
                };
                self.back_up(v, value);
                made += 1;
                if u64::from(made) % STEPS_PER_POLL == 0 && should_stop() {
                    break;
                }
            }
            self.end_all(v);
            made
        })
    }

    /// Goes on from the deepest burst that is not over, to a move that is new or proven.
    #[inline(always)]
    fn descend(&mut self, v: impl Vectors) {
        if self.bursts.is_empty() {
            self.begin_burst(ROOT, self.rule.select(v, self.tree.root(), self.root_priors));
        }
        let last = self.trail.path().last();
        let mut child = self.tree.nodes[last.node].open_child(last.pit);
        while child != ROOT {
            let node = &self.tree.nodes[child];
            let (pit, below) = (node.next, node.open_child(node.next));
            self.begin_burst(child, pit);
            child = below;
        }
    }

    #[inline(always)]
    fn begin_burst(&mut self, node: NodeId, pit: Move) {
        let visits = self.tree.nodes[node].visits_of(pit);
        let wanted = Mcts::LONGEST_BURST.min(1 + visits / Mcts::VISITS_PER_SIMULATION);
        self.trail.push(node, pit);
        let mark = mark(self.tree.nodes[node].position);
        self.marked[usize::from(mark)] += 1;
        self.bursts.push(Burst { wanted, made: 0, total: 0.0, mark });
    }

    /// Adds the position at the end of the trail, and gives its value for the player who moved there.
    #[inline(always)]
    fn expand(
        &mut self,
        v: impl Vectors,
        (position, legal): (Position, Moves),
        evaluator: &mut impl Evaluator,
    ) -> f32 {
        let (tree, step) = (&mut *self.tree, self.trail.path().last());
        let known = tree.nodes.find(position);
        if let Some(known) = known.filter(|node| node.total_visits() <= MOST_INHERITED_VISITS) {
            let (value, mut twin) = (known.value(), known.twin());
            twin.next = self.rule.select(v, &twin, twin.priors);
            let is_unsearched = twin.total_visits() == 0;
            let id = tree.attach(step, twin);
            if is_unsearched {
                tree.nodes.note(id);
            }
            return -value;
        }
        let value = tree.expand(v, step, (position, legal), &evaluator.evaluate(position));
        tree.nodes.note(tree.nodes[step.node].children[step.pit.index()]);
        value
    }

    /// Counts a simulation that found `value`, and ends the bursts that it completes.
    #[inline(always)]
    fn back_up(&mut self, v: impl Vectors, value: f32) {
        let last = self.bursts.last_mut().expect("a simulation has a move");
        (last.made, last.total) = (last.made + 1, last.total + value);
        self.end_burst(v);
        while let Some(burst) = self.bursts.last()
            && let last = self.trail.path().last()
            && (burst.made >= burst.wanted || self.tree.nodes[last.node].is_proven(last.pit))
        {
            self.end_burst(v);
        }
    }

    #[inline(always)]
    fn end_all(&mut self, v: impl Vectors) {
        while !self.bursts.is_empty() {
            self.end_burst(v);
        }
    }

    /// Records the deepest burst, and counts it in the one above.
    #[inline(always)]
    fn end_burst(&mut self, v: impl Vectors) {
        let (step, Burst { made, total, mark, .. }) =
            (self.trail.pop(), self.bursts.pop().expect("one"));
        self.marked[usize::from(mark)] -= 1;
        let node = &mut self.tree.nodes[step.node];
        let total = node.record(v, step.pit, made, total);
        node.next = self.rule.select(v, node, node.priors);
        if let Some(above) = self.bursts.last_mut() {
            (above.made, above.total) = (above.made + made, above.total + total);
        }
    }
}

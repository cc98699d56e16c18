//! The paths of one simulation in each of many trees, walked together a level at a time.
//!
//! Where a path ends cannot be predicted. As one list that grows without a branch, all the paths
//! cost a single misprediction, and no step waits for the one before it.

use awale_env::Move;

use super::arena::Arena;
use super::node::{NodeId, ROOT};

/// A move from a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The number of the tree.
    pub tree: u32,
    pub node: NodeId,
    pub pit: Move,
    /// The place of the step that led here, unless this is from the root.
    above: u32,
}

/// Where a tree's path ends.
#[derive(Clone, Copy, Debug, Default)]
struct End {
    place: u32,
    length: u32,
}

pub(super) struct Paths {
    /// The steps from the roots, then those one level down, and so on.
    pub steps: Vec<Step>,
    ends: Vec<End>,
}

impl Paths {
    pub fn with_capacity(trees: usize) -> Self {
        Self { steps: Vec::with_capacity(16 * trees), ends: Vec::with_capacity(trees) }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.steps.clear();
        self.ends.clear();
    }

    /// Starts the next tree's path with `pit` from its root.
    #[inline(always)]
    pub fn start(&mut self, pit: Move) {
        self.steps.push(Step { tree: self.ends.len() as u32, node: ROOT, pit, above: 0 });
        self.ends.push(End::default());
    }

    /// Takes every path down to a move that is proven, or that leads to a new position.
    #[inline(always)]
    pub fn descend<'a>(&mut self, tree: impl Fn(usize) -> &'a Arena) {
        let (mut place, mut count, mut length) = (0, self.steps.len(), 0);
        while place < count {
            // A level is never wider than the one above it.
            let (level, filler) = (place..count, self.steps[0]);
            self.steps.resize(self.steps.len().max(count + level.len()), filler);
            let (steps, ends) = (&mut self.steps[..], &mut self.ends[..]);
            (place, length) = (count, length + 1);
            for place in level {
                let step = steps[place];
                let (nodes, end) = (tree(step.tree as usize), &mut ends[step.tree as usize]);
                let child = nodes[step.node].open_child(step.pit);
                *end = End { place: place as u32, length };
                let (pit, above) = (nodes[child].next, place as u32);
                steps[count] = Step { tree: step.tree, node: child, pit, above };
                count += usize::from(child != ROOT);
            }
        }
        self.steps.truncate(count);
    }

    /// The path in the tree with this number.
    #[inline(always)]
    pub fn of(&self, tree: usize) -> Path<'_> {
        Path { steps: &self.steps, end: self.ends[tree] }
    }

    #[inline(always)]
    pub fn steps_below_roots(&self) -> &[Step] {
        &self.steps[self.ends.len()..]
    }
}

/// The steps of one simulation.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    steps: &'a [Step],
    end: End,
}

impl Path<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.end.length as usize
    }

    #[inline(always)]
    pub fn last(self) -> Step {
        self.steps[self.end.place as usize]
    }

    /// From the last step up to the root's.
    #[inline(always)]
    pub fn upwards(self) -> impl Iterator<Item = Step> {
        let above = move |step: &Step| Some(self.steps[step.above as usize]);
        std::iter::successors(Some(self.last()), above).take(self.len())
    }
}

//! The memory of a tree's nodes.
//!
//! A branch that is no longer wanted is only noted, and is taken apart a node at a time as new ones
//! need room. So nothing is ever copied or swept in bulk, a search never pauses, and a small tree
//! stays in the same few cache lines for a whole game.

use std::ops::{Index, IndexMut};

use awale_env::{Move, ROW};

use super::node::{Node, NodeId, ROOT};
use super::twins::Twins;

const LEAST_NODES: usize = 16;
/// About 200 MB of nodes.
const DEFAULT_MAX_NODES: usize = 1 << 20;
/// A long search takes room for so many, and then for all that it may have. Growing by steps would
/// copy them again and again, and pass the limit while it did.
const FIRST_RESERVE: usize = 1 << 16;

/// For each move of a node, the threads that are below it.
pub(super) type Crowds = [u16; ROW];

/// A node, with what threads need to share it. It lies in three cache lines with or without that.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Slot {
    pub is_locked: bool,
    pub crowds: Crowds,
    pub node: Node,
}

impl From<Node> for Slot {
    #[inline(always)]
    fn from(node: Node) -> Self {
        Self { is_locked: false, crowds: [0; ROW], node }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    pub slots: Vec<Slot>,
    pub max_nodes: usize,
    /// The tops of the discarded branches.
    pub discarded: Vec<NodeId>,
    pruning: Pruning,
    /// A discarded node can still be found by it.
    pub twins: Twins,
}

/// A hand that goes round a full arena, and cuts the least visited branches that it passes.
#[derive(Clone, Copy, Debug, Default)]
struct Pruning {
    hand: usize,
    /// Branches with at most two to the power of this many visits are cut.
    level: u32,
    /// The cuts made on this lap.
    cuts: usize,
}

impl Arena {
    pub fn new() -> Self {
        Self { max_nodes: DEFAULT_MAX_NODES, ..Self::default() }
    }

    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.max_nodes = (bytes / size_of::<Slot>()).clamp(LEAST_NODES, 1 << 30);
        if self.slots.len() > self.max_nodes {
            self.clear();
            self.slots.shrink_to_fit();
        }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.discarded.clear();
        self.twins.clear();
        self.pruning = Pruning::default();
    }

    pub fn root(&self) -> Option<&Node> {
        self.slots.first().map(|slot| &slot.node)
    }

    /// Takes memory for a long search, if it has little to spare and the system has that much.
    #[cold]
    pub fn reserve(&mut self) {
        let wanted = if self.slots.len() < FIRST_RESERVE { FIRST_RESERVE } else { self.max_nodes };
        if self.slots.try_reserve_exact(wanted.min(self.max_nodes) - self.slots.len()).is_err() {
            self.max_nodes = self.slots.capacity().max(LEAST_NODES);
        }
    }

    /// Stores `node`. The first is the root.
    #[inline(always)]
    pub fn insert(&mut self, node: Node) -> NodeId {
        let Some(id) = self.discarded.pop() else {
            self.slots.push(node.into());
            return self.slots.len() as NodeId - 1;
        };
        self.discard(self[id].children);
        self[id] = node;
        id
    }

    /// Which children there are cannot be predicted, so all are written, and the list is cut back.
    #[inline(always)]
    fn discard(&mut self, children: [NodeId; ROW]) {
        let start = self.discarded.len();
        self.discarded.extend_from_slice(&children);
        let (added, mut count) = (&mut self.discarded[start..], 0);
        for child in children {
            added[count] = child;
            count += usize::from(child != ROOT);
        }
        self.discarded.truncate(start + count);
    }

    /// Makes the root's child by `pit` the root, and discards the other branches, if it has that child.
    pub fn promote(&mut self, pit: Move) -> bool {
        let child = std::mem::replace(&mut self[ROOT].children[pit.index()], ROOT);
        if child != ROOT {
            self.slots.swap(ROOT as usize, child as usize);
            self.discarded.push(child);
            self.pruning = Pruning::default();
        }
        child != ROOT
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.slots.len() >= self.max_nodes && self.discarded.is_empty()
    }

    /// Makes room in a full arena by cutting so many `branches`, or a sixteenth of all if that is
    /// fewer. A move whose branch is cut keeps its visits, value and proof.
    #[cold]
    pub fn prune(&mut self, branches: usize) {
        let Pruning { hand, level, cuts } = &mut self.pruning;
        while self.discarded.len() < branches.min(self.max_nodes / 16) {
            let node = &mut self.slots[*hand].node;
            // The root's children stay, since they hold each move's forecast.
            for pit in node.valued().iter().filter(|_| *hand != ROOT as usize) {
                if node.children[pit.index()] != ROOT && node.visits_of(pit) <= 1 << *level {
                    self.discarded.push(std::mem::replace(&mut node.children[pit.index()], ROOT));
                    *cuts += 1;
                }
            }
            *hand += 1;
            if *hand == self.slots.len() {
                // A lap that finds little would soon be followed by another.
                *level += u32::from(*cuts < self.slots.len() / 8 && *level < 31);
                (*hand, *cuts) = (0, 0);
            }
        }
    }
}

impl Index<NodeId> for Arena {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &Node {
        &self.slots[id as usize].node
    }
}

impl IndexMut<NodeId> for Arena {
    #[inline(always)]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.slots[id as usize].node
    }
}

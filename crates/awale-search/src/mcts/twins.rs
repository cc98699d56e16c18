//! Where to look for a position's node, when another line of play reaches it.

use awale_env::Position;

use super::arena::{NodeId, ROOT};

/// Most twins are made close together, so a larger table would add mostly cache misses.
const MOST_PLACES: usize = 1 << 16;

/// A position has one place, and takes it from whatever was there.
#[derive(Clone, Debug, Default)]
pub(super) struct Twins {
    /// A power of two, or none until one is set. The bits that no node's number needs hold some of the
    /// position's key, which spares a look at the nodes of most others.
    places: Vec<u32>,
    id_mask: u32,
}

impl Twins {
    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// A node that may hold `position`.
    #[inline(always)]
    pub fn get(&self, position: Position) -> Option<NodeId> {
        let (place, mark) = self.locate(position);
        self.places
            .get(place)
            .map(|entry| entry ^ mark)
            .filter(|&id| id != ROOT && id <= self.id_mask)
    }

    #[inline(always)]
    pub fn set(&mut self, position: Position, id: NodeId, max_nodes: usize) {
        if self.places.is_empty() {
            self.places.resize(max_nodes.next_power_of_two().min(MOST_PLACES), ROOT);
        }
        if id > self.id_mask {
            self.places.fill(ROOT);
            self.id_mask = (max_nodes.max(id as usize + 1).next_power_of_two() - 1) as u32;
        }
        let (place, mark) = self.locate(position);
        self.places[place] = mark | id;
    }

    #[inline(always)]
    fn locate(&self, position: Position) -> (usize, u32) {
        let bits = (position.key() >> 32) as u32;
        (bits as usize & self.places.len().saturating_sub(1), bits & !self.id_mask)
    }
}

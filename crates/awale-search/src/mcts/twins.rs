//! Where to look for a position's node, when another line of play reaches it.

use std::sync::atomic::{AtomicU32, Ordering};

use awale_env::Position;

use super::node::{NodeId, ROOT};

/// Most twins are made close together, so a larger table would add mostly cache misses.
const MOST_PLACES: usize = 1 << 16;

/// A position has one place, and takes it from whatever was there.
#[derive(Debug, Default)]
pub(super) struct Twins {
    /// A power of two, or none until it is opened. The bits that no node's number needs hold some of
    /// the position's key, which spares a look at the nodes of most others.
    places: Vec<AtomicU32>,
    id_mask: u32,
}

impl Clone for Twins {
    fn clone(&self) -> Self {
        let places = self.places.iter().map(|place| place.load(Ordering::Relaxed).into());
        Self { places: places.collect(), ..*self }
    }
}

impl Twins {
    pub fn clear(&mut self) {
        self.places.clear();
    }

    /// Makes it ready for the nodes of an arena of this size.
    pub fn open(&mut self, max_nodes: usize) {
        let size = max_nodes.next_power_of_two();
        if std::mem::replace(&mut self.id_mask, size as u32 - 1) != self.id_mask {
            self.clear();
        }
        self.places.resize_with(size.min(MOST_PLACES), AtomicU32::default);
    }

    /// A node that may hold `position`.
    #[inline(always)]
    pub fn get(&self, position: Position) -> Option<NodeId> {
        let (place, mark) = self.locate(position);
        Some(place.load(Ordering::Acquire) ^ mark).filter(|&id| id != ROOT && id <= self.id_mask)
    }

    #[inline(always)]
    pub fn set(&self, position: Position, id: NodeId) {
        let (place, mark) = self.locate(position);
        place.store(mark | id, Ordering::Release);
    }

    #[inline(always)]
    fn locate(&self, position: Position) -> (&AtomicU32, u32) {
        let bits = (position.key() >> 32) as u32;
        (&self.places[bits as usize & (self.places.len() - 1)], bits & !self.id_mask)
    }
}

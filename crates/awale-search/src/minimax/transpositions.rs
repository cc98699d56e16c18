use awale_env::{Move, Position};

/// 2^16 entries of 32 bytes: small enough to stay in the processor's caches.
const INDEX_BITS: u32 = 16;

/// What one search of a position found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub position: Position,
    /// Everything else that the score depends on: the depth and the path.
    pub context: u64,
    pub lower: i16,
    pub upper: i16,
    pub best: Move,
    /// Whether any line was cut short by the depth.
    pub met_horizon: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Transpositions {
    entries: Vec<Option<Entry>>,
    /// The slots in use, so that a short search is not followed by a long clear.
    used: Vec<u32>,
}

impl Transpositions {
    pub fn clear(&mut self) {
        self.entries.resize(1 << INDEX_BITS, None);
        for slot in self.used.drain(..) {
            self.entries[slot as usize] = None;
        }
    }

    #[inline]
    pub fn get(&self, position: Position) -> Option<&Entry> {
        self.entries[slot(position)].as_ref().filter(|entry| entry.position == position)
    }

    #[inline]
    pub fn put(&mut self, entry: Entry) {
        let slot = slot(entry.position);
        if self.entries[slot].replace(entry).is_none() {
            self.used.push(slot as u32);
        }
    }
}

#[inline]
fn slot(position: Position) -> usize {
    (position.key() >> (64 - INDEX_BITS)) as usize
}

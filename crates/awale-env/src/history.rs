use crate::Position;

const BUCKET_BITS: u32 = 9;

/// A stack of positions that finds any of them in a step or two.
///
/// Each entry links to the previous one in its hash bucket, so a pop leaves nothing stale behind.
#[derive(Clone, Debug)]
pub(crate) struct History {
    /// For each bucket, the number from 1 of its newest entry, or 0.
    newest: Box<[u32; 1 << BUCKET_BITS]>,
    positions: Vec<Position>,
    /// For each entry, what its bucket held before it.
    links: Vec<u32>,
}

impl History {
    pub fn new(start: Position) -> Self {
        let newest = Box::new([0; 1 << BUCKET_BITS]);
        let mut history = Self { newest, positions: Vec::new(), links: Vec::new() };
        history.push(start);
        history
    }

    #[inline]
    pub fn push(&mut self, position: Position) {
        self.positions.push(position);
        let newest = &mut self.newest[bucket(position)];
        self.links.push(std::mem::replace(newest, self.positions.len() as u32));
    }

    #[inline]
    pub fn pop(&mut self) {
        if let (Some(position), Some(link)) = (self.positions.pop(), self.links.pop()) {
            self.newest[bucket(position)] = link;
        }
    }

    #[inline]
    pub fn contains(&self, position: Position) -> bool {
        let mut entry = self.newest[bucket(position)] as usize;
        while entry != 0 && self.positions[entry - 1] != position {
            entry = self.links[entry - 1] as usize;
        }
        entry != 0
    }

    #[inline]
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }
}

#[inline]
fn bucket(position: Position) -> usize {
    (position.key() >> (64 - BUCKET_BITS)) as usize
}

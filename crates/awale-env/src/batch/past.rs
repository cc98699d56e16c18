//! What a block of games remembers in order to find repetitions exactly.
//!
//! No position from before a capture can come back, and the plies since then only moved seeds. So
//! a game keeps two bytes a ply, from which it can walk back through every position that matters.
//! A Bloom filter spares nearly all of those walks. The rare game that goes so long without a
//! capture that its filter fills and its walks drag gets a [`History`] instead.

use super::lanes::{LANES, Lanes};
use crate::history::History;
use crate::sowing::Sowing;
use crate::{Position, SHORTEST_CYCLE};

/// The plies that a game can walk back.
const RECENT: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Past {
    /// A ring with a row for each recent step, so that a step writes one run of memory.
    sowings: [Lanes<Sowing>; RECENT],
    /// The row of the last step.
    newest: usize,
    /// Plies since each game's last capture, or its start.
    quiet_plies: Lanes<u64>,
    /// The union of the marks of the positions since then that had the present mover.
    mover_marks: Lanes<u64>,
    /// The same for the opponent.
    opponent_marks: Lanes<u64>,
    /// Up to date only for the games with at least [`RECENT`] quiet plies.
    histories: [Option<Box<History>>; LANES],
}

impl Past {
    pub fn new(start: Position) -> Self {
        Self {
            sowings: std::array::from_fn(|_| Lanes::all(Sowing::default())),
            newest: 0,
            quiet_plies: Lanes::all(0),
            mover_marks: Lanes::all(mark(start)),
            opponent_marks: Lanes::all(0),
            histories: [const { None }; LANES],
        }
    }

    #[inline]
    pub fn restart(&mut self, lane: usize, start: Position) {
        self.quiet_plies[lane] = 0;
        self.mover_marks[lane] = mark(start);
        self.opponent_marks[lane] = 0;
    }

    /// The row in which to write the sowings of a new step.
    #[inline]
    pub fn begin_step(&mut self) -> &mut [Sowing; LANES] {
        self.newest = (self.newest + 1) % RECENT;
        if self.newest == 0 {
            self.drop_stale_histories();
        }
        &mut self.sowings[self.newest]
    }

    fn drop_stale_histories(&mut self) {
        for (history, &plies) in self.histories.iter_mut().zip(self.quiet_plies.iter()) {
            history.take_if(|_| plies < RECENT as u64);
        }
    }

    /// Notes that a game has reached `position`. If this returns true and the game has not ended
    /// otherwise, [`Past::repeats`] must follow. If false, the position is new.
    #[inline(always)]
    pub fn record(&mut self, lane: usize, position: Position, captured: bool) -> bool {
        let kept = if captured { 0 } else { u64::MAX };
        let (mark, seen) = (mark(position), self.opponent_marks[lane] & kept);
        self.opponent_marks[lane] = self.mover_marks[lane] & kept;
        self.mover_marks[lane] = seen | mark;
        let plies = (self.quiet_plies[lane] + 1) & kept;
        self.quiet_plies[lane] = plies;
        (seen & mark == mark) & (plies >= SHORTEST_CYCLE as u64) | (plies >= RECENT as u64)
    }

    /// Whether `position`, just recorded for the game, had occurred before.
    #[inline]
    pub fn repeats(&mut self, lane: usize, position: Position) -> bool {
        let plies = self.quiet_plies[lane] as usize;
        if plies < RECENT {
            return self.walk_back(lane, position, plies).any(|earlier| earlier == position);
        }
        if plies == RECENT {
            self.histories[lane] = Some(Box::new(self.recent_history(lane, position)));
        }
        let history = self.histories[lane].as_mut().expect("begun at `RECENT` plies");
        let repeated = history.contains(position);
        history.push(position);
        repeated
    }

    /// The positions of the last `plies` plies before `position`, the newest first.
    #[inline]
    fn walk_back(
        &self,
        lane: usize,
        mut position: Position,
        plies: usize,
    ) -> impl Iterator<Item = Position> {
        (0..plies).map(move |age| {
            position = self.sowings[self.newest.wrapping_sub(age) % RECENT][lane].undo(position);
            position
        })
    }

    #[cold]
    fn recent_history(&self, lane: usize, position: Position) -> History {
        let mut earlier = self.walk_back(lane, position, RECENT);
        let mut history = History::new(earlier.next().expect("`RECENT` is not zero"));
        earlier.for_each(|position| history.push(position));
        history
    }
}

/// Two bits chosen by a hash. [`Position::key`] would do, but AVX2 multiplies only 32 bits by 32.
#[inline(always)]
fn mark(position: Position) -> u64 {
    let rows = position.own ^ position.other << 4;
    let hash = ((rows & 0xFFFF_FFFF) * 0x9E37_79B1).wrapping_add((rows >> 32) * 0x85EB_CA6B);
    1 << (hash >> 26 & 63) | 1 << (hash >> 32 & 63)
}

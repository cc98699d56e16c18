//! What ends a line below the root: the rules, a repetition, or a known endgame.

use std::sync::Arc;

use awale_env::{Game, Move, Moves, Position, Rules, Status};

use crate::Endgames;

const FILTER_WORDS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Referee {
    pub rules: Rules,
    pub endgames: Option<Arc<dyn Endgames>>,
    /// The positions of the game, up to the root of its tree.
    line: Vec<Position>,
    /// A Bloom filter of those since the last capture: no earlier one can come back.
    filter: [u64; FILTER_WORDS],
}

impl Referee {
    /// Takes up `game`. If it continues the last one, this gives the moves made since.
    pub fn follow<'a>(&mut self, game: &'a Game) -> Option<&'a [Move]> {
        // With no early exit, the comparison is made in vectors.
        let same = |all, (ours, theirs): (&Position, &Position)| all & (ours == theirs);
        let continues = self.rules == *game.rules()
            && game.positions().len() >= self.line.len()
            && self.line.iter().zip(game.positions()).fold(true, same);
        if !continues {
            self.rules = *game.rules();
            self.line.clear();
        }
        let known = self.line.len();
        for &position in &game.positions()[known..] {
            if self.line.last().is_none_or(|last| last.seeds_in_play() > position.seeds_in_play()) {
                self.filter.fill(0);
            }
            let (word, bits) = mark(position);
            self.filter[word] |= bits;
            self.line.push(position);
        }
        game.moves().get(known.checked_sub(1)?..)
    }

    /// The legal moves, or once the result is certain the lead of the player who moved to
    /// `position`. `path` has the positions between it and the root, newest first, and `is_on_path`
    /// says whether it is one of them.
    #[inline(always)]
    pub fn judge(
        &self,
        game: &Game,
        position: Position,
        path: impl Iterator<Item = Position>,
        is_on_path: impl FnOnce() -> bool,
    ) -> Result<Moves, i32> {
        let legal = self.by_the_rules(game, position, is_on_path)?;
        match &self.endgames {
            Some(endgames) if position.seeds_in_play() <= endgames.reach(&self.rules) => {
                let mut earlier = path.chain(self.line.iter().rev().copied());
                endgames.final_lead(position, &mut earlier).map_or(Ok(legal), |lead| Err(-lead))
            }
            _ => Ok(legal),
        }
    }

    /// The mover's lead if `pit` ends the game at the root, or leaves it decided.
    #[inline(always)]
    pub fn immediate_end(&self, game: &Game, pit: Move) -> Option<i32> {
        self.by_the_rules(game, self.rules.apply(game.position(), pit), || false).err()
    }

    #[inline(always)]
    fn by_the_rules(
        &self,
        game: &Game,
        position: Position,
        is_on_path: impl FnOnce() -> bool,
    ) -> Result<Moves, i32> {
        let repeated = || self.may_hold(position) && game.has_seen(position) || is_on_path();
        match self.rules.status(position, repeated) {
            Status::Over(end) => Err(-self.rules.settle(position, end).lead()),
            Status::Playing(_)
                if !self.rules.stop_at_majority() && position.decided().is_some() =>
            {
                Err(-position.lead())
            }
            Status::Playing(legal) => Ok(legal),
        }
    }

    /// False for nearly all the positions below the root that are new to the game, and for no other.
    #[inline(always)]
    fn may_hold(&self, position: Position) -> bool {
        let (word, bits) = mark(position);
        self.filter[word] & bits == bits
    }
}

#[inline(always)]
fn mark(position: Position) -> (usize, u64) {
    let key = position.key();
    ((key >> 60) as usize % FILTER_WORDS, 1 << (key >> 54 & 63) | 1 << (key >> 48 & 63))
}

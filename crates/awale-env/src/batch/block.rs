//! Up to 64 games, stepped in passes that the compiler turns into vector code.
//!
//! The passes call the same rules as a single game does. Whatever needs a branch, such as the end of
//! a game, is only flagged in them, and is then dealt with one game at a time. The passes are short
//! so that the processor can overlap their iterations.

use super::lanes::{LANES, LaneSet, Lanes};
use super::observe;
use super::openings::Openings;
use super::past::Past;
use super::rows::Rows;
use crate::play::{end_turn, may_have_grand_slam, sowable};
use crate::sowing::{Sowing, Sown};
use crate::{BOARD_LEN, Move, Moves, Outcome, Position, Rules, Status};

#[derive(Clone, Debug)]
pub(super) struct Block {
    own: Lanes<u64>,
    other: Lanes<u64>,
    past: Past,
    /// The games that the last step ended.
    finished: LaneSet,
    pub openings: Option<Box<Openings>>,
}

impl Block {
    pub fn new(start: Position) -> Self {
        Self {
            own: Lanes::all(start.own),
            other: Lanes::all(start.other),
            past: Past::new(start),
            finished: LaneSet::default(),
            openings: None,
        }
    }

    /// Where the lane's next game starts, unless it is told.
    #[inline(always)]
    pub fn next_start(&mut self, rules: &Rules, lane: usize) -> Position {
        self.openings.as_mut().map_or_else(|| rules.start(), |openings| openings.draw(lane))
    }

    #[inline(always)]
    pub fn restart(&mut self, lane: usize, start: Position) {
        self.set_position(lane, start);
        self.past.restart(lane, start);
    }

    #[inline(always)]
    pub fn position(&self, lane: usize) -> Position {
        Position { own: self.own[lane], other: self.other[lane] }
    }

    #[inline(always)]
    fn set_position(&mut self, lane: usize, position: Position) {
        (self.own[lane], self.other[lane]) = (position.own, position.other);
    }

    /// Plays the actions of `rows`, which must be legal, and fills in the rest of them.
    #[inline(always)]
    pub fn step(&mut self, rules: &Rules, mut rows: Rows) {
        for lane in std::mem::take(&mut self.finished) {
            rows.rewards[lane] = 0.0;
            rows.done[lane] = false;
            rows.final_boards[lane] = [0.0; BOARD_LEN];
        }
        let games = rows.actions.len().min(LANES);
        let reach = self.sow(rows.actions);
        let taken = self.capture(rules, &reach, games);
        let may_repeat = LaneSet::matching(games, |lane| {
            self.past.record(lane, self.position(lane), taken[lane] != 0)
        });
        let doubtful = self.find_moves(rules, rows.legal_moves);
        for lane in may_repeat | doubtful {
            self.judge(rules, lane, &mut rows);
        }
        observe::write_masks(rows.legal_moves, rows.masks);
        observe::write_boards(&self.own, &self.other, rows.boards);
    }

    /// Returns each game's [`Sown::reach`]. This pass reads a table, and so stays scalar.
    #[inline(always)]
    fn sow(&mut self, actions: &[u8]) -> Lanes<u64> {
        let mut reach = Lanes::all(0);
        let sowings = self.past.begin_step();
        for lane in 0..actions.len().min(LANES) {
            let pit = Move::new(actions[lane].into()).expect("the actions were checked");
            let position = Position { own: self.own[lane], other: self.other[lane] };
            sowings[lane] = Sowing::of(position, pit);
            let sown = sowings[lane].apply(position);
            (self.own[lane], self.other[lane]) = (sown.position.own, sown.position.other);
            reach[lane] = sown.reach;
        }
        reach
    }

    /// Completes the moves, and returns the seeds taken from each pit.
    #[inline(always)]
    fn capture(&mut self, rules: &Rules, reach: &Lanes<u64>, games: usize) -> Lanes<u64> {
        let mut taken = Lanes::all(0);
        for lane in 0..games {
            taken[lane] =
                rules.captures(Sown { position: self.position(lane), reach: reach[lane] });
        }
        for lane in 0..games {
            self.set_position(lane, end_turn(self.position(lane), taken[lane]));
        }
        taken
    }

    /// Writes the usual moves. Returns the games that may instead be over, or have fewer.
    #[inline(always)]
    fn find_moves(&self, rules: &Rules, legal_moves: &mut [Moves]) -> LaneSet {
        let games = legal_moves.len();
        let over = LaneSet::matching(games, |lane| {
            legal_moves[lane] = sowable(self.position(lane));
            legal_moves[lane].is_empty() | rules.has_majority(self.position(lane))
        });
        if rules.avoid_grand_slam() {
            over | LaneSet::matching(games, |lane| may_have_grand_slam(self.position(lane)))
        } else {
            over
        }
    }

    /// Settles whether a game goes on. If not, reports its end and restarts it.
    #[inline(always)]
    fn judge(&mut self, rules: &Rules, lane: usize, rows: &mut Rows) {
        let position = self.position(lane);
        let status = rules.status(position, || self.past.repeats(lane, position));
        rows.legal_moves[lane] = match status {
            Status::Playing(moves) => moves,
            Status::Over(end) => {
                let (last, start) = (rules.settle(position, end), self.next_start(rules, lane));
                rows.rewards[lane] = (-Outcome::of_lead(last.lead())).value();
                rows.done[lane] = true;
                rows.final_boards[lane] = last.board().map(f32::from);
                self.finished.insert(lane);
                self.restart(lane, start);
                rules.legal_moves(start)
            }
        };
    }
}

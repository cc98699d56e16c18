//! Many games stepped together into flat buffers.

use rayon::prelude::*;

use crate::slot::Slot;
use crate::{BOARD_LEN, Error, Move, Moves, Outcome, Position, ROW, Rules, Status};

/// Games in one task. A smaller batch steps faster on the caller's thread than it is handed out.
const GAMES_PER_TASK: usize = 8192;

/// Each set of moves as six numbers.
static MASKS: [[f32; ROW]; 64] = {
    let mut masks = [[0.0; ROW]; 64];
    let mut entry = 0;
    while entry < 64 * ROW {
        masks[entry / ROW][entry % ROW] = ((entry / ROW) >> (entry % ROW) & 1) as f32;
        entry += 1;
    }
    masks
};

/// A batch of games that restart by themselves.
///
/// Every buffer has a row for each game and is overwritten by the next step. Large batches are
/// stepped on rayon's threads.
///
/// ```
/// use awale_env::{Rules, VecEnv};
///
/// let mut env = VecEnv::new(Rules::ABAPA, 2);
/// env.step(&[0, 5])?;
/// assert_eq!(env.boards()[1][..6], [5.0, 5.0, 5.0, 5.0, 4.0, 4.0]);
/// assert_eq!(env.done(), [false, false]);
/// # Ok::<(), awale_env::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VecEnv {
    rules: Rules,
    games: Vec<Slot>,
    legal_moves: Vec<Moves>,
    boards: Vec<[f32; BOARD_LEN]>,
    masks: Vec<[f32; ROW]>,
    rewards: Vec<f32>,
    done: Vec<bool>,
    final_boards: Vec<[f32; BOARD_LEN]>,
}

impl VecEnv {
    /// `games` games at their start.
    pub fn new(rules: Rules, games: usize) -> Self {
        let start = rules.start();
        let legal = rules.legal_moves(start);
        Self {
            rules,
            games: vec![Slot::new(start); games],
            legal_moves: vec![legal; games],
            boards: vec![start.board().map(f32::from); games],
            masks: vec![MASKS[usize::from(legal.bits())]; games],
            rewards: vec![0.0; games],
            done: vec![false; games],
            final_boards: vec![[0.0; BOARD_LEN]; games],
        }
    }

    /// Puts every game back at its start.
    pub fn reset(&mut self) {
        *self = Self::new(self.rules, self.len());
    }

    /// Plays one action, 0 to 5 in the mover's row, in each game. A game that ends restarts at once.
    ///
    /// If any action is illegal, no game changes.
    pub fn step(&mut self, actions: &[u8]) -> Result<(), Error> {
        self.check(actions)?;
        let rules = self.rules;
        let rows = Rows {
            actions,
            games: &mut self.games,
            legal_moves: &mut self.legal_moves,
            boards: &mut self.boards,
            masks: &mut self.masks,
            rewards: &mut self.rewards,
            done: &mut self.done,
            final_boards: &mut self.final_boards,
        };
        if actions.len() <= GAMES_PER_TASK {
            rows.step(&rules);
        } else {
            rayon::iter::split(rows, Rows::halve).for_each(|rows| rows.step(&rules));
        }
        Ok(())
    }

    fn check(&self, actions: &[u8]) -> Result<(), Error> {
        if actions.len() != self.len() {
            return Err(Error::BatchLength { games: self.len(), actions: actions.len() });
        }
        let allows = |(&action, legal): (&u8, &Moves)| {
            Move::new(usize::from(action)).is_some_and(|pit| legal.contains(pit))
        };
        match actions.iter().zip(&self.legal_moves).position(|row| !allows(row)) {
            None => Ok(()),
            Some(game) => {
                let legal = self.legal_moves[game].iter().map(Move::index).collect();
                Err(Error::IllegalAction { game, action: actions[game], legal })
            }
        }
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether the batch has no game.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The position of each game.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + '_ {
        self.games.iter().map(|game| game.position())
    }

    /// The observations, laid out as [`Position::board`].
    pub fn boards(&self) -> &[[f32; BOARD_LEN]] {
        &self.boards
    }

    /// 1 for each legal action and 0 for the others.
    pub fn masks(&self) -> &[[f32; ROW]] {
        &self.masks
    }

    /// The same as [`VecEnv::masks`], as sets.
    pub fn legal_moves(&self) -> &[Moves] {
        &self.legal_moves
    }

    /// For the player who just moved: 1 for a win, -1 for a loss, otherwise 0.
    pub fn rewards(&self) -> &[f32] {
        &self.rewards
    }

    /// Whether the last step ended the game. If so, the game has already restarted.
    pub fn done(&self) -> &[bool] {
        &self.done
    }

    /// The swept board of each game that is done, as seen by the player who would have moved next.
    /// The other rows are zeros.
    pub fn final_boards(&self) -> &[[f32; BOARD_LEN]] {
        &self.final_boards
    }
}

/// The same run of rows in every buffer.
struct Rows<'a> {
    actions: &'a [u8],
    games: &'a mut [Slot],
    legal_moves: &'a mut [Moves],
    boards: &'a mut [[f32; BOARD_LEN]],
    masks: &'a mut [[f32; ROW]],
    rewards: &'a mut [f32],
    done: &'a mut [bool],
    final_boards: &'a mut [[f32; BOARD_LEN]],
}

impl Rows<'_> {
    fn halve(mut self) -> (Self, Option<Self>) {
        fn tail<'a, T>(rows: &mut &'a mut [T]) -> &'a mut [T] {
            rows.split_off_mut(rows.len() / 2..).expect("half is within the rows")
        }
        if self.actions.len() <= GAMES_PER_TASK {
            return (self, None);
        }
        let (first, actions) = self.actions.split_at(self.actions.len() / 2);
        self.actions = first;
        let second = Self {
            actions,
            games: tail(&mut self.games),
            legal_moves: tail(&mut self.legal_moves),
            boards: tail(&mut self.boards),
            masks: tail(&mut self.masks),
            rewards: tail(&mut self.rewards),
            done: tail(&mut self.done),
            final_boards: tail(&mut self.final_boards),
        };
        (self, Some(second))
    }

    fn step(self, rules: &Rules) {
        let start = rules.start();
        let first_moves = rules.legal_moves(start);
        for (row, _) in self.done.iter().enumerate().filter(|(_, done)| **done) {
            self.rewards[row] = 0.0;
            self.final_boards[row] = [0.0; BOARD_LEN];
        }
        self.done.fill(false);
        for (row, (game, &action)) in self.games.iter_mut().zip(self.actions).enumerate() {
            let pit = Move::new(usize::from(action)).expect("the actions were checked");
            let legal = match game.play(rules, pit) {
                Status::Playing(moves) => moves,
                Status::Over(end) => {
                    let last = rules.settle(game.position(), end);
                    self.rewards[row] = (-Outcome::of_lead(last.lead())).value();
                    self.done[row] = true;
                    self.final_boards[row] = last.board().map(f32::from);
                    game.restart(start);
                    first_moves
                }
            };
            self.legal_moves[row] = legal;
        }
        // Loops of their own leave the one above enough registers.
        for (mask, legal) in self.masks.iter_mut().zip(&*self.legal_moves) {
            *mask = MASKS[usize::from(legal.bits())];
        }
        for (board, game) in self.boards.iter_mut().zip(&*self.games) {
            *board = game.position().board().map(f32::from);
        }
    }
}

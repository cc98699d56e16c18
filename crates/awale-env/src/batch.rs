//! Many games stepped together into flat buffers.

mod block;
mod lanes;
mod observe;
mod openings;
mod past;
mod rows;

use rand::Rng;
use rayon::prelude::*;

use self::block::Block;
use self::lanes::LANES;
use self::openings::Openings;
use self::rows::Rows;
use crate::simd::Dispatch;
use crate::{BOARD_LEN, Error, Move, Moves, Position, ROW, Rules, Simd};

/// Games in one task. A smaller batch steps faster on the caller's thread than it is handed out.
const GAMES_PER_TASK: usize = 8192;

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
    dispatch: Dispatch,
    blocks: Vec<Block>,
    legal_moves: Vec<Moves>,
    boards: Vec<[f32; BOARD_LEN]>,
    masks: Vec<[f32; ROW]>,
    rewards: Vec<f32>,
    done: Vec<bool>,
    final_boards: Vec<[f32; BOARD_LEN]>,
}

impl VecEnv {
    /// `games` games at their start, stepped with the instruction set of [`Simd::in_use`].
    pub fn new(rules: Rules, games: usize) -> Self {
        let start = rules.start();
        let legal = rules.legal_moves(start);
        Self {
            rules,
            dispatch: Dispatch::in_use(),
            blocks: vec![Block::new(start); games.div_ceil(LANES)],
            legal_moves: vec![legal; games],
            boards: vec![start.board().map(f32::from); games],
            masks: vec![legal.mask(); games],
            rewards: vec![0.0; games],
            done: vec![false; games],
            final_boards: vec![[0.0; BOARD_LEN]; games],
        }
    }

    /// The same games on another instruction set, if this processor can run it. All play alike.
    pub fn with_simd(self, simd: Simd) -> Result<Self, Error> {
        Ok(Self { dispatch: Dispatch::new(simd)?, ..self })
    }

    /// Restarts the games, so that each begins after [`Game::play_opening`] of so many `plies`, now
    /// and at every restart. Positions from before that count for no repetition.
    ///
    /// A row's openings depend only on `seed` and on its index.
    ///
    /// ```
    /// use awale_env::{Rules, Side, VecEnv};
    ///
    /// let env = VecEnv::new(Rules::ABAPA, 100).with_openings(3, 0);
    /// assert!(env.positions().all(|position| position.mover() == Side::North));
    /// ```
    ///
    /// [`Game::play_opening`]: crate::Game::play_opening
    #[must_use]
    pub fn with_openings(mut self, plies: u32, seed: u64) -> Self {
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let openings = || Box::new(Openings::new(self.rules, plies, seed, index * LANES));
            block.openings = (plies > 0).then(openings);
        }
        self.reset();
        self
    }

    /// Puts every game back at its start, or after a new opening.
    pub fn reset(&mut self) {
        let rules = self.rules;
        self.restart_all(|block, game| block.next_start(&rules, game % LANES));
    }

    /// Starts each game from its own position. When one ends, the next starts as usual.
    ///
    /// If [`Rules::check_start`] refuses any, no game changes.
    pub fn reset_to(&mut self, starts: &[Position]) -> Result<(), Error> {
        self.check_length("position", starts.len())?;
        for (game, &start) in starts.iter().enumerate() {
            let in_game = |cause| Error::BadPosition(format!("game {game} cannot start: {cause}"));
            self.rules.check_start(start).map_err(in_game)?;
        }
        self.restart_all(|_, game| starts[game]);
        Ok(())
    }

    fn restart_all(&mut self, mut start_of: impl FnMut(&mut Block, usize) -> Position) {
        for game in 0..self.len() {
            let block = &mut self.blocks[game / LANES];
            let start = start_of(block, game);
            block.restart(game % LANES, start);
            self.legal_moves[game] = self.rules.legal_moves(start);
            self.boards[game] = start.board().map(f32::from);
            self.masks[game] = self.legal_moves[game].mask();
        }
        self.rewards.fill(0.0);
        self.done.fill(false);
        self.final_boards.fill([0.0; BOARD_LEN]);
    }

    /// Plays one action, 0 to 5 in the mover's row, in each game. A game that ends restarts at once.
    ///
    /// If any action is illegal, no game changes.
    pub fn step(&mut self, actions: &[u8]) -> Result<(), Error> {
        self.check(actions)?;
        let (rules, dispatch) = (self.rules, self.dispatch);
        let mut rows = Rows {
            actions,
            legal_moves: &mut self.legal_moves,
            boards: &mut self.boards,
            masks: &mut self.masks,
            rewards: &mut self.rewards,
            done: &mut self.done,
            final_boards: &mut self.final_boards,
        };
        if actions.len() <= GAMES_PER_TASK {
            step_blocks(dispatch, rules, &mut self.blocks, rows);
        } else {
            // Tasks of equal size, so that a batch just over the limit is still shared.
            let blocks = self.blocks.len().div_ceil(actions.len().div_ceil(GAMES_PER_TASK));
            let shares = self.blocks.chunks_mut(blocks);
            let tasks: Vec<_> = shares.map(|task| (task, rows.take(blocks * LANES))).collect();
            tasks.into_par_iter().for_each(|(task, rows)| step_blocks(dispatch, rules, task, rows));
        }
        Ok(())
    }

    /// Fills `actions` with a legal action for each game, each as likely as another.
    ///
    /// ```
    /// use awale_env::{Rules, VecEnv, random::stream};
    ///
    /// let (mut env, mut actions) = (VecEnv::new(Rules::AWALE, 100), [0; 100]);
    /// let rng = &mut stream(1, &[]);
    /// while !env.done().contains(&true) {
    ///     env.random_actions(rng, &mut actions)?;
    ///     env.step(&actions)?;
    /// }
    /// # Ok::<(), awale_env::Error>(())
    /// ```
    pub fn random_actions(&self, rng: &mut impl Rng, actions: &mut [u8]) -> Result<(), Error> {
        self.check_length("action", actions.len())?;
        self.dispatch.run(
            #[inline(always)]
            || Moves::choose_from_each(&self.legal_moves, rng, actions),
        );
        Ok(())
    }

    fn check_length(&self, item: &str, given: usize) -> Result<(), Error> {
        let games = self.len();
        if given != games {
            let problem = format!("expected one {item} for each of the {games} games, got {given}");
            return Err(Error::BatchLength(problem));
        }
        Ok(())
    }

    fn check(&self, actions: &[u8]) -> Result<(), Error> {
        self.check_length("action", actions.len())?;
        // A set's bits 6 and 7 are clear.
        let is_legal = |(&action, legal): (&u8, &Moves)| legal.bits() >> action.min(7) & 1;
        let allowed = || actions.iter().zip(&self.legal_moves).map(is_legal);
        // A loop that cannot stop early can be vectorised.
        let all = self.dispatch.run(
            #[inline(always)]
            || allowed().fold(1, |all, one| all & one),
        );
        if all == 1 {
            return Ok(());
        }
        let game = allowed().position(|one| one == 0).expect("an action was refused");
        let legal = self.legal_moves[game].iter().map(Move::index).collect();
        Err(Error::IllegalAction { game, action: actions[game], legal })
    }

    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.legal_moves.len()
    }

    /// Whether the batch has no game.
    pub fn is_empty(&self) -> bool {
        self.legal_moves.is_empty()
    }

    /// The position of each game.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + '_ {
        (0..self.len()).map(|game| self.blocks[game / LANES].position(game % LANES))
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

fn step_blocks(dispatch: Dispatch, rules: Rules, blocks: &mut [Block], mut rows: Rows) {
    dispatch.run(
        #[inline(always)]
        move || {
            for block in blocks {
                block.step(&rules, rows.take(LANES));
            }
        },
    );
}

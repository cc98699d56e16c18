//! What a player is asked, and what it answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use awale_env::random::Stream;
use awale_env::{Game, Move, Moves, Rules, Side};
use awale_search::Level;

use crate::{Analysis, Budget, Clock, Error};

/// A search reports after this long, and then after twice as long each time, up to the second.
const REPORT_GAPS: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

/// Something that plays one game at a time.
pub trait Player: Send {
    /// Forgets earlier games. From here on, all the player's chance comes from `rng`.
    fn start_game(&mut self, side: Side, rng: Stream);

    /// Thinks about the game's position. A finished game gives [`Error::GameOver`].
    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error>;

    /// Does what it must before its first move in `game`, such as starting a program. A clock does
    /// not run meanwhile.
    fn get_ready(&mut self, _game: &Game) -> Result<(), Error> {
        Ok(())
    }

    /// Its clock as it now stands, if it plays with one.
    fn clock(&self) -> Option<Clock> {
        None
    }

    /// The move to play, within the player's own budget.
    fn choose(&mut self, game: &Game) -> Result<Move, Error> {
        self.choose_with(game, &Request::default())
    }

    /// The move to play under `request`. A forced move takes no thought.
    fn choose_with(&mut self, game: &Game, request: &Request) -> Result<Move, Error> {
        match request.forced_move(game) {
            Some(only) => Ok(only),
            None => Ok(self.analyze(game, request)?.best),
        }
    }
}

/// Makes players that are all alike: a match needs one on each thread.
pub trait PlayerFactory: Send + Sync {
    /// A new player for games under `rules`.
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error>;
}

/// What is wanted of one search.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Replaces the player's own budget.
    pub budget: Option<Budget>,
    /// Setting this, from any thread, ends the search with the best move so far.
    pub stop: Option<Arc<AtomicBool>>,
    /// Whether every legal move needs a value, even if that takes longer. This asks for a judgement
    /// and not a move to play, so a temperature has no part in it.
    pub every_move: bool,
    /// Whether each move gets a search of its own, with an equal share of the budget. Minimax needs
    /// none, as `every_move` has it take them all to the same depth.
    pub equal_shares: bool,
    /// The only moves to consider. If none of them is legal, all legal moves are.
    pub among: Moves,
    /// Replaces the level, the simulations and the temperature of a player that searches a tree.
    /// Under any level, `budget` can only shorten the search.
    pub level: Option<Level>,
    /// Replaces the threads of a model. Unless either says, a timed judgement takes every core.
    pub threads: Option<usize>,
    /// Limits a tree to so many bytes.
    pub memory: Option<usize>,
    /// Whether each move needs a line of its own.
    pub lines: bool,
    /// The mover's clock as it now stands, in place of the one in its own budget.
    pub clock: Option<Clock>,
    /// The other side's.
    pub opponent_clock: Option<Clock>,
    /// Where a long search sends what it has found so far. See [`think_aloud`].
    pub reports: Option<Sender<Analysis>>,
}

/// [`Player::analyze`], and meanwhile `listen` hears, about once a second, how far it has come.
pub fn think_aloud(
    player: &mut dyn Player,
    game: &Game,
    request: &Request,
    listen: impl FnMut(Analysis) + Send,
) -> Result<Analysis, Error> {
    let (reports, heard) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| heard.into_iter().for_each(listen));
        player.analyze(game, &Request { reports: Some(reports), ..request.clone() })
    })
}

/// When one search should next say how far it has come.
pub(crate) struct Reporter<'a> {
    to: Option<&'a Sender<Analysis>>,
    last: Instant,
    gap: Duration,
}

impl Reporter<'_> {
    pub fn is_due(&self) -> bool {
        self.to.is_some() && self.last.elapsed() >= self.gap
    }

    pub fn offer(&mut self, analysis: impl FnOnce() -> Option<Analysis>) {
        if self.is_due()
            && let Some((to, analysis)) = self.to.zip(analysis())
        {
            let _ = to.send(analysis);
            self.last = Instant::now();
            self.gap = REPORT_GAPS[1].min(2 * self.gap);
        }
    }
}

impl Request {
    /// A player's own search, which setting `stop` cuts short.
    pub fn until(stop: &Arc<AtomicBool>) -> Self {
        Self { stop: Some(Arc::clone(stop)), ..Self::default() }
    }

    /// The budget of a player whose own is `own`.
    pub(crate) fn budget_or(&self, own: Budget) -> Budget {
        self.budget.unwrap_or(Budget { clock: self.clock.or(own.clock), ..own })
    }

    /// Whether the moves that will not be played need their values too.
    pub(crate) fn wants_every_move(&self) -> bool {
        self.every_move || self.equal_shares || self.lines
    }

    pub(crate) fn reporter(&self) -> Reporter<'_> {
        Reporter { to: self.reports.as_ref(), last: Instant::now(), gap: REPORT_GAPS[0] }
    }

    /// The moves that a player may choose from in `game`.
    pub(crate) fn moves_in(&self, game: &Game) -> Moves {
        game.legal_moves().narrowed_to(self.among)
    }

    pub(crate) fn forced_move(&self, game: &Game) -> Option<Move> {
        let moves = self.moves_in(game);
        moves.iter().next().filter(|_| moves.len() == 1)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Starts the clock. The function returned says whether the time is up or a stop was asked for.
    pub(crate) fn timer(&self, budget: Budget) -> impl Fn() -> bool {
        let deadline = budget.time_for_move().and_then(|time| Instant::now().checked_add(time));
        move || self.is_stopped() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

//! Games in which Python plays one side and a player of ours the other: what the Gymnasium
//! environments stand on.

use std::sync::Arc;

use awale_arena::Clock;
use awale_env::random::{Stream, stream};
use awale_env::{Move, Moves, Outcome, Rules, Side, spec};
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::arrays::{self, matrix};
use crate::error::{Raised, Result, whole};
use crate::game::{Game, board_of};
use crate::player::Contender;
use crate::pool::supervise;
use crate::starts;

const MAX_GAMES: usize = 1 << 20;
const SIDES: [(&str, Option<Side>); 3] =
    [("south", Some(Side::South)), ("north", Some(Side::North)), ("random", None)];

/// What all the games of an environment share.
#[derive(Clone, Copy)]
struct Terms {
    rules: Rules,
    /// Python's side, unless that is drawn for each game.
    side: Option<Side>,
    opening_plies: u32,
    max_steps: u64,
}

#[derive(Clone)]
struct Duel {
    game: awale_env::Game,
    /// Python's side.
    side: Side,
    /// Whether Python lost by an illegal action.
    forfeited: bool,
    steps: u64,
    /// The opponent's, if it plays with one and has moved.
    clock: Option<Clock>,
    rng: Stream,
}

impl Duel {
    fn new(terms: Terms, fen: Option<&str>, mut rng: Stream) -> Result<Self> {
        let side =
            terms.side.unwrap_or_else(|| if rng.random() { Side::South } else { Side::North });
        let game = starts::game(terms.rules, fen, terms.opening_plies, &mut rng)?;
        Ok(Self { game, side, forfeited: false, steps: 0, clock: None, rng })
    }

    /// An episode needs a step. So if the first reply ended the game, the opening is a ply shorter.
    fn ensure_a_turn(&mut self) -> Result<()> {
        if self.steps > 0 || self.game.end().is_none() {
            return Ok(());
        }
        let (fen, reply) = (self.game.start(), self.game.move_list());
        self.game.undo().and(self.game.undo()).map(drop).ok_or_else(|| {
            Raised::value(format!(
                "in {fen} the opponent moves first, and ends the game with {reply}: \
                 start from a position in which the agent's side is to move"
            ))
        })
    }

    fn outcome(&self) -> Option<Outcome> {
        let played_out = self.game.winner().map(|winner| winner.outcome_for(self.side));
        played_out.or(self.forfeited.then_some(Outcome::Loss))
    }

    fn awaits_reply(&self) -> bool {
        self.game.mover() != self.side && self.outcome().is_none()
    }
}

/// Boards, legal actions, rewards, whether each game is over, whether it has had all its steps,
/// and whether it ended by an illegal action.
type View<'py> = (
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray2<f32>>,
    Bound<'py, PyArray1<f32>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

#[pyclass(module = "awale._native")]
#[derive(Clone)]
pub struct Duels {
    opponent: Arc<Contender>,
    terms: Terms,
    count: usize,
    /// Empty before the first reset, and after the opponent has failed or been interrupted.
    duels: Vec<Duel>,
}

#[pymethods]
impl Duels {
    #[new]
    fn new(
        py: Python<'_>,
        count: i128,
        opponent: &Contender,
        rules: Option<&str>,
        side: &str,
        opening_plies: i128,
        max_steps: Option<i128>,
    ) -> Result<Self> {
        let max_steps = max_steps.unwrap_or(u64::MAX.into());
        Ok(Self {
            count: whole("num_envs", count, 1..=MAX_GAMES)?,
            terms: Terms {
                side: spec::choice("side", side, &SIDES)?,
                opening_plies: starts::plies(opening_plies)?,
                max_steps: whole("max_episode_steps", max_steps, 1..=u64::MAX)?,
                rules: opponent.rules(py, rules)?,
            },
            opponent: Arc::new(opponent.clone()),
            duels: Vec::new(),
        })
    }

    #[getter]
    fn rules(&self) -> String {
        self.terms.rules.to_string()
    }

    #[getter]
    fn is_ready(&self) -> bool {
        !self.duels.is_empty()
    }

    fn game(&self, index: usize) -> Result<Game> {
        Ok(Game(self.duels.get(index).ok_or_else(not_ready)?.game.clone()))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    /// Restarts each game that has a seed, from its FEN if it has one.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        starts: Vec<(Option<u64>, Option<String>)>,
    ) -> Result<View<'py>> {
        let start = |(seed, fen): (Option<u64>, Option<String>)| {
            seed.map(|seed| Duel::new(self.terms, fen.as_deref(), stream(seed, &[]))).transpose()
        };
        let fresh: Vec<_> = starts.into_iter().map(start).collect::<Result<_>>()?;
        let mut kept = std::mem::take(&mut self.duels).into_iter();
        let duels = fresh.into_iter().map(|fresh| fresh.or(kept.next()).ok_or_else(not_ready));
        self.duels = duels.collect::<Result<_>>()?;
        self.reply(py)
    }

    /// Plays an action and its reply in each game. One that was over restarts instead.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> Result<View<'py>> {
        for (duel, action) in self.duels.iter_mut().zip(arrays::actions(actions, self.count)?) {
            if duel.outcome().is_some() || duel.steps == self.terms.max_steps {
                *duel = Duel::new(self.terms, None, Stream::from_rng(&mut duel.rng))?;
            } else {
                duel.steps += 1;
                duel.forfeited =
                    Move::new(action.into()).is_none_or(|pit| duel.game.play(pit).is_err());
            }
        }
        self.reply(actions.py())
    }
}

impl Duels {
    fn reply<'py>(&mut self, py: Python<'py>) -> Result<View<'py>> {
        if self.duels.iter().any(Duel::awaits_reply) {
            let opponent = Arc::clone(&self.opponent);
            let mut duels = std::mem::take(&mut self.duels);
            self.duels = supervise(py, opponent.threads(), move |stop| {
                let awaiting = duels.iter_mut().filter(|duel| duel.awaits_reply());
                let (turns, clocks): (Vec<_>, _) = awaiting
                    .map(|duel| ((&duel.game, Stream::from_rng(&mut duel.rng)), &mut duel.clock))
                    .unzip();
                let replies = opponent.choose_each(&turns, clocks, stop)?;
                for (duel, pit) in duels.iter_mut().filter(|duel| duel.awaits_reply()).zip(replies)
                {
                    duel.game.play(pit)?;
                }
                duels.iter_mut().try_for_each(Duel::ensure_a_turn)?;
                Ok(duels)
            })?;
        }
        let duels = || self.duels.iter();
        let legal =
            |duel: &Duel| if duel.forfeited { Moves::NONE } else { duel.game.legal_moves() };
        Ok((
            matrix(py, duels().map(|duel| board_of(duel.game.position(), duel.side)).collect()),
            matrix(py, duels().map(|duel| legal(duel).mask()).collect()),
            PyArray1::from_iter(py, duels().map(|duel| duel.outcome().map_or(0.0, Outcome::value))),
            PyArray1::from_iter(py, duels().map(|duel| duel.outcome().is_some())),
            PyArray1::from_iter(py, duels().map(|duel| duel.steps == self.terms.max_steps)),
            PyArray1::from_iter(py, duels().map(|duel| duel.forfeited)),
        ))
    }
}

fn not_ready() -> Raised {
    Raised::runtime("no game is under way: call reset() first")
}

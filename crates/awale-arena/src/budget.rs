//! How long a player may think: for one move, and for a whole game.

use std::str::FromStr;
use std::time::Duration;

use awale_env::spec;

/// The moves over which a clock is spread, unless it is known when more time comes.
const MOVES_TO_GO: u32 = 30;
/// What is never spent, for a pipe or a busy machine.
const RESERVE: Duration = Duration::from_millis(30);
const DAY: Duration = Duration::from_secs(86_400);

/// How long to think. The first limit reached ends the search; with none, it is endless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Plies. A tree search takes depth `d` as 2^(`d` + 2) simulations.
    pub depth: Option<u32>,
    /// Positions for minimax, and simulations for a tree search.
    pub nodes: Option<u64>,
    /// Wall-clock time.
    pub time: Option<Duration>,
    /// The time for the rest of the game, of which this move gets a share.
    pub clock: Option<Clock>,
}

impl Budget {
    /// Itself, unless it sets no limit.
    pub(crate) fn or(self, default: Self) -> Self {
        if self == Self::default() { default } else { self }
    }

    /// The time for this move, if it is limited.
    pub(crate) fn time_for_move(&self) -> Option<Duration> {
        self.time.into_iter().chain(self.clock.map(Clock::share)).min()
    }
}

pub(crate) fn milliseconds(key: &str, value: &str) -> Result<Duration, awale_env::Error> {
    spec::number(key, value, 1..=DAY.as_millis() as u64).map(Duration::from_millis)
}

/// One side's clock. As text it is `SECONDS+INCREMENT`, as in `10+0.1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that it shows.
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves that this time must last for, or 0 for the whole game.
    pub moves_to_go: u32,
}

impl Clock {
    /// The time to spend on the next move.
    fn share(self) -> Duration {
        let usable = self.left.saturating_sub(RESERVE);
        let moves = if self.moves_to_go == 0 { MOVES_TO_GO } else { self.moves_to_go };
        (usable / moves).saturating_add(self.increment / 4 * 3).min(usable / 2)
    }
}

impl FromStr for Clock {
    type Err = awale_env::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let time = Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()?;
            (time <= DAY).then_some(time)
        };
        let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
        let expected = "SECONDS+INCREMENT, as in 10+0.1, of a day at most";
        match (seconds(left).filter(|left| !left.is_zero()), seconds(increment)) {
            (Some(left), Some(increment)) => Ok(Self { left, increment, moves_to_go: 0 }),
            _ => Err(spec::bad_value("tc", text, expected)),
        }
    }
}

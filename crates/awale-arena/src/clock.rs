//! Time for a whole game.

use std::str::FromStr;
use std::time::Duration;

use awale_env::spec;

/// The moves over which a clock is spread, unless it is known when more time comes.
const MOVES_TO_GO: u32 = 30;
/// What is never spent, for a pipe or a busy machine.
const RESERVE: Duration = Duration::from_millis(30);
/// A day.
const MAX_SECONDS: f64 = 86_400.0;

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
    pub(crate) fn share(&self) -> Duration {
        let usable = self.left.saturating_sub(RESERVE);
        let moves = if self.moves_to_go == 0 { MOVES_TO_GO } else { self.moves_to_go };
        (usable / moves).saturating_add(self.increment / 4 * 3).min(usable / 2)
    }
}

impl FromStr for Clock {
    type Err = awale_env::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let seconds =
                text.trim().parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
            seconds.map(Duration::from_secs_f64)
        };
        let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (seconds(left).filter(|left| !left.is_zero()), seconds(increment)) {
            (Some(left), Some(increment)) => Ok(Self { left, increment, moves_to_go: 0 }),
            _ => Err(spec::bad_value(
                "tc",
                text,
                "SECONDS+INCREMENT, as in 10+0.1, of a day at most",
            )),
        }
    }
}

//! How many games of a match two contenders play at a time.

use awale_search::Algorithm;

const MOST_BOARDS: u64 = 16;
/// Long searches take fewer boards, so that their trees stay in the processor's caches together.
const MOST_SIMULATIONS: u64 = 1024;
/// For a caller's network, whole batches matter more, and the trees need only fit in memory.
const MOST_SIMULATIONS_IN_BATCHES: u64 = 1 << 18;

/// Whether a contender can play several games of a match on one thread.
#[derive(Clone, Copy)]
pub enum Company {
    /// It is timed or outside.
    Alone,
    /// It can, but does so only to fill the batches of a caller's network. Each of its trees grows by
    /// `simulations` in a move.
    Slow { simulations: u64 },
    /// Its players are cheap and quick, but gain nothing from one another.
    Any,
    /// Its searches can be stepped together.
    Lockstep(Lockstep),
}

/// A network that searches a fixed number of simulations.
#[derive(Clone, Copy)]
pub struct Lockstep {
    /// None for the network's own choice.
    pub algorithm: Option<Algorithm>,
    pub simulations: u64,
    pub keeps_tree: bool,
    /// The positions that a caller's network wants at once.
    pub batch: Option<usize>,
}

impl Company {
    /// How many boards on each thread suit two contenders.
    pub fn boards(both: &[Self; 2]) -> usize {
        let limit = |company: &Self| match company {
            Self::Alone | Self::Slow { .. } => Some(1),
            Self::Any => None,
            Self::Lockstep(player) => MOST_SIMULATIONS.checked_div(player.simulations),
        };
        both.iter().filter_map(limit).min().unwrap_or(1).clamp(1, MOST_BOARDS) as usize
    }

    /// How many boards to play as one, if a caller's network can have batches in this company.
    pub fn batch(all: &[Self]) -> Option<usize> {
        let (mut batch, mut longest) = (None, 1);
        for company in all {
            match *company {
                Self::Alone => return None,
                Self::Any => {}
                Self::Slow { simulations } => longest = longest.max(simulations),
                Self::Lockstep(player) => {
                    (batch, longest) = (batch.max(player.batch), longest.max(player.simulations));
                }
            }
        }
        let fitting = (MOST_SIMULATIONS_IN_BATCHES / longest) as usize;
        batch.map(|batch| batch.min(fitting)).filter(|&boards| boards > 1)
    }
}

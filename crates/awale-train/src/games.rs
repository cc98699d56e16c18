//! What self-play yields, and its bytes.

use awale_env::Rules;

use crate::Error;
use crate::sample::{Sample, SampleV1};

const MAGIC: &[u8; 8] = b"AWLGAMES";
const FORMAT_VERSION: u32 = 2;

/// What is counted over a run of games. Whole numbers, so that any way of adding them agrees.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Count {
    Games,
    Plies,
    Simulations,
    Majorities,
    NoMoves,
    Cycles,
    /// Games that were stopped at a result proven by an endgame table.
    Proven,
    SouthWins,
    Draws,
}

const COUNTS: usize = Count::Draws as usize + 1;

/// The training samples of some games, in order, with their totals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Games {
    pub(crate) samples: Vec<Sample>,
    counts: [u64; COUNTS],
}

impl Games {
    /// The number of games.
    pub fn len(&self) -> u64 {
        self.count(Count::Games)
    }

    /// Whether there is no game.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn count(&self, count: Count) -> u64 {
        self.counts[count as usize]
    }

    pub(crate) fn add(&mut self, count: Count, amount: u64) {
        self.counts[count as usize] += amount;
    }

    /// Adds the games that come next.
    pub fn append(&mut self, later: &Self) {
        self.samples.extend_from_slice(&later.samples);
        for (count, more) in self.counts.iter_mut().zip(later.counts) {
            *count = count.saturating_add(more);
        }
    }

    /// The games as bytes, with a format version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let counts = self.counts.map(u64::to_le_bytes);
        let samples = bytemuck::cast_slice(&self.samples);
        let mut bytes =
            [MAGIC, &FORMAT_VERSION.to_le_bytes()[..], counts.as_flattened(), samples].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The checksum that [`Games::to_bytes`] ends with.
    pub(crate) fn checksum_in(bytes: &[u8]) -> u32 {
        u32::from_le_bytes(*bytes.last_chunk().expect("the bytes of games"))
    }

    /// Whether there are samples, and each has the seeds and the legal moves of `rules`.
    pub(crate) fn could_be_under(&self, rules: &Rules) -> bool {
        let fits = |sample: &Sample| {
            let game = awale_env::Game::from_position(*rules, sample.position());
            game.is_ok_and(|game| game.legal_moves() == sample.legal())
        };
        !self.samples.is_empty() && self.samples.iter().all(fits)
    }

    /// Reads what [`Games::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = || Error::Run("the games are cut short or damaged".to_owned());
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let versioned = body.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, rest) = versioned.ok_or_else(damaged)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=FORMAT_VERSION).contains(&version) {
            let problem = format!("the games have format version {version}; upgrade awale");
            return Err(Error::Run(problem));
        }
        let (counts, samples) = rest.split_at_checked(8 * COUNTS).ok_or_else(damaged)?;
        let samples: Option<Vec<Sample>> = match version {
            1 => bytemuck::try_cast_slice(samples)
                .ok()
                .and_then(|old| old.iter().map(SampleV1::migrate).collect()),
            _ => bytemuck::try_cast_slice(samples).ok().map(<[_]>::to_vec),
        };
        let is_whole = crc32fast::hash(body).to_le_bytes() == *checksum;
        let samples = samples
            .filter(|all| is_whole && all.iter().all(Sample::is_valid))
            .ok_or_else(damaged)?;
        let counts = std::array::from_fn(|index| u64::from_le_bytes(counts.as_chunks().0[index]));
        Ok(Self { samples, counts })
    }
}

//! What each move wins over the next few plies, by trying every line at once.

mod boards;
mod bytes;
mod level;

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256i, __m512i};

use wide::i8x16;

use self::bytes::Bytes;
use self::level::{BOARDS, Level, write};
#[cfg(target_arch = "x86_64")]
use crate::Simd;
use crate::{Dispatch, Position, ROW, Rules};

/// The lines of play of each length.
const LINES: [usize; Lookahead::MAX_PLIES] = [1, 6, 36, 216];

/// For each of the mover's pits, a number for each position of a batch, and then some padding.
pub type Worths = [[i8; Lookahead::BATCH + 16]; ROW];

/// Finds the *worth* of moves: the seeds won less the seeds lost in so many plies, if both sides
/// play for that.
///
/// It follows the rules on captures and on legal moves, and a player who has no move within those
/// plies ends the line with the sweep. It knows neither the stores nor the past.
///
/// ```
/// use awale_env::{Dispatch, Lookahead, Position, Rules};
///
/// let position = Position::from_fen("1-0-0-0-0-5-1-3-1-2-1-4-15-15-S", &Rules::AWALE)?;
/// let mut lookahead = Lookahead::new(&Rules::AWALE, 2);
/// let [at_once, after_a_reply] = lookahead.run(Dispatch::in_use(), &[position]) else { panic!() };
/// assert_eq!((at_once[5][0], after_a_reply[5][0]), (7, 7));
/// assert_eq!(at_once[1][0], Lookahead::NO_MOVE);
/// # Ok::<(), awale_env::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lookahead {
    rules: Rules,
    /// The positions, and the boards after each ply. The last ply needs none, unless it is the first.
    levels: Vec<Level>,
    worths: Vec<Worths>,
}

impl Lookahead {
    /// The most plies. Each costs six times the one before.
    pub const MAX_PLIES: usize = 4;
    /// The most positions at once.
    pub const BATCH: usize = 32;
    /// The worth of an illegal move, which is below any other.
    pub const NO_MOVE: i8 = i8::MIN;

    /// Looks so many `plies` ahead, at most [`Lookahead::MAX_PLIES`].
    pub fn new(rules: &Rules, plies: usize) -> Self {
        assert!(plies <= Self::MAX_PLIES, "a lookahead of {plies} plies");
        let levels = vec![Level::EMPTY; if plies == 1 { 2 } else { plies }];
        Self { rules: *rules, levels, worths: vec![[[0; _]; ROW]; plies] }
    }

    /// The worths after one ply, after two, and so on, in up to [`Lookahead::BATCH`] positions.
    /// They are the same on every instruction set.
    pub fn run(&mut self, dispatch: Dispatch, positions: &[Position]) -> &[Worths] {
        assert!(positions.len() <= Self::BATCH, "a batch of {}", positions.len());
        let Some(deepest) = self.levels.len().checked_sub(1) else { return &[] };
        let at_once = BOARDS / LINES[deepest];
        for (part, positions) in positions.chunks(at_once).enumerate() {
            let first = part * at_once;
            match dispatch.simd() {
                // SAFETY: a `Dispatch` names only a set whose features the processor reported.
                #[cfg(target_arch = "x86_64")]
                Simd::Avx512 | Simd::Avx512Vnni => unsafe { self.with_avx512(positions, first) },
                // SAFETY: as above.
                #[cfg(target_arch = "x86_64")]
                Simd::Avx2 | Simd::AvxVnni => unsafe { self.with_avx2(positions, first) },
                _ => self.search::<i8x16>(positions, first),
            }
        }
        &self.worths
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512bw,avx512vl")]
    fn with_avx512(&mut self, positions: &[Position], first: usize) {
        self.search::<__m512i>(positions, first);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn with_avx2(&mut self, positions: &[Position], first: usize) {
        self.search::<__m256i>(positions, first);
    }

    /// Writes the worths of `positions` from the lane `first` on.
    #[inline(always)]
    fn search<B: Bytes>(&mut self, positions: &[Position], first: usize) {
        let Self { rules, levels, worths } = self;
        let (deepest, counts) = (levels.len() - 1, LINES.map(|lines| lines * positions.len()));
        levels[0].set_up(positions);
        for depth in 0..worths.len() {
            let (level, later) = levels[depth..].split_first_mut().expect("a level");
            if rules.avoid_grand_slam() || depth == deepest {
                level.find_captures::<B>(rules, counts[depth]);
            }
            if let Some(next) = later.first_mut() {
                match counts[depth] {
                    count @ ..=16 => level.spread::<i8x16>(count, next),
                    count => level.spread::<B>(count, next),
                }
                match counts[depth + 1] {
                    count @ ..=16 => next.play::<i8x16>(rules, count),
                    count => next.play::<B>(rules, count),
                }
            }
        }

        for (last_ply, worths) in worths.iter_mut().enumerate() {
            for depth in (1..deepest.min(last_ply + 1)).rev() {
                let (level, later) = levels[depth..].split_first_mut().expect("a level");
                level.back_up::<i8x16>(counts[depth], &later[0], depth < last_ply);
            }
            for (pit, worths) in worths.iter_mut().enumerate() {
                for at in (0..positions.len()).step_by(16) {
                    let found: i8x16 = levels[1].worths(pit * positions.len() + at, last_ply > 0);
                    write(worths, first + at, found);
                }
            }
        }
    }
}

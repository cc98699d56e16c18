//! The two sides, a move, and a set of moves.

use rand::Rng;

use crate::ROW;

/// A player. South moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Owns pits `A` to `F`.
    South,
    /// Owns pits `a` to `f`.
    North,
}

impl Side {
    /// The other player.
    #[inline]
    pub fn opponent(self) -> Self {
        if self == Self::South { Self::North } else { Self::South }
    }

    /// `south` or `north`.
    pub fn name(self) -> &'static str {
        if self == Self::South { "south" } else { "north" }
    }

    /// `South` or `North`.
    pub fn title(self) -> &'static str {
        if self == Self::South { "South" } else { "North" }
    }

    /// The letters of a line of play in which this side moves first, as in `FfBe`.
    pub fn letters(self, line: &[Move]) -> String {
        let movers = [self, self.opponent()].into_iter().cycle();
        line.iter().zip(movers).map(|(pit, mover)| pit.letter(mover)).collect()
    }
}

/// A move: one of the mover's pits, numbered 0 to 5 in sowing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(Pit);

/// An enum, so that the compiler knows the range, and indexes by it with no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Pit {
    A,
    B,
    C,
    D,
    E,
    F,
}

impl Move {
    /// The move from pit `index`, if that is 0 to 5.
    #[inline]
    pub const fn new(index: usize) -> Option<Self> {
        if index < ROW { Some(Self::at(index as u8)) } else { None }
    }

    #[inline]
    const fn at(index: u8) -> Self {
        Self(match index {
            0 => Pit::A,
            1 => Pit::B,
            2 => Pit::C,
            3 => Pit::D,
            4 => Pit::E,
            _ => Pit::F,
        })
    }

    /// The pit's number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The pit's letter when `mover` plays it: `A` to `F` for South, `a` to `f` for North.
    pub fn letter(self, mover: Side) -> char {
        char::from(self.0 as u8 + if mover == Side::South { b'A' } else { b'a' })
    }

    /// The move that a letter names, and the side that owns the pit.
    pub fn from_letter(letter: char) -> Option<(Self, Side)> {
        match letter {
            'A'..='F' => Some((Self::at(letter as u8 - b'A'), Side::South)),
            'a'..='f' => Some((Self::at(letter as u8 - b'a'), Side::North)),
            _ => None,
        }
    }
}

/// A set of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves(u8);

/// For each set, its size and then its pits in order, a byte each.
static LISTS: [[u8; 8]; 64] = {
    let mut lists = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * ROW {
        let (set, pit) = (entry / ROW, entry % ROW);
        if set >> pit & 1 == 1 {
            lists[set][0] += 1;
            lists[set][lists[set][0] as usize] = pit as u8;
        }
        entry += 1;
    }
    lists
};

impl Moves {
    /// No move.
    pub const NONE: Self = Self(0);
    /// All six moves.
    pub const ALL: Self = Self(0b11_1111);

    /// The set in which bit `i` stands for pit `i`. Higher bits are ignored.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// Bit `i` is set if pit `i` is in the set.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0 & Self::ALL.0
    }

    /// Whether the set has no move.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many moves the set has.
    #[inline]
    pub fn len(self) -> usize {
        usize::from(LISTS[usize::from(self.bits())][0])
    }

    /// Whether `pit` is in the set.
    #[inline]
    pub const fn contains(self, pit: Move) -> bool {
        self.0 as u32 >> pit.index() & 1 == 1
    }

    /// Those that are also `wanted`, or all of them if none is.
    #[inline]
    pub fn narrowed_to(self, wanted: Self) -> Self {
        let both = Self::from_bits(self.bits() & wanted.bits());
        if both.is_empty() { self } else { both }
    }

    /// 1 for each pit in the set and 0 for the others, as a network reads it.
    #[inline]
    pub fn mask(self) -> [f32; ROW] {
        std::array::from_fn(|pit| f32::from(self.bits() >> pit & 1))
    }

    /// The moves, in sowing order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Move> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let pit = (left != 0).then(|| Move::at(left.trailing_zeros() as u8))?;
            left &= left - 1;
            Some(pit)
        })
    }

    /// One of the moves, each as likely as another.
    #[inline]
    pub fn choose(self, rng: &mut impl Rng) -> Option<Move> {
        let list = &LISTS[usize::from(self.bits())];
        // Scaling 32 random bits is biased by under one part in 700 million, and never loops.
        let rank = (u64::from(rng.next_u32()) * u64::from(list[0])) >> 32;
        (!self.is_empty()).then(|| Move::at(list[(rank as usize + 1) % 8]))
    }

    /// The number of one move from each set, or 0 from an empty one, at a fraction of the cost of
    /// [`Moves::choose`].
    #[inline(always)]
    pub(crate) fn choose_from_each(sets: &[Self], rng: &mut impl Rng, pits: &mut [u8]) {
        // Scaling 64 random bits leaves a fraction that can be scaled again. Eight choices have at
        // most 6^8 outcomes, so together they are biased by under one part in 10^13.
        let mut choose = |sets: &[Self], pits: &mut [u8]| {
            let mut fraction = rng.next_u64();
            for (set, pit) in sets.iter().zip(pits) {
                let list = &LISTS[usize::from(set.bits())];
                let scaled = u128::from(fraction) * u128::from(list[0]);
                (*pit, fraction) = (list[((scaled >> 64) as usize + 1) % 8], scaled as u64);
            }
        };
        let (sets, last_sets) = sets.as_chunks::<8>();
        let (pits, last_pits) = pits.as_chunks_mut::<8>();
        for (sets, pits) in sets.iter().zip(pits) {
            choose(sets, pits);
        }
        choose(last_sets, last_pits);
    }

    /// The moves' letters when `mover` is to play, as in `ABE`.
    pub fn letters(self, mover: Side) -> String {
        self.iter().map(|pit| pit.letter(mover)).collect()
    }
}

impl FromIterator<Move> for Moves {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().fold(0, |bits, pit| bits | 1 << pit.index()))
    }
}

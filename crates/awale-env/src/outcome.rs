//! How a game ends, and for whom.

use std::ops::Neg;

use crate::{Moves, Side};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.name())]
pub enum End {
    /// A store holds more than half of the seeds.
    Majority,
    /// The mover has no legal move.
    NoMoves,
    /// The position has occurred before.
    Cycle,
}

impl End {
    /// `majority`, `no_moves` or `cycle`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Majority => "majority",
            Self::NoMoves => "no_moves",
            Self::Cycle => "cycle",
        }
    }
}

/// Whether a game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The mover has these moves, at least one.
    Playing(Moves),
    /// The game is over.
    Over(End),
}

/// A result for one player, ordered from worst to best. Negating it gives the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// Fewer seeds than the opponent.
    Loss = -1,
    /// As many.
    Draw = 0,
    /// More.
    Win = 1,
}

impl Outcome {
    /// The result of ending `lead` seeds ahead.
    #[inline]
    pub fn of_lead(lead: i32) -> Self {
        match lead {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }

    /// -1, 0 or 1.
    #[inline]
    pub fn value(self) -> f32 {
        f32::from(self as i8)
    }

    /// `loss`, `draw` or `win`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }
}

impl Neg for Outcome {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::of_lead(-(self as i32))
    }
}

/// Who won a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winner {
    /// South captured more.
    South,
    /// North captured more.
    North,
    /// Neither did.
    Draw,
}

impl Winner {
    /// The winner of a game in which `side` had `outcome`.
    pub fn new(side: Side, outcome: Outcome) -> Self {
        match (side, outcome) {
            (_, Outcome::Draw) => Self::Draw,
            (Side::South, Outcome::Win) | (Side::North, Outcome::Loss) => Self::South,
            _ => Self::North,
        }
    }

    /// The result for `side`.
    pub fn outcome_for(self, side: Side) -> Outcome {
        match (self, side) {
            (Self::Draw, _) => Outcome::Draw,
            (Self::South, Side::South) | (Self::North, Side::North) => Outcome::Win,
            _ => Outcome::Loss,
        }
    }

    /// `south`, `north` or `draw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::South => "south",
            Self::North => "north",
            Self::Draw => "draw",
        }
    }
}

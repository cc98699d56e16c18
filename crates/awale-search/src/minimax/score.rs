use awale_env::Outcome;

/// Above every score.
pub(super) const INFINITY: i16 = 32_000;
/// A finished game scores this, and more the sooner it ends, plus the lead.
const DECISIVE: i16 = 1000;
/// What each ply saved is worth: more than any difference between two leads.
const PER_PLY: i16 = 200;

/// A minimax score for the mover. Any win is above any lead, and a sooner win above a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(super) i16);

impl Score {
    /// The score of a game that ends `lead` ahead with `depth` plies still to search.
    #[inline]
    pub(super) fn finished(lead: i32, depth: u32) -> i16 {
        let lead = lead as i16;
        lead.signum() * (DECISIVE + PER_PLY * depth as i16) + lead
    }

    /// The mover's store minus the opponent's at the end of the best line.
    pub fn lead(self) -> i32 {
        let margin = if self.forced().is_some() { self.0.abs() % PER_PLY } else { self.0.abs() };
        i32::from(self.0.signum() * margin)
    }

    /// A win or a loss that is forced within the depth searched.
    pub fn forced(self) -> Option<Outcome> {
        (self.0.abs() > DECISIVE).then(|| Outcome::of_lead(self.0.into()))
    }
}

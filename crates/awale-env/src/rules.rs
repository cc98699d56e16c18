//! The options and presets. What they do to a move is in `play`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::IntErrorKind;
use std::str::FromStr;

use crate::{Error, MAX_SEEDS, ROW, spec};

/// What a chain longer than the limit yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverLimit {
    /// Its last-sown pits, up to the limit.
    Last,
    /// Nothing.
    None,
}

/// What a move does whose chain holds every seed of the opponent's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GrandSlam {
    /// It captures, which ends the game.
    Capture,
    /// It is sown and captures nothing.
    NoCapture,
}

/// Who takes the seeds on the board when a position comes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cycle {
    /// Each side takes its own row.
    OwnSide,
    /// Each side takes half, and an odd seed goes to nobody.
    Split,
}

const OVER_LIMITS: [(&str, OverLimit); 2] = [("last", OverLimit::Last), ("none", OverLimit::None)];
const GRAND_SLAMS: [(&str, GrandSlam); 2] =
    [("capture", GrandSlam::Capture), ("no_capture", GrandSlam::NoCapture)];
const CYCLES: [(&str, Cycle); 2] = [("own_side", Cycle::OwnSide), ("split", Cycle::Split)];
const BOOLEANS: [(&str, bool); 2] = [("false", false), ("true", true)];

/// A rule set, written `PRESET[:key=value,...]`.
///
/// Rule sets that play alike are equal, however they were written. One prints as its [preset](Rules::preset)
/// with its changes.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    max_capture_pits: u8,
    over_limit: OverLimit,
    grand_slam: GrandSlam,
    avoid_grand_slam: bool,
    cycle: Cycle,
    stop_at_majority: bool,
    seeds_per_pit: u8,
    /// The place in [`Rules::PRESETS`] of the one that these were made from.
    origin: u8,
}

impl Rules {
    /// The rules of the Free Awale tutorial, and the default.
    pub const AWALE: Self = Self {
        max_capture_pits: 4,
        over_limit: OverLimit::Last,
        grand_slam: GrandSlam::Capture,
        avoid_grand_slam: false,
        cycle: Cycle::OwnSide,
        stop_at_majority: true,
        seeds_per_pit: 4,
        origin: 0,
    };
    /// Tournament Oware.
    pub const ABAPA: Self =
        Self { max_capture_pits: 6, grand_slam: GrandSlam::NoCapture, origin: 1, ..Self::AWALE };
    /// The computer game that Romein and Bal solved.
    pub const AWARI: Self = Self {
        max_capture_pits: 6,
        avoid_grand_slam: true,
        cycle: Cycle::Split,
        origin: 2,
        ..Self::AWALE
    };

    /// The presets, by name.
    pub const PRESETS: &'static [(&'static str, Self)] =
        &[("awale", Self::AWALE), ("abapa", Self::ABAPA), ("awari", Self::AWARI)];

    /// The names of the options.
    pub const OPTIONS: &'static [&'static str] = &[
        "max_capture_pits",
        "over_limit",
        "grand_slam",
        "avoid_grand_slam",
        "cycle",
        "stop_at_majority",
        "seeds_per_pit",
    ];

    /// These rules with one option changed.
    pub fn with(mut self, key: &str, value: &str) -> Result<Self, Error> {
        let kind = format!("value of {key}");
        match key.to_ascii_lowercase().as_str() {
            "max_capture_pits" => self.max_capture_pits = capture_limit(key, value)?,
            "over_limit" => self.over_limit = spec::choice(&kind, value, &OVER_LIMITS)?,
            "grand_slam" => self.grand_slam = spec::choice(&kind, value, &GRAND_SLAMS)?,
            "avoid_grand_slam" => self.avoid_grand_slam = spec::choice(&kind, value, &BOOLEANS)?,
            "cycle" => self.cycle = spec::choice(&kind, value, &CYCLES)?,
            "stop_at_majority" => self.stop_at_majority = spec::choice(&kind, value, &BOOLEANS)?,
            "seeds_per_pit" => self.seeds_per_pit = spec::number(key, value, 1..=MAX_SEEDS / 12)?,
            _ => return Err(spec::unknown("rule option", key, Self::OPTIONS)),
        }
        Ok(self)
    }

    /// Every option with its value, in the order of [`Rules::OPTIONS`].
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let values = [
            self.max_capture_pits.to_string(),
            spec::name_of(self.over_limit(), &OVER_LIMITS).to_owned(),
            spec::name_of(self.grand_slam, &GRAND_SLAMS).to_owned(),
            self.avoid_grand_slam.to_string(),
            spec::name_of(self.cycle, &CYCLES).to_owned(),
            self.stop_at_majority.to_string(),
            self.seeds_per_pit.to_string(),
        ];
        Self::OPTIONS.iter().copied().zip(values).collect()
    }

    /// The preset that these rules were made from, with its name, unless they now equal another.
    pub fn preset(&self) -> (&'static str, Self) {
        let equal = Self::PRESETS.iter().find(|(_, preset)| preset == self);
        *equal.unwrap_or(&Self::PRESETS[usize::from(self.origin)])
    }

    /// The most pits that one move captures; 6 means no limit.
    #[inline]
    pub fn max_capture_pits(&self) -> u8 {
        self.max_capture_pits
    }

    /// What a chain longer than the limit yields.
    #[inline]
    pub fn over_limit(&self) -> OverLimit {
        // Without a limit the option does nothing, and must not make equal rules differ.
        if usize::from(self.max_capture_pits) == ROW { OverLimit::Last } else { self.over_limit }
    }

    /// What a grand slam does.
    #[inline]
    pub fn grand_slam(&self) -> GrandSlam {
        self.grand_slam
    }

    /// Whether a grand slam is legal only when every other move is one too.
    #[inline]
    pub fn avoid_grand_slam(&self) -> bool {
        self.avoid_grand_slam
    }

    /// Who takes the seeds when a position comes back.
    #[inline]
    pub fn cycle(&self) -> Cycle {
        self.cycle
    }

    /// Whether the game stops once a store holds more than half of the seeds.
    #[inline]
    pub fn stop_at_majority(&self) -> bool {
        self.stop_at_majority
    }

    /// Seeds in each pit at the start.
    #[inline]
    pub fn seeds_per_pit(&self) -> u8 {
        self.seeds_per_pit
    }

    /// Seeds in the game.
    #[inline]
    pub fn total_seeds(&self) -> u8 {
        12 * self.seeds_per_pit
    }

    /// Sweeps store keys that are hashed from this, so its form must stay.
    fn identity(&self) -> impl Hash + PartialEq {
        let captures = (self.max_capture_pits, self.over_limit(), self.grand_slam);
        (captures, self.avoid_grand_slam, self.cycle, self.stop_at_majority, self.seeds_per_pit)
    }
}

fn capture_limit(key: &str, value: &str) -> Result<u8, Error> {
    match value.parse::<u8>() {
        Ok(limit @ 1..) => Ok(limit.min(ROW as u8)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(ROW as u8),
        _ => Err(spec::bad_value(key, value, "a whole number from 1 up")),
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::AWALE
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, options) = text.split_once(':').unwrap_or((text, ""));
        // Oware is the tournament game's name wherever it is played.
        let name = if name.trim().eq_ignore_ascii_case("oware") { "abapa" } else { name.trim() };
        let preset = spec::choice("rules preset", name, Self::PRESETS)?;
        let mut options = spec::options(options)?.into_iter();
        options.try_fold(preset, |rules, (key, value)| rules.with(key, value))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, preset) = self.preset();
        f.write_str(name)?;
        let usual = preset.options();
        let changes = self.options().into_iter().filter(|option| !usual.contains(option));
        for (index, (key, value)) in changes.enumerate() {
            write!(f, "{}{key}={value}", if index == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

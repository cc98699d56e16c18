//! The ten levels of play that every front end offers.

use std::str::FromStr;

use awale_env::{Error, Game, spec};
use rand::Rng;

use crate::{Decision, Evaluator, Mcts, Puct};

/// The simulations and the temperature of each level. A trained network is strong without search,
/// so the first levels differ in chance alone.
const SETTINGS: [(u32, f32); 10] = [
    (0, 40.0),
    (0, 3.2),
    (0, 1.6),
    (0, 0.9),
    (0, 0.45),
    (8, 0.45),
    (28, 0.3),
    (96, 0.25),
    (360, 0.15),
    (1600, 0.0),
];

/// A level's own name comes before the longer one that the page shows.
const NAMES: [(&str, Level); 7] = [
    ("beginner", Level(1)),
    ("casual", Level(2)),
    ("club", Level(4)),
    ("expert", Level(7)),
    ("full", Level(10)),
    ("club player", Level(4)),
    ("full strength", Level(10)),
];

/// How well a network plays, from 1 to 10. Time has no part in it, so it is the same on any device.
///
/// ```
/// use awale_env::{Game, Rules, random::stream};
/// use awale_search::{Level, Mcts, Rollout};
///
/// let level: Level = "expert".parse()?;
/// let (game, mut mcts) = (Game::new(Rules::AWALE), Mcts::new(level.puct()));
/// let mut evaluator = Rollout::new(Rules::AWALE, stream(1, &[0]));
/// let decision = level.search(&mut mcts, &game, &mut evaluator, &mut stream(1, &[1])).unwrap();
/// assert_eq!(decision.simulations, level.simulations());
/// # Ok::<(), awale_env::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub struct Level(u8);

impl Level {
    /// Every level, from the weakest up.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=SETTINGS.len() as u8).map(Self)
    }

    /// The level of this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Self> {
        Self::all().find(|level| level.0 == number)
    }

    /// From 1 to 10.
    pub fn number(self) -> u8 {
        self.0
    }

    /// `beginner`, `casual`, `club`, `expert` or `full`. The levels between them have only numbers.
    pub fn name(self) -> Option<&'static str> {
        NAMES.iter().find(|&&(_, level)| level == self).map(|&(name, _)| name)
    }

    /// The simulations of a move. With none, the move is drawn from the priors, but a win in one
    /// move is still taken and a loss in one avoided.
    pub fn simulations(self) -> u32 {
        SETTINGS[usize::from(self.0) - 1].0
    }

    /// See [`Puct::temperature`].
    pub fn temperature(self) -> f32 {
        SETTINGS[usize::from(self.0) - 1].1
    }

    /// The default search, at this level's temperature.
    pub fn puct(self) -> Puct {
        Puct { temperature: self.temperature(), ..Puct::default() }
    }

    /// Finds a move at this level, unless the game is over.
    ///
    /// It starts from an empty tree: visits left by earlier moves, hints or moves taken back would
    /// make the level stronger in one front end than in another.
    pub fn search(
        self,
        mcts: &mut Mcts,
        game: &Game,
        evaluator: &mut impl Evaluator,
        rng: &mut impl Rng,
    ) -> Option<Decision> {
        mcts.set_algorithm(self.puct());
        mcts.clear();
        mcts.search(game, evaluator, self.simulations(), rng)
    }
}

/// Reads a number, or a name in any letter case.
impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let numbered = text.parse().ok().and_then(Self::new);
        numbered.or_else(|| spec::choice("level", text, &NAMES).ok()).ok_or_else(|| {
            let names: Vec<&str> = Self::all().filter_map(Self::name).collect();
            let expected = format!("from 1 to {}, or one of {}", SETTINGS.len(), names.join(", "));
            spec::bad_value("level", text, expected)
        })
    }
}

use awale_env::Rules;

use crate::c::{CODINGAME_CHARACTERS, CODINGAME_PARAMETERS, CODINGAME_UNITS};
use crate::{Format, PAGE_BUDGET};

/// Why a model cannot be exported in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The model does not fit in a bot for CodinGame.
    #[error(
        "hidden layers of {hidden:?} are too large for CodinGame, whose {CODINGAME_CHARACTERS} \
         characters hold up to {CODINGAME_PARAMETERS} parameters and {CODINGAME_UNITS} hidden units; \
         train a model with hidden layers of {fitting:?} or narrower"
    )]
    TooLarge {
        /// The model's hidden widths.
        hidden: Vec<usize>,
        /// Hidden widths in the model's proportions that would fit.
        fitting: Vec<usize>,
    },
    /// An agent with a level, in a format that cannot keep it.
    #[error("the format {0} has no levels: leave out the level, or choose web, js, npm or c")]
    NoLevels(Format),
    /// A bot for CodinGame was to play by these rules.
    #[error("a bot for CodinGame plays that site's rules, and not `{0}`: leave the rules out")]
    FixedRules(Rules),
}

/// Why an export, though it works, may not be what its user wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    /// The page is over [`PAGE_BUDGET`].
    #[error(
        "the page works, but is over {} MB because the model has {parameters} parameters; train \
         narrower hidden layers for a smaller one",
        PAGE_BUDGET / 1_000_000
    )]
    LargePage {
        /// The model's weights and biases.
        parameters: usize,
    },
    /// A bot for CodinGame was made of a model with these rules.
    #[error(
        "the bot plays CodinGame's rules, but its model was trained under `{0}`; one trained under \
         `abapa` would suit them better"
    )]
    NotAbapa(Rules),
}

//! Every setting of the tree searches, declared once. Configs, players and Python all take theirs
//! from here.

use std::ops::RangeInclusive;

/// A number that tunes a search.
#[derive(Debug, PartialEq)]
pub struct Setting {
    /// That of its field.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// What a user may give.
    pub range: RangeInclusive<f64>,
    /// Its default in self-play.
    pub in_self_play: f64,
}

impl Setting {
    /// Those of both searches, each name once.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let is_new = |own: &&Self| Gumbel::SETTINGS.iter().all(|other| other.name != own.name);
        Gumbel::SETTINGS.iter().chain(Puct::SETTINGS.iter().filter(is_new))
    }
}

macro_rules! settings {
    ($(#[$meta:meta])* $search:ident {
        $($(#[doc = $doc:literal])+ $name:ident = $default:expr, in self-play $in_self_play:expr, $range:expr;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $search {
            $($(#[doc = $doc])+ pub $name: f32,)*
        }

        impl Default for $search {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $search {
            const SETTINGS: &[Setting] = &[$(Setting {
                name: stringify!($name),
                doc: concat!($($doc),+),
                range: $range,
                in_self_play: $in_self_play,
            },)*];

            fn field(&mut self, name: &str) -> Option<&mut f32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

settings! {
    /// Gumbel AlphaZero with sequential halving (Danihelka et al., 2022), which improves on its
    /// priors with very few simulations. Below the root it chooses as [`Puct`] does: the paper's own
    /// rule costs several times as much, and learns less in the same time.
    Gumbel {
        /// The scale of the root's Gumbel noise: 1 samples the priors, and 0 plays the best move.
        noise = 1.0, in self-play 1.0, 0.0..=100.0;
        /// The logits that a unit of value is worth for each visit (`c_scale`).
        value_scale = 0.15, in self-play 0.35, 0.001..=100.0;
        /// Values count as if the most visited move had this many more visits (`c_visit`).
        visit_offset = 50.0, in self-play 50.0, 0.0..=10_000.0;
        /// A node's values are stretched to span 0 to 1, but as if they spanned at least this.
        least_value_span = 0.5, in self-play 0.5, 0.0001..=2.0;
        /// The share of the network's logits that the policy's target keeps. At 1 the policy grows
        /// ever surer of a move that is only a little better, and stops trying the others.
        prior_weight = 1.0, in self-play 0.7, 0.0..=1.0;
        /// The weight of a move's prior against its value.
        exploration = 1.5, in self-play 1.0, 0.0..=100.0;
    }
}

settings! {
    /// AlphaZero's search (Silver et al., 2018). The defaults are for play: no noise and no chance.
    Puct {
        /// The weight of a move's prior against its value.
        exploration = 1.0, in self-play 1.0, 0.0..=100.0;
        /// How far below its node's value an unvisited move is assumed to be.
        first_play_reduction = 0.1, in self-play 0.1, -2.0..=2.0;
        /// The network's logits are divided by this. A policy is too sure of itself for a long
        /// search, but softened priors that are learnt would be softened again.
        prior_temperature = 2.0, in self-play 1.0, 0.1..=10.0;
        /// The share of the root's priors that Dirichlet noise replaces.
        noise_fraction = 0.0, in self-play 0.25, 0.0..=1.0;
        /// The concentration of that noise.
        noise_alpha = 1.0, in self-play 1.0, 0.01..=100.0;
        /// A move is drawn in proportion to its visits to the power of one over this. At 0 it is the
        /// most visited.
        temperature = 0.0, in self-play 1.0, 0.0..=100.0;
    }
}

/// How a tree search spends its simulations.
#[derive(Clone, Copy, Debug, PartialEq, derive_more::From)]
pub enum Algorithm {
    /// Best with few simulations, when their number is known in advance.
    Gumbel(Gumbel),
    /// Can be stopped at any time, and carried on by searching again.
    Puct(Puct),
}

impl Algorithm {
    /// The field of the setting with this name, if this search has it.
    pub fn setting(&mut self, name: &str) -> Option<&mut f32> {
        match self {
            Self::Gumbel(gumbel) => gumbel.field(name),
            Self::Puct(puct) => puct.field(name),
        }
    }

    /// One over the temperature of its priors.
    pub(crate) fn logit_scale(self) -> f32 {
        match self {
            Self::Puct(Puct { prior_temperature, .. }) if !prior_temperature.is_nan() => {
                prior_temperature.clamp(0.1, 10.0).recip()
            }
            _ => 1.0,
        }
    }
}

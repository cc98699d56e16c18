//! Where a player's network comes from.

use std::sync::{Arc, OnceLock};

use awale_env::Rules;
use awale_net::{Model, Network};
use awale_search::{Cached, Endgames};

use super::network::{AnyNetwork, CACHED_POSITIONS, MakeNetwork, OwnNetwork};
use super::settings::Settings;
use super::tree::TreePlayer;
use crate::Player;

const PRESETS: usize = Rules::PRESETS.len();

static SHIPPED: [(&str, &[u8]); PRESETS] = [
    ("awale", include_bytes!("../../models/awale.safetensors")),
    ("abapa", include_bytes!("../../models/abapa.safetensors")),
    ("awari", include_bytes!("../../models/awari.safetensors")),
];

pub enum Source {
    Model(Box<Compiled>),
    /// It has no model until the rules are known, so it never decides them.
    Shipped,
    /// A caller's own, which wants `batch` positions at once.
    Own {
        make: MakeNetwork,
        trained_under: Option<Rules>,
        batch: usize,
    },
}

pub struct Compiled {
    pub model: Model,
    network: Network,
    /// Made for the first player: a match in lockstep needs none.
    rounded: OnceLock<Network>,
}

impl Compiled {
    fn new(model: Model) -> Self {
        Self { network: Network::new(&model), rounded: OnceLock::new(), model }
    }

    /// The shipped model of the preset of `rules`.
    fn shipped(rules: &Rules) -> &'static Self {
        static OPENED: [OnceLock<Compiled>; PRESETS] = [const { OnceLock::new() }; PRESETS];
        let index = SHIPPED.iter().position(|&(name, _)| name == rules.preset().0).unwrap_or(0);
        let model = || Model::from_bytes(SHIPPED[index].1).expect("a test opens every model");
        OPENED[index].get_or_init(|| Self::new(model()))
    }
}

impl Source {
    pub fn of_model(model: Model) -> Self {
        Self::Model(Box::new(Compiled::new(model)))
    }

    pub fn compiled(&self, rules: &Rules) -> Option<&Compiled> {
        match self {
            Self::Model(compiled) => Some(compiled),
            Self::Shipped => Some(Compiled::shipped(rules)),
            Self::Own { .. } => None,
        }
    }

    /// The rules that its network was made for, as far as they are known with those `in_force`.
    pub fn trained_rules(&self, in_force: Option<&Rules>) -> Option<Rules> {
        match self {
            Self::Model(compiled) => Some(*compiled.model.rules()),
            Self::Shipped => Some(*Compiled::shipped(in_force?).model.rules()),
            Self::Own { trained_under, .. } => *trained_under,
        }
    }

    pub fn batch(&self) -> Option<usize> {
        if let Self::Own { batch, .. } = self { Some(*batch) } else { None }
    }

    pub fn network(&self, rules: &Rules) -> AnyNetwork {
        match self {
            Self::Model(compiled) => AnyNetwork::new(compiled.network.under(rules)),
            Self::Shipped => AnyNetwork::new(Compiled::shipped(rules).network.under(rules)),
            Self::Own { make, .. } => make(rules),
        }
    }

    pub fn player(
        &self,
        rules: &Rules,
        settings: Settings,
        endgames: Option<Arc<dyn Endgames>>,
    ) -> Box<dyn Player> {
        let Compiled { model, network, rounded } = match self {
            Self::Model(compiled) => compiled,
            Self::Shipped => Compiled::shipped(rules),
            Self::Own { make, .. } => {
                let make = Arc::clone(make);
                let network = OwnNetwork { make, rules: *rules, this_game: None, failure: None };
                return Box::new(TreePlayer::new(network, settings, endgames));
            }
        };
        let network = Cached::new(network.under(rules), CACHED_POSITIONS);
        let mut player = TreePlayer::new(network, settings, endgames);
        player.racers.push(rounded.get_or_init(|| Network::rounded(model)).under(rules));
        Box::new(player)
    }
}

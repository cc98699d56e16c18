//! The shipped models, one for each preset.

use std::sync::OnceLock;

use awale_env::Rules;
use awale_net::Model;

use super::AnyNetwork;
use super::settings::Settings;
use super::tree::ModelFactory;
use crate::matches::Company;
use crate::{Error, Player, PlayerFactory, SearchOptions};

const PRESETS: usize = Rules::PRESETS.len();

static MODELS: [(&str, &[u8]); PRESETS] = [
    ("awale", include_bytes!("../../models/awale.safetensors")),
    ("abapa", include_bytes!("../../models/abapa.safetensors")),
    ("awari", include_bytes!("../../models/awari.safetensors")),
];

/// It has no model of its own until the rules are known, so it never decides them.
pub(crate) struct BuiltinFactory {
    settings: Settings,
    /// Each of `MODELS`, once it has been needed.
    opened: [OnceLock<ModelFactory>; PRESETS],
}

impl BuiltinFactory {
    pub fn open(options: &SearchOptions) -> Result<Self, Error> {
        Ok(Self { settings: Settings::of_model(options)?, opened: Default::default() })
    }

    /// The shipped model of the preset of `rules`.
    fn of_preset(&self, rules: &Rules) -> &ModelFactory {
        let preset = rules.preset().0;
        let index = MODELS.iter().position(|&(name, _)| name == preset).unwrap_or(0);
        self.opened[index].get_or_init(|| {
            let model = Model::from_bytes(MODELS[index].1).expect("a test opens every model");
            ModelFactory::new(model, self.settings.clone())
        })
    }
}

impl PlayerFactory for BuiltinFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        self.of_preset(rules).player(rules)
    }

    fn company(&self, rules: &Rules) -> Company {
        self.of_preset(rules).company(rules)
    }

    fn network(&self, rules: &Rules) -> Option<AnyNetwork> {
        self.of_preset(rules).network(rules)
    }

    fn model_for(&self, rules: &Rules) -> Option<Model> {
        self.of_preset(rules).model().cloned()
    }

    fn required_rules(&self) -> Option<Rules> {
        self.settings.table.rules()
    }
}

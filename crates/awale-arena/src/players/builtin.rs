//! The shipped models, one for each preset.

use awale_env::Rules;
use awale_net::Model;

use super::tree::{ModelFactory, Settings};
use crate::{Error, Player, PlayerFactory};

/// The shipped model of the preset that is nearest to `rules`.
fn builtin_model(rules: &Rules) -> Model {
    let bytes: &[u8] = match rules.nearest_preset().0 {
        "abapa" => include_bytes!("../../models/abapa.safetensors"),
        "awari" => include_bytes!("../../models/awari.safetensors"),
        _ => include_bytes!("../../models/awale.safetensors"),
    };
    Model::from_bytes(bytes).expect("a test opens every shipped model")
}

/// It has no model of its own until the rules are known, so it never decides them.
pub(crate) struct BuiltinFactory(Settings);

impl BuiltinFactory {
    pub fn new(options: &[(&str, &str)]) -> Result<Self, Error> {
        Settings::of_model(options).map(Self)
    }
}

impl PlayerFactory for BuiltinFactory {
    fn player(&self, rules: &Rules) -> Result<Box<dyn Player>, Error> {
        ModelFactory::with_settings(builtin_model(rules), self.0.clone()).player(rules)
    }

    fn model_for(&self, rules: &Rules) -> Option<Model> {
        Some(builtin_model(rules))
    }

    fn required_rules(&self) -> Option<Rules> {
        self.0.table.rules()
    }
}

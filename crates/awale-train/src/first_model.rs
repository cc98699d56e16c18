//! The weights that a new run starts from.

use awale_arena::Contender;
use awale_env::random::stream;
use awale_net::Model;

use crate::{Config, Error, streams};

pub(crate) fn random_model(config: &Config) -> Model {
    let rng = &mut stream(config.settings.seed, &[streams::WEIGHTS]);
    config.shape().random(rng).expect("the widths were checked")
}

/// The weights that `network.start_from` names, if any.
pub(crate) fn borrowed_model(config: &Config) -> Result<Option<Model>, Error> {
    let (rules, name) = (*config.rules(), &config.settings.start_from);
    if name.is_empty() {
        return Ok(None);
    }
    let refuse = |cause: String| Error::Config(format!("network.start_from: {cause}"));
    let contender = Contender::load(name).map_err(|error| refuse(error.to_string()))?;
    let model =
        contender.model_for(&rules).ok_or_else(|| refuse(format!("`{name}` has no model")))?;
    let [its, ours] = [model.rules(), &rules].map(|rules| rules.seeds_per_pit());
    if its != ours {
        return Err(refuse(format!(
            "`{name}` is for {its} seeds a pit, and these rules have {ours}"
        )));
    }
    Ok(Some(model.under(&rules)))
}

//! A run's `config.toml`, which its user may have commented or rearranged.

use awale_run::files::KeptAside;
use awale_run::{RunFolder, toml_file};

use crate::{Config, Error};

/// The text that the file needs in order to describe `config`, unless it does already. Where that
/// would lose something of the user's, the file is first kept aside.
pub(super) fn prepare(
    folder: &RunFolder,
    config: &Config,
) -> Result<(Option<String>, Option<KeptAside>), Error> {
    let file = folder.config();
    let anew = |reason| Ok((Some(config.to_toml()), Some(KeptAside::copy(&file, reason)?)));
    if !file.exists() {
        return Ok((Some(config.to_toml()), None));
    }
    if !folder.state().exists() {
        return anew("was there before the run");
    }
    let text = toml_file::read(&file).unwrap_or_default();
    let Some(old) = Config::parse_stored(&text).ok().filter(|_| !text.is_empty()) else {
        return anew("cannot be read as a config");
    };
    if old == *config {
        return Ok((None, None));
    }
    let changed = old.changed_values(config).map(|(key, _, new)| (key, new));
    let edited = toml_file::with_values(&text, &changed.collect());
    let is_whole = !text.contains(char::REPLACEMENT_CHARACTER);
    if is_whole && Config::parse_stored(&edited).is_ok_and(|edited| edited == *config) {
        return Ok((Some(edited), None));
    }
    anew("could not take the changes in place")
}

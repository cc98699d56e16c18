//! A run's `config.toml`, which its user may have commented or rearranged.

use awale_run::RunFolder;
use awale_system::toml_file;

use crate::Config;

/// The text that the file needs in order to describe `config`, unless it does already. Where that
/// would lose something of the user's, it comes with the reason to keep the file aside.
pub(super) fn new_text(
    folder: &RunFolder,
    config: &Config,
) -> Option<(String, Option<&'static str>)> {
    let anew = |reason| Some((config.to_toml(), Some(reason)));
    if !folder.state().exists() {
        return anew("was there before the run");
    }
    let text = toml_file::read(&folder.config()).unwrap_or_default();
    let Some(old) = Config::parse_stored(&text).ok().filter(|_| !text.is_empty()) else {
        return anew("cannot be read as a config");
    };
    if old == *config {
        return None;
    }
    let changed = old.changed_values(config).map(|(key, _, new)| (key, new));
    let edited = toml_file::with_values(&text, &changed.collect());
    let is_whole = !text.contains(char::REPLACEMENT_CHARACTER);
    if is_whole && Config::parse_stored(&edited).is_ok_and(|edited| edited == *config) {
        return Some((edited, None));
    }
    anew("could not take the changes in place")
}

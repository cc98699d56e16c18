//! A run's `config.toml`, which its user may have commented or rearranged.

use std::path::Path;

use awale_system::files::{self, KeptAside};
use awale_system::{Error, toml_file};

use crate::Config;

/// Has the file describe `config`. Where that would lose something of the user's, it is kept aside.
pub(super) fn write(
    file: &Path,
    config: &Config,
    is_new_run: bool,
) -> Result<Option<KeptAside>, Error> {
    let anew = |reason| files::write_keeping(file, config.to_toml().as_bytes(), reason);
    if is_new_run {
        return anew("was there before the run");
    }
    let text = toml_file::read(file).unwrap_or_default();
    let Some(old) = Config::parse_stored(&text).ok().filter(|_| !text.is_empty()) else {
        return anew("cannot be read as a config");
    };
    if old == *config {
        return Ok(None);
    }
    let changed = old.differences(config).map(|(key, _, new)| (key, new));
    let edited = toml_file::with_values(&text, &changed.collect());
    let is_whole = !text.contains(char::REPLACEMENT_CHARACTER);
    if is_whole && Config::parse_stored(&edited).is_ok_and(|edited| edited == *config) {
        return files::write_atomically(file, edited.as_bytes()).map(|()| None);
    }
    anew("could not take the changes in place")
}

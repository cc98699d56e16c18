//! From a `KEY=VALUE` to a key and its value.

use awale_env::spec;
use toml::Value;

use crate::Error;

pub(super) fn assignment(text: &str) -> Result<(&str, Value), Error> {
    let (key, value) = text.split_once('=').ok_or_else(|| {
        let text = spec::excerpt(text);
        Error::Config(format!("`{text}` has no value: write KEY=VALUE, as in iterations=50"))
    })?;
    Ok((key, loose_value(value.trim())))
}

/// A value from a command line, where the shell has taken the quotes and brackets are a chore.
fn loose_value(text: &str) -> Value {
    let bare_list = text
        .strip_prefix('[')
        .and_then(|text| text.strip_suffix(']'))
        .map(|items| Value::Array(items.split(',').map(|item| item.trim().into()).collect()));
    let list_without_brackets = || format!("[{text}]").parse().ok().filter(|_| text.contains(','));
    let word = || text.to_lowercase().parse().map_or_else(|_| text.into(), Value::Boolean);
    text.parse().ok().or_else(list_without_brackets).or(bare_list).unwrap_or_else(word)
}

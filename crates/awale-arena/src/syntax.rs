//! Cutting a player's text, in which a path can hold any of the marks that part it.

use std::path::Path;

use awale_env::{Error, spec};

/// Cuts `NAME:options` in two: after the name of a kind, else after the longest path that exists,
/// else before the first `key=`.
pub fn split_name(text: &str, is_kind: impl Fn(&str) -> bool) -> (&str, &str) {
    let cuts = || text.match_indices(':').map(|(colon, _)| (&text[..colon], &text[colon + 1..]));
    let whole = (text, "");
    let named = cuts().next().filter(|(name, _)| is_kind(name));
    let existing = || [whole].into_iter().chain(cuts().rev()).find(|(p, _)| Path::new(p).exists());
    let is_in_key = |c: char| c.is_alphanumeric() || c.is_whitespace() || c == '_';
    let keyed = || cuts().find(|(_, rest)| rest.trim_start_matches(is_in_key).starts_with('='));
    named.or_else(existing).or_else(keyed).unwrap_or(whole)
}

/// The pairs of `key=value,...`. The value of `file_key` takes in the commas of a file that exists,
/// because a shell removes the quotes that would say so.
pub fn split_options<'a>(text: &'a str, file_key: &str) -> Result<Vec<(&'a str, &'a str)>, Error> {
    let commas = || text.match_indices(',').map(|(comma, _)| comma);
    let keyed = [0].into_iter().chain(commas().map(|comma| comma + 1)).find_map(|start| {
        let (key, _) = text[start..].split(',').next()?.split_once('=')?;
        key.trim().eq_ignore_ascii_case(file_key).then_some((start, key))
    });
    if let Some((start, key)) = keyed {
        let value_start = start + key.len() + 1;
        let value = |end: usize| text[value_start..end].trim();
        let mut ends = commas().chain([text.len()]).rev().take_while(|&end| end > value_start);
        if let Some(end) = ends.find(|&end| Path::new(value(end)).is_file()) {
            let (before, after) = (spec::options(&text[..start])?, spec::options(&text[end..])?);
            return Ok([before, vec![(key.trim(), value(end))], after].concat());
        }
    }
    spec::options(text)
}

/// `word` as `known` spells it.
pub fn known_word<'a>(kind: &str, word: &str, known: &[&'a str]) -> Result<&'a str, Error> {
    let found = known.iter().find(|known| known.eq_ignore_ascii_case(word));
    found.copied().ok_or_else(|| spec::unknown(kind, word, known))
}

/// Takes off the double quotes that let a value hold commas.
pub fn unquote(value: &str) -> &str {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(value)
}

//! The `NAME[:key=value,...]` syntax that rules and players share, and hints for mistyped names.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;

/// Characters of a user's text that a message repeats.
const QUOTED_CHARS: usize = 80;

/// Splits `key=value,...` into pairs. A comma inside double quotes belongs to its value.
pub fn options(text: &str) -> Result<Vec<(&str, &str)>, Error> {
    let mut quoted = false;
    text.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    })
    .map(str::trim)
    .filter(|option| !option.is_empty())
    .map(|option| match option.split_once('=') {
        Some((key, value)) => Ok((key.trim(), value.trim())),
        None => Err(Error::BadSetting(format!(
            "option `{}` has no value: write options as key=value, separated by commas",
            excerpt(option)
        ))),
    })
    .collect()
}

/// Reads an option's value as a whole number within `range`.
pub fn number<T>(key: &str, value: &str, range: RangeInclusive<T>) -> Result<T, Error>
where
    T: FromStr + PartialOrd + Display,
{
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        bad_value(key, value, expected)
    })
}

/// Finds `name` among `choices`, whatever its letter case.
pub fn choice<T: Copy>(kind: &str, name: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let names = || Vec::from_iter(choices.iter().map(|&(known, _)| known));
    found.map(|&(_, chosen)| chosen).ok_or_else(|| unknown(kind, name, &names()))
}

/// The other way round.
pub(crate) fn name_of<T: PartialEq>(chosen: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, value)| *value == chosen).expect("every choice has a name").0
}

/// The error for a value that is not what `key` takes.
pub fn bad_value(key: &str, value: &str, expected: impl Into<String>) -> Error {
    Error::BadSetting(format!("`{key}` must be {}, not `{}`", expected.into(), excerpt(value)))
}

/// The error for a name that is not in `known`, which suggests the nearest one.
pub fn unknown(kind: &str, name: &str, known: &[&str]) -> Error {
    let name = excerpt(name);
    let hint = match (nearest(&name, known), known) {
        (_, []) => "there are none".to_owned(),
        (Some(near), _) => format!("did you mean `{near}`? The choices are {}", known.join(", ")),
        (None, _) => format!("the choices are {}", known.join(", ")),
    };
    Error::BadSetting(format!("unknown {kind} `{name}`: {hint}"))
}

/// The name in `known` that `name` most resembles, if it resembles any.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = excerpt(name).to_lowercase();
    let likeness = |candidate: &str| {
        strsim::jaro_winkler(&name, candidate)
            + strsim::normalized_damerau_levenshtein(&name, candidate)
    };
    let scored = known.iter().rev().map(|&candidate| (likeness(candidate), candidate));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.95).then_some(best)
}

/// The start of a user's text, short enough to repeat in a message, and [`printable`].
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(text),
    }
}

/// Text that can neither break a line in two nor command a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
}

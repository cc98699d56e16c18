//! Tags, as programs and people write them.

use super::{is_blank, is_pit};

pub const QUOTES: [char; 4] = ['"', '\'', '\u{201C}', '\u{201D}'];

/// The name and the value of the tag that follows a `[`, and the text after its `]`.
pub fn split(inside: &str) -> Option<(&str, String, &str)> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    // All that comes before a quoted value is the name, as in `[South Team: "Red"]`.
    let quoted = || {
        let (name, value) = inside.split_at(inside.find(['\n', '\r', ']', '"'])?);
        let name = name.trim_end_matches(|c: char| c.is_whitespace() || ":=".contains(c));
        let is_tag = name.starts_with(is_in_name) && value.trim_start().starts_with('"');
        Some((name, split_value(is_tag.then(|| value.trim_start())?)?))
    };
    let unquoted = || {
        let (name, value) = inside.split_at(inside.find(|c| !is_in_name(c))?);
        // Without quotes, `[F f B e]` would pass for a tag.
        let is_tag = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && value.starts_with(char::is_whitespace)
            && !name.chars().all(is_pit);
        Some((name, split_value(is_tag.then(|| value.trim_start())?)?))
    };
    let (name, (value, rest)) = quoted().or_else(unquoted)?;
    Some((name, value.trim_matches(is_blank).to_owned(), rest))
}

/// A tag's value, and the text after the tag's `]`.
fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (value, rest) = text.split_at(text.find([']', '\n', '\r'])?);
        return Some((value.trim().trim_matches(QUOTES).to_owned(), rest.strip_prefix(']')?));
    };
    let after_tag = |at: usize| quoted[at + 1..].trim_start().strip_prefix(']');
    let (mut value, mut escaped, mut last_resort) = (String::new(), false, None);
    for (at, character) in quoted.char_indices().take_while(|&(_, c)| c != '\n' && c != '\r') {
        if character == '"'
            && let Some(rest) = after_tag(at)
        {
            if !escaped {
                return Some((value, rest));
            }
            // A writer that escapes nothing ends a Windows path like this.
            last_resort = Some((value.len(), rest));
        }
        if escaped && matches!(character, '"' | '\\') {
            value.pop();
        }
        value.push(character);
        escaped = character == '\\' && !escaped;
    }
    last_resort.map(|(length, rest)| (format!("{}\\", &value[..length - 1]), rest))
}

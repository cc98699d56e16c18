//! From a file, or a `KEY=VALUE`, to dotted keys and their values.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use awale_env::spec;
use toml::{Table, Value};

use crate::Error;

const MAX_FILE_BYTES: usize = 1 << 20;

/// Reads a TOML file as editors save it: in UTF-8 or UTF-16, with any line ends.
pub fn read_toml(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = |file: File| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    File::open(path).and_then(read).map_err(Error::io("read", path))?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::Config(format!(
            "{} is over 1 MiB, too large to be a config",
            path.display()
        )));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match &bytes[..] {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Lossy, so that an accent from an old editor, in a comment, does no harm.
        utf8 => String::from_utf8_lossy(utf8).into_owned(),
    };
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The keys of a TOML document, dotted and in lower case.
pub(super) fn document(text: &str) -> Result<Vec<(String, Value)>, Error> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let number = before.matches('\n').count();
        let line = spec::excerpt(text.lines().nth(number).unwrap_or_default().trim());
        Error::Config(format!("line {} is not TOML ({}): {line}", number + 1, error.message()))
    })?;
    let mut entries = Vec::new();
    for (key, value) in table {
        flatten(&key, value, &mut entries);
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    match entries.array_windows().find(|[a, b]| a.0 == b.0) {
        Some([(key, _), _]) => Err(Error::Config(format!("`{key}` is given twice"))),
        None => Ok(entries),
    }
}

/// The keys that `KEY=VALUE` texts set, with only the last of each.
pub(super) fn assignments(texts: &[impl AsRef<str>]) -> Result<Vec<(String, Value)>, Error> {
    let mut entries = Vec::new();
    for text in texts.iter().map(AsRef::as_ref) {
        let (key, value) = text.split_once('=').ok_or_else(|| {
            let text = spec::excerpt(text);
            Error::Config(format!("`{text}` has no value: write KEY=VALUE, as in iterations=50"))
        })?;
        flatten(key, loose_value(value.trim()), &mut entries);
    }
    let mut seen = std::collections::HashSet::new();
    entries.reverse();
    entries.retain(|(key, _)| seen.insert(key.clone()));
    entries.reverse();
    Ok(entries)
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

fn flatten(key: &str, value: Value, entries: &mut Vec<(String, Value)>) {
    match value {
        Value::Table(table) => {
            table
                .into_iter()
                .for_each(|(inner, value)| flatten(&format!("{key}.{inner}"), value, entries));
        }
        value => entries.push((key.trim().to_lowercase(), value)),
    }
}

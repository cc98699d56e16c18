//! Configs and sweep files, as dotted keys and their values.

use std::collections::BTreeMap;
use std::path::Path;

use awale_env::spec::excerpt;
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use crate::{Error, text};

const MAX_FILE_BYTES: u64 = 1 << 20;
/// Every key repeats the names of its tables, so without a limit a small file could fill memory.
const MAX_KEY_BYTES: usize = 200;

/// Values under keys such as `learner.batch_size`, in lower case.
pub type Entries = BTreeMap<String, Value>;

/// Why a text gives no [`Entries`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message shows what its fields are")]
pub enum Problem {
    /// It breaks TOML's grammar.
    #[error("line {line} is not TOML ({reason}): {text}")]
    Syntax { line: usize, reason: String, text: String },
    /// This key comes twice, in two spellings.
    #[error("`{0}` is given twice")]
    Repeated(String),
    /// The key that starts so is too long.
    #[error("the key `{0}` is longer than {MAX_KEY_BYTES} characters")]
    LongKey(String),
}

/// The text of a file of up to 1 MiB, with its line ends as `\n`.
pub fn read(path: &Path) -> Result<String, Error> {
    Ok(text::read(path, MAX_FILE_BYTES)?.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The values in `text`, however its tables were nested or its keys were quoted.
pub fn parse(text: &str) -> Result<Entries, Problem> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
        let index = before.matches('\n').count();
        let text = excerpt(text.lines().nth(index).unwrap_or_default().trim());
        Problem::Syntax { line: index + 1, reason: error.message().to_owned(), text }
    })?;
    let mut entries = Entries::new();
    table.into_iter().try_for_each(|(key, value)| insert(&mut entries, &key, value))?;
    Ok(entries)
}

/// Adds `value` under `key`, or each of its own values if it is a table.
pub fn insert(entries: &mut Entries, key: &str, value: Value) -> Result<(), Problem> {
    let key = key.trim().to_lowercase();
    if key.len() > MAX_KEY_BYTES {
        return Err(Problem::LongKey(excerpt(&key)));
    }
    match value {
        Value::Table(table) => table.into_iter().try_for_each(|(inner, value)| {
            insert(entries, &format!("{key}.{}", inner.trim()), value)
        }),
        _ if entries.contains_key(&key) => Err(Problem::Repeated(key)),
        _ => {
            entries.insert(key, value);
            Ok(())
        }
    }
}

/// `text` with new `values` for those of their keys that it has. Its comments and its layout stay.
pub fn with_values(text: &str, values: &Entries) -> String {
    let Ok(mut document) = text.parse::<DocumentMut>() else { return text.to_owned() };
    replace("", document.as_table_mut(), values);
    document.to_string()
}

fn replace(prefix: &str, table: &mut dyn TableLike, values: &Entries) {
    for (key, item) in table.iter_mut() {
        let key = format!("{prefix}{}", key.trim().to_lowercase());
        let new = values.get(&key).and_then(|new| new.to_string().parse::<toml_edit::Value>().ok());
        if let (Item::Value(old), Some(mut new)) = (&mut *item, new) {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        } else if let Some(inner) = item.as_table_like_mut().filter(|_| key.len() <= MAX_KEY_BYTES)
        {
            replace(&format!("{key}."), inner, values);
        }
    }
}

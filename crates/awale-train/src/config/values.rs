//! Settings as dotted keys and their TOML values.

use awale_env::{Rules, spec};
use itertools::{Itertools, chain};
use toml::{Table, Value};

use super::keys::{KEYS, Settings};
use crate::Error;

pub(super) const PRESET: &str = "rules.preset";
/// The key of a feature that is gone. Files that have it still open.
pub(super) const RETIRED: &str = "learner.side_weight";

impl Settings {
    fn table(&self) -> Table {
        Table::try_from(self).expect("values that TOML can hold")
    }

    /// Every dotted key with its value, in the order of the reference.
    pub(super) fn values(&self) -> Vec<(String, Value)> {
        let table = self.table();
        let own = KEYS.iter().map(|key| (key.name.clone(), table[&key.name].clone()));
        let (top, rest): (Vec<_>, Vec<_>) = own.partition(|(name, _)| !name.contains('.'));
        let preset = (PRESET.to_owned(), self.rules.preset().0.into());
        let options = self.rules.options().into_iter().map(|(option, text)| {
            (format!("rules.{option}"), text.parse().unwrap_or(Value::String(text)))
        });
        chain!(top, [preset], options, rest).collect()
    }

    /// These settings after each of the `changes` in turn.
    pub(super) fn with(&self, changes: &[(String, Value)]) -> Result<Self, Error> {
        let mut table = self.table();
        let mut rules = self.rules;
        for (name, value) in changes {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let rule = name.strip_prefix("rules.").filter(|option| Rules::OPTIONS.contains(option));
            if let Some(key) = KEYS.iter().find(|key| key.name == *name) {
                table.insert(name.clone(), key.kind.check(name, value)?);
            } else if let Some(option) = rule {
                rules = rules.with(option, &text)?;
            } else if name == PRESET {
                rules = text.parse()?;
            } else if name != RETIRED {
                return Err(self.unknown_key(name));
            }
        }
        Ok(Self { rules, ..table.try_into().expect("checked values") })
    }

    fn unknown_key(&self, name: &str) -> Error {
        fn leaf(name: &str) -> &str {
            name.rsplit('.').next().unwrap_or(name)
        }
        let values = self.values();
        let names = values.iter().map(|(name, _)| name.as_str()).collect_vec();
        // A right key in the wrong table is a likelier slip than a spelling that happens to be near.
        let meant = spec::nearest(leaf(name), &names.iter().map(|n| leaf(n)).collect_vec());
        let meant = meant.filter(|&meant| meant == leaf(name) || !name.contains('.'));
        let alike =
            names.iter().copied().filter(|&n| meant.is_none_or(|it| it == leaf(n))).collect_vec();
        let near = spec::nearest(name, &alike).or(meant.map(|_| alike[0]));
        let hint = near.map(|near| format!(" did you mean `{near}`?")).unwrap_or_default();
        let name = spec::excerpt(name);
        Error::Config(format!("unknown key `{name}`:{hint} `awale config` lists every key"))
    }
}

/// The key and the value of a `KEY=VALUE` from a command line, where the shell has taken the quotes
/// and brackets are a chore.
pub(super) fn assignment(text: &str) -> Result<(&str, Value), Error> {
    let (key, text) = text.split_once('=').ok_or_else(|| {
        let text = spec::excerpt(text);
        Error::Config(format!("`{text}` has no value: write KEY=VALUE, as in iterations=50"))
    })?;
    let text = text.trim();
    let items = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let bare_list = items.map(|items| items.split(',').map(str::trim).collect_vec().into());
    let list_without_brackets = || format!("[{text}]").parse().ok().filter(|_| text.contains(','));
    let word = || text.to_lowercase().parse().map_or_else(|_| text.into(), Value::Boolean);
    Ok((key, text.parse().ok().or_else(list_without_brackets).or(bare_list).unwrap_or_else(word)))
}

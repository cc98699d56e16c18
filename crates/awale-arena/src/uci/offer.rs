//! The options that an outside engine offers.

use awale_env::{Error, spec};

use super::one_of;

const KEYWORDS: [&str; 6] = ["name", "type", "default", "min", "max", "var"];

/// One `option` line, as its keywords with their values.
pub struct Offer(Vec<(String, String)>);

impl Offer {
    pub fn parse(words: &[&str]) -> Self {
        let mut fields: Vec<(String, String)> = Vec::new();
        for &word in words {
            // Only `type` ends a name, which may hold any other of the keywords.
            let is_in_name = fields.len() == 1 && word != "type";
            match fields.last_mut().filter(|_| is_in_name || !KEYWORDS.contains(&word)) {
                Some((_, value)) => value.extend([if value.is_empty() { "" } else { " " }, word]),
                None => fields.push((word.to_owned(), String::new())),
            }
        }
        Self(fields)
    }

    fn values<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(its, _)| its == keyword).map(|(_, value)| value.as_str())
    }

    pub fn name(&self) -> &str {
        self.values("name").next().unwrap_or_default()
    }

    /// `value` as the engine spells it, if it takes that. A button has none.
    pub fn spell(&self, value: &str) -> Result<Option<String>, Error> {
        let key = format!("option.{}", self.name());
        let bound = |keyword| self.values(keyword).find_map(|bound| bound.parse().ok());
        let range = bound("min").unwrap_or(i64::MIN)..=bound("max").unwrap_or(i64::MAX);
        let choices = Vec::from_iter(self.values("var"));
        Ok(Some(match self.values("type").next() {
            Some("button") if value.is_empty() => return Ok(None),
            Some("button") => return Err(spec::bad_value(&key, value, "empty, as it is a button")),
            Some("check") => one_of(&key, value, &["true", "false"])?.to_owned(),
            Some("combo") if !choices.is_empty() => one_of(&key, value, &choices)?.to_owned(),
            Some("spin") => spec::number(&key, value, range)?.to_string(),
            _ if value.is_empty() => "<empty>".to_owned(),
            _ => value.to_owned(),
        }))
    }
}

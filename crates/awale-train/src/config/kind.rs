//! What a config key can hold: how a TOML value is checked, and how that is put in words.

use std::ops::RangeInclusive;

use awale_env::spec;
use toml::Value;

pub(super) enum Kind {
    Whole(RangeInclusive<u64>),
    Number(RangeInclusive<f64>),
    Switch,
    Text,
    /// In any letter case.
    OneOf(&'static [&'static str]),
    /// With a length in this range. A single item counts as a list of one.
    ListOf(RangeInclusive<usize>, Box<Kind>),
}

impl Kind {
    /// The value of the key `name` in its plain form, if it is allowed.
    pub fn check(&self, name: &str, value: &Value) -> Result<Value, awale_env::Error> {
        self.plain(value).ok_or_else(|| match (self, value) {
            (Self::OneOf(words), Value::String(word)) => {
                spec::unknown(&format!("value of {name}"), word, words)
            }
            _ => spec::bad_value(name, &value.to_string(), self.expected()),
        })
    }

    fn plain(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Whole(range), &Value::Integer(whole)) => {
                range.contains(&whole.try_into().ok()?).then_some(whole.into())
            }
            // People write 1e6.
            (Self::Whole(_), &Value::Float(number)) => {
                self.plain(&Value::Integer(number.to_string().parse().ok()?))
            }
            (Self::Number(range), &Value::Float(number)) => {
                range.contains(&number).then_some(number.into())
            }
            (Self::Number(_), &Value::Integer(whole)) => self.plain(&Value::Float(whole as f64)),
            (Self::Switch, Value::Boolean(_)) | (Self::Text, Value::String(_)) => {
                Some(value.clone())
            }
            (Self::OneOf(words), Value::String(word)) => {
                words.iter().find(|known| known.eq_ignore_ascii_case(word)).map(|&word| word.into())
            }
            (Self::ListOf(lengths, kind), _) => {
                let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                let items: Vec<Value> =
                    items.iter().map(|item| kind.plain(item)).collect::<Option<_>>()?;
                lengths.contains(&items.len()).then_some(items.into())
            }
            _ => None,
        }
    }

    /// What is allowed, to follow "must be".
    pub fn expected(&self) -> String {
        match self {
            Self::Whole(range) => {
                format!("a whole number from {} to {}", range.start(), range.end())
            }
            Self::Number(range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Switch => "true or false".to_owned(),
            Self::Text => "a text in quotes".to_owned(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
            Self::ListOf(lengths, kind) => {
                let (least, most) = (lengths.start(), lengths.end());
                format!("a list of {least} to {most} items, each {}", kind.expected())
            }
        }
    }
}

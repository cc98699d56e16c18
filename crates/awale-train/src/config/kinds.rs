//! What a config key can hold: how a TOML value is checked, and how that is put in words.

use std::ops::RangeInclusive;

use toml::Value;

pub(super) trait Kind<T> {
    /// The value, if it is allowed.
    fn read(&self, value: &Value) -> Option<T>;
    fn write(&self, value: &T) -> Value;
    /// What is allowed, to follow "must be".
    fn expected(&self) -> String;
    /// The allowed words, if it takes words.
    fn names(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

impl Kind<u64> for RangeInclusive<u64> {
    fn read(&self, value: &Value) -> Option<u64> {
        let whole = match *value {
            Value::Integer(number) => u64::try_from(number).ok(),
            // People write 1e6.
            Value::Float(number) if number.fract() == 0.0 && number >= 0.0 => Some(number as u64),
            _ => None,
        };
        whole.filter(|number| self.contains(number))
    }

    fn write(&self, value: &u64) -> Value {
        Value::Integer(*value as i64)
    }

    fn expected(&self) -> String {
        format!("a whole number from {} to {}", self.start(), self.end())
    }
}

impl Kind<f64> for RangeInclusive<f64> {
    fn read(&self, value: &Value) -> Option<f64> {
        let number = value.as_float().or_else(|| value.as_integer().map(|whole| whole as f64));
        number.filter(|number| self.contains(number))
    }

    fn write(&self, value: &f64) -> Value {
        Value::Float(*value)
    }

    fn expected(&self) -> String {
        format!("a number from {} to {}", self.start(), self.end())
    }
}

pub(super) struct Switch;

impl Kind<bool> for Switch {
    fn read(&self, value: &Value) -> Option<bool> {
        value.as_bool()
    }

    fn write(&self, value: &bool) -> Value {
        Value::Boolean(*value)
    }

    fn expected(&self) -> String {
        "true or false".to_owned()
    }
}

pub(super) struct Text;

impl Kind<String> for Text {
    fn read(&self, value: &Value) -> Option<String> {
        value.as_str().map(str::to_owned)
    }

    fn write(&self, value: &String) -> Value {
        value.as_str().into()
    }

    fn expected(&self) -> String {
        "a text in quotes".to_owned()
    }
}

/// One of some words, in any letter case.
pub(super) struct OneOf<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy + PartialEq> Kind<T> for OneOf<T> {
    fn read(&self, value: &Value) -> Option<T> {
        awale_env::spec::choice("", value.as_str()?, self.0).ok()
    }

    fn write(&self, value: &T) -> Value {
        self.0.iter().find(|(_, named)| named == value).expect("every value has a name").0.into()
    }

    fn expected(&self) -> String {
        format!("one of {}", self.names().join(", "))
    }

    fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|&(name, _)| name).collect()
    }
}

/// A list with a length in some range. A single item counts as a list of one.
pub(super) struct ListOf<K>(pub RangeInclusive<usize>, pub K);

impl<T, K: Kind<T>> Kind<Vec<T>> for ListOf<K> {
    fn read(&self, value: &Value) -> Option<Vec<T>> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        self.0
            .contains(&items.len())
            .then(|| items.iter().map(|item| self.1.read(item)).collect())?
    }

    fn write(&self, values: &Vec<T>) -> Value {
        Value::Array(values.iter().map(|value| self.1.write(value)).collect())
    }

    fn expected(&self) -> String {
        let (least, most) = (self.0.start(), self.0.end());
        format!("a list of {least} to {most} items, each {}", self.1.expected())
    }
}

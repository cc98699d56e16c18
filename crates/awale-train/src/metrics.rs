use serde::{Deserialize, Deserializer, Serializer};

/// One iteration's row of `metrics.csv`: numbers under the names of their columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics(pub(crate) Vec<(String, f64)>);

impl Metrics {
    /// The iteration, from 1.
    pub fn iteration(&self) -> u64 {
        self.get("iteration").unwrap_or(0.0) as u64
    }

    /// The value in a column, unless this iteration has none there.
    pub fn get(&self, column: &str) -> Option<f64> {
        self.iter().find(|&(name, _)| name == column).map(|(_, value)| value)
    }

    /// The columns that have a value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    pub(crate) fn push(&mut self, column: impl Into<String>, value: f64) {
        self.0.push((column.into(), value));
    }

    /// A state stores the bits of the numbers: JSON has no infinity.
    pub(crate) fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(|(column, value)| (column, value.to_bits())))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let cells = Vec::<(String, u64)>::deserialize(from)?.into_iter();
        Ok(Self(cells.map(|(column, bits)| (column, f64::from_bits(bits))).collect()))
    }
}

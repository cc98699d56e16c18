use std::collections::BTreeMap;

use serde_json::{Value, json};

/// Standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

/// How a player did on a test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accuracy {
    /// On all positions.
    pub overall: Tally,
    /// By the seeds in play.
    pub by_seeds: BTreeMap<u8, Tally>,
}

impl Accuracy {
    /// Each number of seeds at which a move was asked for, with its tally.
    pub fn asked(&self) -> impl Iterator<Item = (&u8, &Tally)> {
        self.by_seeds.iter().filter(|(_, tally)| tally.positions > 0)
    }

    /// Its figures, under the names that every front end reports.
    pub fn summary(&self) -> Value {
        let by_seeds = self.asked().map(|(seeds, tally)| tally.figures("seeds", json!(seeds)));
        self.overall.figures("by_seeds", by_seeds.collect())
    }

    pub(super) fn count(&mut self, seeds: u8, add: impl Fn(&mut Tally)) {
        add(&mut self.overall);
        add(self.by_seeds.entry(seeds).or_default());
    }
}

/// A player's answers to some of a test's positions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// The positions in which it chose a move.
    pub positions: u64,
    /// Those in which its move kept the best result.
    pub kept: u64,
    values: u64,
    value_errors: f64,
}

impl Tally {
    /// The share that it kept, from 0 to 1; NaN if there were none to keep.
    pub fn accuracy(&self) -> f64 {
        self.kept as f64 / self.positions as f64
    }

    /// Wilson's 95% interval of the accuracy, which stays honest near 0 and 1.
    pub fn interval(&self) -> [f64; 2] {
        let (kept, count) = (self.kept as f64, self.positions as f64);
        let spread = Z_95 * (self.accuracy() * (count - kept) + Z_95 * Z_95 / 4.0).sqrt();
        let end = |offset: f64| (kept + Z_95 * Z_95 / 2.0 + offset) / (count + Z_95 * Z_95);
        let [low, high] = [-spread, spread].map(|offset| end(offset).clamp(0.0, 1.0));
        // Rounding must not leave a perfect score outside its own interval.
        [low.min(self.accuracy()), high.max(self.accuracy())]
    }

    /// The mean distance of the value head from the true result (-1, 0 or 1), if there is a model.
    pub fn value_error(&self) -> Option<f64> {
        (self.values > 0).then(|| self.value_errors / self.values as f64)
    }

    /// As an object, with one `key` more.
    fn figures(&self, key: &str, value: Value) -> Value {
        let [low, high] = self.interval();
        json!({
            "positions": self.positions,
            "kept": self.kept,
            "accuracy": self.accuracy(),
            "accuracy_low": low,
            "accuracy_high": high,
            "value_error": self.value_error(),
            key: value,
        })
    }

    pub(super) fn add_move(&mut self, kept: bool) {
        self.positions += 1;
        self.kept += u64::from(kept);
    }

    pub(super) fn add_value(&mut self, error: f32) {
        self.values += 1;
        self.value_errors += f64::from(error.abs());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let interval = |kept, positions| {
            Tally { kept, positions, ..Tally::default() }.interval().map(|end| (end * 1e4).round())
        };
        assert_eq!(interval(50, 100), [4038.0, 5962.0]);
        assert_eq!(interval(10, 10), [7225.0, 10_000.0]);
        assert_eq!(interval(0, 10), [0.0, 2775.0]);
    }
}

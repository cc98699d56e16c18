//! An accuracy, under the names that every front end reports.

use serde::Serialize;

use super::{Accuracy, Tally};

/// The figures of a [`Tally`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// The seeds in play in its positions, unless it is of them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seeds: Option<u8>,
    /// See [`Tally::positions`].
    pub positions: u64,
    /// See [`Tally::kept`].
    pub kept: u64,
    /// See [`Tally::accuracy`].
    pub accuracy: f64,
    /// The low end of [`Tally::interval`].
    pub accuracy_low: f64,
    /// The high end.
    pub accuracy_high: f64,
    /// See [`Tally::value_error`].
    pub value_error: Option<f64>,
}

impl Figures {
    fn new(seeds: Option<u8>, tally: &Tally) -> Self {
        let [accuracy_low, accuracy_high] = tally.interval();
        Self {
            seeds,
            positions: tally.positions(),
            kept: tally.kept(),
            accuracy: tally.accuracy(),
            accuracy_low,
            accuracy_high,
            value_error: tally.value_error(),
        }
    }
}

/// The figures of an [`Accuracy`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// On all positions.
    #[serde(flatten)]
    pub overall: Figures,
    /// For each number of seeds that was asked about.
    pub by_seeds: Vec<Figures>,
}

impl Accuracy {
    /// Its figures.
    pub fn summary(&self) -> Summary {
        let asked = self.by_seeds.iter().filter(|(_, tally)| tally.positions() > 0);
        Summary {
            overall: Figures::new(None, &self.overall),
            by_seeds: asked.map(|(&seeds, tally)| Figures::new(Some(seeds), tally)).collect(),
        }
    }
}

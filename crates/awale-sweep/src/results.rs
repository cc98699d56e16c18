//! What a sweep found.

use std::collections::BTreeMap;

use awale_arena::Ratings;
use serde::Serialize;

use crate::grid::{Grid, name_of};
use crate::rating::Scale;
use crate::seeds::Seeds;

/// The ratings of a sweep's runs, and their spread over the seeds of each point.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    /// The rules of the rating games.
    pub rules: String,
    /// The baseline that has 0 Elo.
    pub anchor: String,
    /// In the order of the grid.
    pub points: Vec<PointResult>,
    /// In the order of [`Sweep::runs`](crate::Sweep::runs).
    pub runs: Vec<RunResult>,
    /// What the user should be told, such as where a table that they edited was kept.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One point of the grid. Its figures are over the seeds that finished.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "the fields are the columns of `summary.csv`")]
pub struct PointResult {
    /// Its values, as in `search.simulations=16`.
    pub name: String,
    /// Its value for each key of the grid.
    pub values: BTreeMap<String, toml::Value>,
    /// The seeds that finished.
    pub seeds: usize,
    pub elo_mean: Option<f64>,
    /// The standard deviation of their ratings, from two seeds up.
    pub elo_sd: Option<f64>,
    pub elo_min: Option<f64>,
    pub elo_max: Option<f64>,
    /// The low end of the mean's 95% interval: Student's t over the seeds, and the error of their
    /// rating games. A lone seed has only the latter, without the chance in training.
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    /// Its mean less that of the grid's first point.
    pub difference: Option<f64>,
    /// The low end of that difference's 95% interval, which has none of the anchor's error.
    pub difference_low: Option<f64>,
    pub difference_high: Option<f64>,
}

/// One run. It has either a rating with its 95% interval, or an error.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "the fields are the columns of `results.csv`")]
pub struct RunResult {
    pub point: String,
    pub seed: u64,
    pub folder: String,
    pub iterations: u64,
    pub seconds: f64,
    /// Its games of self-play.
    pub games: u64,
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    pub error: Option<String>,
}

impl Results {
    /// Each run's outcome is its number among the players of `ratings`, or why it failed.
    pub(crate) fn new(
        grid: &Grid,
        scale: &Scale,
        outcomes: Vec<Result<usize, String>>,
        ratings: &Ratings,
    ) -> Self {
        let mut seeds = vec![Seeds::default(); grid.points.len()];
        let runs = grid.runs.iter().zip(outcomes).map(|(run, outcome)| {
            let player = outcome.as_ref().ok().copied();
            let rating = player.map(|player| ratings.of(player));
            seeds[run.point].0.extend(player.zip(rating.map(|rating| rating.elo)));
            let metrics = run.metrics();
            let last = |column| metrics.last(column).unwrap_or_default();
            RunResult {
                point: name_of(&grid.points[run.point]),
                seed: run.config.seed(),
                folder: run.folder().display().to_string(),
                iterations: last("iteration") as u64,
                seconds: last("seconds"),
                games: last("games") as u64,
                elo: rating.map(|rating| rating.elo),
                elo_low: rating.map(|rating| rating.interval[0]),
                elo_high: rating.map(|rating| rating.interval[1]),
                error: outcome.err(),
            }
        });
        let runs = runs.collect();
        let points = grid.points.iter().zip(&seeds).map(|(values, own)| {
            let elos = || own.0.iter().map(|&(_, elo)| elo);
            let [elo_mean, elo_low, elo_high] = own.mean(ratings);
            let [difference, difference_low, difference_high] = own.over(&seeds[0], ratings);
            PointResult {
                name: name_of(values),
                values: values.clone(),
                seeds: own.0.len(),
                elo_mean,
                elo_sd: own.deviation(),
                elo_min: elos().reduce(f64::min),
                elo_max: elos().reduce(f64::max),
                elo_low,
                elo_high,
                difference,
                difference_low,
                difference_high,
            }
        });
        Self {
            rules: scale.rules.to_string(),
            anchor: scale.baselines[0].name().to_owned(),
            points: points.collect(),
            runs,
            warnings: Vec::new(),
        }
    }
}

//! Which charts the page has.

use awale_run::RATING_ANCHOR;
use itertools::Itertools;

use crate::axis::time_unit;
use crate::chart::{Along, figure};
use crate::html::section;
use crate::run::{Group, Run};

/// A column of the metrics, and what to call it.
type Metric<'a> = (&'a str, &'a str);

const ENDINGS: [Metric; 3] =
    [("end_majority", "majority"), ("end_no_moves", "no moves"), ("end_cycle", "cycle")];
const TABLE_ENDING: Metric = ("end_table", "endgame table");
const RESULTS: [Metric; 2] = [("south_wins", "South wins"), ("draws", "draws")];
const LEARNING: [Metric; 4] = [
    ("policy_loss", "Policy loss"),
    ("value_loss", "Value loss"),
    ("policy_entropy", "Policy entropy"),
    ("learning_rate", "Learning rate"),
];
const SPEEDS: [Metric; 2] =
    [("sims_per_s", "Simulations a second"), ("train_samples_per_s", "Training samples a second")];

fn runs(groups: &[Group]) -> impl Iterator<Item = &Run> {
    groups.iter().flat_map(|group| &group.runs)
}

/// Every baseline that some run was measured against.
pub fn opponents(groups: &[Group]) -> Vec<&str> {
    let columns = runs(groups).flat_map(|run| run.metrics.columns());
    columns.filter_map(|name| name.strip_prefix("score/")).unique().collect()
}

pub fn is_rated(groups: &[Group]) -> bool {
    runs(groups).any(|run| run.metrics.last("elo").is_some())
}

/// The time and the work of the runs.
fn axes(groups: &[Group]) -> [Along; 2] {
    let longest = runs(groups).filter_map(|run| run.metrics.last("seconds")).fold(0.0, f64::max);
    let (unit, label) = time_unit(longest);
    let time = Along { column: "seconds", unit, label };
    let work = if runs(groups).any(|run| run.metrics.last("games") > Some(0.0)) {
        Along { column: "games", unit: 1.0, label: "self-play games" }
    } else {
        Along { column: "iteration", unit: 1.0, label: "iterations" }
    };
    [time, work]
}

fn bands(groups: &[Group]) -> &'static str {
    if groups.iter().any(|group| group.runs.len() > 1) {
        "A line is the mean over seeds, and its band runs from the lowest seed to the highest. \
         With one seed, the band is the 95% interval."
    } else {
        "Bands are 95% intervals."
    }
}

pub fn rating(groups: &[Group]) -> String {
    let title = format!("Elo above {RATING_ANCHOR}");
    let charts = axes(groups).map(|along| of_groups(groups, ("elo", &title), &along, false));
    let note = format!(
        "The bare network, rated by games against its earlier selves. {} A run's points share \
         most of their error, so a rise along one line is surer than a gap between two.",
        bands(groups)
    );
    section("Rating during training", &note, &grid(&charts))
}

pub fn charts(groups: &[Group]) -> String {
    let [time, work] = axes(groups);
    let opponents = opponents(groups);
    let columns: Vec<String> = opponents.iter().map(|name| format!("score/{name}")).collect();
    let scores: Vec<Metric> = columns.iter().map(String::as_str).zip(opponents).collect();
    let mut strength = shares(groups, "Score against", "baselines", &scores, &[&time, &work]);
    let accuracy = ("accuracy", "Endgame accuracy");
    strength.extend([&time, &work].map(|along| of_groups(groups, accuracy, along, true)));

    let plain = |metrics: &[Metric]| -> Vec<String> {
        metrics.iter().map(|&metric| of_groups(groups, metric, &work, false)).collect()
    };
    let mut games = plain(&[("game_length", "Game length in plies")]);
    let used_table = |run: &Run| run.metrics.column(TABLE_ENDING.0).any(|share| share > Some(0.0));
    let mut endings = ENDINGS.to_vec();
    endings.extend(runs(groups).any(used_table).then_some(TABLE_ENDING));
    games.extend(shares(groups, "Endings:", "all kinds", &endings, &[&work]));
    games.extend(shares(groups, "Results:", "South's wins and draws", &RESULTS, &[&work]));

    let sections = [
        ("Strength", bands(groups), strength),
        ("Learning", "", plain(&LEARNING)),
        ("Self-play games", "", games),
        ("Speed", "", plain(&SPEEDS)),
    ];
    sections.map(|(title, note, charts)| section(title, note, &grid(&charts))).concat()
}

fn grid(charts: &[String]) -> String {
    let figures = charts.concat();
    if figures.is_empty() { figures } else { format!("<div class=\"charts\">\n{figures}</div>\n") }
}

/// Related shares: together in one chart for one group, and in a chart each when groups compare.
fn shares(
    groups: &[Group],
    lead_in: &str,
    all: &str,
    metrics: &[Metric],
    axes: &[&Along],
) -> Vec<String> {
    if let ([group], [_, _, ..]) = (groups, metrics) {
        let lines =
            metrics.iter().map(|&(column, name)| (name, &group.runs[..], column)).collect_vec();
        let title = format!("{lead_in} {all}");
        return axes.iter().map(|along| figure(&title, along, true, &lines)).collect();
    }
    let each = metrics.iter().cartesian_product(axes).map(|(&(column, name), along)| {
        of_groups(groups, (column, &format!("{lead_in} {name}")), along, true)
    });
    each.collect()
}

fn of_groups(groups: &[Group], (column, title): Metric, along: &Along, shares: bool) -> String {
    let lines = groups.iter().map(|group| (group.name.as_str(), &group.runs[..], column));
    figure(title, along, shares, &lines.collect_vec())
}

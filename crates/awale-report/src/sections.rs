//! Which charts the page has.

use std::collections::HashSet;

use awale_run::RATING_ANCHOR;

use crate::axis::time_unit;
use crate::chart::{Chart, Line};
use crate::curve::curve;
use crate::html::section;
use crate::{Group, Run};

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

/// What runs along the bottom of a chart.
struct Along {
    column: &'static str,
    unit: f64,
    label: &'static str,
}

fn runs(groups: &[Group]) -> impl Iterator<Item = &Run> {
    groups.iter().flat_map(|group| &group.runs)
}

/// Every baseline that some run was measured against.
pub fn opponents(groups: &[Group]) -> Vec<&str> {
    let mut seen = HashSet::new();
    runs(groups).flat_map(Run::opponents).filter(|&name| seen.insert(name)).collect()
}

pub fn is_rated(groups: &[Group]) -> bool {
    runs(groups).any(|run| run.last("elo").is_some())
}

/// The time and the work of the runs.
fn axes(groups: &[Group]) -> [Along; 2] {
    let longest = runs(groups).filter_map(|run| run.last("seconds")).fold(0.0, f64::max);
    let (unit, label) = time_unit(longest);
    let time = Along { column: "seconds", unit, label };
    let work = if runs(groups).any(|run| run.last("games") > Some(0.0)) {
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

    let plain = |metrics: &[Metric]| -> Vec<Chart> {
        metrics.iter().map(|&metric| of_groups(groups, metric, &work, false)).collect()
    };
    let mut games = plain(&[("game_length", "Game length in plies")]);
    let used_table = |run: &Run| run.column(TABLE_ENDING.0).iter().any(|&(_, share)| share > 0.0);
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

fn grid(charts: &[Chart]) -> String {
    let figures: String = charts.iter().map(Chart::to_html).collect();
    if figures.is_empty() { figures } else { format!("<div class=\"charts\">\n{figures}</div>\n") }
}

/// Related shares: together in one chart for one group, and in a chart each when groups compare.
fn shares(
    groups: &[Group],
    lead_in: &str,
    all: &str,
    metrics: &[Metric],
    axes: &[&Along],
) -> Vec<Chart> {
    let mut charts = Vec::new();
    if let ([group], [_, _, ..]) = (groups, metrics) {
        for along in axes {
            let lines = metrics.iter().map(|&(column, name)| line(group, name, column, along));
            charts.push(chart(&format!("{lead_in} {all}"), along, true, lines));
        }
    } else {
        for &(column, name) in metrics {
            let title = format!("{lead_in} {name}");
            charts
                .extend(axes.iter().map(|along| of_groups(groups, (column, &title), along, true)));
        }
    }
    charts
}

fn of_groups(groups: &[Group], (column, title): Metric, along: &Along, shares: bool) -> Chart {
    chart(title, along, shares, groups.iter().map(|group| line(group, &group.name, column, along)))
}

fn chart(title: &str, along: &Along, shares: bool, lines: impl Iterator<Item = Line>) -> Chart {
    let (title, x_label) = (title.to_owned(), along.label.to_owned());
    Chart { title, x_label, shares, lines: lines.collect() }
}

fn line(group: &Group, name: &str, column: &str, along: &Along) -> Line {
    let mut points = curve(&group.runs, along.column, column);
    points.iter_mut().for_each(|point| point.x /= along.unit);
    Line { name: name.to_owned(), points }
}

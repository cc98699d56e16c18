//! The page's tables.

use itertools::{Itertools, chain};

use crate::axis::{brief, time_unit};
use crate::curve::{Point, last};
use crate::html::{escape, key, section, table};
use crate::run::Group;
use crate::sections::{is_rated, opponents};

/// What stands where a run has no value.
const MISSING: &str = "&ndash;";

/// A row of a table of ratings.
#[derive(Clone, Debug)]
pub struct Rated {
    pub name: String,
    pub elo: f64,
    pub interval: [f64; 2],
}

/// How far each group got, and its last rating and scores.
pub fn summary(groups: &[Group]) -> String {
    let opponents = opponents(groups);
    let with_seeds = groups.iter().any(|group| group.runs.len() > 1);
    let mut heading = vec!["run".to_owned()];
    heading.extend(with_seeds.then(|| "seeds".to_owned()));
    heading.extend(["iterations", "time", "games"].map(str::to_owned));
    let with_rating = is_rated(groups);
    heading.extend(with_rating.then(|| "bare network's Elo".to_owned()));
    heading.extend(opponents.iter().map(|name| format!("against {}", escape(name))));

    let rows = groups.iter().enumerate().map(|(index, group)| {
        let cell = |metric: &str, show: fn(Point) -> String| {
            last(&group.runs, metric).map_or_else(|| MISSING.to_owned(), show)
        };
        let count = |point: Point| brief(point.y);
        let mut row =
            vec![if groups.len() > 1 { key(index, &group.name) } else { escape(&group.name) }];
        row.extend(with_seeds.then(|| group.runs.len().to_string()));
        row.extend([cell("iteration", count), cell("seconds", duration), cell("games", count)]);
        row.extend(with_rating.then(|| cell("elo", elo)));
        row.extend(opponents.iter().map(|name| cell(&format!("score/{name}"), score)));
        row
    });
    table(&heading, rows)
}

fn duration(seconds: Point) -> String {
    let (unit, name) = time_unit(seconds.y);
    format!("{} {name}", brief(seconds.y / unit))
}

fn elo(Point { y, low, high, .. }: Point) -> String {
    let band = (low < high).then(|| format!(" <small>{low:+.0} to {high:+.0}</small>"));
    format!("{y:+.0}{}", band.unwrap_or_default())
}

fn score(point: Point) -> String {
    let [score, low, high] = [point.y, point.low, point.high].map(|share| 100.0 * share);
    let band = (low < high).then(|| format!(" <small>{low:.0}&ndash;{high:.0}</small>"));
    format!("{score:.1}%{}", band.unwrap_or_default())
}

pub fn ratings(title: &str, ratings: &[Rated]) -> String {
    let best_first = ratings.iter().sorted_by(|a, b| b.elo.total_cmp(&a.elo));
    let rows = best_first.map(|Rated { name, elo, interval: [low, high] }| {
        let interval =
            if low == high { MISSING.to_owned() } else { format!("{low:+.0} to {high:+.0}") };
        vec![escape(name), format!("{elo:+.0}"), interval]
    });
    section(title, "", &table(&["player", "Elo", "95% interval"].map(str::to_owned), rows))
}

/// For every key of any config, a row of the key and then its values in each group.
fn settings(groups: &[Group]) -> impl Iterator<Item = Vec<String>> {
    let runs = groups.iter().flat_map(|group| &group.runs);
    runs.flat_map(|run| run.settings.keys()).unique().sorted().map(move |key| {
        let cell = |group: &Group| {
            let values = group.runs.iter().map(|run| run.settings.get(key)).unique();
            values.map(|value| value.map_or_else(|| MISSING.to_owned(), |v| escape(v))).join(", ")
        };
        chain([escape(key)], groups.iter().map(cell)).collect()
    })
}

fn is_shared(row: &[String]) -> bool {
    row[1..].iter().all(|cell| *cell == row[1])
}

/// The settings in which groups differ, a row for each group.
pub fn differences(groups: &[Group]) -> String {
    if groups.len() < 2 {
        return String::new();
    }
    let differing: Vec<Vec<String>> = settings(groups).filter(|row| !is_shared(row)).collect();
    if differing.is_empty() {
        return section("Config differences", "", "<p>None.</p>\n");
    }
    let row = |first: String, column: usize| -> Vec<String> {
        chain([first], differing.iter().map(|cells| cells[column].clone())).collect()
    };
    let rows =
        groups.iter().enumerate().map(|(index, group)| row(key(index, &group.name), index + 1));
    section("Config differences", "", &table(&row("run".to_owned(), 0), rows))
}

/// The other settings, folded away.
pub fn shared_settings(groups: &[Group]) -> String {
    let rows = settings(groups).filter(|row| is_shared(row)).map(|row| row[..2].to_vec());
    let rows: Vec<Vec<String>> = rows.collect();
    if rows.is_empty() {
        return String::new();
    }
    let title = if groups.len() > 1 { "Settings that the runs share" } else { "Config" };
    let table = table(&["setting", "value"].map(str::to_owned), rows);
    format!("<details><summary>{title}</summary>\n{table}</details>\n")
}

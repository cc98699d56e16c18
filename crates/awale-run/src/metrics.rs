//! `metrics.csv`, as the trainer wrote it or as a spreadsheet saved it again.

use std::collections::BTreeMap;
use std::path::Path;

use awale_env::spec::excerpt;
use awale_system::{Error, text};
use csv::StringRecord;

const MAX_BYTES: u64 = 1 << 30;
const MAX_COLUMNS: usize = 1000;
/// No measurement is larger, and sums of larger numbers could overflow.
const MAX_VALUE: f64 = 1e100;
/// What spreadsheets put between thousands. A point is always the decimal point.
const GROUP_MARKS: [char; 6] = [',', ' ', '\u{A0}', '\u{202F}', '\'', '\u{2019}'];

/// The columns that every iteration fills.
pub(crate) const COLUMNS: &[&str] = &[
    "iteration",
    "seconds",
    "games",
    "samples",
    "learning_rate",
    "policy_loss",
    "value_loss",
    "policy_entropy",
    "game_length",
    "end_majority",
    "end_no_moves",
    "end_cycle",
    "end_table",
    "south_wins",
    "draws",
    "sims_per_s",
    "train_samples_per_s",
];
/// The player who has 0 in the column `elo`.
pub const RATING_ANCHOR: &str = "minimax:depth=4";
/// What an evaluation measures. Each has the columns `NAME`, `NAME_low` and `NAME_high`, followed by
/// `/OPPONENT` where there is one.
const ESTIMATES: &[&str] = &["score", "accuracy", "elo"];

/// The rows of a run's metrics, in the order of their iterations.
#[derive(Clone, Debug, Default)]
pub struct MetricsTable {
    columns: Vec<String>,
    rows: BTreeMap<u64, Vec<Option<f64>>>,
    warnings: Vec<String>,
}

impl MetricsTable {
    /// Reads one file of metrics.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut table =
            Self::parse(&text::read(path, MAX_BYTES)?).map_err(Error::malformed(path))?;
        for warning in &mut table.warnings {
            *warning = format!("{}: {warning}", path.display());
        }
        Ok(table)
    }

    /// Reads CSV, or says what is wrong with it. Rows may come in any order, below a title, and with
    /// notes among them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).trim(csv::Trim::All);
        // Text in memory, with rows of any length, gives the reader nothing to refuse.
        let mut records = reader.from_reader(text.as_bytes()).into_records().flatten().peekable();
        let heading = records.find_map(|record| {
            let key = record.iter().position(|name| name.eq_ignore_ascii_case(COLUMNS[0]))?;
            Some((key, record))
        });
        let (key, heading) = heading.ok_or(
            "its first line must name the columns, `iteration` among them, with commas between them",
        )?;
        if heading.len() > MAX_COLUMNS {
            return Err(format!("it has more than {MAX_COLUMNS} columns"));
        }

        let mut table = Self { columns: column_names(&heading), ..Self::default() };
        let mut unchecked: Vec<bool> = table.columns.iter().map(|name| is_ours(name)).collect();
        while let Some(record) = records.next() {
            let is_last = records.peek().is_none();
            if is_last && !text.ends_with(['\n', '\r']) && record.len() < heading.len() {
                break; // It is being written, or a crash cut it short.
            }
            table.check(&record, &mut unchecked)?;
            let cells = Vec::from_iter(record.iter().take(heading.len()).map(number));
            if let Some(&Some(iteration @ 0.0..)) = cells.get(key)
                && iteration.fract() == 0.0
            {
                table.rows.entry(iteration as u64).or_insert(cells);
            }
        }
        Ok(table)
    }

    /// Warns of the first cell in each of our columns that holds no number.
    fn check(&mut self, record: &StringRecord, unchecked: &mut [bool]) -> Result<(), String> {
        for ((cell, column), unchecked) in record.iter().zip(&self.columns).zip(unchecked) {
            let is_number = || cell.parse::<f64>().is_ok() || number(cell).is_some();
            if !*unchecked || cell.is_empty() || is_number() {
                continue;
            }
            let line = record.position().map_or(0, csv::Position::line);
            let [text, column] = [cell, column].map(excerpt);
            let place = format!("line {line} has `{text}` for `{column}`");
            // Where commas are decimal, 1,234 would be misread without a sign of it.
            if number(&cell.replace('.', "").replace(',', ".")).is_some() {
                return Err(format!("{place}; save it with a point as the decimal mark"));
            }
            self.warnings.push(format!("{place}; such cells are not numbers, and are left out"));
            *unchecked = false;
        }
        Ok(())
    }

    /// The names of the columns, in the file's order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The value of a column in each row, where it has one.
    pub fn column(&self, name: &str) -> impl DoubleEndedIterator<Item = Option<f64>> + use<'_> {
        let index = self.columns.iter().position(|column| column == name);
        self.rows.values().map(move |cells| *cells.get(index?)?)
    }

    /// The value of a column in the latest iteration that has one.
    pub fn last(&self, name: &str) -> Option<f64> {
        self.column(name).flatten().next_back()
    }

    /// Each iteration, with the columns in which it has a value.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (u64, Vec<(String, f64)>)> {
        let named = |(name, cell): (&String, &Option<f64>)| Some((name.clone(), (*cell)?));
        self.rows.iter().map(move |(&iteration, cells)| {
            (iteration, self.columns.iter().zip(cells).filter_map(named).collect())
        })
    }

    /// What a user should be told of cells that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether it has the row of this iteration.
    pub fn has(&self, iteration: u64) -> bool {
        self.rows.contains_key(&iteration)
    }

    pub(crate) fn insert(&mut self, iteration: u64, row: Vec<(String, f64)>) {
        let is_new = |name: &&String| !self.columns.contains(name);
        let new = Vec::from_iter(row.iter().map(|(name, _)| name).filter(is_new).cloned());
        self.columns.extend(new);
        self.rows.insert(iteration, cells(&self.columns, &row).collect());
    }
}

/// The value that `row` has in each of these `columns`.
pub(crate) fn cells(
    columns: &[String],
    row: &[(String, f64)],
) -> impl Iterator<Item = Option<f64>> {
    columns.iter().map(|column| Some(row.iter().find(|(name, _)| name == column)?.1))
}

fn column_names(heading: &StringRecord) -> Vec<String> {
    let names: Vec<String> = heading.iter().map(column_name).collect();
    let opponents = Vec::from_iter(names.iter().filter_map(|name| name.strip_prefix("score/")));
    // An interval belongs to its score, even if only one of their headings was recased.
    let matched = |name: &String| {
        let (metric, its) = name.split_once('/').filter(|_| is_ours(name))?;
        let recased = opponents.iter().find(|opponent| opponent.eq_ignore_ascii_case(its))?;
        (!opponents.contains(&its)).then(|| format!("{metric}/{recased}"))
    };
    names.iter().map(|name| matched(name).unwrap_or_else(|| name.clone())).collect()
}

/// Lowers the case of a metric's name, but not of the opponent's, which can be a path, nor of a
/// user's own column.
fn column_name(heading: &str) -> String {
    let (metric, opponent) = heading.split_at(heading.find('/').unwrap_or(heading.len()));
    let name = metric.to_lowercase().replace(' ', "_") + opponent;
    if is_ours(&name) { name } else { heading.to_owned() }
}

fn is_ours(column: &str) -> bool {
    let metric = column.split('/').next().unwrap_or(column);
    let estimate = metric.trim_end_matches("_low").trim_end_matches("_high");
    COLUMNS.contains(&column) || ESTIMATES.contains(&estimate)
}

/// A number, plain or formatted as `12,345.6` or `25%`.
fn number(cell: &str) -> Option<f64> {
    let formatted = || {
        let (digits, scale) = cell.strip_suffix('%').map_or((cell, 1.0), |d| (d.trim_end(), 100.0));
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
        let groups: Vec<&str> = whole.split(GROUP_MARKS).collect();
        let first = groups[0].trim_start_matches('-');
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        let in_threes = groups[1..].iter().all(|group| leads && group.len() == 3);
        in_threes.then(|| (groups.concat() + fraction).parse::<f64>().ok())?.map(|n| n / scale)
    };
    cell.parse().ok().or_else(formatted).filter(|value| value.abs() < MAX_VALUE)
}

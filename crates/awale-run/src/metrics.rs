//! `metrics.csv`, as the trainer wrote it or as a spreadsheet saved it again.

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
pub const COLUMNS: &[&str] = &[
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
    rows: Vec<(u64, StringRecord)>,
    warnings: Vec<String>,
}

impl MetricsTable {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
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
            let iteration =
                record.get(key).and_then(number).filter(|n| n.fract() == 0.0 && *n >= 0.0);
            table.rows.extend(iteration.map(|iteration| (iteration as u64, record)));
        }
        table.rows.sort_by_key(|&(iteration, _)| iteration);
        Ok(table)
    }

    /// Warns of the first cell in each of our columns that holds no number.
    fn check(&mut self, record: &StringRecord, unchecked: &mut [bool]) -> Result<(), String> {
        for ((cell, column), unchecked) in record.iter().zip(&self.columns).zip(unchecked) {
            if !*unchecked
                || cell.is_empty()
                || cell.parse().ok().or_else(|| number(cell)).is_some()
            {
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
        self.rows.iter().map(move |(_, record)| number(record.get(index?)?))
    }

    /// The value of a column in the latest iteration that has one.
    pub fn last(&self, name: &str) -> Option<f64> {
        self.column(name).flatten().next_back()
    }

    /// Each iteration, with the columns in which it has a value.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (u64, Vec<(String, f64)>)> {
        self.rows.iter().map(|(iteration, record)| {
            let cells = self.columns.iter().zip(record);
            (
                *iteration,
                cells.filter_map(|(name, cell)| Some((name.clone(), number(cell)?))).collect(),
            )
        })
    }

    /// What a user should be told of cells that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn has(&self, iteration: u64) -> bool {
        self.rows.iter().any(|&(its, _)| its == iteration)
    }

    /// Keeps one row for each iteration up to `last`.
    pub(crate) fn cut(&mut self, last: u64) {
        self.rows.retain(|(iteration, _)| (1..=last).contains(iteration));
        self.rows.dedup_by_key(|&mut (iteration, _)| iteration);
    }

    /// Takes the rows of `later`, in place of its own from the first of those on.
    pub(crate) fn go_on_with(&mut self, later: &Self) {
        let Some(&(first, _)) = later.rows.first() else { return };
        self.rows.retain(|&(iteration, _)| iteration < first);
        later.columns.iter().for_each(|column| self.add_column(column));
        let place = |column| later.columns.iter().position(|its| its == column);
        let places: Vec<_> = self.columns.iter().map(place).collect();
        self.rows.extend(later.rows.iter().map(|(iteration, record)| {
            let cells = places.iter().map(|&place| record.get(place?));
            (*iteration, cells.map(Option::unwrap_or_default).collect())
        }));
    }

    pub(crate) fn add_column(&mut self, name: &str) {
        if !self.columns.iter().any(|column| column == name) {
            self.columns.push(name.to_owned());
        }
    }

    /// The table as the trainer writes it: `iteration` first, plain numbers, and notes in place.
    pub(crate) fn to_csv(&self) -> (Vec<String>, Vec<u8>) {
        let mut order: Vec<_> = self.columns.iter().enumerate().collect();
        order.sort_by_key(|&(_, name)| name != COLUMNS[0]);
        let heading: Vec<String> = order.iter().map(|&(_, name)| name.clone()).collect();
        let rows = self.rows.iter().map(|(_, record)| {
            let plain = |&(index, name): &(usize, &String)| {
                let cell = record.get(index).unwrap_or_default();
                let formatted =
                    number(cell).filter(|_| cell.parse::<f64>().is_err() && is_ours(name));
                formatted.map_or_else(|| cell.to_owned(), to_cell)
            };
            order.iter().map(plain).collect()
        });
        let bytes = text::csv_bytes([heading.clone()].into_iter().chain(rows));
        (heading, bytes)
    }
}

/// One line of the file.
pub(crate) fn to_line(columns: &[String], row: &[(String, f64)]) -> Vec<u8> {
    let cell =
        |column| row.iter().find(|(name, _)| name == column).map(|&(_, value)| to_cell(value));
    text::csv_bytes([columns.iter().map(|column| cell(column).unwrap_or_default()).collect()])
}

fn to_cell(value: f64) -> String {
    // A clock of over four hours needs more digits than an `f32` has, to keep its milliseconds.
    let is_exact = (value * 1000.0).round() / 1000.0 == value;
    if is_exact { value.to_string() } else { (value as f32).to_string() }
}

fn column_names(heading: &StringRecord) -> Vec<String> {
    let names: Vec<String> = heading.iter().map(column_name).collect();
    let opponents: Vec<&str> =
        names.iter().filter_map(|name| name.strip_prefix("score/")).collect();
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

//! Reading a run's folder.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MAX_METRICS_BYTES: u64 = 1 << 30;
const MAX_CONFIG_BYTES: u64 = 1 << 20;
const MAX_COLUMNS: usize = 1000;
/// No measurement is larger, and sums of larger numbers could overflow.
const MAX_VALUE: f64 = 1e100;

/// Why a run could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {reason}", path.display())]
pub struct Error {
    path: PathBuf,
    reason: String,
}

/// The metrics and the config of one training run, finished or not.
#[derive(Clone, Debug)]
pub struct Run {
    /// The names of the metrics, in the file's order.
    names: Vec<String>,
    /// For each metric, its value in each row that has one, with the row's number.
    columns: HashMap<String, Vec<(usize, f64)>>,
    /// The config, by dotted key.
    settings: BTreeMap<String, String>,
}

impl Run {
    /// Reads `metrics.csv`, and `config.toml` if there is one, from a run's folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let (metrics, config) = (folder.join("metrics.csv"), folder.join("config.toml"));
        let mut run =
            Self { names: Vec::new(), columns: HashMap::new(), settings: BTreeMap::new() };
        if !metrics.exists() {
            let found =
                if folder.exists() { "it holds no metrics.csv" } else { "it does not exist" };
            let reason = format!("{found}; name a folder that `awale train` wrote");
            return Err(Error { path: folder.to_owned(), reason });
        }
        read_text(&metrics, MAX_METRICS_BYTES)
            .and_then(|text| run.read_metrics(&text))
            .map_err(|reason| Error { path: metrics, reason })?;
        if config.exists() {
            let table = read_text(&config, MAX_CONFIG_BYTES)
                .and_then(|text| text.parse().map_err(|error: toml::de::Error| error.to_string()))
                .map_err(|reason| Error { path: config, reason })?;
            flatten("", table, &mut run.settings);
        }
        Ok(run)
    }

    fn read_metrics(&mut self, text: &str) -> Result<(), String> {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader.flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
        let heading = reader.headers().map_err(|error| error.to_string())?;
        if heading.len() > MAX_COLUMNS {
            return Err(format!("it has more than {MAX_COLUMNS} columns"));
        }
        self.names = heading.iter().map(column_name).collect();
        if !self.names.iter().any(|name| name == "iteration") {
            return Err("its first line must name the columns, `iteration` among them, \
                        with commas between them"
                .to_owned());
        }
        let mut columns = vec![Vec::new(); self.names.len()];
        let mut rows = reader.records().enumerate().peekable();
        while let Some((number, row)) = rows.next() {
            let row = row.map_err(|error| error.to_string())?;
            let half_written =
                rows.peek().is_none() && !text.ends_with('\n') && row.len() < columns.len();
            for (column, cell) in columns.iter_mut().zip(&row).filter(|_| !half_written) {
                let value = cell.parse().ok().filter(|value: &f64| value.abs() < MAX_VALUE);
                column.extend(value.map(|value| (number, value)));
            }
        }
        self.columns = self.names.iter().cloned().zip(columns).collect();
        Ok(())
    }

    pub(crate) fn column(&self, name: &str) -> &[(usize, f64)] {
        self.columns.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn value(&self, name: &str, row: usize) -> Option<f64> {
        let column = self.column(name);
        column.binary_search_by_key(&row, |&(row, _)| row).ok().map(|index| column[index].1)
    }

    pub(crate) fn last(&self, name: &str) -> Option<f64> {
        self.column(name).last().map(|&(_, value)| value)
    }

    /// The baselines that it was measured against.
    pub(crate) fn opponents(&self) -> impl Iterator<Item = &str> {
        self.names.iter().filter_map(|name| name.strip_prefix("score/"))
    }

    pub(crate) fn settings(&self) -> &BTreeMap<String, String> {
        &self.settings
    }
}

/// Lowers the case of a metric's name, but not of the opponent's, which can be a path.
fn column_name(heading: &str) -> String {
    let (metric, opponent) = heading.split_at(heading.find('/').unwrap_or(heading.len()));
    metric.to_lowercase() + opponent
}

fn read_text(path: &Path, most: u64) -> Result<String, String> {
    let read = || -> io::Result<Option<Vec<u8>>> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        if file.metadata()?.len() > most {
            return Ok(None);
        }
        file.take(most).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    };
    let bytes = read().map_err(|error| error.to_string())?;
    let bytes = bytes.ok_or_else(|| format!("it is larger than {} MiB", most >> 20))?;
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        return Err("it is in UTF-16; save it as UTF-8".to_owned());
    }
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned())
}

fn flatten(prefix: &str, table: toml::Table, settings: &mut BTreeMap<String, String>) {
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            toml::Value::Table(inner) => flatten(&format!("{key}."), inner, settings),
            toml::Value::String(text) => drop(settings.insert(key, text)),
            other => drop(settings.insert(key, other.to_string())),
        }
    }
}

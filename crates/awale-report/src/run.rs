//! Reading a run's folder.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};
use std::path::Path;

use awale_run::RunFolder;
use awale_system::{Error, toml_file};

/// The metrics and the config of one training run, finished or not.
#[derive(Clone, Debug)]
pub struct Run {
    /// The names of the metrics, in the file's order.
    names: Vec<String>,
    /// For each metric, its value in each row that has one, with the row's number.
    columns: HashMap<String, Vec<(usize, f64)>>,
    /// The config, by dotted key.
    settings: BTreeMap<String, String>,
    warnings: Vec<String>,
}

impl Run {
    /// Reads `metrics.csv`, and `config.toml` if there is one, from a run's folder.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let run = RunFolder::new(folder.as_ref());
        if !run.metrics().exists() {
            let found =
                if run.path().exists() { "it holds no metrics.csv" } else { "it does not exist" };
            let reason = format!("{found}; name the folder of a training run");
            let cause = io::Error::new(ErrorKind::NotFound, reason);
            return Err(Error::io("read", run.path())(cause));
        }
        let metrics = run.read_metrics()?;
        let column = |name: &String| {
            let values = metrics.column(name).enumerate();
            (name.clone(), values.filter_map(|(row, value)| Some((row, value?))).collect())
        };
        Ok(Self {
            names: metrics.columns().to_vec(),
            columns: metrics.columns().iter().map(column).collect(),
            settings: read_settings(&run.config())?,
            warnings: metrics.warnings().to_vec(),
        })
    }

    /// What a user should be told of cells that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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

fn read_settings(config: &Path) -> Result<BTreeMap<String, String>, Error> {
    let text = if config.exists() { toml_file::read(config)? } else { String::new() };
    let entries = toml_file::parse(&text).map_err(|problem| problem.to_string());
    let entries = entries.map_err(Error::malformed(config))?.into_iter();
    Ok(entries
        .map(|(key, v)| (key, v.as_str().map_or_else(|| v.to_string(), Into::into)))
        .collect())
}

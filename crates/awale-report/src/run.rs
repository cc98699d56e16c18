//! Reading a run's folder.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use awale_run::{MetricsTable, RunFolder};
use awale_system::{Error, toml_file};

/// The metrics and the config of one training run, finished or not.
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) metrics: MetricsTable,
    /// The config, by dotted key.
    pub(crate) settings: BTreeMap<String, String>,
}

/// Runs that differ only in their seed. Never empty.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub runs: Vec<Run>,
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
        Ok(Self { metrics: run.read_metrics()?, settings: read_settings(&run.config())? })
    }

    /// What a user should be told of cells that could not be read.
    pub fn warnings(&self) -> &[String] {
        self.metrics.warnings()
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

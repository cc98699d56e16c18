//! The trainer's log of its metrics, and `metrics.csv` as a copy that a user may edit or hold open.

use std::fs;
use std::time::SystemTime;

use awale_system::files::{self, KeptAside};
use awale_system::text::csv_bytes;
use awale_system::{Error, drive};
use itertools::{Itertools, chain};

use crate::RunFolder;
use crate::metrics::{COLUMNS, cells};

const CHANGED: &str = "was edited, or ran past the iteration that the run resumes from";

/// It is for the trainer that has [claimed](RunFolder::claim) the folder.
#[derive(Debug)]
pub struct MetricsLog {
    run: RunFolder,
    columns: Vec<String>,
    /// The iteration of the log's last row.
    last: u64,
    /// The length and the time of the copy, while that is whole.
    stamp: Option<(u64, SystemTime)>,
    /// The copy as it was before the log gained columns.
    narrower: Vec<u8>,
    is_held: bool,
}

impl MetricsLog {
    /// Leaves no row later than `saved`, and makes room for `more` columns. A run without a log
    /// starts one from its metrics.
    pub fn open(run: &RunFolder, saved: u64, more: &[String]) -> Result<Self, Error> {
        let has_rows =
            run.log().exists() || run.metrics().metadata().is_ok_and(|file| file.len() > 0);
        let table = has_rows.then(|| run.read_log()).transpose()?.unwrap_or_default();
        let rows = || table.rows().filter(|(iteration, _)| (1..=saved).contains(iteration));
        let csv = |columns: &[String]| {
            csv_bytes(chain([columns.to_vec()], rows().map(|(_, row)| texts(columns, &row))))
        };
        let usual = COLUMNS.iter().map(ToString::to_string);
        let had = chain(usual.clone().take(1), table.columns().to_vec()).unique().collect_vec();
        let narrower = csv(&had);
        let columns = chain!(had, usual, more.iter().cloned()).unique().collect_vec();
        files::write_atomically(&run.log(), &csv(&columns))?;
        let _ = fs::remove_file(run.pending_metrics());
        let last = rows().next_back().map_or(0, |(iteration, _)| iteration);
        Ok(Self { run: run.clone(), columns, last, stamp: None, narrower, is_held: false })
    }

    /// Adds the row of an iteration, unless the log has it. Gives what the user should be told.
    pub fn append(
        &mut self,
        iteration: u64,
        row: &[(String, f64)],
    ) -> Result<Option<String>, Error> {
        if iteration > self.last {
            let line = csv_bytes([texts(&self.columns, row)]);
            let log = self.run.log();
            let append =
                |file| files::append_whole(&file, &line).and_then(|()| drive::flush(&file));
            files::open_to_append(&log).and_then(append).map_err(Error::io("write", &log))?;
            self.last = iteration;
            let copy = |file| files::append_whole(&file, &line);
            let is_whole = self.stamp.take().is_some_and(|stamp| Some(stamp) == self.stamp_now());
            if is_whole && files::open_to_append(&self.run.metrics()).and_then(copy).is_ok() {
                self.stamp = self.stamp_now();
            }
        }
        self.show()
    }

    /// Brings the copy up to date, unless another program holds it.
    pub fn show(&mut self) -> Result<Option<String>, Error> {
        let path = self.run.metrics();
        if self.stamp.is_some() {
            return Ok(None);
        }
        // Only the first refusal is worth a wait.
        let free = if self.is_held { drive::check_free(&path) } else { Ok(()) };
        match free.map_err(Error::io("write", &path)).and_then(|()| self.copy()) {
            Err(Error::Io { cause, .. }) if drive::is_held(&cause) => {
                let mend = "It gets its rows once it is free, or when the run resumes";
                let is_news = !std::mem::replace(&mut self.is_held, true);
                Ok(is_news.then(|| format!("cannot write {}: {cause}. {mend}", path.display())))
            }
            kept => {
                let kept = kept?;
                self.stamp = self.stamp_now();
                self.is_held = false;
                Ok(kept.as_ref().map(KeptAside::to_string))
            }
        }
    }

    fn copy(&self) -> Result<Option<KeptAside>, Error> {
        let log = self.run.log();
        let rows = drive::read(&log).map_err(Error::io("read", &log))?;
        let is_own = |found: &[u8]| rows.starts_with(found) || self.narrower.starts_with(found);
        files::rewrite(&self.run.metrics(), &rows, CHANGED, is_own)
    }

    fn stamp_now(&self) -> Option<(u64, SystemTime)> {
        let metadata = fs::metadata(self.run.metrics()).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }
}

/// One line's cells.
fn texts(columns: &[String], row: &[(String, f64)]) -> Vec<String> {
    let text = |value: f64| {
        // A clock of over four hours needs more digits than an `f32` has, to keep its milliseconds.
        let is_exact = (value * 1000.0).round() / 1000.0 == value;
        if is_exact { value.to_string() } else { (value as f32).to_string() }
    };
    cells(columns, row).map(|cell| cell.map(text).unwrap_or_default()).collect()
}

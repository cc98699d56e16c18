//! The trainer's log of its metrics, and `metrics.csv` as a copy that a user may edit or hold open.

use std::fs;
use std::time::SystemTime;

use awale_system::files::{self, KeptAside};
use awale_system::{Error, drive};

use crate::{COLUMNS, RunFolder, metrics};

const CHANGED: &str = "was edited, or ran past the iteration that the run resumes from";

#[derive(Debug)]
pub(crate) struct MetricsLog {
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
    pub fn open<'a>(
        run: &RunFolder,
        saved: u64,
        more: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Error> {
        let has_rows =
            run.log().exists() || run.metrics().metadata().is_ok_and(|file| file.len() > 0);
        let mut table = has_rows.then(|| run.read_log()).transpose()?.unwrap_or_default();
        table.cut(saved);
        let narrower = table.to_csv().1;
        COLUMNS.iter().copied().chain(more).for_each(|column| table.add_column(column));
        let (columns, bytes) = table.to_csv();
        files::write_atomically(&run.log(), &bytes)?;
        let _ = fs::remove_file(run.pending_metrics());
        let last = table.last(COLUMNS[0]).unwrap_or(0.0) as u64;
        Ok(Self { run: run.clone(), columns, last, stamp: None, narrower, is_held: false })
    }

    /// Adds the row of an iteration, unless the log has it. Gives what the user should be told.
    pub fn append(
        &mut self,
        iteration: u64,
        row: &[(String, f64)],
    ) -> Result<Option<String>, Error> {
        if iteration > self.last {
            let (line, log) = (metrics::to_line(&self.columns, row), self.run.log());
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
                Ok((!std::mem::replace(&mut self.is_held, true)).then(|| {
                    let path = path.display();
                    format!("cannot write {path}: {cause}. It gets its rows once it is free, or when the run resumes")
                }))
            }
            kept => {
                (self.stamp, self.is_held) = (kept.as_ref().ok().and(self.stamp_now()), false);
                Ok(kept?.as_ref().map(KeptAside::to_string))
            }
        }
    }

    fn copy(&self) -> Result<Option<KeptAside>, Error> {
        let (log, path) = (self.run.log(), self.run.metrics());
        let rows = drive::read(&log).map_err(Error::io("read", &log))?;
        match drive::read(&path) {
            Ok(found) if rows.starts_with(&found) || self.narrower.starts_with(&found) => {
                files::write_atomically(&path, &rows).map(|()| None)
            }
            _ => files::write_keeping(&path, &rows, CHANGED),
        }
    }

    fn stamp_now(&self) -> Option<(u64, SystemTime)> {
        let metadata = fs::metadata(self.run.metrics()).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    }
}

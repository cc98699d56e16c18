//! `metrics.csv`, and the same numbers for TensorBoard.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use protobuf::Message;
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;

use super::{METRICS, TENSORBOARD, names_in, remove, write};
use crate::{Error, Metrics};

/// TensorBoard reads every file that has `tfevents` in its name.
const EVENTS_PREFIX: &str = "events.out.tfevents.";
const EVENTS_SUFFIX: &str = ".awale";

pub(crate) struct Log {
    columns: Vec<String>,
    csv: PathBuf,
    events: PathBuf,
    /// When the run would have begun had it never paused, in seconds since 1970.
    epoch: f64,
}

impl Log {
    /// Opens the logs of `folder` with only the rows up to `iteration`: a later one belongs to an
    /// iteration that was not saved, and will be written again.
    pub fn open(
        folder: &Path,
        iteration: u64,
        wanted: impl Iterator<Item = String>,
    ) -> Result<Self, Error> {
        let csv = folder.join(METRICS);
        let (mut columns, mut rows) = read_rows(&csv)?;
        // A torn last row can look like an earlier iteration: "12" may be the start of "120".
        let mut last = 0;
        rows.retain(|row| {
            (last + 1..=iteration).contains(&row.iteration()) && {
                last = row.iteration();
                true
            }
        });
        for column in wanted {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }

        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let trained = rows.last().and_then(|row| row.get("seconds")).unwrap_or(0.0);
        let board = folder.join(TENSORBOARD);
        let events = board.join(format!("{EVENTS_PREFIX}{}{EVENTS_SUFFIX}", now.as_secs()));
        let log = Self { columns, csv, events, epoch: now.as_secs_f64() - trained };

        let lines = rows.iter().map(|row| log.cells(row));
        write(&log.csv, &csv_bytes([log.columns.clone()].into_iter().chain(lines)))?;
        let mut earlier = names_in(&board)?.filter(|name| name.ends_with(EVENTS_SUFFIX));
        earlier.try_for_each(|name| remove(&board.join(name)))?;
        let mut version = Event::new();
        version.set_wall_time(log.epoch);
        version.set_file_version("brain.Event:2".to_owned());
        let events = rows.iter().map(|row| log.event(row));
        write(&log.events, &event_bytes([version].into_iter().chain(events)))?;
        Ok(log)
    }

    pub fn append(&self, row: &Metrics) -> Result<(), Error> {
        // The events are rebuilt from the CSV on resuming, so only the CSV must reach the disk.
        append(&self.csv, &csv_bytes([self.cells(row)]))?
            .sync_data()
            .map_err(Error::io("write", &self.csv))?;
        append(&self.events, &event_bytes([self.event(row)])).map(drop)
    }

    fn cells(&self, row: &Metrics) -> Vec<String> {
        let cell = |value: f64| {
            if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() }
        };
        self.columns.iter().map(|column| row.get(column).map(cell).unwrap_or_default()).collect()
    }

    fn event(&self, row: &Metrics) -> Event {
        let mut event = Event::new();
        event.set_step(row.iteration() as i64);
        event.set_wall_time(self.epoch + row.get("seconds").unwrap_or(0.0));
        for (column, value) in row.iter().filter(|&(column, _)| column != "iteration") {
            for scalar in tensorboard_rs::summary::scalar(column, value as f32).take_value() {
                event.mut_summary().mut_value().push(scalar);
            }
        }
        event
    }
}

fn read_rows(path: &Path) -> Result<(Vec<String>, Vec<Metrics>), Error> {
    if !path.exists() {
        return Ok(Default::default());
    }
    let unreadable = |cause: csv::Error| Error::io("read", path)(cause.into());
    let mut reader =
        csv::ReaderBuilder::new().flexible(true).from_path(path).map_err(unreadable)?;
    let columns: Vec<String> =
        reader.headers().map_err(unreadable)?.iter().map(str::to_owned).collect();
    if columns.first().is_some_and(|first| first != "iteration") {
        let problem = "was changed: it must be comma-separated and start with `iteration`";
        return Err(Error::Run(format!(
            "{} {problem}; restore it or move it away",
            path.display()
        )));
    }
    let mut rows = Vec::new();
    for record in reader.records() {
        let mut row = Metrics::default();
        for (column, cell) in columns.iter().zip(&record.map_err(unreadable)?) {
            if let Ok(value) = cell.trim().parse() {
                row.push(column, value);
            }
        }
        rows.push(row);
    }
    Ok((columns, rows))
}

fn csv_bytes(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).expect("rows of one length"));
    writer.into_inner().expect("writing to memory")
}

/// tensorboard-rs's own file writer panics on an I/O error and flushes late, so only its record
/// format is used.
fn event_bytes(events: impl IntoIterator<Item = Event>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = RecordWriter::new(&mut bytes);
    for event in events {
        writer.write(&event.write_to_bytes().expect("a whole event")).expect("writing to memory");
    }
    bytes
}

/// Appends all of `bytes`, or none if the disk fills.
fn append(path: &Path, bytes: &[u8]) -> Result<File, Error> {
    let write = || {
        let mut file = File::options().append(true).open(path)?;
        let length = file.metadata()?.len();
        file.write_all(bytes).inspect_err(|_| drop(file.set_len(length)))?;
        Ok(file)
    };
    write().map_err(Error::io("write", path))
}

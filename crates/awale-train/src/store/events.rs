//! The metrics again, for TensorBoard.
//!
//! A TensorBoard may be reading any file of events, so none is ever changed but by appending, and
//! each resumption starts its own.

use std::path::PathBuf;
use std::time::SystemTime;

use awale_run::{EVENTS, RunFolder};
use awale_system::files::{append_whole, open_to_append};
use prost::Message;

use crate::Error;
use crate::progress::Progress;

/// The fields that we use of TensorFlow's `event.proto`.
#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct Summary(#[prost(message, repeated, tag = "1")] Vec<Scalar>);

/// A tag and its value.
#[derive(Message)]
struct Scalar(#[prost(string, tag = "1")] String, #[prost(float, optional, tag = "2")] Option<f32>);

#[derive(Message)]
struct SessionLog(#[prost(int32, tag = "1")] i32);

const SESSION_START: SessionLog = SessionLog(1);

pub(super) struct Events {
    file: PathBuf,
    /// When the run would have begun had it never paused, in seconds since 1970.
    epoch: f64,
    /// Those that wait for the next row, so that a trainer that does nothing leaves no file.
    pending: Vec<Event>,
}

impl Events {
    /// Goes on from `saved`, in a file that sorts after the others. The first starts with all the rows.
    pub fn open(run: &RunFolder, saved: &Progress) -> Result<Self, Error> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let next = EVENTS.list(run.path())?.pop().map(|(newest, _)| newest.saturating_add(1));
        let file = EVENTS.file(run.path(), now.as_secs().max(next.unwrap_or(0)));
        let epoch = now.as_secs_f64() - saved.seconds();
        let mut events = Self { file, epoch, pending: Vec::new() };
        let first = next.map_or(0, |_| saved.iteration);
        events.push(0, 0.0).file_version = Some("brain.Event:2".to_owned());
        // This has TensorBoard forget what it has read of this step and of later ones.
        events.push(first, 0.0).session_log = Some(SESSION_START);
        for (iteration, row) in run.read_log()?.rows().filter(|row| row.0 >= first) {
            events.push_row(iteration, &row);
        }
        Ok(events)
    }

    /// It does not wait for the disk: the metrics can give the events again.
    pub fn append(&mut self, iteration: u64, row: &[(String, f64)]) -> Result<(), Error> {
        self.push_row(iteration, row);
        // A record is its length and then its bytes, each followed by a masked checksum.
        let mut bytes = Vec::new();
        for event in self.pending.drain(..).map(|event| event.encode_to_vec()) {
            for part in [&(event.len() as u64).to_le_bytes()[..], &event] {
                let checksum = crc32c::crc32c(part).rotate_right(15).wrapping_add(0xA282_EAD8);
                bytes.extend(part);
                bytes.extend(checksum.to_le_bytes());
            }
        }
        let added = open_to_append(&self.file).and_then(|file| append_whole(&file, &bytes));
        Ok(added.map_err(awale_system::Error::io("write", &self.file))?)
    }

    fn push(&mut self, step: u64, seconds: f64) -> &mut Event {
        let wall_time = self.epoch + seconds;
        self.pending.push_mut(Event { step: step as i64, wall_time, ..Event::default() })
    }

    fn push_row(&mut self, iteration: u64, row: &[(String, f64)]) {
        let seconds = row.iter().find(|(column, _)| column == "seconds").map_or(0.0, |cell| cell.1);
        let cells = row.iter().filter(|(column, _)| column != "iteration");
        let scalars = cells.map(|(column, value)| Scalar(column.clone(), Some(*value as f32)));
        self.push(iteration, seconds).summary = Some(Summary(scalars.collect()));
    }
}

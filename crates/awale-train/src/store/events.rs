//! The metrics again, for TensorBoard.
//!
//! A TensorBoard may be reading any file of events, so none is ever changed but by appending, and
//! each resumption starts its own.

use std::path::PathBuf;
use std::time::SystemTime;

use awale_run::{Iteration, RunWriter};
use awale_system::files::{append_whole, open_to_append};
use prost::Message;

use crate::Error;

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
    /// Goes on from `saved`, which is `seconds` into the run. The first file starts with all the
    /// rows so far.
    pub fn open(writer: &RunWriter, saved: &Iteration, seconds: f64) -> Result<Self, Error> {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let (file, is_first) = writer.next_events(now.as_secs())?;
        let mut events = Self { file, epoch: now.as_secs_f64() - seconds, pending: Vec::new() };
        let first = if is_first { 0 } else { saved.number };
        events.push(0, 0.0).file_version = Some("brain.Event:2".to_owned());
        // This has TensorBoard forget what it has read of this step and of later ones.
        events.push(first, 0.0).session_log = Some(SESSION_START);
        for (iteration, row) in writer.folder().read_log()?.rows().filter(|row| row.0 >= first) {
            events.push_row(iteration, &row);
        }
        Ok(events)
    }

    /// It does not wait for the disk: the metrics can give the events again.
    pub fn append(&mut self, iteration: &Iteration) -> Result<(), Error> {
        self.push_row(iteration.number, iteration.row);
        // A record is its length and then its bytes, each followed by a masked checksum.
        let mut bytes = Vec::new();
        for event in self.pending.drain(..).map(|event| event.encode_to_vec()) {
            for part in [&(event.len() as u64).to_le_bytes()[..], &event] {
                bytes.extend(part);
                bytes.extend(
                    crc32c::crc32c(part).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes(),
                );
            }
        }
        let file = open_to_append(&self.file);
        Ok(file
            .and_then(|file| append_whole(&file, &bytes))
            .map_err(awale_system::Error::io("write", &self.file))?)
    }

    fn push(&mut self, step: u64, seconds: f64) -> &mut Event {
        self.pending.push_mut(Event {
            step: step as i64,
            wall_time: self.epoch + seconds,
            ..Event::default()
        })
    }

    fn push_row(&mut self, iteration: u64, row: &[(String, f64)]) {
        let seconds = row.iter().find(|(column, _)| column == "seconds").map_or(0.0, |cell| cell.1);
        let cells = row.iter().filter(|(column, _)| column != "iteration");
        let scalars = cells.map(|(column, value)| Scalar(column.clone(), Some(*value as f32)));
        self.push(iteration, seconds).summary = Some(Summary(scalars.collect()));
    }
}

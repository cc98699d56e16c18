//! What the trainer keeps in its folder, and in what order it writes that.
//!
//! An iteration is saved when its state replaces the last one. The state holds the model and the row
//! of metrics too, so those are written after it, and again if the process dies first. So nothing in
//! a folder is ever ahead of its state, unless a user put it there, and then it is kept aside.

mod config_file;
mod events;
mod reopen;
mod selves;
mod state;

use std::fs::File;
use std::path::Path;

use awale_run::{CHECKPOINTS, MetricsLog, ROUNDS, RunFolder};
use awale_system::drive;
use awale_system::files::{Flush, KeptAside, replace, write_atomically};

use self::events::Events;
use self::state::Companions;
pub(crate) use self::state::State;
use crate::iteration::Snapshot;
use crate::rating::History;
use crate::{Error, Games};

/// A run's folder, which no other trainer can open while this lives.
pub(crate) struct Store {
    /// As last saved, but for the config.
    pub state: State,
    /// What the user has yet to be told.
    pub warnings: Vec<String>,
    folder: RunFolder,
    /// `None` until the folder is made ready.
    logs: Option<(MetricsLog, Events)>,
    _lock: File,
}

impl Store {
    /// Saves an iteration with the ratings up to it, from any thread. [`Store::begin`] must come
    /// first, and again after an error.
    pub fn save(&mut self, snapshot: Snapshot, history: History) -> Result<(), Error> {
        let Snapshot { progress, model, moments, rounds, metrics, is_checkpoint, .. } = snapshot;
        let files: Vec<Vec<u8>> = rounds.iter().map(Games::to_bytes).collect();
        let mut checksums = self.state.companions.rounds.clone();
        checksums.extend(files.iter().map(|bytes| Games::checksum_in(bytes)));
        checksums.drain(..checksums.len().saturating_sub(progress.window_rounds as usize));
        let is_kept = history.keeps(progress.iteration);
        let companions = Companions {
            rounds: checksums,
            earlier_model: Some(crc32fast::hash(&self.state.model_file)),
            is_checkpoint,
            row: metrics,
            history,
            data: self.state.companions.data.clone(),
        };
        let state =
            State { progress, moments, companions, ..State::new(self.state.config.clone(), model) };

        // The disk is waited for once for each file, and with the state once for their folder.
        if is_kept {
            self.write_self(&state)?;
        }
        for (number, bytes) in progress.window().rev().zip(files.iter().rev()) {
            replace(&ROUNDS.file(self.folder.path(), number), bytes, Flush::Contents)?;
        }
        write_atomically(&self.folder.state(), &state.to_bytes())?;
        self.state = state;
        if is_kept {
            self.publish_selves()?;
        }
        self.publish()
    }

    /// Writes what follows from the state: its model, its checkpoint, and last its row.
    ///
    /// The state can give the model again, so the disk is waited for only for the row, and for a
    /// model that is a checkpoint, as a run's last is.
    fn publish(&mut self) -> Result<(), Error> {
        let State { config, progress, model_file, companions, .. } = &self.state;
        let run = self.folder.path();
        let (log, events) = self.logs.as_mut().expect("a folder that was made ready");
        events.append(progress.iteration, &companions.row.0)?;
        ROUNDS.retain(run, |round| progress.window().contains(&round))?;
        if companions.is_checkpoint {
            write_atomically(&self.folder.model(), model_file)?;
            write_atomically(&CHECKPOINTS.file(run, progress.iteration), model_file)?;
            if let kept @ 1.. = config.settings.checkpoints_kept {
                let mut places = 0..kept;
                CHECKPOINTS.retain(run, |_| places.next().is_some())?;
            }
        } else {
            replace(&self.folder.model(), model_file, Flush::Nothing)?;
        }
        self.warnings.extend(log.append(progress.iteration, &companions.row.0)?);
        Ok(())
    }

    fn tell(&mut self, kept: Option<KeptAside>) {
        self.warnings.extend(kept.as_ref().map(KeptAside::to_string));
    }
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    Ok(drive::read(file).map_err(awale_system::Error::io("read", file))?)
}

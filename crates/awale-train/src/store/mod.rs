//! What the trainer keeps in its folder. `awale_run` says where each file is, and in what order
//! they are written.

mod config_file;
mod events;
mod reopen;
mod selves;
mod state;

use std::path::Path;

use awale_net::Model;
use awale_run::{Iteration, RunWriter};
use awale_system::{drive, files};

use self::events::Events;
pub(crate) use self::reopen::{read_state, stored_config, trained_config};
use self::state::Companions;
pub(crate) use self::state::{Progress, State};
use crate::learner::Moments;
use crate::rating::History;
use crate::{Error, Games, Metrics, dead_units};

/// All that one iteration leaves behind.
pub(crate) struct Snapshot {
    pub progress: Progress,
    pub model: Model,
    pub moments: Moments,
    /// The rounds played since the last snapshot, oldest first.
    pub rounds: Vec<Games>,
    pub metrics: Metrics,
    pub is_checkpoint: bool,
    pub is_evaluated: bool,
}

/// A run's folder, which no other trainer can open while this lives.
pub(crate) struct Store {
    /// As last saved, but for the config.
    pub state: State,
    writer: RunWriter,
    /// The bytes of `state.model`.
    model_file: Vec<u8>,
    /// `None` until the folder is made ready.
    events: Option<Events>,
    has_dead_units: bool,
}

impl Store {
    /// Saves an iteration with the ratings up to it, from any thread, and gives what the user should be told.
    /// [`Store::begin`] must come first, and again after an error.
    pub fn save(&mut self, snapshot: Snapshot, history: History) -> Result<Vec<String>, Error> {
        let Snapshot { progress, model, moments, rounds, metrics, is_checkpoint, .. } = snapshot;
        let files: Vec<Vec<u8>> = rounds.iter().map(Games::to_bytes).collect();
        let mut checksums = self.state.companions.rounds.clone();
        checksums.extend(files.iter().map(|bytes| Games::checksum_in(bytes)));
        checksums.drain(..checksums.len().saturating_sub(progress.window_rounds as usize));
        let earlier_model = crc32fast::hash(&self.model_file);
        let model_file = model.to_bytes();
        let is_kept = history.kept().any(|saved| saved.iteration == progress.iteration);
        if is_kept {
            self.writer.write_self(progress.iteration, &model_file)?;
        }
        let mut companions =
            Companions::new(checksums, earlier_model, is_checkpoint, &metrics, history);
        companions.data.clone_from(&self.state.companions.data);

        let state =
            State { config: self.state.config.clone(), progress, model, moments, companions };
        self.writer.commit(&state.to_bytes_with(&model_file), progress.window(), &files)?;
        (self.model_file, self.state) = (model_file, state);
        let best = if is_kept { self.publish_selves()? } else { None };
        let kept = [best, self.publish(metrics.cells())?];

        let examined = rounds.last().filter(|_| is_checkpoint && !self.has_dead_units);
        let warning = examined.and_then(|games| dead_units::warning(&self.state, &games.samples));
        self.has_dead_units |= warning.is_some();
        Ok(kept.into_iter().flatten().chain(warning).collect())
    }

    /// Saves the `history` that has rated the model which the run starts from.
    pub fn save_start(&mut self, history: History) -> Result<Vec<String>, Error> {
        self.writer.write_self(0, &self.model_file)?;
        self.state.companions.history = history;
        self.writer.commit(&self.state.to_bytes(), 0..0, &[])?;
        Ok(Vec::from_iter(self.publish_selves()?))
    }

    /// Writes the files that follow from the state, whose metrics are `row`.
    fn publish(&mut self, row: &[(String, f64)]) -> Result<Option<String>, Error> {
        let iteration = shown(&self.state, &self.model_file, row);
        self.events.as_mut().expect("a folder that was made ready").append(&iteration)?;
        Ok(self.writer.publish(&iteration)?)
    }
}

/// Writes a file of the run. What it held is first kept aside for a `reason`, if there is one.
fn put(file: &Path, bytes: &[u8], reason: Option<&'static str>) -> Result<Option<String>, Error> {
    Ok(match reason {
        Some(reason) => files::write_keeping(file, bytes, reason)?.map(|kept| kept.to_string()),
        None => files::write_atomically(file, bytes).map(|()| None)?,
    })
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    Ok(drive::read(file).map_err(awale_system::Error::io("read", file))?)
}

fn shown<'a>(state: &State, model: &'a [u8], row: &'a [(String, f64)]) -> Iteration<'a> {
    Iteration {
        number: state.progress.iteration,
        model,
        row,
        checkpoint: state.companions.is_checkpoint,
        checkpoints_kept: state.config.settings.checkpoints_kept,
        window: state.progress.window(),
    }
}

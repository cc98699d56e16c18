//! Opening a folder that a crash or a user may have changed.

use std::io::ErrorKind;
use std::path::Path;

use awale_net::Model;
use awale_run::{RunFolder, RunWriter};
use awale_system::{drive, files};

use super::{Events, State, Store, config_file, put, read, shown};
use crate::{Config, Error, Games};

const OTHER_MODEL: &str = "is not the model of the iteration that the run has saved";

/// The config of the run in `path`, with any changes that its user has made to `config.toml`.
pub(crate) fn stored_config(path: &Path) -> Result<Option<Config>, Error> {
    let (file, trained) = (RunFolder::new(path).config(), trained_config(path));
    if !file.exists() {
        return trained;
    }
    let written = Config::read(&file, Config::parse_stored)?;
    Ok(Some(match trained {
        Ok(Some(trained)) => written.continuing(&trained),
        _ => written,
    }))
}

/// The config that the run in `path` last ran with, if its state is there.
pub(crate) fn trained_config(path: &Path) -> Result<Option<Config>, Error> {
    Ok(read_state(&RunFolder::new(path))?.map(|state| state.config))
}

pub(crate) fn read_state(folder: &RunFolder) -> Result<Option<State>, Error> {
    let file = folder.state();
    match drive::read(&file) {
        Ok(bytes) => State::from_bytes(&bytes).map(Some).map_err(Error::damaged(&file)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(awale_system::Error::io("read", &file)(cause).into()),
    }
}

impl Store {
    /// Claims `path`, which must not hold a run, for one that starts from `state`.
    pub fn create(path: &Path, state: State) -> Result<Self, Error> {
        Ok(Self::new(RunWriter::claim(RunFolder::new(path), false)?, state))
    }

    /// Claims the run in `path` and reads it under its lock, if there is one.
    pub fn reopen(path: &Path) -> Result<Option<Self>, Error> {
        let folder = RunFolder::new(path);
        if !folder.state().exists() {
            return Ok(None);
        }
        let writer = RunWriter::claim(folder, true)?;
        Ok(read_state(writer.folder())?.map(|state| Self::new(writer, state)))
    }

    fn new(writer: RunWriter, state: State) -> Self {
        let model_file = state.model.to_bytes();
        Self { state, writer, model_file, events: None, has_dead_units: false }
    }

    /// Gives `remember` each round of the replay window, and makes the folder ready for iterations
    /// with these `columns` beside the usual. Gives what the user should be told.
    pub fn begin(
        &mut self,
        columns: &[String],
        mut remember: impl FnMut(Games),
    ) -> Result<Vec<String>, Error> {
        let mut checksums = Vec::new();
        for round in self.state.progress.window() {
            let (games, checksum) = self.read_round(round, checksums.len())?;
            checksums.push(checksum);
            remember(games);
        }
        self.state.companions.rounds = checksums;
        self.history().kept().try_for_each(|saved| self.read_self(saved).map(drop))?;

        let (file, mut warnings) =
            (self.writer.folder().config(), files::drive_warnings(&self.writer.folder().model()));
        let new_text = config_file::new_text(self.writer.folder(), &self.state.config);
        self.writer.commit(&self.state.to_bytes(), 0..0, &[])?;
        if let Some((text, reason)) = new_text {
            warnings.extend(put(&file, text.as_bytes(), reason)?);
        }
        warnings.extend(self.reconcile(columns)?);
        Ok(warnings)
    }

    /// Leaves a finished run as it is, unless its saving is incomplete or a model is lost.
    pub fn settle(&mut self) -> Result<Vec<String>, Error> {
        let (file, row) = (self.writer.folder().model(), self.state.companions.row());
        let saved = shown(&self.state, &self.model_file, &row);
        if self.writer.was_cut_short(&saved) {
            return self.reconcile(&[]);
        }
        if self.history().best.is_some() && !self.writer.folder().best().exists() {
            self.publish_selves()?;
        }
        Ok(Vec::from_iter(match Model::load(&file) {
            Ok(model) if model == self.state.model => None,
            Ok(_) => Some(format!("{} {OTHER_MODEL}; it is left as it is", file.display())),
            Err(_) => self.restore_model(false)?,
        }))
    }

    /// The games of a `round`, which is at `index` in the window, and their checksum.
    fn read_round(&self, round: u64, index: usize) -> Result<(Games, u32), Error> {
        let file = self.writer.folder().round(round);
        let bytes = read(&file)?;
        let games = Games::from_bytes(&bytes).map_err(Error::damaged(&file))?;
        let checksum = Games::checksum_in(&bytes);
        let is_ours = match self.state.companions.rounds.get(index) {
            Some(&recorded) => recorded == checksum,
            // A state of version 1 records none.
            None => games.could_be_under(self.state.config.rules()),
        };
        if is_ours { Ok((games, checksum)) } else { Err(Error::ForeignGames(file)) }
    }

    /// Makes the other files agree with the state.
    fn reconcile(&mut self, columns: &[String]) -> Result<Vec<String>, Error> {
        let row = self.state.companions.row();
        let saved = shown(&self.state, &self.model_file, &row);
        let was_cut_short = self.writer.was_cut_short(&saved);
        let kept = [
            self.writer.open_metrics(&saved, columns)?,
            self.writer.tidy(&saved)?.map(|kept| kept.to_string()),
            self.restore_model(was_cut_short)?,
            self.publish_selves()?,
        ];
        self.events = Some(Events::open(&self.writer, &saved, self.state.progress.seconds())?);
        let edited = if was_cut_short { self.publish(&row)? } else { None };
        Ok(kept.into_iter().flatten().chain(edited).collect())
    }

    fn restore_model(&self, was_cut_short: bool) -> Result<Option<String>, Error> {
        let file = self.writer.folder().model();
        let found = drive::read(&file).ok();
        if found.as_ref() == Some(&self.model_file) {
            return Ok(None);
        }
        let checksum = found.map(|bytes| crc32fast::hash(&bytes));
        let is_behind =
            was_cut_short && checksum.is_some() && checksum == self.state.companions.earlier_model;
        if self.state.progress.iteration == 0 && !file.exists() {
            return Ok(None);
        }
        put(&file, &self.model_file, (!is_behind).then_some(OTHER_MODEL))
    }
}

//! Opening a folder that a crash or a user may have changed.

use std::fs;
use std::path::Path;

use awale_net::Model;
use awale_run::{CHECKPOINTS, EVENTS, MetricsLog, MetricsTable, ROUNDS, RunFolder};
use awale_system::Error as FileError;
use awale_system::drive;
use awale_system::files::{self, KeptAside};

use super::{Events, State, Store, config_file, read};
use crate::{Error, Games};

const OTHER_MODEL: &str = "is not the model of the iteration that the run has saved";

impl Store {
    /// Claims `path`, which must not hold a run, for one that starts from `state`.
    pub fn create(path: &Path, state: State) -> Result<Self, Error> {
        let folder = RunFolder::new(path);
        let _lock = folder.claim(false)?;
        Ok(Self { state, warnings: Vec::new(), folder, logs: None, _lock })
    }

    /// Claims the run in `path` and reads it under its lock, if there is one.
    pub fn reopen(path: &Path) -> Result<Option<Self>, Error> {
        let folder = RunFolder::new(path);
        if !folder.state().exists() {
            return Ok(None);
        }
        let _lock = folder.claim(true)?;
        let store = |state| Self { state, warnings: Vec::new(), folder, logs: None, _lock };
        Ok(State::read(path)?.map(store))
    }

    /// Gives `remember` each round of the replay window, and makes the folder ready for iterations
    /// with these `columns` beside the usual.
    pub fn begin(
        &mut self,
        columns: &[String],
        mut remember: impl FnMut(Games),
    ) -> Result<(), Error> {
        let mut checksums = Vec::new();
        for round in self.state.progress.window() {
            let file = ROUNDS.file(self.folder.path(), round);
            let bytes = read(&file)?;
            let games = Games::from_bytes(&bytes).map_err(Error::damaged(&file))?;
            let checksum = Games::checksum_in(&bytes);
            let is_ours = match self.state.companions.rounds.get(checksums.len()) {
                Some(&recorded) => recorded == checksum,
                // A state of version 1 records none.
                None => games.could_be_under(self.state.config.rules()),
            };
            if !is_ours {
                return Err(Error::ForeignGames(file));
            }
            checksums.push(checksum);
            remember(games);
        }
        self.state.companions.rounds = checksums;
        self.history().kept().try_for_each(|saved| self.read_self(saved).map(drop))?;

        self.warnings.extend(files::drive_warnings(&self.folder.model()));
        let is_new = !self.folder.state().exists();
        files::write_atomically(&self.folder.state(), &self.state.to_bytes())?;
        self.tell(config_file::write(&self.folder.config(), &self.state.config, is_new)?);
        self.reconcile(columns)
    }

    /// Leaves a finished run as it is, unless its saving is incomplete or a model is lost.
    pub fn settle(&mut self) -> Result<(), Error> {
        if self.was_cut_short() {
            return self.reconcile(&[]);
        }
        if self.history().best.is_some() && !self.folder.best().exists() {
            self.publish_selves()?;
        }
        let file = self.folder.model();
        match Model::load(&file) {
            Ok(model) if model == self.state.model => {}
            Ok(_) => {
                self.warnings.push(format!("{} {OTHER_MODEL}; it is left as it is", file.display()))
            }
            Err(_) => self.restore_model(false)?,
        }
        Ok(())
    }

    /// Whether the metrics lack the state's row, which is the last thing that saving writes.
    fn was_cut_short(&self) -> bool {
        let tables = [self.folder.read_log(), MetricsTable::read(&self.folder.metrics())];
        !self.state.companions.row.0.is_empty()
            && tables.iter().flatten().any(|rows| !rows.has(self.state.progress.iteration))
    }

    /// Makes the other files agree with the state.
    fn reconcile(&mut self, columns: &[String]) -> Result<(), Error> {
        let was_cut_short = self.was_cut_short();
        let saved = self.state.companions.row.iter().map(|(column, _)| column.to_owned());
        let columns = Vec::from_iter(columns.iter().cloned().chain(saved));
        let mut log = MetricsLog::open(&self.folder, self.state.progress.iteration, &columns)?;
        self.warnings.extend(log.show()?);
        self.tell(self.tidy()?);
        self.restore_model(was_cut_short)?;
        self.publish_selves()?;
        self.logs = Some((log, Events::open(&self.folder, &self.state.progress)?));
        if was_cut_short { self.publish() } else { Ok(()) }
    }

    /// Clears away what a killed trainer left, and keeps aside any checkpoint later than the state.
    fn tidy(&self) -> Result<Option<KeptAside>, FileError> {
        let run = self.folder.path();
        let checkpoints = run.join(CHECKPOINTS.folder);
        for folder in [run, &run.join(ROUNDS.folder), &checkpoints, &run.join(EVENTS.folder)] {
            fs::create_dir_all(folder).map_err(FileError::io("create", folder))?;
            files::remove_partials(folder, |_, _| true);
        }
        ROUNDS.retain(run, |round| self.state.progress.window().contains(&round))?;

        let mut later = CHECKPOINTS.list(run)?;
        later.retain(|&(number, _)| number > self.state.progress.iteration);
        if later.is_empty() {
            return Ok(None);
        }
        let spare = files::spare_name(&checkpoints);
        fs::create_dir(&spare).map_err(FileError::io("create", &spare))?;
        for (_, file) in later {
            let moved = spare.join(file.file_name().expect("a file in a folder"));
            drive::rename(&file, &moved).map_err(FileError::io("move", &file))?;
        }
        let reason = "held models later than the iteration that the run resumes from";
        Ok(Some(KeptAside { from: checkpoints, to: spare, reason }))
    }

    fn restore_model(&mut self, was_cut_short: bool) -> Result<(), Error> {
        let State { progress, model_file, companions, .. } = &self.state;
        let is_behind = |found: &[u8]| {
            was_cut_short && companions.earlier_model == Some(crc32fast::hash(found))
        };
        if progress.iteration > 0 || self.folder.model().exists() {
            self.tell(files::rewrite(&self.folder.model(), model_file, OTHER_MODEL, is_behind)?);
        }
        Ok(())
    }
}

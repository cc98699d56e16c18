//! A run's folder.
//!
//! An iteration is saved when its state file replaces the last one. All else that it writes comes
//! before that, and is written again if the process dies first; what it deletes comes after.

mod log;
mod state;

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use self::log::Log;
pub(crate) use self::state::{Progress, State};
use crate::{Config, Error, Games};

const CONFIG: &str = "config.toml";
const METRICS: &str = "metrics.csv";
const MODEL: &str = "model.safetensors";
const TENSORBOARD: &str = "tensorboard";
const CHECKPOINTS: &str = "checkpoints";
const RESUME: &str = "resume";
const STATE: &str = "resume/state.bin";
const LOCK: &str = "resume/lock";

/// Files named by a number.
struct Series {
    folder: &'static str,
    prefix: &'static str,
    suffix: &'static str,
}

const MODELS: Series = Series { folder: CHECKPOINTS, prefix: "iteration-", suffix: ".safetensors" };
const ROUNDS: Series = Series { folder: RESUME, prefix: "games-", suffix: ".bin" };

/// A folder that only this process may train in, until it drops this or dies.
pub(crate) struct RunFolder {
    path: PathBuf,
    _lock: File,
}

impl RunFolder {
    /// Claims `path`. Unless `resume` is set, it must not hold a run.
    pub fn claim(path: &Path, resume: bool) -> Result<Self, Error> {
        let shown = path.display();
        let holds = |names: &[&str]| names.iter().any(|name| path.join(name).exists());
        let refuse_a_run = || {
            let has_checkpoints =
                names_in(&path.join(CHECKPOINTS)).is_ok_and(|mut names| names.next().is_some());
            let mend = match (holds(&[STATE]), has_checkpoints || holds(&[MODEL, METRICS])) {
                (true, _) if !resume => "already holds a run: add --resume to continue it",
                (false, true) => "already holds a run, without its resume/state.bin: restore that",
                _ => return Ok(()),
            };
            Err(Error::Run(format!("{shown} {mend}, or choose another folder with --out")))
        };
        // A folder that was never ours is refused before anything is made in it.
        if !holds(&[LOCK]) {
            refuse_a_run()?;
        }
        fs::create_dir_all(path.join(RESUME)).map_err(Error::io("write to the folder", path))?;
        let lock = File::create(path.join(LOCK)).map_err(Error::io("write to the folder", path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Run(format!(
                "{shown} is in use by another trainer: stop it, or choose another folder with --out"
            )),
            TryLockError::Error(cause) => Error::io("lock", path)(cause),
        })?;
        refuse_a_run()?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The config that the run in `path` last ran with, if there is one.
    pub fn stored_config(path: &Path) -> Result<Option<Config>, Error> {
        let file = path.join(CONFIG);
        if file.exists() {
            return Config::load(&file, &[]).map(Some);
        }
        Ok(Self::read_state(path)?.map(|state| state.config))
    }

    /// Claims the run in `path` and reads it under its lock, if there is one.
    pub fn reopen(path: &Path) -> Result<Option<(Self, State)>, Error> {
        if !path.join(STATE).exists() {
            return Ok(None);
        }
        let folder = Self::claim(path, true)?;
        Ok(Self::read_state(path)?.map(|state| (folder, state)))
    }

    fn read_state(path: &Path) -> Result<Option<State>, Error> {
        let file = path.join(STATE);
        match fs::read(&file) {
            Ok(bytes) => State::from_bytes(&bytes).map(Some).map_err(|cause| damaged(&file, cause)),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(cause) => Err(Error::io("read", &file)(cause)),
        }
    }

    /// Records the config that the run goes on with.
    pub fn write_config(&self, state: &State) -> Result<(), Error> {
        let file = self.path.join(CONFIG);
        if file.exists() && !self.path.join(STATE).exists() {
            // No run wrote it, so it is somebody's own, comments and all.
            let mut spares = (1..).map(|number| self.path.join(format!("config.{number}.toml")));
            let spare = spares.find(|spare| !spare.exists()).expect("a free name");
            fs::rename(&file, spare).map_err(Error::io("move", &file))?;
        }
        self.write_state(state)?;
        write(&file, state.config.to_toml().as_bytes())
    }

    /// Makes the other files agree with `state`: a killed trainer may have left more, or later ones.
    pub fn tidy(&self, state: &State) -> Result<(), Error> {
        for name in ["", RESUME, CHECKPOINTS, TENSORBOARD] {
            let folder = self.path.join(name);
            fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
            let is_partial = |name: &String| name.starts_with('.') && name.ends_with(".partial");
            names_in(&folder)?
                .filter(is_partial)
                .try_for_each(|name| remove(&folder.join(name)))?;
        }
        let in_place =
            fs::read(self.path.join(MODEL)).is_ok_and(|bytes| bytes == state.model.to_bytes());
        if state.progress.iteration > 0 && !in_place {
            self.write_model(state, false)?;
        }
        self.remove_outside(&MODELS, 0..state.progress.iteration + 1)?;
        self.remove_outside(&ROUNDS, state.progress.window())?;
        self.prune_checkpoints(state.config.settings.checkpoints_kept)
    }

    fn remove_outside(&self, series: &Series, kept: Range<u64>) -> Result<(), Error> {
        let mut others = self.numbers(series)?.into_iter().filter(|number| !kept.contains(number));
        others.try_for_each(|number| remove(&self.file(series, number)))
    }

    pub fn write_state(&self, state: &State) -> Result<(), Error> {
        write(&self.path.join(STATE), &state.to_bytes())
    }

    /// Writes the newest model, and with `checkpoint` also a copy named by its iteration.
    pub fn write_model(&self, state: &State, checkpoint: bool) -> Result<(), Error> {
        let bytes = state.model.to_bytes();
        if checkpoint {
            write(&self.file(&MODELS, state.progress.iteration), &bytes)?;
        }
        write(&self.path.join(MODEL), &bytes)
    }

    /// Keeps the newest `kept` checkpoints, or all if that is 0.
    pub fn prune_checkpoints(&self, kept: u64) -> Result<(), Error> {
        if kept == 0 {
            return Ok(());
        }
        let mut older = self.numbers(&MODELS)?.into_iter().rev().skip(kept as usize);
        older.try_for_each(|number| remove(&self.file(&MODELS, number)))
    }

    pub fn write_round(&self, round: u64, games: &Games) -> Result<(), Error> {
        write(&self.file(&ROUNDS, round), &games.to_bytes())
    }

    pub fn read_round(&self, round: u64) -> Result<Games, Error> {
        let file = self.file(&ROUNDS, round);
        let bytes = fs::read(&file).map_err(Error::io("read", &file))?;
        Games::from_bytes(&bytes).map_err(|cause| damaged(&file, cause))
    }

    pub fn remove_rounds(&self, mut rounds: Range<u64>) -> Result<(), Error> {
        rounds.try_for_each(|round| remove(&self.file(&ROUNDS, round)))
    }

    fn file(&self, series: &Series, number: u64) -> PathBuf {
        self.path.join(series.folder).join(format!("{}{number:06}{}", series.prefix, series.suffix))
    }

    /// The numbers of a series' files, in order.
    fn numbers(&self, series: &Series) -> Result<Vec<u64>, Error> {
        let number = |name: String| {
            name.strip_prefix(series.prefix)?.strip_suffix(series.suffix)?.parse().ok()
        };
        let mut numbers: Vec<u64> =
            names_in(&self.path.join(series.folder))?.filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}

fn names_in(folder: &Path) -> Result<impl Iterator<Item = String> + use<>, Error> {
    let entries = fs::read_dir(folder).map_err(Error::io("read", folder))?;
    Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    awale_arena::write_atomically(path, bytes).map_err(Error::io("write", path))
}

fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path)(cause)),
        _ => Ok(()),
    }
}

fn damaged(file: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Run(format!(
        "cannot resume from {}, which is damaged or too new: {cause}",
        file.display()
    ))
}
